//! Turns what a person does in a browser into rows, names what they point at, and proposes checks.
//!
//! The script in abt-scripts' `js/record` reads the input of one document, and proves each name there with the agent's
//! own recognizer. This crate adds what no one document knows: other frames, the interface maps, tabs, addresses,
//! dialogs and downloads. It writes the rows into a [`Draft`](abt_draft::Draft).

mod assumptions;
mod browsing;
mod documents;
mod event;
mod map;
mod names;
mod recorder;
mod session;
mod transcript;
mod wording;

pub use abt_scripts::record::Activity as Mode;
pub use event::{Event, Options, Picked, Proposal};
pub use map::Map;
pub use recorder::{Recorder, refuse_other_browsers};
