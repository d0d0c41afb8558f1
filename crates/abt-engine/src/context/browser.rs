//! A user's browser. Its page opens when a step first needs it, so that cases without one start no browser.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abt_browser::{Clock, ErrorKind, Page, PageOptions, Region, SavedState};
use abt_replay::Keep;

use super::Context;
use super::resource::{Evidence, Lifetime, Resource};
use super::store::Scopes;
use crate::error::{Error, Result};
use crate::job::Job;

/// Once a browser has worked, so many starts in a row must fail before the run gives up.
const MOST_FAILED_STARTS: usize = 3;

pub(crate) struct Browser {
    job: Arc<Job>,
    /// What its page starts from.
    saved: Mutex<SavedState>,
    /// The clock that its page starts with.
    clock: Mutex<Clock>,
    /// `initial` is running.
    is_to_be_saved: AtomicBool,
    page: tokio::sync::Mutex<Option<Page>>,
}

impl Resource for Browser {
    const LIFETIME: Lifetime = Lifetime::User;

    async fn open(cx: &Context, _: &str) -> Result<Self> {
        Ok(Self::blank(&cx.job, &cx.scopes))
    }

    async fn close(&self) -> Result {
        self.close_page().await;
        Ok(())
    }

    async fn evidence(&self, evidence: &mut Evidence) {
        if let Some(page) = self.if_open() {
            evidence.page = Some(page.evidence().await);
        }
    }

    async fn copy(&self) -> Result<Option<Self>> {
        self.is_to_be_saved.store(false, Ordering::Relaxed);
        if let Some(page) = self.if_open() {
            // A page that crashes later is replaced by one that starts from here.
            let state = page.save_state().await?;
            *self.saved() = state;
        }
        let copy = Self::new(&self.job, self.saved().clone(), false);
        Ok(Some(Self { clock: self.clock().into(), ..copy }))
    }
}

impl Browser {
    fn new(job: &Arc<Job>, saved: SavedState, is_to_be_saved: bool) -> Self {
        Self {
            job: job.clone(),
            saved: saved.into(),
            clock: Mutex::default(),
            is_to_be_saved: is_to_be_saved.into(),
            page: None.into(),
        }
    }

    fn blank(job: &Arc<Job>, scopes: &Scopes) -> Self {
        Self::new(job, SavedState::default(), job.cluster().initial.is_some() && !scopes.users.is_saved())
    }

    /// A context needs one before it can ask for resources.
    pub async fn of(user: &str, job: &Arc<Job>, scopes: &Scopes) -> Arc<Self> {
        let browser = scopes.users.get(user, "", async { Ok(Self::blank(job, scopes)) });
        browser.await.expect("one with no page is copied without fail")
    }

    pub fn saved(&self) -> MutexGuard<'_, SavedState> {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn first_clock(&self) -> MutexGuard<'_, Clock> {
        self.clock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clock(&self) -> Clock {
        self.if_open().map_or(*self.first_clock(), |page| page.clock())
    }

    /// Catches up with the clock as another user has left it.
    pub async fn follow_clock(&self, clock: Clock) -> Result {
        if let Some(page) = self.if_open() {
            page.follow_clock(clock).await?;
        }
        *self.first_clock() = clock;
        Ok(())
    }

    pub fn date_format(&self) -> Option<&str> {
        self.job.cluster().settings.date_format.as_deref()
    }

    pub async fn page(&self) -> Result<Page> {
        let mut slot = self.page.lock().await;
        if let Some(page) = &*slot {
            return Ok(page.clone());
        }
        let (run, part) = (&self.job.run, &self.job.part);
        let settings = &self.job.cluster().settings;
        let region = Region {
            time_zone: settings.time_zone.clone(),
            language: settings.language.clone(),
            location: settings.location,
        };
        let options = PageOptions { viewport: settings.viewport.or(part.viewport), region };
        let (saved, clock) = (self.saved().clone(), *self.first_clock());
        match part.browsers.open(&options, Some(&saved)).await {
            Ok(page) => {
                page.share_known_controls(run.options.known_controls.clone());
                page.set_censor(run.attachments.censor.clone());
                if run.options.replay != Keep::Off {
                    page.keep_replay(&run.replays.loaded);
                }
                run.had_browser.store(true, Ordering::Relaxed);
                run.failed_starts.store(0, Ordering::Relaxed);
                if self.is_to_be_saved.load(Ordering::Relaxed) {
                    page.prepare_for_saving().await?;
                }
                page.follow_clock(clock).await?;
                Ok(slot.insert(page).clone())
            }
            Err(error) => {
                if error.kind == ErrorKind::NoBrowser {
                    let failed = run.failed_starts.fetch_add(1, Ordering::Relaxed) + 1;
                    if failed >= MOST_FAILED_STARTS || !run.had_browser.load(Ordering::Relaxed) {
                        run.stop.abort_later(Error::from(error.clone()).to_string());
                    }
                }
                Err(error.into())
            }
        }
    }

    pub fn if_open(&self) -> Option<Page> {
        self.page.try_lock().ok()?.clone()
    }

    pub fn collect_passwords(&self) {
        let passwords = self.if_open().map(|page| page.take_passwords()).unwrap_or_default();
        passwords.iter().for_each(|password| self.job.run.options.mask.add(password));
    }

    pub async fn close_page(&self) {
        self.collect_passwords();
        if let Some(page) = self.page.lock().await.take() {
            *self.first_clock() = page.clock();
            page.close().await;
        }
    }
}
