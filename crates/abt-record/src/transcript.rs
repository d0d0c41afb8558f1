//! Writes into the draft, and keeps track of the rows that a document may still amend.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abt_draft::{Draft, RowId, Step};
use tokio::sync::mpsc::UnboundedSender;

use crate::event::{Event, Proposal};

pub struct Transcript {
    draft: Arc<Mutex<Draft>>,
    events: UnboundedSender<Event>,
    /// By a document's id for it: each row, and its word.
    open: HashMap<String, (RowId, String)>,
    /// The ids in order, with an empty one for a row that came from no document.
    order: Vec<String>,
    /// By frame.
    proposals: Vec<(String, Vec<Proposal>)>,
}

impl Transcript {
    pub fn new(draft: Arc<Mutex<Draft>>, events: UnboundedSender<Event>) -> Self {
        Self { draft, events, open: HashMap::new(), order: vec![], proposals: vec![] }
    }

    pub fn draft(&self) -> MutexGuard<'_, Draft> {
        self.draft.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tell(&self, event: Event) {
        self.events.send(event).ok();
    }

    pub fn warn(&self, text: &str) {
        let text = self.draft().hide(text);
        self.tell(Event::Warning(text));
    }

    pub fn add(&mut self, step: Step) {
        self.put("", step);
    }

    /// Whether this would only give an earlier row another wording. Typing that goes on after something else is a new row.
    pub fn amends(&self, id: &str, word: &str) -> bool {
        let is_last = self.order.last().is_some_and(|last| last == id);
        self.open.get(id).is_some_and(|(_, earlier)| is_last || earlier != word)
    }

    pub fn put(&mut self, id: &str, step: Step) {
        let word = step.action.clone();
        let earlier = self.open.get(id).map(|(row, _)| *row).filter(|_| self.amends(id, &word));
        let row = match earlier.filter(|row| self.draft().replace(*row, step.clone())) {
            Some(row) => row,
            None => {
                self.order.push(id.into());
                self.withdraw_proposals();
                self.draft().add(step)
            }
        };
        if !id.is_empty() {
            self.open.insert(id.into(), (row, word));
        }
        self.tell(Event::Changed);
    }

    pub fn retract(&mut self, id: &str) {
        if let Some((row, _)) = self.open.remove(id) {
            self.order.retain(|other| other != id);
            self.draft().retract(row);
            self.tell(Event::Changed);
        }
    }

    /// No row so far is changed any more.
    pub fn close_rows(&mut self) {
        self.open.clear();
        self.order.clear();
    }

    pub fn propose(&mut self, frame: &str, proposals: Vec<Proposal>) {
        self.proposals.retain(|(other, _)| other != frame);
        self.proposals.push((frame.into(), proposals));
        self.tell(Event::Proposed(self.proposals.iter().flat_map(|(_, each)| each.clone()).collect()));
    }

    pub fn withdraw_proposals(&mut self) {
        if std::mem::take(&mut self.proposals).iter().any(|(_, each)| !each.is_empty()) {
            self.tell(Event::Proposed(vec![]));
        }
    }
}
