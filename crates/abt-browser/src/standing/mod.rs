//! The checks that stand: they held, and the work of their action may yet make them untrue.
//!
//! Pages tell what each one reads whenever that changes. This judges it, and knows no browser.

use std::collections::BTreeMap;
use std::sync::Arc;

use abt_scripts::agent::{Change, Read, Reading, Subject, Watch};

use crate::{Error, Result};

#[cfg(test)]
mod tests;

pub const AHEAD_OF_REPLY: &str = "The check held while the reply was delayed, and not after it. If that is right, add a row that checks what the reply brings.";

/// Names a check that stands, among those of one page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CheckId(pub(crate) u32);

pub type Judge = Arc<dyn Fn(&Reading) -> Result<()> + Send + Sync>;

/// What a row that passed was about.
#[derive(Clone, Default)]
pub struct Row {
    /// The control's name as the row gives it.
    pub control: Option<String>,
    pub subject: Subject,
    /// The text that the row names, if it names one.
    pub text: Option<String>,
    pub negative: bool,
    /// None for an action.
    pub check: Option<(Read, Judge)>,
    /// It went ahead while a delayed reply was held.
    pub is_ahead: bool,
}

pub struct Standing {
    pub watch: Watch,
    pub row: Row,
    pub held: Reading,
    /// None for a check of every document.
    pub document: Option<String>,
    /// It is about something that the action showed before it was confirmed, so only an answer can take it back.
    pub only_answers: bool,
    /// It is about what the action shows while its reply is delayed, such as a spinner. That may go if a later row
    /// is about the outcome.
    pub is_interim: bool,
}

/// How a check is untrue in one document.
struct Breach {
    error: Error,
    subject: Subject,
    /// It counts even if the check is true again later.
    is_final: bool,
    /// A reply brought it up, so it was no sign of work on the way to the next page.
    is_message: bool,
}

struct Entry {
    standing: Standing,
    /// An action has come since.
    is_followed: bool,
    /// Nothing that happens from now on concerns it.
    is_released: bool,
    breaches: BTreeMap<String, Breach>,
}

#[derive(Default)]
pub struct StandingChecks {
    entries: Vec<Entry>,
    page: String,
}

pub fn broken_page(why: &str) -> Error {
    let message = format!("The page {why}, so a negative check proves nothing.");
    Error::mismatch(message, "a page that works", format!("a page that {why}"))
}

impl Entry {
    fn is_about_presence(&self) -> bool {
        self.standing.watch.negative && self.standing.document.is_none()
    }

    fn judge(&self, reading: &Reading) -> Result<()> {
        match (reading, &self.standing.row.check) {
            (Reading::Broken { why }, _) => Err(broken_page(why)),
            (Reading::Unreadable { .. }, _) if self.standing.watch.negative => Ok(()),
            (_, Some((_, judge))) => judge(reading),
            (_, None) => Ok(()),
        }
    }

    /// Whether a later row that passed is about the very change that made this check untrue.
    fn is_expected_by(&self, later: &Row, breach: &Breach) -> bool {
        let Standing { row, held, watch, .. } = &self.standing;
        let is_on = |subject: &Subject| subject.element.is_some() && subject.element == later.subject.element;
        let is_same = (row.control.is_some() && row.control == later.control) || is_on(&row.subject);
        let Some((read, judge)) = &later.check else { return is_same || is_on(&breach.subject) };
        if is_same && read.is_like(&watch.read) {
            return judge(held).is_err();
        }
        let text = later.text.as_deref().unwrap_or(&later.subject.text);
        let (before, after) = (&row.subject.text, &breach.subject.text);
        if later.negative {
            let has_gone = !text.is_empty() && before.contains(text) && !after.contains(text);
            return !row.negative && (has_gone || (is_same && *read == Read::Count));
        }
        let is_new = !text.is_empty() && after.contains(text) && !before.contains(text);
        if !self.is_about_presence() {
            return is_new && later.subject.changed;
        }
        let names_it = |unwanted: &String| later.text.as_ref().is_some_and(|text| text.contains(unwanted));
        is_new || is_same || row.text.iter().chain([after]).any(|text| !text.is_empty() && names_it(text))
    }
}

impl StandingChecks {
    pub fn add(&mut self, standing: Standing) {
        self.entries.push(Entry {
            standing,
            is_followed: false,
            is_released: false,
            breaches: BTreeMap::new(),
        });
    }

    fn watched(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_released)
    }

    pub fn ids(&self) -> Vec<u32> {
        self.watched().map(|entry| entry.standing.watch.id).collect()
    }

    /// The checks that hold for whatever documents the action's work brings.
    pub fn inherited(&self) -> Vec<Watch> {
        let inherited = self.watched().filter(|entry| !entry.is_followed && entry.is_about_presence());
        inherited.map(|entry| entry.standing.watch.clone()).collect()
    }

    pub fn guards_last_action(&self) -> bool {
        self.watched().any(|entry| !entry.is_followed)
    }

    pub fn note_change(&mut self, document: &str, change: &Change) {
        let is_meant = |entry: &&mut Entry| {
            let Standing { watch, document: own, .. } = &entry.standing;
            watch.id == change.check && !entry.is_released && own.as_ref().is_none_or(|own| own == document)
        };
        let Some(entry) = self.entries.iter_mut().find(is_meant) else { return };
        let counts = change.by_action && (change.by_answer || !entry.standing.only_answers);
        match (entry.judge(&change.reading), entry.breaches.get_mut(document)) {
            (_, Some(breach)) if breach.is_final || change.was_shown || !counts => breach.is_final = true,
            (Ok(()), _) => drop(entry.breaches.remove(document)),
            (Err(error), _) if counts => {
                tracing::debug!("the work of its action has made standing check {} untrue", change.check);
                let is_message = change.by_answer
                    && entry.is_about_presence()
                    && !matches!(change.reading, Reading::Broken { .. });
                let breach = Breach { error, subject: change.subject.clone(), is_final: false, is_message };
                entry.breaches.insert(document.into(), breach);
            }
            (Err(_), _) => {
                tracing::debug!("standing check {} is released: other work has changed it", change.check);
                entry.is_released = true;
            }
        }
    }

    /// `document` is the tab's top one now.
    pub fn note_page(&mut self, document: &str) {
        if self.page == document {
            return;
        }
        let left = std::mem::replace(&mut self.page, document.into());
        // The action's own work has moved on, and what it showed on the way was no outcome.
        for entry in self.entries.iter_mut().filter(|entry| !entry.is_followed) {
            entry
                .breaches
                .retain(|document, breach| breach.is_final || breach.is_message || *document != left);
            if entry.standing.row.is_ahead && !entry.is_about_presence() && !entry.is_released {
                let error = Error::mismatch("The action led to another page.", "this page", "another page");
                let breach = Breach { error, subject: Subject::default(), is_final: true, is_message: false };
                entry.breaches.insert(left.clone(), breach);
                entry.standing.is_interim = true;
            }
            entry.is_released |= !entry.is_about_presence();
        }
        self.entries.iter_mut().for_each(|entry| entry.is_released |= entry.is_followed);
        self.prune();
    }

    /// A row has passed, which releases the checks whose breach it expected.
    pub fn note_row(&mut self, row: &Row) {
        for entry in &mut self.entries {
            entry.is_followed |= row.check.is_none();
            let is_about_outcome = !row.is_ahead && (row.check.is_some() || row.control.is_some());
            if (entry.standing.is_interim && is_about_outcome)
                || entry.breaches.values().any(|breach| entry.is_expected_by(row, breach))
            {
                tracing::debug!(
                    "standing check {} is released: a later row expects the change",
                    entry.standing.watch.id
                );
                entry.breaches.clear();
                entry.is_released = true;
            }
        }
        self.prune();
    }

    /// A row leaves the page.
    pub fn release_all(&mut self) {
        self.entries.iter_mut().for_each(|entry| (entry.is_followed, entry.is_released) = (true, true));
        self.prune();
    }

    fn prune(&mut self) {
        // Pages drop a check when its timeout ends, so in a long case the oldest have long been settled.
        const MOST_WATCHED: usize = 200;
        let settled = self.entries.len().saturating_sub(MOST_WATCHED);
        self.entries[..settled].iter_mut().for_each(|entry| entry.is_released = true);
        self.entries.retain(|entry| !entry.is_released || !entry.breaches.is_empty());
    }

    /// Ends them all, and gives those that failed.
    pub fn take_failed(&mut self) -> Vec<(CheckId, Error)> {
        let failed = |entry: Entry| {
            let error = entry.breaches.into_values().next()?.error;
            let error = if entry.standing.is_interim { error.with_hint(AHEAD_OF_REPLY) } else { error };
            Some((CheckId(entry.standing.watch.id), error))
        };
        self.entries.drain(..).filter_map(failed).collect()
    }
}
