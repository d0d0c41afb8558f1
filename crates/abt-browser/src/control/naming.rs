//! Names for the hints of errors. Each has been tried on the page, and finds just the control that is meant.

use std::time::{Duration, Instant};

use abt_scripts::agent::{FindSuccessor, Match, ProposeNames, Purpose, Wait};

use super::Element;
use crate::page::query::{Document, Findings, Question};
use crate::{Error, ErrorKind, Locator};

const MOST_LISTED: usize = 6;
/// On a large page each try takes a while. After this long, only recognition strings are tried.
const PLAIN_NAMES_LIMIT: Duration = Duration::from_millis(1500);

impl Element {
    /// The element that a name finds, if it finds just one.
    async fn try_name(&self, name: &str, purpose: Purpose) -> Option<String> {
        let control = Element::new(self.page.clone(), Locator::parse(name).ok()?);
        let findings =
            self.page.query(Question { is_trial: true, ..control.question(purpose) }).await.ok()?;
        findings.matches().next().filter(|_| findings.count() == 1).map(|(_, found)| found.id.clone())
    }

    pub(super) async fn finds_one(&self, name: &str, purpose: Purpose) -> bool {
        self.try_name(name, purpose).await.is_some()
    }

    pub(super) async fn name_of(
        &self,
        document: &Document,
        element: &str,
        purpose: Purpose,
    ) -> Option<String> {
        let proposed =
            self.page.call(&document.frame, &ProposeNames { id: element.into(), purpose }).await.ok()?;
        let began = Instant::now();
        for name in
            proposed.into_iter().filter(|name| name.contains('=') || began.elapsed() < PLAIN_NAMES_LIMIT)
        {
            if self.try_name(&name, purpose).await.as_deref() == Some(element) {
                return Some(name);
            }
        }
        None
    }

    /// `names` are those of the first matches, as far as they are known.
    pub(super) fn tie(&self, findings: &Findings, names: &[Option<String>]) -> Error {
        let describe = |(at, (document, found)): (usize, (&Document, &Match))| match names.get(at) {
            Some(Some(name)) if !name.contains('=') => format!("`{name}`"),
            name => {
                let name =
                    name.and_then(Option::as_ref).map_or(String::new(), |name| format!("`{name}` for the "));
                format!(
                    "{name}{}{}",
                    found.description,
                    if document.frame.is_empty() { "" } else { " in a frame" }
                )
            }
        };
        let listed: Vec<_> = findings.matches().take(MOST_LISTED).enumerate().map(describe).collect();
        let more = if findings.count() > listed.len() { "; and more" } else { "" };
        Error::new(ErrorKind::Control, format!("`{}` matches {} controls.", self.locator, findings.count()))
            .with_hint(format!("Say which one: {}{more}.", listed.join("; ")))
    }

    /// The error of a tie with a name for each control, if that is what the page has.
    pub(super) async fn explained_tie(&self, purpose: Purpose) -> Option<Error> {
        let findings = self.page.query(Question { is_trial: true, ..self.question(purpose) }).await.ok()?;
        if findings.count() < 2 || self.locator.takes_first {
            return None;
        }
        let mut names = vec![];
        for (document, found) in findings.matches().take(MOST_LISTED) {
            names.push(self.name_of(document, &found.id, purpose).await);
        }
        let mut tie = self.tie(&findings, &names);
        tie.candidates = names.into_iter().flatten().collect();
        Some(tie)
    }

    /// What the control that this name found in an earlier run is called now.
    pub(super) async fn successor(&self, purpose: Purpose) -> Option<String> {
        let marks = self.page.known_controls().earlier(&self.locator.to_string());
        if marks.is_empty() {
            return None;
        }
        let request = FindSuccessor { marks, purpose };
        for document in self.page.query(Question::after(Wait::Action)).await.ok()?.0 {
            if let Some(element) = self.page.call(&document.frame, &request).await.ok()? {
                return self.name_of(&document, &element, purpose).await;
            }
        }
        None
    }
}
