//! Warm browsers. Each open page has a browser to itself, so a crash costs one case.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::{Notify, RwLock, oneshot, watch};

use crate::backend::{Backend, Browser, Loan, Screen};
use crate::bidi::Bidi;
use crate::devtools::DevTools;
use crate::launch::{self, Session};
use crate::stalls::Stalls;
use crate::w3c::W3c;
use crate::weighing::Weighing;
use crate::{BrowserKind, Error, LaunchOptions, Page, PageOptions, Region, Result, SavedState, locked};

/// How long shutting down waits for a Grid that is still starting a browser for us.
const SHUTDOWN_LIMIT: Duration = Duration::from_secs(15);

/// A browser is replaced after so many fresh states, which bounds whatever it leaks in a long night.
const MOST_USES: u32 = 250;

/// A lazy pool of browsers: it starts nothing until the first [`open`](Self::open).
#[derive(Clone)]
pub struct Browsers(Arc<Pool>);

struct Pool {
    options: LaunchOptions,
    cores: usize,
    idle: Mutex<Vec<Warm>>,
    became_idle: Notify,
    sessions: Mutex<Vec<Arc<Session>>>,
    stalls: Arc<Mutex<Stalls>>,
    /// Why the fast path is not taken, until a page has been given that to say.
    slow_path: Mutex<Option<Option<String>>>,
    closed: watch::Sender<bool>,
    watches_downloads: AtomicBool,
    /// Held for reading while a browser starts or ends in the background.
    chores: Arc<RwLock<()>>,
}

struct Warm {
    session: Arc<Session>,
    browser: Box<dyn Browser>,
    uses: u32,
    weighing: Weighing,
}

/// A page's hold on its browser. Dropping it gives the browser back.
struct Lease {
    pool: Arc<Pool>,
    warm: Option<Warm>,
    backend: Option<Arc<dyn Backend>>,
}

fn closed() -> Error {
    Error::action("The browsers have been shut down.")
}

impl Browsers {
    pub fn new(options: LaunchOptions) -> Self {
        Self(Arc::new(Pool {
            options,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            idle: Mutex::default(),
            became_idle: Notify::new(),
            sessions: Mutex::default(),
            stalls: Arc::default(),
            slow_path: Mutex::default(),
            closed: watch::Sender::new(false),
            watches_downloads: false.into(),
            chores: Arc::default(),
        }))
    }

    /// A page in a fresh state, which holds what `saved` holds and nothing else.
    pub async fn open(&self, options: &PageOptions, saved: Option<&SavedState>) -> Result<Page> {
        let (backend, lease) = loop {
            let mut warm = self.0.acquire().await?;
            let was_used = warm.uses > 0;
            warm.uses += 1;
            // At a browser's first use, the others may not have started yet.
            let has_spare_core = warm.session.is_remote || (was_used && self.0.has_spare_core());
            let mut lease = Lease { pool: self.0.clone(), warm: None, backend: None };
            match lease.warm.insert(warm).browser.fresh(has_spare_core).await {
                Ok(backend) => break (lease.backend.insert(backend).clone(), lease),
                // It died while it was idle, which is no fault of the next case.
                Err(_) if was_used => {}
                Err(error) => return Err(error),
            }
        };
        if self.0.watches_downloads.load(Ordering::Relaxed) {
            backend.watch_downloads();
        }
        let session = lease.warm.as_ref().map(|warm| warm.session.clone()).ok_or_else(closed)?;
        let page = Page::new(backend, Box::new(lease), self.0.stalls.clone());
        page.notes().warnings.extend(locked(&self.0.slow_path).as_mut().and_then(Option::take));
        page.notes().browser = self.0.options.kind;
        page.notes().accepts_any_certificate = self.accepts_any_certificate();
        if let Some((width, height)) = options.viewport {
            page.set_screen(Screen { width, height, phone: false }).await?;
        }
        if self.0.options.headed {
            crate::window::fit_to_viewport(&page, &session, self.0.options.fit).await;
        }
        if options.region != Region::default() {
            page.set_region(&options.region).await?;
        }
        if let Some(saved) = saved {
            page.restore(saved).await?;
            page.forget_requests();
        }
        Ok(page)
    }

    pub fn accepts_any_certificate(&self) -> bool {
        self.0.options.capabilities.get("acceptInsecureCerts").is_some_and(|accepts| *accepts == true)
    }

    /// Has pages that open from now on tell the content types of their downloads.
    pub fn watch_downloads(&self) {
        self.0.watches_downloads.store(true, Ordering::Relaxed);
    }

    /// Ends every browser, including those of pages that are still open.
    pub async fn shutdown(&self) {
        self.0.closed.send_replace(true);
        locked(&self.0.idle).clear();
        let sessions = std::mem::take(&mut *locked(&self.0.sessions));
        futures_util::future::join_all(sessions.iter().map(|session| session.quit())).await;
        let _ = tokio::time::timeout(SHUTDOWN_LIMIT, self.0.chores.write()).await;
    }
}

impl Pool {
    /// Takes whichever browser is free first: one that we start, or one that another page gives back.
    async fn acquire(self: &Arc<Self>) -> Result<Warm> {
        let mut starting = None;
        loop {
            let became_idle = self.became_idle.notified();
            if *self.closed.borrow() {
                return Err(closed());
            }
            if let Some(warm) = locked(&self.idle).pop() {
                return Ok(warm);
            }
            tokio::select! {
                () = became_idle => {}
                started = starting.get_or_insert_with(|| self.start()) => return started.unwrap_or_else(|_| Err(closed())),
            }
        }
    }

    fn start(self: &Arc<Self>) -> oneshot::Receiver<Result<Warm>> {
        let (sender, receiver) = oneshot::channel();
        self.in_background(|pool| async move {
            if let Err(Ok(unwanted)) = sender.send(pool.launch().await) {
                pool.make_idle(unwanted);
            }
        });
        receiver
    }

    async fn launch(self: &Arc<Self>) -> Result<Warm> {
        let mut closing = self.closed.subscribe();
        // A request to a Grid cannot be taken back, so its session is awaited and then deleted.
        let session = tokio::select! {
            session = launch::start(&self.options) => Arc::new(session?),
            _ = closing.wait_for(|closed| *closed), if self.options.webdriver_url.is_none() => return Err(closed()),
        };
        locked(&self.sessions).push(session.clone());
        if *self.closed.borrow() {
            self.retire(&session).await;
            return Err(closed());
        }
        let fast: Option<Result<Box<dyn Browser>, _>> = match self.options.kind {
            BrowserKind::Chrome | BrowserKind::Edge if !self.options.plain_webdriver => Some(
                DevTools::connect(&session, self.options.headed)
                    .await
                    .map(|devtools| Box::new(devtools) as _),
            ),
            BrowserKind::Firefox => {
                Some(Bidi::connect(&session, self.options.headed).await.map(|bidi| Box::new(bidi) as _))
            }
            _ => None,
        };
        let browser = match fast.and_then(|fast| fast.inspect_err(|cause| self.note_slow_path(cause)).ok()) {
            Some(browser) => browser,
            None => Box::new(W3c::connect(&session).await),
        };
        Ok(Warm { session, browser, uses: 0, weighing: Weighing::new() })
    }

    fn note_slow_path(&self, cause: &str) {
        tracing::warn!("the browser takes the slow path: {cause}");
        let warning = format!(
            "The browser is driven by plain WebDriver, which is several times slower, because {cause}."
        );
        locked(&self.slow_path).get_or_insert(Some(warning));
    }

    fn has_spare_core(&self) -> bool {
        locked(&self.sessions).len() < self.cores
    }

    async fn needs_memory_of(&self, warm: &mut Warm) -> bool {
        let Some(group) = warm.session.process_group() else { return false };
        let is_needed = warm.weighing.must_end(group, || locked(&self.sessions).len() <= 1).await;
        if is_needed {
            tracing::info!("a browser is ended to free its memory");
        }
        is_needed
    }

    fn make_idle(&self, warm: Warm) {
        locked(&self.idle).push(warm);
        self.became_idle.notify_waiters();
    }

    async fn retire(&self, session: &Arc<Session>) {
        locked(&self.sessions).retain(|other| !Arc::ptr_eq(other, session));
        session.quit().await;
    }

    fn in_background<F: Future<Output = ()> + Send + 'static>(
        self: &Arc<Self>,
        chore: impl FnOnce(Arc<Self>) -> F,
    ) {
        if let (Ok(runtime), Ok(busy)) =
            (tokio::runtime::Handle::try_current(), self.chores.clone().try_read_owned())
        {
            let chore = chore(self.clone());
            runtime.spawn(async move {
                chore.await;
                drop(busy);
            });
        }
    }
}

#[async_trait]
impl Loan for Lease {
    fn retire(mut self: Box<Self>) {
        self.backend = None;
    }

    async fn give_back(mut self: Box<Self>) {
        let Some(backend) = self.backend.take() else { return };
        if backend.is_broken()
            || !self.warm.as_ref().is_some_and(|warm| warm.browser.is_reusable() && warm.uses < MOST_USES)
        {
            return;
        }
        backend.discard().await;
        let Some(warm) = &mut self.warm else { return };
        let is_spent = backend.is_broken() || self.pool.needs_memory_of(warm).await;
        if let Some(warm) = self.warm.take_if(|_| !is_spent) {
            self.pool.make_idle(warm);
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(warm) = self.warm.take() else { return };
        match self.backend.take().filter(|_| !*self.pool.closed.borrow()) {
            Some(backend) if tokio::runtime::Handle::try_current().is_ok() => {
                self.pool.in_background(|pool| async move {
                    // Built only once this runs: a runtime that is ending drops the task, and would come here again.
                    Box::new(Lease { pool, warm: Some(warm), backend: Some(backend) }).give_back().await
                });
            }
            _ => self.pool.in_background(|pool| async move { pool.retire(&warm.session).await }),
        }
    }
}
