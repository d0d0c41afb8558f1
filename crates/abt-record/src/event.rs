//! What a recorder is given, and what it tells.

use std::path::PathBuf;

use abt_draft::Step;

use crate::map::Map;

#[derive(Clone, Default)]
pub struct Options {
    /// Addresses under it are written relative to it.
    pub base_url: Option<String>,
    pub map: Map,
    /// The workbook's, from which uploaded files are named.
    pub folder: PathBuf,
}

#[derive(Debug)]
pub enum Event {
    /// A row of the draft has been added, replaced or taken back.
    Changed,
    /// Checks of what the last action has changed, each seen to hold. They take the place of the earlier ones.
    Proposed(Vec<Proposal>),
    /// While picking: the name of what the mouse is on.
    Pointed(Option<String>),
    /// While picking: a click, which the page did not get.
    Picked(Picked),
    /// While picking: Escape.
    PickCancelled,
    Warning(String),
    /// Why the recording has ended. Every row is in the draft.
    Closed(String),
}

#[derive(Clone, Debug)]
pub struct Proposal {
    pub step: Step,
    /// Such as "new title" or "message".
    pub why: String,
}

#[derive(Clone, Debug)]
pub struct Picked {
    pub name: String,
    /// Such as "button".
    pub kind: String,
    pub actions: Vec<Step>,
    pub checks: Vec<Step>,
    /// `get text` or `get value`.
    pub reads: Vec<Step>,
}
