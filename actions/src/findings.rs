//! What all audits share: their settings, accepted findings, and how findings reach the report.

use std::path::PathBuf;

use abt::audit::{Accepted, Audit, Auditor, Origins, Tools, listed};
use abt::{Context, Error, Result, action, setting};
use serde::Deserialize;

/// The variable that holds their names, one on each line.
const ACCEPTED: &str = "accepted findings";
/// A failure lists no more than this. The whole list is then attached.
const MOST_LISTED: usize = 25;

#[setting("origins")]
#[derive(Deserialize)]
struct OtherOrigins(String);

#[setting("axe-path")]
#[derive(Deserialize)]
struct Axe(PathBuf);

#[setting("html-checker-path")]
#[derive(Deserialize)]
struct HtmlChecker(PathBuf);

#[setting("browser-data-path")]
#[derive(Deserialize)]
struct BrowserData(PathBuf);

#[setting("wapiti-path")]
#[derive(Deserialize)]
struct Wapiti(PathBuf);

/// Lets later audits pass in spite of a known finding, which the report then lists as accepted.
///
/// Give its name, such as `faint text: text "Terms"`, or just its rule, such as `faint text`. A `*` stands
/// for any text. It holds as long as a variable would: put it under `initial` for the whole cluster.
///
/// ```abt
/// accept finding | faint text: text "Terms" | BUG-12
/// check layout
/// ```
///
/// Group: Audit a page
/// Keywords: ignore, suppress, allow, waive, audit
#[action(sets = "accepted findings")]
fn accept_finding(cx: &mut Context, name: &str, reason: Option<String>) {
    let before = cx.variable(ACCEPTED).map(|names| names.to_string()).unwrap_or_default();
    cx.set_variable(ACCEPTED, format!("{before}\n{}", name.replace('\n', " ")).trim());
    // The reason is for those who read the row.
    drop(reason);
}

pub async fn auditor(cx: &Context) -> Result<Auditor> {
    let base = cx.base_url().filter(|url| url.starts_with("http"));
    let others = cx.setting::<OtherOrigins>()?.map(|list| list.0).unwrap_or_default();
    let origins = Origins::new(base.into_iter().chain(listed(&others)));
    Ok(Auditor {
        page: cx.page().await?,
        accepted: cx
            .variable(ACCEPTED)
            .map(|names| Accepted::new(names.as_str().lines()))
            .unwrap_or_default(),
        origins: origins.map_err(Error::new)?,
        tools: Tools {
            axe: cx.setting::<Axe>()?.map(|path| path.0),
            html_checker: cx.setting::<HtmlChecker>()?.map(|path| path.0),
            browser_data: cx.setting::<BrowserData>()?.map(|path| path.0),
            wapiti: cx.setting::<Wapiti>()?.map(|path| path.0),
        },
    })
}

/// Puts an audit in the report, and fails if it has findings.
pub fn conclude(cx: &mut Context, check: &str, audit: Audit) -> Result {
    let could_not_run = audit.is_only_incomplete();
    audit.notes.into_iter().for_each(|note| cx.note(note));
    audit.accepted.iter().take(MOST_LISTED).for_each(|finding| cx.note(format!("Accepted: {finding}")));
    if let more @ 1.. = audit.accepted.len().saturating_sub(MOST_LISTED) {
        cx.note(format!("Accepted: {more} more"));
    }
    for file in audit.files {
        cx.attach(&format!("{}.{}", file.name, file.extension), file.content)?;
    }
    let mut lines: Vec<String> =
        audit.findings.iter().zip(1..).map(|(finding, number)| format!("{number}. {finding}")).collect();
    let count = match lines.len() {
        0 => return Ok(()),
        1 => "1 finding".into(),
        many => format!("{many} findings"),
    };
    if lines.len() > MOST_LISTED {
        cx.attach("All findings.txt", lines.join("\n"))?;
        lines.truncate(MOST_LISTED);
        lines.push("… and more, which are attached to the step.".into());
    }
    let mut rules: Vec<&str> = audit.findings.iter().map(|finding| finding.rule.as_str()).collect();
    rules.sort_unstable();
    rules.dedup();
    let rules = rules.join(", ");
    let hint =
        "To live with one, put `accept finding` and its name, the text before the dash, in an earlier row.";
    let lines = lines.join("\n");
    let error = match could_not_run {
        true => Error::new(format!("The {check} check could not see all of the page.\n{lines}")),
        false => Error::failed(format!("The {check} check has {count} ({rules}).\n{lines}")),
    };
    Err(error.with_hint(hint))
}

/// Lets a cell be converted by a type's `FromStr`, so that `abt check` finds a wrong one.
pub struct Parsed<T>(pub T);

impl<T: std::str::FromStr<Err = String>> abt::FromCell for Parsed<T> {
    fn from_cell(value: &abt::Value, _: Option<&str>) -> Result<Self> {
        value.as_str().parse().map(Self).map_err(|problem: String| match problem.split_once("; ") {
            Some((cause, cure)) => Error::new(cause).with_hint(cure),
            None => Error::new(problem),
        })
    }
}
