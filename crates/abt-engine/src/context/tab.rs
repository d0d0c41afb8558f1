//! A browser state that opens when a step first needs it, so that cases without one need no browser.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use abt_browser::{ErrorKind, Page, PageOptions, SavedState};
use tokio::sync::Mutex;

use crate::Result;
use crate::run::Job;

/// Once a browser has worked, so many starts in a row must fail before the run gives up.
const MOST_FAILED_STARTS: usize = 3;

pub(crate) struct Tab {
    job: Arc<Job>,
    /// What `initial` left.
    saved: Arc<OnceLock<SavedState>>,
    page: Mutex<Option<Page>>,
}

impl Tab {
    pub fn new(job: Arc<Job>) -> Arc<Self> {
        Arc::new(Self { job, saved: Arc::default(), page: Mutex::default() })
    }

    /// Another one, with the state that was saved from this.
    pub fn fresh(&self) -> Arc<Self> {
        Arc::new(Self { job: self.job.clone(), saved: self.saved.clone(), page: Mutex::default() })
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
        let options = PageOptions { viewport: self.job.cluster().settings.viewport.or(part.viewport) };
        match part.browsers.open(&options, self.saved.get()).await {
            Ok(page) => {
                page.share_known_controls(run.options.known_controls.clone());
                run.had_browser.store(true, Ordering::Relaxed);
                run.failed_starts.store(0, Ordering::Relaxed);
                if self.saved.get().is_none() && self.job.cluster().initial.is_some() {
                    page.prepare_for_saving().await?;
                }
                Ok(slot.insert(page).clone())
            }
            Err(error) => {
                if error.kind == ErrorKind::NoBrowser {
                    let failed = run.failed_starts.fetch_add(1, Ordering::Relaxed) + 1;
                    if failed >= MOST_FAILED_STARTS || !run.had_browser.load(Ordering::Relaxed) {
                        run.stop.abort_later(crate::Error::from(error.clone()).to_string());
                    }
                }
                Err(error.into())
            }
        }
    }

    pub fn if_open(&self) -> Option<Page> {
        self.page.try_lock().ok()?.clone()
    }

    pub async fn save_state(&self) -> Result {
        if let Some(page) = self.if_open() {
            let state = page.save_state().await?;
            self.saved.get_or_init(|| state);
        }
        Ok(())
    }

    /// Returns whether it was broken. The next step then gets a new page.
    pub async fn replace_if_broken(&self) -> bool {
        let is_broken = self.if_open().is_some_and(|page| page.is_broken());
        if is_broken {
            self.close().await;
        }
        is_broken
    }

    pub fn collect_passwords(&self) {
        let passwords = self.if_open().map(|page| page.take_passwords()).unwrap_or_default();
        passwords.iter().for_each(|password| self.job.run.options.mask.add(password));
    }

    pub async fn close(&self) {
        self.collect_passwords();
        if let Some(page) = self.page.lock().await.take() {
            page.close().await;
        }
    }
}
