//! Browsers for abt: drivers, recognition, waiting and input. Knows nothing of spreadsheets.
//!
//! [`Browsers`] lends out fresh [`Page`]s. A step asks its questions of the agent of abt-scripts, which
//! is the same in every browser, and one loop in `page/wait.rs` repeats it until it can be done.
//! A `Backend` only carries questions and input: over DevTools for Chromium, or over W3C WebDriver.

mod backend;
mod bidi;
mod bodies;
mod content_types;
mod control;
mod cookies;
mod devtools;
mod downloads;
mod error;
mod expected;
mod identity;
mod json;
mod keys;
mod known;
mod launch;
mod loading;
mod locator;
mod look;
mod options;
mod page;
mod pool;
pub mod replay;
mod scripts;
mod sites;
mod socket;
mod stalls;
mod standing;
mod traffic;
mod w3c;
mod weighing;
mod window;

pub use abt_net::{http_client_builder, http_client_for, is_loopback};
pub use backend::{
    Cookie, DocumentResponse, Download, Happening, Happenings, Observer, Screen, Tab, Visit, Way,
};
pub use control::{Element, State, TableRow};
pub use error::{Error, ErrorDetails, ErrorKind, Result};
pub use expected::{Expected, fold, plain};
pub use keys::{HeldKeys, Keys};
pub use known::KnownControls;
pub use launch::{Installation, Program, scratch_folder};
pub use locator::Locator;
pub use look::Look;
pub use options::{BrowserKind, Fit, LaunchOptions, PageOptions, Region};
pub use page::{Clock, Evidence, Found, Frame, Page, SavedState, Scroll};
pub use pool::Browsers;
pub use standing::CheckId;
pub use traffic::{AddressPattern, Body, SentRequest};
pub use window::Window;
pub use {reqwest, thirtyfour};

/// Nothing that these locks guard is left half changed by a panic.
pub(crate) fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
