//! Saying why a control was not found, and what the tester may have meant.

use abt_scripts::agent::{By, ListNames, Names, Purpose, Wait};

use super::Element;
use crate::page::query::{Document, Findings, Question};
use crate::{Error, ErrorKind, Locator};

const MOST_SUGGESTED: usize = 3;
const MOST_LISTED: usize = 8;
const LEAST_LIKENESS: f64 = 0.55;
const HIDDEN: &str =
    "Only what a person can see counts. A row may be missing that opens or hovers over something.";

fn likeness(wanted: &str, name: &str) -> f64 {
    let (wanted, name) = (wanted.to_lowercase(), name.to_lowercase());
    let overlaps = name.len().min(wanted.len()) > 2 && (name.contains(&wanted) || wanted.contains(&name));
    strsim::normalized_damerau_levenshtein(&wanted, &name).max(if overlaps { 0.6 } else { 0.0 })
}

impl Element {
    pub(super) fn not_found(&self, findings: &Findings, purpose: Purpose) -> Error {
        let wanted = match purpose {
            Purpose::Enter => "a field to type in",
            Purpose::Select => "a list to select from",
            Purpose::Set => "a checkbox or radio button",
            Purpose::Table => "a table",
            Purpose::Items => "a list",
            Purpose::Upload => "a place for a file",
            Purpose::Value => "a field with a value",
            Purpose::Click | Purpose::Text | Purpose::Any => "a control of its own",
        };
        let mut all = findings.0.iter().map(|document| &document.view.found);
        let is_hidden = all.clone().any(|found| found.hidden);
        match all.find_map(|found| found.unfit.first()) {
            Some(other) => self.problem(&format!("is not {wanted}, but the {other}")),
            _ if is_hidden => Error::new(
                ErrorKind::Missing,
                format!("The control `{}` is on the page, but hidden.", self.locator),
            )
            .with_hint(HIDDEN),
            _ => Error::new(ErrorKind::Missing, format!("The control `{}` was not found.", self.locator)),
        }
    }

    pub(super) async fn explained(&self, mut error: Error, purpose: Purpose) -> Error {
        if error.kind == ErrorKind::Control
            && let Some(mut tie) = self.explained_tie(purpose).await
        {
            tie.waited_for = std::mem::take(&mut error.waited_for);
            return tie;
        }
        let is_unfit = error.kind == ErrorKind::Control && error.message.contains(", but the ");
        if !is_unfit
            && (error.kind != ErrorKind::Missing || error.hint.as_deref().is_some_and(|hint| hint != HIDDEN))
        {
            return error;
        }
        let advice = match self.missing_holder().await {
            Some(advice) => Some(advice),
            None => match self.successor(purpose).await {
                Some(name) => {
                    let advice =
                        format!("The control that this name found in an earlier run is now called `{name}`.");
                    error.candidates = vec![name];
                    Some(advice)
                }
                None => self.nearest(purpose).await.map(|(advice, names)| {
                    error.candidates = names;
                    advice
                }),
            },
        };
        let hints: Vec<_> =
            [error.hint.take(), advice, self.page.canvas_hint().await].into_iter().flatten().collect();
        error.hint = Some(hints.join(" ")).filter(|hint| !hint.is_empty());
        error
    }

    /// The outermost level that is not there.
    async fn missing_holder(&self) -> Option<String> {
        let mut advice = None;
        for locator in std::iter::successors(self.locator.holder(), Locator::holder) {
            let holder = Element::new(self.page.clone(), locator);
            let findings = self.page.query(holder.question(Purpose::Text)).await.ok()?;
            let filter = holder.locator.steps.last()?.filters.first().filter(|filter| filter.by != By::Seen);
            let Some(filter) = filter.filter(|_| findings.count() == 0) else { break };
            advice = Some(match filter.by {
                By::Row => format!("No row, list item or card shows \"{}\".", filter.value),
                By::Section => format!("No heading reads \"{}\".", filter.value),
                _ => format!(
                    "The window or frame that should hold it is not there. The page is \"{}\".",
                    findings.top().title
                ),
            });
        }
        advice
    }

    /// How like the wanted name each control's best spelling is. Of equally good ones, that in the tester's own style.
    fn spelling_of(&self, Names { seen, id, name, .. }: &Names) -> Option<(f64, String)> {
        let filter = self.locator.naming_filter()?;
        let scored = |(key, text): (&str, &Option<String>)| {
            let text = text.as_ref()?;
            let style = if key.trim_end_matches('=') == filter.name { 0.1 } else { 0.0 };
            Some((likeness(&filter.value, text) + style, format!("{key}{text}")))
        };
        let best = [("", seen), ("id=", id), ("name=", name)].into_iter().filter_map(scored);
        best.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score >= LEAST_LIKENESS)
    }

    /// The advice, and the names in it.
    async fn nearest(&self, purpose: Purpose) -> Option<(String, Vec<String>)> {
        let documents = self.page.query(Question::after(Wait::Action)).await.ok()?.0;
        let mut all = vec![];
        for document in &documents {
            let names = self.page.call(&document.frame, &ListNames { purpose }).await.ok()?;
            all.extend(names.into_iter().map(|names| (document, names)));
        }
        all.iter_mut().for_each(|(_, names)| drop(names.seen.take_if(|seen| seen.len() > 100)));
        let mut near: Vec<_> = all
            .iter()
            .filter_map(|(document, names)| Some((self.spelling_of(names)?, *document, names)))
            .collect();
        near.sort_by(|((a, _), ..), ((b, _), ..)| b.total_cmp(a));
        let near =
            near.into_iter().map(|((_, spelling), document, names)| (spelling, document, names)).collect();
        let suggested = self.working_names(near, MOST_SUGGESTED, purpose).await;
        if !suggested.is_empty() {
            return Some((format!("Did you mean `{}`?", suggested.join("` or `")), suggested));
        }
        let seen = all
            .iter()
            .filter_map(|(document, names)| Some((names.seen.clone()?, *document, names)))
            .collect();
        let listed = self.working_names(seen, MOST_LISTED, purpose).await;
        (!listed.is_empty())
            .then(|| (format!("Controls on the page include `{}`.", listed.join("`, `")), listed))
    }

    /// One name that works for each spelling: in the tester's own row or section, else as it is, else narrowed.
    async fn working_names(
        &self,
        spellings: Vec<(String, &Document, &Names)>,
        most: usize,
        purpose: Purpose,
    ) -> Vec<String> {
        let (narrowing, mut tried, mut working) = (self.locator.narrowing(), vec![], vec![]);
        for (spelling, document, names) in spellings {
            if tried.contains(&spelling) {
                continue;
            }
            if working.len() == most || tried.len() == 2 * most {
                break;
            }
            let narrowed = format!("{spelling}{narrowing}");
            let name = match self.finds_one(&narrowed, purpose).await {
                true => Some(narrowed),
                false => self.name_of(document, &names.element, purpose).await,
            };
            let name = name.filter(|name| !name.starts_with("css="));
            working.extend(name.filter(|name| !working.contains(name)));
            tried.push(spelling);
        }
        working
    }
}
