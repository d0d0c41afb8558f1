//! Where the focus is, in the page or in any of its frames.

use abt_browser::Result;
use serde::Deserialize;

use crate::pixels::Area;
use crate::probe::Probe;

/// The focus passes between frames by messages. It gets this many pauses to arrive, each of so many milliseconds.
const PAUSES: usize = 40;
const PAUSE: u32 = 50;

#[derive(Clone, Debug, Deserialize)]
pub struct Stop {
    pub id: usize,
    /// The same for all members of a radio group or a composite widget.
    pub group: usize,
    pub name: String,
    /// How many more presses may stay on it, as they do in a date field.
    pub inner_stops: usize,
    pub sign: Sign,
    /// It was not there when the walk began.
    pub is_late: bool,
    /// The outermost element around it that cannot be seen either, and its name.
    pub hidden_in: Option<(usize, String)>,
    /// A box of controls that the text flows around, such as a table of contents.
    pub aside: Option<usize>,
    /// From the outermost scrolling pane to the stop itself. None for one that floats.
    pub places: Vec<Place>,
    pub region: Option<usize>,
    pub is_field: bool,
    pub right_to_left: bool,
    /// The presses that it took to get here.
    #[serde(skip)]
    pub presses: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    Shown,
    Unsure,
    Invisible,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Place {
    pub id: usize,
    pub first: Area,
    pub last: Area,
}

#[derive(Deserialize)]
pub struct Focus {
    /// `first` or `last`, on one of the stops that we put around the page.
    pub end: Option<String>,
    pub stop: Option<Stop>,
    /// Whatever had the focus since the last look.
    pub passed: Vec<usize>,
}

impl Focus {
    pub fn is_on(&self, id: usize) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.id == id)
    }
}

impl Stop {
    /// A stop of a frame, as the page around the frame sees it.
    fn inside(mut self, frame: &Self) -> Self {
        if frame.places.is_empty() {
            self.places.clear();
        } else if !self.places.is_empty() {
            self.places.splice(0..0, frame.places.iter().copied());
        }
        Self { region: self.region.or(frame.region), aside: self.aside.or(frame.aside), ..self }
    }
}

/// `wait` is the milliseconds that the page gets to move the focus itself.
pub async fn look(probe: &Probe, mut wait: u32) -> Result<Focus> {
    let mut passed = Vec::new();
    let mut pauses = 0;
    loop {
        let mut focus: Focus = probe.call("whereIsFocus", [wait]).await?;
        passed.append(&mut focus.passed);
        let mut is_on_its_way = false;
        for (holder, document) in probe.frames() {
            let inner: Focus = document.call("focusNow", ()).await?;
            passed.extend(inner.passed);
            passed.retain(|id| *id != holder.id);
            match (&focus.stop, inner.stop) {
                (Some(frame), Some(stop)) if frame.id == holder.id => focus.stop = Some(stop.inside(frame)),
                (Some(frame), None) if frame.id == holder.id => is_on_its_way = holder.has_stops,
                (None, _) => is_on_its_way = focus.end.is_none(),
                _ => {}
            }
        }
        if !is_on_its_way || pauses == PAUSES {
            return Ok(Focus { passed, ..focus });
        }
        (wait, pauses) = (PAUSE, pauses + 1);
    }
}

pub async fn put_on(probe: &Probe, id: usize) -> Result<Focus> {
    for id in probe.lineage(id).into_iter().rev() {
        probe.of(id).run("putFocus", [id]).await?;
    }
    Ok(Focus { passed: Vec::new(), ..look(probe, 0).await? })
}

/// `end` is `first` or `last`.
pub async fn put_at(probe: &Probe, end: &str) -> Result<Focus> {
    probe.top().run("putFocus", [end]).await?;
    Ok(Focus { passed: Vec::new(), ..look(probe, 0).await? })
}

/// From the inside out, since a frame loses track of its focus once the page has taken it away.
pub async fn drop_everywhere(probe: &Probe) -> Result<()> {
    for document in probe.documents.iter().rev() {
        document.run("dropFocus", ()).await?;
    }
    Ok(())
}
