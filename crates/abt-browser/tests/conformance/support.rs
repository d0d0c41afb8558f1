use std::fmt::Debug;
use std::sync::LazyLock;
use std::time::Duration;

use abt_browser::*;
use tokio::runtime::Runtime;

use crate::site;

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
/// Never shut down: the browsers end with this process, as they do when abt is killed.
pub static BROWSERS: LazyLock<Browsers> = LazyLock::new(|| Browsers::new(options()));

pub fn options() -> LaunchOptions {
    let choice = std::env::var("ABT_TEST_BROWSER").unwrap_or("chrome".into());
    // A project gives one set of capabilities to all its browsers.
    let for_chrome_too = serde_json::from_str(r#"{ "goog:chromeOptions": {} }"#).unwrap();
    LaunchOptions {
        kind: choice.trim_end_matches("-w3c").parse().unwrap(),
        plain_webdriver: choice.ends_with("-w3c"),
        browser_path: std::env::var_os("ABT_TEST_BROWSER_PATH").map(Into::into),
        webdriver_url: std::env::var("ABT_TEST_WEBDRIVER").ok(),
        capabilities: std::env::var("ABT_TEST_CAPABILITIES")
            .map_or(for_chrome_too, |json| serde_json::from_str(&json).unwrap()),
        ..Default::default()
    }
}

/// With neither DevTools nor BiDi, some things cannot be seen. docs/browsers.md lists them.
pub fn is_plain_chromium() -> bool {
    options().plain_webdriver && options().kind != BrowserKind::Firefox
}

pub fn has_devtools() -> bool {
    !options().plain_webdriver && matches!(options().kind, BrowserKind::Chrome | BrowserKind::Edge)
}

/// Tests share one runtime, so that they can share warm browsers.
pub fn run(test: impl Future<Output = Result<()>>) {
    RUNTIME.block_on(test).unwrap();
}

pub async fn fresh() -> Result<Page> {
    BROWSERS.open(&PageOptions::default(), None).await
}

pub async fn open(html: &str) -> Result<Page> {
    let page = fresh().await?;
    page.navigate(&site::serve(html)).await?;
    Ok(page)
}

/// A path is on the tests' own site.
pub fn address(text: &str) -> AddressPattern {
    AddressPattern::parse(&if text.starts_with('/') { site::url(text) } else { text.into() }).unwrap()
}

pub fn is(text: &str) -> Expected {
    Expected::Exactly(text.into())
}

pub trait PageExt {
    fn at(&self, control: &str) -> Element;
    /// For steps that are meant to fail, and so would wait out the timeout.
    fn now(&self) -> Page;
}

impl PageExt for Page {
    fn at(&self, control: &str) -> Element {
        self.control(Locator::parse(control).unwrap())
    }

    fn now(&self) -> Page {
        self.with_timeout(Duration::ZERO)
    }
}

/// Asserts the kind of an error, and that its message or hint holds a text.
#[track_caller]
pub fn fails<T: Debug>(result: Result<T>, kind: ErrorKind, text: &str) -> Error {
    let error = result.unwrap_err();
    let said = format!("{} {}", error.message, error.hint.as_deref().unwrap_or_default());
    assert!(error.kind == kind && said.contains(text), "expected {kind:?} with {text:?}, got {error:#?}");
    error
}

/// Puts the `data-n` of whatever is clicked in the title.
pub const TELL: &str = "<script>onclick = e => { e.preventDefault(); document.title = e.composedPath()[0].closest('[data-n]').dataset.n }</script>";
