//! What a page needs from a browser protocol. A back end carries questions and input; it judges nothing.

mod conditions;
mod observer;

use std::sync::Arc;
use std::time::Duration;

pub use abt_scripts::agent::Point;
use abt_scripts::agent::{Resource, Waited};
use async_trait::async_trait;
use serde_json::Value;
use thirtyfour::WebDriver;

pub use self::conditions::Conditions;
pub use self::observer::{Happening, Happenings, Observer, Visit, Way};
use crate::keys::Stroke;
use crate::{Error, ErrorKind, Result};

pub const LOAD_LIMIT: Duration = abt_scripts::bounds::NAVIGATION;
/// The text that stands for the browser's own question, which it does not tell.
pub const LEAVE_DIALOG: &str = "Leave site?";
/// A browser that gives no answer for this long has hung.
pub const HANG_LIMIT: Duration = Duration::from_secs(20);

/// The ids of the frame elements that lead from the tab's document down to a frame.
pub type FramePath = [String];

#[derive(Debug)]
pub enum Fault {
    /// The document was replaced, or is about to be. Ask again.
    Gone,
    /// The frame has no document that runs scripts.
    Unreachable,
    /// A dialog with this text is open.
    Dialog(String),
    /// The script threw this.
    Script(String),
    Failed(Error),
}

pub type Reply<T> = std::result::Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Gone | Fault::Unreachable => {
                Error::action("The page was replaced in the middle of the step.")
            }
            Fault::Dialog(text) => {
                Error::action(format!("A dialog is open that no row answered: \"{text}\""))
                    .with_hint("Put `accept dialog` or `dismiss dialog` after the row that opens it.")
            }
            Fault::Script(text) => Error::action(format!("The script failed: {text}")),
            Fault::Failed(error) => error,
        }
    }
}

pub fn hung() -> Error {
    Error::new(
        ErrorKind::Broken,
        format!("The browser hangs: it gave no answer for {} s.", HANG_LIMIT.as_secs()),
    )
    .with_hint("A script of the page may be in an endless loop, or the machine may be out of memory.")
}

pub fn crashed() -> Error {
    Error::new(ErrorKind::Broken, "The browser crashed or was closed.")
}

pub fn no_answer(url: &str) -> Error {
    Error::action(format!("The application did not answer within {} s: {url}", LOAD_LIMIT.as_secs()))
}

pub fn no_phone() -> Error {
    Error::action("Only Chrome and Edge can act as a phone.")
        .with_hint("`set viewport` gives any browser a phone's size.")
}

/// Names the cause from the browser's error code, such as `net::ERR_CONNECTION_REFUSED` or `dnsNotFound`.
pub fn not_loaded(url: &str, code: &str) -> Error {
    let has = |parts: &[&str]| parts.iter().any(|part| code.to_lowercase().contains(part));
    if has(&["internet_disconnected", "offline"]) {
        Error::action(format!("The browser is offline, so it cannot load {url}."))
    } else if has(&["cert", "ssl", "nssfailure", "sec_error", "pkix"]) {
        Error::action(format!("The browser does not trust the certificate of {url} ({code})."))
            .with_hint("For a test server, set the capability `acceptInsecureCerts` to true.")
    } else if has(&["name_not_resolved", "dnsnotfound", "unknown_host"]) {
        Error::new(
            ErrorKind::Down,
            format!("The application cannot be reached: the host of {url} is unknown."),
        )
        .with_hint("Check the spelling of the base URL.")
    } else if has(&["connection", "unreachable", "timed_out", "timeout", "reset", "empty_response"]) {
        Error::new(ErrorKind::Down, format!("The application is down: nothing answers at {url} ({code})."))
            .with_hint("Start the application, or check the base URL.")
    } else {
        Error::action(format!("The browser could not load {url} ({code})."))
    }
}

/// A point, both within its frame and within the tab.
#[derive(Clone, Debug)]
pub struct Spot {
    pub frame: Vec<String>,
    pub in_frame: Point,
    pub in_tab: Point,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Move,
    Click,
    HeldClick(crate::keys::HeldKeys),
    DoubleClick,
    RightClick,
    Tap,
    Press,
    /// A move with the button down.
    Pull,
    Release,
    /// These three are a finger's.
    Touch,
    Slide,
    Lift,
}

/// The `user:password@` of an address. A page that is opened with it cannot call `fetch`, so it is given when the
/// server asks.
#[derive(Clone)]
pub struct Login {
    pub origin: String,
    pub user: String,
    pub password: String,
    /// The address with it.
    pub address: String,
}

impl Login {
    /// The address without its login, and that.
    pub fn split(address: &str) -> (String, Option<Self>) {
        let Some(mut url) = url::Url::parse(address).ok().filter(|url| !url.username().is_empty()) else {
            return (address.into(), None);
        };
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
        let _ = url.set_username("").and(url.set_password(None));
        let origin = url.origin().ascii_serialization();
        (url.into(), Some(Self { origin, user, password, address: address.into() }))
    }

    pub fn is_for(&self, address: &str) -> bool {
        url::Url::parse(address).is_ok_and(|url| url.origin().ascii_serialization() == self.origin)
    }
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Url(&'a str),
    WithLogin(&'a str, &'a Login),
    /// A document of this origin that runs none of the application's scripts, to reach its storage.
    Origin(&'a str),
    Back,
    Forward,
    Reload,
}

/// The size of the viewport, and whether it belongs to a phone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    pub width: u32,
    pub height: u32,
    /// Touch input, a mobile viewport and a phone's user agent.
    pub phone: bool,
}

impl Screen {
    /// By how much it has to be scaled to fit into this width and height. At most 1.
    pub(crate) fn scale_in(self, (width, height): (u32, u32)) -> f64 {
        (f64::from(width) / f64::from(self.width)).min(f64::from(height) / f64::from(self.height)).min(1.0)
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self { width: 1280, height: 800, phone: false }
    }
}

#[derive(Clone, Debug)]
pub struct Tab {
    pub id: String,
    pub title: String,
    pub url: String,
    pub current: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// Starts with a dot if subdomains get the cookie too.
    pub domain: String,
    pub path: String,
    pub secure: bool,
    pub http_only: bool,
    /// `Strict`, `Lax` or `None`.
    pub same_site: Option<String>,
    /// Seconds since 1970; none for a cookie that ends with the session.
    pub expires: Option<i64>,
    /// For a cookie that counts only under one top-level site, that partition as the browser names it.
    pub partition: Option<String>,
}

/// The reply that brought the current document.
#[derive(Clone, Debug, Default)]
pub struct DocumentResponse {
    pub url: String,
    pub status: u16,
    /// Names are in lower case. Cookies that were set are not among them.
    pub headers: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Of its reply, where the browser tells it.
    pub content_type: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LogEntry {
    Console { level: String, text: String },
    FailedRequest(String),
}

/// Adds to a log, which keeps the newest entries of each sort so that chatter cannot push an error out.
pub fn note(log: &mut Vec<LogEntry>, mut entry: LogEntry) {
    const MOST: usize = 100;
    const LONGEST: usize = 2000;
    let (LogEntry::Console { text, .. } | LogEntry::FailedRequest(text)) = &mut entry;
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.truncate(end);
    }
    let sort = |entry: &LogEntry| match entry {
        LogEntry::Console { level, .. } => Some(level == "error"),
        LogEntry::FailedRequest(_) => None,
    };
    let same: Vec<_> = (0..log.len()).filter(|&at| sort(&log[at]) == sort(&entry)).collect();
    if same.len() >= MOST {
        log.remove(same[0]);
    }
    log.push(entry);
}

/// A running browser, which lends out one fresh state at a time.
#[async_trait]
pub trait Browser: Send + Sync {
    /// With a spare core, it pays to get the next one ready while this one is in use.
    async fn fresh(&self, has_spare_core: bool) -> Result<Arc<dyn Backend>>;
    /// Whether it can give another fresh state after the first.
    fn is_reusable(&self) -> bool;
}

/// One browser state and its tabs. Everything acts on the current tab.
#[async_trait]
pub trait Backend: Send + Sync {
    /// Calls a function of the agent.
    async fn call(&self, frame: &FramePath, function: &str, request: &Value) -> Reply<Value>;
    /// Evaluates an expression among the page's own scripts, and awaits its result.
    async fn evaluate(&self, frame: &FramePath, expression: &str, limit: Duration) -> Reply<Value>;
    /// Waits for the navigations that the back end knows of, and tells of those that it gave up on.
    async fn arrive(&self, given_up: &[String]) -> Reply<Vec<Waited>>;
    /// Shows the agent the closed shadow roots that it has missed, and gives whether there were any.
    async fn reveal_roots(&self, frame: &FramePath) -> Reply<bool>;
    fn is_navigating(&self) -> bool;
    /// What the current tab is loading, as far as the back end hears of it.
    fn resources(&self) -> Vec<Resource>;
    /// Whether no worker can say more unasked. False where the back end cannot see into them.
    async fn are_workers_idle(&self) -> bool {
        false
    }
    /// How many requests have ended, if none is under way and there is no other tab or frame. None where the back
    /// end may hear of a request later than of the page's next answer.
    fn ended_requests(&self) -> Option<u64> {
        None
    }
    /// Has a script run before those of each later page of the current tab, where the browser can.
    async fn add_script(&self, source: &str) -> Reply<()>;
    async fn go(&self, to: Destination<'_>) -> Reply<()>;

    async fn point(&self, spot: &Spot, gesture: Gesture) -> Reply<()>;
    async fn press(&self, frame: &FramePath, strokes: &[Stroke]) -> Reply<()>;
    async fn dialog(&self) -> Reply<Option<String>>;
    /// Whether the open dialog is the browser's own, about leaving the page.
    fn asks_to_leave(&self) -> bool;
    async fn answer_dialog(&self, accept: bool, answer: Option<&str>) -> Reply<()>;
    /// Gives the text of a dialog in another tab, for a back end that `dialog` does not tell of those.
    async fn dismiss_other_dialogs(&self) -> Reply<Option<String>> {
        Ok(None)
    }

    /// Oldest first.
    async fn tabs(&self) -> Reply<Vec<Tab>>;
    /// The tabs and the current one, as far as they are known without asking.
    fn tab_ids(&self) -> (Vec<String>, String);
    async fn switch_tab(&self, id: &str) -> Reply<()>;
    /// Opens an empty tab and makes it the current one.
    async fn open_tab(&self) -> Reply<()>;
    /// Closes the current tab, and returns to the one that was current before it.
    async fn close_tab(&self) -> Reply<()>;

    /// Whether the cookie methods reach every origin, or only the current document's.
    fn reaches_all_cookies(&self) -> bool;
    async fn cookies(&self) -> Reply<Vec<Cookie>>;
    async fn set_cookies(&self, cookies: &[Cookie]) -> Reply<()>;
    async fn delete_cookie(&self, cookie: &Cookie) -> Reply<()>;

    async fn set_screen(&self, screen: Screen) -> Reply<()>;
    /// Draws pages smaller where they need more than this width and height, if the browser can. Their layout stays.
    async fn shrink_into(&self, _room: (u32, u32)) {}
    /// The viewport as PNG.
    async fn screenshot(&self) -> Reply<Vec<u8>>;
    /// The entries since the last call; none if the browser does not tell.
    async fn take_log(&self) -> Option<Vec<LogEntry>>;
    /// For a browser that keeps the bodies of replies only at a cost.
    fn keep_replies(&self) {}
    fn document_response(&self) -> Option<DocumentResponse>;
    /// The names of the downloads that are complete.
    async fn downloads(&self) -> Reply<Vec<String>>;
    /// For a browser that tells the types of downloads only at a cost.
    fn watch_downloads(&self) {}
    fn download_type(&self, name: &str) -> Option<String>;
    /// Reads a download and removes it.
    async fn take_download(&self, name: &str) -> Reply<Vec<u8>>;

    /// None where there is neither DevTools nor BiDi.
    fn conditions(&self) -> Option<&dyn Conditions>;

    async fn webdriver(&self) -> Reply<WebDriver>;
    /// Sends the current tab a DevTools command. None where there is no DevTools socket.
    async fn devtools(&self, _method: &str, _params: Value) -> Reply<Option<Value>> {
        Ok(None)
    }
    /// None where there is no DevTools socket.
    fn observe(self: Arc<Self>, _script: &str) -> Option<(Arc<dyn Observer>, Happenings)> {
        None
    }
    fn is_broken(&self) -> bool;
    /// Throws the state away.
    async fn discard(&self);
}

/// Goes to [`Destination::Origin`] by the addresses that are least likely to run the application.
pub async fn enter_origin(backend: &dyn Backend, origin: &str) -> Reply<()> {
    for path in ["/robots.txt", "/favicon.ico", "/"] {
        let arrived = backend.go(Destination::Url(&format!("{origin}{path}"))).await;
        if arrived.is_ok() && backend.evaluate(&[], "window.origin", HANG_LIMIT).await? == origin {
            return Ok(());
        }
    }
    Err(Error::action(format!("The browser cannot stay on {origin} to reach its cookies and storage."))
        .into())
}

/// A page's hold on its browser.
#[async_trait]
pub trait Loan: Send + Sync {
    /// Ends the browser.
    fn retire(self: Box<Self>);
    async fn give_back(self: Box<Self>);
}
