//! Saying why a control was not found, and what the tester may have meant.

use abt_scripts::agent::{By, ListNames, Names, Purpose, Wait};

use super::Control;
use crate::page::query::{Findings, Question};
use crate::{Error, ErrorKind};

const MOST_SUGGESTED: usize = 3;
const MOST_LISTED: usize = 8;
const LEAST_LIKENESS: f64 = 0.55;

fn likeness(wanted: &str, name: &str) -> f64 {
    let (wanted, name) = (wanted.to_lowercase(), name.to_lowercase());
    let overlaps = name.len().min(wanted.len()) > 2 && (name.contains(&wanted) || wanted.contains(&name));
    strsim::normalized_damerau_levenshtein(&wanted, &name).max(if overlaps { 0.6 } else { 0.0 })
}

fn quoted<'a>(names: impl Iterator<Item = &'a String>, most: usize) -> Vec<String> {
    let mut quoted = vec![];
    for name in names.map(|name| format!("`{name}`")) {
        if quoted.len() < most && !quoted.contains(&name) {
            quoted.push(name);
        }
    }
    quoted
}

impl Control {
    pub(super) fn not_found(&self, findings: &Findings, purpose: Purpose) -> Error {
        let wanted = match purpose {
            Purpose::Enter => "a field to type in",
            Purpose::Select => "a list to select from",
            Purpose::Set => "a checkbox or radio button",
            _ => "a field with a value",
        };
        let mut all = findings.0.iter().map(|document| &document.view.found);
        let is_hidden = all.clone().any(|found| found.hidden);
        match all.find_map(|found| found.unfit.first()) {
            Some(other) if !is_hidden => self.problem(&format!("is not {wanted}, but the {other}")),
            _ if is_hidden => Error::new(ErrorKind::Missing, format!("The control `{}` is on the page, but hidden.", self.locator))
                .with_hint("Only what a person can see counts. A row may be missing that opens or hovers over something."),
            _ => Error::new(ErrorKind::Missing, format!("The control `{}` was not found.", self.locator)),
        }
    }

    pub(super) async fn explained(&self, mut error: Error, purpose: Purpose) -> Error {
        if error.kind == ErrorKind::Missing && error.hint.is_none() {
            error.hint = self.missing_holder().await;
        }
        if error.kind == ErrorKind::Missing && error.hint.is_none() {
            error.hint = self.nearest(purpose).await;
        }
        error
    }

    async fn missing_holder(&self) -> Option<String> {
        let holder = Control::new(self.page.clone(), self.locator.holder()?);
        let findings = self.page.query(holder.question(Purpose::Text)).await.ok()?;
        let filter = holder.locator.steps.last()?.filters.first().filter(|filter| filter.by != By::Seen)?;
        (findings.count() == 0).then(|| match filter.by {
            By::Row => format!("No table row or list item shows \"{}\".", filter.value),
            _ => format!(
                "The window or frame that should hold it is not there. The page is \"{}\".",
                findings.top().title
            ),
        })
    }

    async fn nearest(&self, purpose: Purpose) -> Option<String> {
        let mut all: Vec<Names> = vec![];
        for document in self.page.query(Question::after(Wait::Action)).await.ok()?.0 {
            all.extend(self.page.call(&document.frame, &ListNames { purpose }).await.ok()?);
        }
        all.iter_mut().for_each(|names| drop(names.seen.take_if(|seen| seen.len() > 100)));
        let mut near: Vec<(f64, String)> = vec![];
        if let Some(filter) = self.locator.naming_filter() {
            for Names { seen, id, name } in &all {
                let spellings = [("", seen), ("id=", id), ("name=", name)];
                let best = spellings
                    .into_iter()
                    .filter_map(|(key, text)| {
                        text.as_ref().map(|text| (likeness(&filter.value, text), key, text))
                    })
                    // Of equally good spellings, the one in the tester's own style.
                    .map(|(score, key, text)| {
                        (
                            score + if key.trim_end_matches('=') == filter.name { 0.1 } else { 0.0 },
                            format!("{key}{text}"),
                        )
                    })
                    .max_by(|a, b| a.0.total_cmp(&b.0));
                near.extend(best.filter(|(score, name)| {
                    *score >= LEAST_LIKENESS
                        && !self.locator.to_string().starts_with(&format!("{name} in row"))
                }));
            }
        }
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let suggested = quoted(near.iter().map(|(_, name)| name), MOST_SUGGESTED);
        let listed = quoted(all.iter().filter_map(|names| names.seen.as_ref()), MOST_LISTED);
        match (suggested.is_empty(), listed.is_empty()) {
            (false, _) => Some(format!("Did you mean {}?", suggested.join(" or "))),
            (true, false) => Some(format!("Controls on the page include {}.", listed.join(", "))),
            (true, true) => None,
        }
    }
}
