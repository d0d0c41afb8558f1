//! Whether the page's HTML and CSS conform, and use only what the target browsers have.

mod conformance;
mod css;
mod support;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use abt_browser::{Error, Result};
use abt_scripts::audit::{AreSupported, HtmlFeature, UsedFeatures};
use regex::Regex;
use reqwest::Method;
use serde_json::json;
use url::Url;

use self::conformance::Complaint;
use self::css::Sheet;
use self::support::Support;
pub use self::support::Targets;
use crate::inspector::Inspector;
use crate::site::{Answer, Site, cause, is_web};
use crate::tools::{MDN, NU};
use crate::{Audit, Auditor, Finding};

/// The page or a style sheet, as the server sent it.
struct Source {
    name: String,
    text: String,
}

impl Auditor {
    pub async fn compatibility(&self, targets: &Targets) -> Result<Audit> {
        let inspector = self.inspector().await?;
        let outcome = self.examine_compatibility(&inspector, targets).await;
        inspector.conclude(outcome).await
    }

    async fn examine_compatibility(&self, inspector: &Inspector, targets: &Targets) -> Result<Audit> {
        let checker = NU.find(self.tools.html_checker.as_ref())?;
        let data = MDN.read(self.tools.browser_data.as_ref()).await?;
        let support =
            tokio::task::spawn_blocking(move || Support::parse(&data).map_err(|error| error.to_string()));
        let mut audit = self.empty_audit();
        let features = inspector.top().call(UsedFeatures).await?;
        let mut sources =
            sources(inspector, &self.site(inspector).await?, &features.sheets, &mut audit).await?;
        let markup = sources[0].text.replace("\r\n", "\n");
        let scripted = features.styles.into_iter().filter(|text| !markup.contains(text));
        sources.extend(
            scripted
                .map(|text| Source { name: "a style element that is not in the page's source".into(), text }),
        );
        let complaints = conformance::check(&checker, &sources).await?;
        let support = support.await.map_err(|error| error.to_string()).flatten();
        let support =
            support.map_err(|cause| Error::action(format!("MDN's browser data cannot be read: {cause}")))?;

        let sheets: Vec<Sheet> =
            sources.iter().enumerate().map(|(index, source)| styles_of(source, index == 0)).collect();
        let mut lines = BTreeMap::<(usize, bool, String), Vec<u32>>::new();
        for complaint in complaints {
            if !complaint.is_css
                || !is_newer_than_the_checker(&complaint, &sheets[complaint.source], &support, inspector)
                    .await?
            {
                lines
                    .entry((complaint.source, complaint.is_css, complaint.message))
                    .or_default()
                    .push(complaint.line);
            }
        }
        let mut invalid: Vec<_> = lines.into_iter().collect();
        invalid.sort_by_key(|((source, ..), lines)| (*source, lines[0]));
        let finding = |((source, is_css, message), lines): ((usize, bool, String), Vec<u32>)| {
            let message_is_name = message.trim_end_matches('.').to_owned();
            Finding::new(
                if is_css { "invalid CSS" } else { "invalid HTML" },
                message_is_name,
                place(&sources[source], lines),
            )
        };
        let mut findings: Vec<Finding> = invalid.into_iter().map(finding).collect();

        let unsupported = |name: &str, lacking: Vec<String>, place: &str| {
            let message = format!("It is missing from {}. {place}", lacking.join(", "));
            (!lacking.is_empty()).then(|| Finding::new("unsupported", name, message.trim_end()))
        };
        for HtmlFeature { key, name, id } in &features.html {
            findings.extend(
                unsupported(name, support.lacking(key, &[], targets), "").map(|finding| finding.at(*id)),
            );
        }
        for (source, sheet) in sources.iter().zip(&sheets) {
            for each in &sheet.uses {
                let Some(key) = each.keys.iter().find(|key| support.knows(key)) else { continue };
                // A value of a property that is missing itself is no second finding.
                let property =
                    each.name.split_once(": ").map(|(property, _)| format!("css.properties.{property}"));
                let without_property =
                    property.map(|key| support.lacking(&key, &[], targets).len()).unwrap_or_default();
                let lacking = support.lacking(key, &each.prefixes, targets);
                if lacking.len() > without_property {
                    findings.extend(unsupported(&each.name, lacking, &place(source, vec![each.line])));
                }
            }
        }
        inspector.report(&mut audit, findings).await?;
        Ok(audit)
    }
}

/// `In demo.css, lines 3, 9.`
fn place(source: &Source, mut lines: Vec<u32>) -> String {
    const MOST_LINES: usize = 8;
    lines.dedup();
    let listed: Vec<String> = lines.iter().take(MOST_LINES).map(u32::to_string).collect();
    let more = if lines.len() > MOST_LINES { " and more" } else { "" };
    format!(
        "In {}, {} {}{more}.",
        source.name,
        if lines.len() == 1 { "line" } else { "lines" },
        listed.join(", ")
    )
}

async fn sources(
    inspector: &Inspector,
    site: &Site,
    sheets: &[String],
    audit: &mut Audit,
) -> Result<Vec<Source>> {
    let unreadable =
        |name: &str, cause: String| Error::action(format!("The source of {name} cannot be read: {cause}."));
    let text = match as_loaded(inspector, site.address.as_str()).await {
        Some(text) => text,
        None => {
            site.fetch_page().await?.text().await.map_err(|error| unreadable("the page", cause(&error)))?
        }
    };
    let mut sources = vec![Source { name: "the page's source".into(), text }];
    for url in sheets.iter().filter_map(|address| Url::parse(address).ok()).filter(is_web) {
        let name = url.path().rsplit('/').next().unwrap_or_default().to_owned();
        let is_ours = url.origin() == site.address.origin() || site.origins.allow(&url);
        let text = match as_loaded(inspector, url.as_str()).await.filter(|_| is_ours) {
            Some(text) => text,
            None => match site
                .fetch(Method::GET, &url, |_| true)
                .await
                .map_err(|cause| unreadable(&name, cause))?
            {
                Answer::Response(response) if response.status().is_success() => {
                    response.text().await.map_err(|error| unreadable(&name, cause(&error)))?
                }
                Answer::Response(response) => {
                    audit.add([Finding::new(
                        "missing style sheet",
                        name,
                        format!("The answer is {}.", response.status()),
                    )]);
                    continue;
                }
                Answer::Elsewhere(_) => {
                    audit.notes.push(format!(
                        "The style sheet {name} is from outside the application, and was not checked."
                    ));
                    continue;
                }
            },
        };
        sources.push(Source { name, text });
    }
    Ok(sources)
}

/// The text that the browser received, if DevTools has it. The response to a form cannot be requested again.
async fn as_loaded(inspector: &Inspector, address: &str) -> Option<String> {
    let frames = inspector.page.devtools("Page.getFrameTree", json!({})).await.ok()??;
    let wanted = json!({ "frameId": frames["frameTree"]["frame"]["id"], "url": address });
    let resource = inspector.page.devtools("Page.getResourceContent", wanted).await.ok()??;
    resource["content"]
        .as_str()
        .filter(|text| !text.is_empty() && resource["base64Encoded"] != true)
        .map(Into::into)
}

fn styles_of(source: &Source, is_page: bool) -> Sheet {
    static STYLES: LazyLock<Regex> = LazyLock::new(|| {
        let skipped = r"<!--.*?-->|<script\b.*?</script>";
        Regex::new(&format!(r#"(?is){skipped}|<style\b[^>]*>(.*?)</style>|<[a-z][^<>]*?\sstyle="([^"]*)""#))
            .expect("the pattern is valid")
    });
    if !is_page {
        return Sheet::read(&source.text, 1);
    }
    let (mut all, mut line, mut counted) = (Sheet::default(), 1, 0);
    for css in STYLES.captures_iter(&source.text).filter_map(|found| found.get(1).or(found.get(2))) {
        line += source.text[counted..css.start()].matches('\n').count() as u32;
        counted = css.start();
        let sheet = Sheet::read(css.as_str(), line);
        all.uses.extend(sheet.uses);
        all.declarations.extend(sheet.declarations);
    }
    all
}

/// The checker's CSS lags behind the standards. Its error is dropped if MDN or the browser knows the feature.
async fn is_newer_than_the_checker(
    complaint: &Complaint,
    sheet: &Sheet,
    support: &Support,
    inspector: &Inspector,
) -> Result<bool> {
    let Some(subject) = complaint.message.split(['“', '”']).nth(1).map(str::to_lowercase) else {
        return Ok(false);
    };
    let knows = |group: &str, name: &str| support.knows(&format!("css.{group}.{name}"));
    if let Some(rule) = subject.strip_prefix('@') {
        return Ok(knows("at-rules", rule));
    }
    if complaint.message.contains("pseudo-") {
        return Ok(knows("selectors", subject.trim_start_matches(':').split('(').next().unwrap_or_default()));
    }
    if complaint.message.contains("doesn't exist") && knows("properties", &subject) {
        return Ok(true);
    }
    let there = sheet
        .declarations
        .iter()
        .filter(|each| each.property == subject && (each.line..=each.last_line).contains(&complaint.line));
    let declarations: Vec<_> = there.map(|each| (each.property.clone(), each.value.clone())).collect();
    let supported = inspector.top().call(AreSupported { declarations: declarations.clone() }).await?;
    // A value with a vendor's prefix is meant for another browser.
    let is_prefixed =
        |value: &str| ["-webkit-", "-moz-", "-ms-", "-o-"].iter().any(|prefix| value.contains(prefix));
    Ok(!declarations.is_empty()
        && declarations.iter().zip(supported).all(|((_, value), supported)| supported || is_prefixed(value)))
}
