//! A fresh browser state with its tabs, and the steps that act on the page as a whole.

mod checks;
mod clock;
mod dialogs;
mod evidence;
pub(crate) mod judge;
mod navigation;
mod network;
mod observing;
pub(crate) mod pictures;
pub(crate) mod query;
mod replay;
mod script;
mod state;
mod verdicts;
pub(crate) mod wait;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub use abt_scripts::agent::Scroll;
use abt_scripts::agent::{AwaitResize, FocusedFrame, ScrollPage, Wait};
use thirtyfour::WebDriver;

pub use self::clock::Clock;
pub use self::evidence::Evidence;
pub use self::observing::Found;
use self::query::Question;
pub use self::script::Frame;
pub use self::state::SavedState;
use self::verdicts::Recheck;
use crate::backend::{Backend, Fault, Loan, LogEntry, Screen};
use crate::replay::Copier;
use crate::stalls::Stalls;
use crate::standing::{CheckId, StandingChecks};
use crate::{BrowserKind, Error, Keys, KnownControls, Region, Result, locked};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_SCREEN: u32 = 10_000;

/// A cheap handle: clones act on the same tabs.
#[derive(Clone)]
pub struct Page {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) timeout: Duration,
    notes: Arc<Mutex<Notes>>,
    /// Shared by all pages of a run.
    stalls: Arc<Mutex<Stalls>>,
}

#[derive(Default)]
pub(crate) struct Notes {
    lease: Option<Box<dyn Loan>>,
    pub browser: BrowserKind,
    pub screen: Screen,
    censor: Option<abt_picture::Censor>,
    pub passwords: Vec<String>,
    pub accepts_any_certificate: bool,
    /// Whether any step has opened a page.
    navigated: bool,
    origins: BTreeSet<String>,
    log: Vec<LogEntry>,
    /// The log belongs to a case that has ended, and is dropped at the next step.
    case_ended: bool,
    pub warnings: Vec<String>,
    /// How many have been made.
    checks: u32,
    standing: StandingChecks,
    rechecks: Vec<Recheck>,
    new_standing: Vec<CheckId>,
    failed_checks: Vec<(CheckId, Error)>,
    /// The document that is broken, and on which a row has checked something all the same.
    expected_broken: Option<String>,
    /// Its dialogs do not end.
    is_stuck: bool,
    known_controls: KnownControls,
    /// Those that a step has looked under and found, so their spelling is right.
    headings: BTreeSet<String>,
    /// The last check was made while a delayed reply was held, so the next action does not wait for that either.
    is_ahead: bool,
    clock: Clock,
    /// None unless a replay is being kept.
    copier: Option<Copier>,
    /// The paths of those that the last question has reached.
    frames: Vec<Vec<String>>,
}

/// Handles are equal if they act on the same tabs.
impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.notes, &other.notes)
    }
}

impl Notes {
    /// Names the running row as one that can fail when its case ends.
    fn add_standing_row(&mut self) -> CheckId {
        self.checks += 1;
        self.new_standing.push(CheckId(self.checks));
        CheckId(self.checks)
    }
}

impl Page {
    pub(crate) fn new(backend: Arc<dyn Backend>, lease: Box<dyn Loan>, stalls: Arc<Mutex<Stalls>>) -> Self {
        let notes = Notes { lease: Some(lease), ..Notes::default() };
        Self { backend, timeout: DEFAULT_TIMEOUT, notes: Arc::new(Mutex::new(notes)), stalls }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        locked(&self.notes)
    }

    /// The same page with another limit on how long steps wait. With zero, a step judges once, after
    /// the page has settled.
    pub fn with_timeout(&self, timeout: Duration) -> Page {
        Self { timeout, ..self.clone() }
    }

    /// Has the page note the controls that it finds there, and look there for one that it does not find.
    pub fn share_known_controls(&self, known: KnownControls) {
        self.notes().known_controls = known;
    }

    pub(crate) fn known_controls(&self) -> KnownControls {
        self.notes().known_controls.clone()
    }

    /// For an action that has no control.
    async fn before_action(&self) -> wait::Attempt<query::Findings> {
        self.query(Question { acts: true, ..Question::after(Wait::Action) }).await
    }

    /// Presses keys wherever the focus is.
    pub async fn press(&self, keys: &Keys) -> Result<()> {
        for stroke in &keys.0 {
            self.until(|| async {
                let mut frame = vec![];
                if self.before_action().await?.0.len() > 1 {
                    loop {
                        match self.call(&frame, &FocusedFrame).await {
                            Ok(Some(inner)) => frame.push(inner),
                            Ok(None) | Err(Fault::Unreachable) => break,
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
            self.before_action().await?;
            Ok(self.call(&[], &ScrollPage { to }).await?)
        })
        .await
    }

    /// Waits until the page has loaded and what the last action started has come to an end.
    pub async fn settle(&self) -> Result<()> {
        self.until(|| self.query(Question::after(Wait::Rest))).await.map(drop)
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
        self.until(|| async {
            if self.notes().navigated {
                self.query(Question { acts: true, ..Question::after(Wait::Leave) }).await?;
            }
            Ok(self.backend.set_screen(screen).await?)
        })
        .await?;
        self.notes().screen = screen;
        if self.notes().navigated {
            // Heard later, it could pass for the work of an earlier action. A dialog or a new page is the next step's.
            let _ = self.call(&[], &AwaitResize).await;
        }
        Ok(())
    }

    pub(crate) async fn set_region(&self, region: &Region) -> Result<()> {
        Ok(self.conditions("be given a time zone, a language or a location")?.set_region(region).await?)
    }

    /// Changes the size of the viewport, and keeps a phone a phone.
    pub async fn set_viewport(&self, width: u32, height: u32) -> Result<()> {
        self.set_screen(Screen { width, height, ..self.screen() }).await
    }

    /// The plain WebDriver, switched to the current tab. Do not quit it.
    pub async fn webdriver(&self) -> Result<WebDriver> {
        self.until(|| async {
            self.query(Question { acts: true, ..Question::after(Wait::Leave) }).await?;
            self.notes().navigated = true;
            Ok(self.backend.webdriver().await?)
        })
        .await
    }

    /// All text that was meant for password fields since the last call, even if the step then failed.
    pub fn take_passwords(&self) -> Vec<String> {
        std::mem::take(&mut self.notes().passwords)
    }

    /// What the case's reader should know, since the last call: a wait that ran to its bound, or a slower path.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.notes().warnings)
    }

    /// Whether the capability `acceptInsecureCerts` is on. Requests beside the browser should then do the same.
    pub fn accepts_any_certificate(&self) -> bool {
        self.notes().accepts_any_certificate
    }

    /// Whether the browser crashed or hangs, or its dialogs do not end. Close this page and open another.
    pub fn is_broken(&self) -> bool {
        self.backend.is_broken() || self.notes().is_stuck
    }

    /// Throws the state away, and gives the browser back to the pool.
    pub async fn close(self) {
        let lease = self.notes().lease.take();
        match lease {
            Some(lease) if self.is_broken() => lease.retire(),
            Some(lease) => lease.give_back().await,
            None => {}
        }
    }
}
