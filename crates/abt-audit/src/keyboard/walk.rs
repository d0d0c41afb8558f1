//! Goes through a page with real Tab keys.

use std::collections::HashSet;

use abt_browser::{Error, Result};
use serde::Deserialize;

use super::focus::{Focus, Stop, look, put_at, put_on};
use crate::probe::Probe;
use crate::{Audit, Finding};

/// How long a page gets to take the focus back, in milliseconds.
const A_MOMENT: u32 = 600;
/// A page may move the focus once by itself, as when a field is given it after a delay.
const TRIES: usize = 3;
/// No walk presses Tab more often, however large the page.
const MOST_PRESSES: usize = 5000;
const TRAP: &str = "keyboard trap";

#[derive(Deserialize)]
struct Circle {
    dialog: Option<Dialog>,
    has_way_out: bool,
    is_whole_page: bool,
}

#[derive(Deserialize)]
struct Dialog {
    id: usize,
    name: String,
}

pub enum Outcome {
    Tour(Tour),
    Trapped { stops: Vec<Stop>, trap: Finding },
}

pub struct Tour {
    pub stops: Vec<Stop>,
    /// The last stop leads to the first, as in a modal dialog.
    pub is_circle: bool,
}

enum End {
    Out,
    /// The focus came to the stop with this index again.
    Back(usize),
    Endless,
}

pub struct Walker<'a> {
    probe: &'a Probe,
    most_presses: usize,
    /// Editors that take Tab for typing, and let go after Escape.
    editors: HashSet<usize>,
}

impl<'a> Walker<'a> {
    pub async fn begin(probe: &'a Probe) -> Result<Self> {
        let elements: usize = probe.call_each::<usize>("beginWalk").await?.into_iter().sum();
        Ok(Self { probe, most_presses: elements * 3, editors: HashSet::new() })
    }

    pub async fn forwards(&mut self, audit: &mut Audit) -> Result<Outcome> {
        let mut tries = 0;
        while tries < TRIES {
            let start = put_at(self.probe, "first").await?;
            let (mut stops, end) = self.lap(start, "Tab", "last").await?;
            let trapped = |stops, trap| Ok(Outcome::Trapped { stops, trap });
            let index = match end {
                End::Out => return Ok(Outcome::Tour(Tour { stops, is_circle: false })),
                End::Back(index) => index,
                End::Endless => {
                    let message = format!("Tab has not come back round after {} presses.", self.most_presses);
                    return trapped(stops, Finding::new(TRAP, "page", message));
                }
            };
            let suspect = stops[index].clone();
            if let Some(message) = self.black_hole(&suspect).await? {
                if self.editors.insert(suspect.id) && self.black_hole(&suspect).await?.is_none() {
                    audit
                        .notes
                        .push(format!("{} keeps Tab for itself, and lets go after Escape.", suspect.name));
                    continue;
                }
                return trapped(stops, Finding::new(TRAP, suspect.name, message).at(suspect.id));
            }
            let start = put_on(self.probe, suspect.id).await?;
            if let (circle, End::Back(0)) = self.lap(start, "Tab", "last").await? {
                if let Some(trap) = self.closed_circle(&circle, audit).await? {
                    return trapped(stops, trap);
                }
                return Ok(Outcome::Tour(Tour {
                    stops: self.in_reading_order(stops.split_off(index)).await?,
                    is_circle: true,
                }));
            }
            tries += 1;
        }
        Err(Error::action("The page keeps moving the keyboard focus by itself, so it cannot be followed."))
    }

    /// The stops of Shift+Tab. Where it comes to one of them again, that one is also the last.
    pub async fn backwards(&self, tour: &Tour) -> Result<Vec<Stop>> {
        let start = match tour.stops.last().filter(|_| tour.is_circle) {
            Some(last) => put_on(self.probe, last.id).await?,
            None => put_at(self.probe, "last").await?,
        };
        let (mut stops, end) = self.lap(start, "Shift+Tab", "first").await?;
        if let End::Back(index) = end {
            stops.push(stops[index].clone());
        }
        stops.retain(|stop| !stop.is_late || tour.stops.iter().any(|met| met.id == stop.id));
        Ok(stops)
    }

    /// Presses a key until the focus reaches `goal` or comes to a stop for the second time.
    async fn lap(&self, mut focus: Focus, key: &str, goal: &str) -> Result<(Vec<Stop>, End)> {
        let mut stops = Vec::<Stop>::new();
        let (mut stayed, mut moves) = (0, 0);
        for presses in 0..=MOST_PRESSES {
            let arrived = focus.end.as_deref() == Some(goal);
            if arrived && goal == "last" && !stops.is_empty() {
                let later = look(self.probe, A_MOMENT).await?;
                focus.passed.extend(later.passed);
            }
            let current = stops.last().filter(|_| !arrived);
            let ids = focus.passed.iter().copied().chain(focus.stop.as_ref().map(|stop| stop.id));
            let mut others = ids.filter(|id| current.is_none_or(|current| current.id != *id));
            if let Some(index) = others.find_map(|id| stops.iter().position(|stop| stop.id == id)) {
                return Ok((stops, End::Back(index)));
            }
            if arrived {
                return Ok((stops, End::Out));
            }
            match (focus.stop, current) {
                (Some(stop), Some(current)) if stop.id == current.id => {
                    stayed += 1;
                    if stayed > stop.inner_stops {
                        let index = stops.len() - 1;
                        return Ok((stops, End::Back(index)));
                    }
                }
                (stop, _) => {
                    (stayed, moves) = (0, moves + 1);
                    stops.extend(stop.map(|stop| Stop { presses, ..stop }));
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

    async fn press(&self, key: &str, on: Option<&Stop>) -> Result<Focus> {
        if on.is_some_and(|stop| self.editors.contains(&stop.id)) {
            self.probe.press("Escape").await?;
        }
        self.probe.press(key).await?;
        look(self.probe, 0).await
    }

    /// Says how a stop holds on to the focus, if it does.
    async fn black_hole(&self, stop: &Stop) -> Result<Option<&'static str>> {
        look(self.probe, A_MOMENT).await?;
        put_on(self.probe, stop.id).await?;
        for _ in 0..=stop.inner_stops {
            let focus = self.press("Tab", Some(stop)).await?;
            if !focus.is_on(stop.id) || focus.passed.iter().any(|id| *id != stop.id) {
                let later = look(self.probe, A_MOMENT * 2).await?;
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
        stop: &Stop,
        message: Option<&'static str>,
    ) -> Result<Option<&'static str>> {
        let alone: bool = self.probe.of(stop.id).call("isAloneInDialog", [stop.id]).await?;
        Ok(message.filter(|_| !alone))
    }

    /// The finding, if the keyboard cannot get out of a circle of stops.
    async fn closed_circle(&self, stops: &[Stop], audit: &mut Audit) -> Result<Option<Finding>> {
        let ids: Vec<usize> = stops.iter().map(|stop| stop.id).collect();
        let circle = self.circle_of(&ids).await?;
        let Some(dialog) = circle.dialog else {
            let last = &stops[stops.len() - 1];
            let message = format!(
                "Tab goes from it back to {}, and round these {} stops for ever.",
                stops[0].name,
                ids.len()
            );
            return Ok((!circle.is_whole_page)
                .then(|| Finding { marks: ids, ..Finding::new(TRAP, &last.name, message) }));
        };
        if circle.has_way_out {
            return Ok(None);
        }
        self.probe.of(dialog.id).run("beforeEscape", [dialog.id]).await?;
        self.probe.press("Escape").await?;
        let message = "Tab stays inside it, Escape does not close it, and none of its stops is named like Close or Cancel.";
        match self.probe.of(dialog.id).call::<String>("afterEscape", [dialog.id]).await?.as_str() {
            "open" => return Ok(Some(Finding::new(TRAP, dialog.name, message).at(dialog.id))),
            "gone" => {
                audit.notes.push(format!("Escape closed {}, and abt cannot open it again.", dialog.name))
            }
            _ => {}
        }
        Ok(None)
    }

    async fn circle_of(&self, ids: &[usize]) -> Result<Circle> {
        let mut whole = Circle { dialog: None, has_way_out: false, is_whole_page: true };
        for document in &self.probe.documents {
            let here = self.probe.seen_from(document, ids);
            let part: Circle = document.call("circleOf", [&here]).await?;
            whole.dialog = whole.dialog.or(part.dialog.filter(|_| here.len() == ids.len()));
            whole.has_way_out |= part.has_way_out;
            whole.is_whole_page &= part.is_whole_page;
        }
        Ok(whole)
    }

    /// A circle can be entered anywhere. This starts it at the stop that comes first in the page.
    async fn in_reading_order(&self, mut stops: Vec<Stop>) -> Result<Vec<Stop>> {
        let ids: Vec<usize> = stops.iter().map(|stop| stop.id).collect();
        let ids = self.probe.seen_from(self.probe.top(), &ids);
        stops.rotate_left(self.probe.call("indexOfFirst", [ids]).await?);
        stops.iter_mut().zip(1..).for_each(|(stop, presses)| stop.presses = presses);
        Ok(stops)
    }
}
