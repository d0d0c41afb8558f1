//! Goes through a page with real Tab keys.

use std::collections::HashSet;

use abt_browser::{Error, Result};
use abt_scripts::audit::{
    AfterEscape, BeforeEscape, BeginTraversal, Cycle, DescribeCycle, DialogState, Focus, IndexOfFirst,
    IsAloneInDialog, Sentinel, TabStop,
};

use super::focus::{focus_element, focus_sentinel, read_focus};
use crate::inspector::Inspector;
use crate::{Audit, Finding};

/// How long a page gets to take the focus back, in milliseconds.
const REFOCUS_DELAY: u32 = 600;
/// A page may move the focus once by itself, as when a field is given it after a delay.
const TRIES: usize = 3;
/// No traversal presses Tab more often, however large the page.
const MOST_PRESSES: usize = 5000;
const TRAP: &str = "keyboard trap";

pub enum Outcome {
    Complete(TabOrder),
    Trapped { stops: Vec<TabStop>, trap: Finding },
}

pub struct TabOrder {
    pub stops: Vec<TabStop>,
    /// The last stop leads to the first, as in a modal dialog.
    pub is_cycle: bool,
}

enum End {
    Sentinel,
    /// The focus came to the stop with this index again.
    Repeat(usize),
    Endless,
}

pub struct Traversal<'a> {
    inspector: &'a Inspector,
    most_presses: usize,
    /// Editors that take Tab for typing, and let go after Escape.
    editors: HashSet<usize>,
}

impl<'a> Traversal<'a> {
    pub async fn begin(inspector: &'a Inspector) -> Result<Self> {
        let elements: usize = inspector.call_each(BeginTraversal).await?.into_iter().sum();
        Ok(Self { inspector, most_presses: elements * 3, editors: HashSet::new() })
    }

    pub async fn forwards(&mut self, audit: &mut Audit) -> Result<Outcome> {
        let mut tries = 0;
        while tries < TRIES {
            let start = focus_sentinel(self.inspector, Sentinel::First).await?;
            let (mut stops, end) = self.traverse(start, "Tab", Sentinel::Last).await?;
            let trapped = |stops, trap| Ok(Outcome::Trapped { stops, trap });
            let index = match end {
                End::Sentinel => return Ok(Outcome::Complete(TabOrder { stops, is_cycle: false })),
                End::Repeat(index) => index,
                End::Endless => {
                    let message = format!("Tab has not come back round after {} presses.", self.most_presses);
                    return trapped(stops, Finding::new(TRAP, "page", message));
                }
            };
            let suspect = stops[index].clone();
            if let Some(message) = self.single_stop_trap(&suspect).await? {
                if self.editors.insert(suspect.id) && self.single_stop_trap(&suspect).await?.is_none() {
                    audit
                        .notes
                        .push(format!("{} keeps Tab for itself, and lets go after Escape.", suspect.name));
                    continue;
                }
                return trapped(stops, Finding::new(TRAP, suspect.name, message).at(suspect.id));
            }
            let start = focus_element(self.inspector, suspect.id).await?;
            if let (cycle, End::Repeat(0)) = self.traverse(start, "Tab", Sentinel::Last).await? {
                if let Some(trap) = self.cycle_trap(&cycle, audit).await? {
                    return trapped(stops, trap);
                }
                return Ok(Outcome::Complete(TabOrder {
                    stops: self.in_reading_order(stops.split_off(index)).await?,
                    is_cycle: true,
                }));
            }
            tries += 1;
        }
        Err(Error::action("The page keeps moving the keyboard focus by itself, so it cannot be followed."))
    }

    /// The stops of Shift+Tab. Where it comes to one of them again, that one is also the last.
    pub async fn backwards(&self, order: &TabOrder) -> Result<Vec<TabStop>> {
        let start = match order.stops.last().filter(|_| order.is_cycle) {
            Some(last) => focus_element(self.inspector, last.id).await?,
            None => focus_sentinel(self.inspector, Sentinel::Last).await?,
        };
        let (mut stops, end) = self.traverse(start, "Shift+Tab", Sentinel::First).await?;
        if let End::Repeat(index) = end {
            stops.push(stops[index].clone());
        }
        stops.retain(|stop| !stop.appeared_later || order.stops.iter().any(|met| met.id == stop.id));
        Ok(stops)
    }

    /// Presses a key until the focus reaches `goal` or comes to a stop for the second time.
    async fn traverse(&self, mut focus: Focus, key: &str, goal: Sentinel) -> Result<(Vec<TabStop>, End)> {
        let mut stops = Vec::<TabStop>::new();
        let (mut stayed, mut moves) = (0, 0);
        for presses in 0..=MOST_PRESSES {
            let arrived = focus.sentinel == Some(goal);
            if arrived && goal == Sentinel::Last && !stops.is_empty() {
                let later = read_focus(self.inspector, REFOCUS_DELAY).await?;
                focus.visited.extend(later.visited);
            }
            let current = stops.last().filter(|_| !arrived);
            let ids = focus.visited.iter().copied().chain(focus.stop.as_ref().map(|stop| stop.id));
            let mut others = ids.filter(|id| current.is_none_or(|current| current.id != *id));
            if let Some(index) = others.find_map(|id| stops.iter().position(|stop| stop.id == id)) {
                return Ok((stops, End::Repeat(index)));
            }
            if arrived {
                return Ok((stops, End::Sentinel));
            }
            match (focus.stop, current) {
                (Some(stop), Some(current)) if stop.id == current.id => {
                    stayed += 1;
                    if stayed > stop.inner_stops {
                        let index = stops.len() - 1;
                        return Ok((stops, End::Repeat(index)));
                    }
                }
                (stop, _) => {
                    (stayed, moves) = (0, moves + 1);
                    stops.extend(stop.map(|stop| TabStop { presses, ..stop }));
                }
            }
            if moves > self.most_presses {
                return Ok((stops, End::Endless));
            }
            focus = self.press(key, stops.last()).await?;
        }
        Err(Error::action(format!(
            "The page has more than {MOST_PRESSES} stops for Tab, which is too many to follow."
        )))
    }

    async fn press(&self, key: &str, on: Option<&TabStop>) -> Result<Focus> {
        if on.is_some_and(|stop| self.editors.contains(&stop.id)) {
            self.inspector.press("Escape").await?;
        }
        self.inspector.press(key).await?;
        read_focus(self.inspector, 0).await
    }

    /// The message for a stop that keeps the focus from leaving it.
    async fn single_stop_trap(&self, stop: &TabStop) -> Result<Option<&'static str>> {
        read_focus(self.inspector, REFOCUS_DELAY).await?;
        focus_element(self.inspector, stop.id).await?;
        for _ in 0..=stop.inner_stops {
            let focus = self.press("Tab", Some(stop)).await?;
            if !focus.is_on(stop.id) || focus.visited.iter().any(|id| *id != stop.id) {
                let later = read_focus(self.inspector, REFOCUS_DELAY * 2).await?;
                let message =
                    "It takes the focus back when Tab leaves it, so the keyboard never gets past it.";
                return self.unless_alone_in_dialog(stop, later.is_on(stop.id).then_some(message)).await;
            }
        }
        self.unless_alone_in_dialog(stop, Some("It swallows Tab, so the keyboard never gets past it.")).await
    }

    /// The only stop of a modal dialog is right to keep the focus.
    async fn unless_alone_in_dialog(
        &self,
        stop: &TabStop,
        message: Option<&'static str>,
    ) -> Result<Option<&'static str>> {
        let alone = self.inspector.document_of(stop.id).call(IsAloneInDialog { id: stop.id }).await?;
        Ok(message.filter(|_| !alone))
    }

    /// The finding, if the keyboard cannot get out of a cycle of stops.
    async fn cycle_trap(&self, stops: &[TabStop], audit: &mut Audit) -> Result<Option<Finding>> {
        let ids: Vec<usize> = stops.iter().map(|stop| stop.id).collect();
        let cycle = self.describe_cycle(&ids).await?;
        let Some(dialog) = cycle.dialog else {
            let last = &stops[stops.len() - 1];
            let message = format!(
                "Tab goes from it back to {}, and round these {} stops for ever.",
                stops[0].name,
                ids.len()
            );
            return Ok((!cycle.is_whole_page)
                .then(|| Finding { marks: ids, ..Finding::new(TRAP, &last.name, message) }));
        };
        if cycle.has_close_button {
            return Ok(None);
        }
        self.inspector.document_of(dialog.id).call(BeforeEscape { id: dialog.id }).await?;
        self.inspector.press("Escape").await?;
        let message = "Tab stays inside it, Escape does not close it, and none of its stops is named like Close or Cancel.";
        match self.inspector.document_of(dialog.id).call(AfterEscape { id: dialog.id }).await? {
            DialogState::Open => return Ok(Some(Finding::new(TRAP, dialog.name, message).at(dialog.id))),
            DialogState::Gone => {
                audit.notes.push(format!("Escape closed {}, and abt cannot open it again.", dialog.name))
            }
            DialogState::Reopened => {}
        }
        Ok(None)
    }

    async fn describe_cycle(&self, ids: &[usize]) -> Result<Cycle> {
        let mut whole = Cycle { dialog: None, has_close_button: false, is_whole_page: true };
        for document in &self.inspector.documents {
            let here = self.inspector.retarget(document, ids);
            let part = document.call(DescribeCycle { ids: here.clone() }).await?;
            whole.dialog = whole.dialog.or(part.dialog.filter(|_| here.len() == ids.len()));
            whole.has_close_button |= part.has_close_button;
            whole.is_whole_page &= part.is_whole_page;
        }
        Ok(whole)
    }

    /// A cycle can be entered anywhere. This starts it at the stop that comes first in the page.
    async fn in_reading_order(&self, mut stops: Vec<TabStop>) -> Result<Vec<TabStop>> {
        let ids: Vec<usize> = stops.iter().map(|stop| stop.id).collect();
        let ids = self.inspector.retarget(self.inspector.top(), &ids);
        stops.rotate_left(self.inspector.top().call(IndexOfFirst { ids }).await?);
        stops.iter_mut().zip(1..).for_each(|(stop, presses)| stop.presses = presses);
        Ok(stops)
    }
}
