//! The replay of a case: its rows, and the page before and after each.
//!
//! A [`Capture`] gathers what the pages have observed, within a bound and unread. If the case is to keep it, it
//! becomes a [`Replay`], which the run's [`Store`] masks and saves for report.html.

mod addresses;
mod capture;
mod format;
mod masking;
mod rows;
mod store;
mod summary;

pub use crate::capture::{Capture, Variables};
pub use crate::format::Replay;
pub use crate::store::{Keep, Store};
pub use crate::summary::{console_errors, requests};
