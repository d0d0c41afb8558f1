//! Audits of the page that a browser shows. Knows nothing of spreadsheets.
//!
//! Each method of [`Auditor`] gives an [`Audit`] with its findings, or an error if it could not run. The
//! audit script of abt-scripts measures the page; real keys, screenshots and requests come from here.

mod accessibility;
mod compatibility;
mod finding;
mod frames;
mod highlights;
mod inspector;
mod keyboard;
mod layout;
mod performance;
mod picture;
mod pixels;
mod secrets;
mod security;
mod site;
mod tools;
mod usability;

use abt_browser::{Page, Result};

pub use crate::accessibility::Standard;
pub use crate::compatibility::Targets;
pub use crate::finding::{Accepted, Audit, File, Finding};
use crate::inspector::Inspector;
pub use crate::keyboard::{Flow, KeyboardCheck, Pattern};
pub use crate::layout::Viewports;
pub use crate::performance::Load;
pub use crate::security::{Methods, Modules, Scan};
pub use crate::site::Origins;
pub use crate::tools::Tools;
pub use crate::usability::Aspects;

pub struct Auditor {
    pub page: Page,
    /// Findings that are known, and fail no check.
    pub accepted: Accepted,
    /// Where an audit may send requests of its own.
    pub origins: Origins,
    pub tools: Tools,
}

impl Auditor {
    pub fn new(page: Page) -> Self {
        Self { page, accepted: Accepted::default(), origins: Origins::default(), tools: Tools::default() }
    }

    fn empty_audit(&self) -> Audit {
        Audit::accepting(self.accepted.clone())
    }

    async fn inspector(&self) -> Result<Inspector> {
        Inspector::attach(&self.page).await
    }
}

/// The parts of a cell such as `forms, links` or `375x667; 1280x800`.
pub fn listed(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty())
}

/// Names ignore letter case and repeated spaces.
fn key(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
