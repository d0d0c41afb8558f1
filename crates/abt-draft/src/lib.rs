//! The rows that a tester is recording. Nothing here needs a browser.
//!
//! A [`Draft`] keeps each [`Step`] as it was done, with its raw values, and writes the cells only when they are asked
//! for. So a password is hidden in the rows that came before it too, and a folded row can be unfolded.

mod action;
mod clipboard;
mod draft;
mod expression;
mod flatten;
mod folding;
mod item;
mod known;
mod output;
mod parameters;
mod passwords;
mod step;
mod variables;
mod writer;

pub use abt_cluster::written::literal;
pub use abt_sheet::Problem;
pub use clipboard::Clipboard;
pub use draft::{Assumption, Draft, Row};
pub use item::RowId;
pub use known::Known;
pub use output::Output;
pub use step::{Cell, Step};
