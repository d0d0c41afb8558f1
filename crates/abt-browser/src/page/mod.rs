//! A fresh browser state with its tabs, and the steps that act on the page as a whole.

mod checks;
mod dialogs;
mod evidence;
mod navigation;
mod script;
mod state;
pub(crate) mod survey;
pub(crate) mod wait;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use thirtyfour::WebDriver;

pub use self::evidence::Evidence;
pub use self::script::Frame;
pub use self::state::SavedState;
use self::survey::Care;
use crate::backend::{Backend, Fault, LogEntry, Screen};
use crate::pool::Lease;
use crate::{Control, Error, Keys, Locator, Result, locked};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_SCREEN: u32 = 10_000;

/// A cheap handle: clones act on the same tabs.
#[derive(Clone)]
pub struct Page {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) timeout: Duration,
    notes: Arc<Mutex<Notes>>,
}

#[derive(Default)]
pub(crate) struct Notes {
    lease: Option<Lease>,
    pub screen: Screen,
    pub passwords: Vec<String>,
    pub accepts_any_certificate: bool,
    /// Whether any step has opened a page.
    navigated: bool,
    origins: BTreeSet<String>,
    log: Vec<LogEntry>,
    /// The log belongs to a case that has ended, and is dropped at the next step.
    case_ended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scroll {
    Top,
    Bottom,
    /// By most of a window's height.
    Up,
    Down,
}

impl Page {
    pub(crate) fn new(backend: Arc<dyn Backend>, lease: Lease) -> Self {
        let notes = Notes { lease: Some(lease), ..Notes::default() };
        Self { backend, timeout: DEFAULT_TIMEOUT, notes: Arc::new(Mutex::new(notes)) }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        locked(&self.notes)
    }

    /// The same page with another limit on how long steps wait. With zero, a step judges once, after
    /// the page has settled.
    pub fn with_timeout(&self, timeout: Duration) -> Page {
        Self { timeout, ..self.clone() }
    }

    pub fn control(&self, locator: Locator) -> Control {
        Control::new(self.clone(), locator)
    }

    /// Presses keys wherever the focus is.
    pub async fn press(&self, keys: &Keys) -> Result<()> {
        for stroke in &keys.0 {
            self.until(|| async {
                let mut frame = vec![];
                if !self.glance_with(Care::Action, json!({ "keys": true })).await?.frames.is_empty() {
                    loop {
                        match self.backend.call(&frame, "focusedFrame", &Value::Null).await {
                            Ok(Value::String(inner)) => frame.push(inner),
                            Ok(_) | Err(Fault::Unreachable) => break,
                            Err(fault) => return Err(fault.into()),
                        }
                    }
                }
                Ok(self.backend.press(&frame, std::slice::from_ref(stroke)).await?)
            })
            .await?;
        }
        Ok(())
    }

    pub async fn scroll(&self, to: Scroll) -> Result<()> {
        self.until(|| async {
            self.glance(Care::Action).await?;
            self.backend.call(&[], "scrollPage", &json!({ "to": to })).await?;
            Ok(())
        })
        .await
    }

    /// Waits until the page has loaded and what the last action started has come to an end.
    pub async fn settle(&self) -> Result<()> {
        self.until(|| self.survey_page(Care::Negative, None)).await.map(drop)
    }

    pub fn screen(&self) -> Screen {
        self.notes().screen
    }

    pub async fn set_screen(&self, screen: Screen) -> Result<()> {
        if ![screen.width, screen.height].iter().all(|side| (1..=LARGEST_SCREEN).contains(side)) {
            return Err(Error::action(format!(
                "A viewport's width and height are from 1 to {LARGEST_SCREEN}."
            )));
        }
        self.until(|| async { Ok(self.backend.set_screen(screen).await?) }).await?;
        self.notes().screen = screen;
        Ok(())
    }

    /// Changes the size of the viewport, and keeps a phone a phone.
    pub async fn set_viewport(&self, width: u32, height: u32) -> Result<()> {
        self.set_screen(Screen { width, height, ..self.screen() }).await
    }

    /// The plain WebDriver, switched to the current tab. Do not quit it.
    pub async fn webdriver(&self) -> Result<WebDriver> {
        self.until(|| async {
            self.glance(Care::Leave).await?;
            self.notes().navigated = true;
            Ok(self.backend.webdriver().await?)
        })
        .await
    }

    /// All text that was meant for password fields since the last call, even if the step then failed.
    pub fn take_passwords(&self) -> Vec<String> {
        std::mem::take(&mut self.notes().passwords)
    }

    /// Whether the capability `acceptInsecureCerts` is on. Requests beside the browser should then do the same.
    pub fn accepts_any_certificate(&self) -> bool {
        self.notes().accepts_any_certificate
    }

    /// Whether the browser crashed or hangs. Close this page and open another.
    pub fn is_broken(&self) -> bool {
        self.backend.is_broken()
    }

    /// Throws the state away, and gives the browser back to the pool.
    pub async fn close(self) {
        let lease = self.notes().lease.take();
        if let Some(lease) = lease {
            lease.give_back().await;
        }
    }
}
