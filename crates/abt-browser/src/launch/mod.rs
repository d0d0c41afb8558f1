//! Starting a browser: finding it and its driver, and opening the WebDriver session.

mod capabilities;
mod download;
mod find;
mod process;
#[cfg(target_os = "linux")]
pub mod scheduling;
mod session;

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};
use url::{Host, Url};

pub use self::capabilities::options_key;
use self::process::Guardian;
pub use self::session::{Refusal, Session};
use crate::{Error, ErrorKind, LaunchOptions, Result};

/// A start can fail by chance: the driver finds its port taken, or the browser crashes.
const MOST_STARTS: usize = 4;
const LOCAL_START_LIMIT: Duration = Duration::from_secs(90);
/// Longer than a Grid keeps a request in its queue by default, so that the Grid's own answer comes first.
const REMOTE_START_LIMIT: Duration = Duration::from_secs(330);

fn install_tls_provider() {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum algorithms, but builds in a fraction of aws-lc's time"
    )]
    let provider = rustls::crypto::ring::default_provider();
    // Fails only if the program has chosen a provider of its own, which then serves as well.
    let _ = provider.install_default();
}

/// A builder for HTTP clients, with the TLS provider in place that they need.
pub fn http_client_builder() -> reqwest::ClientBuilder {
    install_tls_provider();
    reqwest::Client::builder()
}

/// Browsers treat these as secure, since nothing sent to them leaves the machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// A builder for a client of this address. One on this machine is never sent through a proxy.
pub fn http_client_for(server: &Url) -> reqwest::ClientBuilder {
    let mut builder = http_client_builder().connect_timeout(Duration::from_secs(20));
    if is_loopback(server) {
        builder = builder.no_proxy();
        if server.scheme() == "http" {
            // Reading the system's certificates takes longer than a test case.
            builder = builder.tls_certs_only([]);
        }
    }
    builder
}

fn no_browser(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::NoBrowser, message)
}

pub async fn start(options: &LaunchOptions) -> Result<Session> {
    match &options.webdriver_url {
        Some(address) => start_remote(options, address).await,
        None => start_local(options).await,
    }
}

async fn start_local(options: &LaunchOptions) -> Result<Session> {
    let browser = find::browser(options)?;
    if let Some(driver) = find::driver(options.kind, browser.as_deref()) {
        return match start_with(options, &driver, browser.as_deref()).await {
            Err(error) if error.message.contains("only supports") => {
                let fitting = download::driver(options.kind, browser.as_deref()).await.map_err(|_| error)?;
                start_with(options, &fitting, browser.as_deref()).await
            }
            started => started,
        };
    }
    let driver = download::driver(options.kind, browser.as_deref()).await?;
    start_with(options, &driver, browser.as_deref()).await
}

async fn start_with(options: &LaunchOptions, driver: &Path, browser: Option<&Path>) -> Result<Session> {
    let failed = |cause: &dyn std::fmt::Display| {
        let name = browser.unwrap_or(driver).display();
        no_browser(format!("The browser {name} did not start: {cause}")).with_hint(find::advice(options.kind))
    };
    let start = || async {
        let starting = Guardian::start_driver(options.kind, driver, capabilities::environment(browser));
        let (guardian, port) = starting.await.map_err(|error| failed(&error))?;
        let capabilities = capabilities::build(options, browser, guardian.folder());
        let server = Url::parse(&format!("http://127.0.0.1:{port}/")).map_err(|error| failed(&error))?;
        let session = Session::create(server, capabilities, false).await.map_err(|cause| failed(&cause))?;
        session.guard_with(guardian);
        Ok::<_, Error>(session)
    };
    let starting = async {
        for _ in 1..MOST_STARTS {
            match start().await {
                Err(error) => tracing::debug!("{} It is started again.", error.message),
                started => return started,
            }
        }
        start().await
    };
    tokio::time::timeout(LOCAL_START_LIMIT, starting)
        .await
        .unwrap_or_else(|_| Err(failed(&"it gave no answer")))
}

async fn start_remote(options: &LaunchOptions, address: &str) -> Result<Session> {
    let server = Url::parse(&format!("{}/", address.trim_end_matches('/')));
    let server = server.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        no_browser("The WebDriver address is not a URL.").with_hint("It looks like http://localhost:4444.")
    })?;
    let capabilities: Map<String, Value> =
        capabilities::build(options, options.browser_path.as_deref(), None);
    let creating =
        tokio::time::timeout(REMOTE_START_LIMIT, Session::create(server.clone(), capabilities, true));
    let cause = match creating.await {
        Ok(Ok(session)) => {
            if let Ok(guardian) = Guardian::for_remote(session.url()).await {
                session.guard_with(guardian);
            }
            return Ok(session);
        }
        Ok(Err(cause)) => cause,
        Err(_) => "it gave no answer".into(),
    };
    Err(explain_refusal(&server, options, &cause).await)
}

/// Asks the server how it is, to tell a Grid that is gone, full or without such a browser.
async fn explain_refusal(server: &Url, options: &LaunchOptions, cause: &str) -> Error {
    let place = server.origin().ascii_serialization();
    let Some(status) = session::status(server).await else {
        return no_browser(format!(
            "The Selenium Grid or WebDriver server at {place} is gone: nothing answers there."
        ))
        .with_hint("Start it, or check the address after --webdriver.");
    };
    let nodes = status["nodes"].as_array();
    let slots = nodes.into_iter().flatten().filter_map(|node| node["slots"].as_array()).flatten();
    let name = capabilities::browser_name(options.kind);
    let offered = slots.filter(|slot| slot["stereotype"]["browserName"] == name).count();
    let is_full = |node: &Value| {
        let slots = node["slots"].as_array().into_iter().flatten();
        let (busy, free): (Vec<_>, Vec<_>) = slots.partition(|slot| !slot["session"].is_null());
        node["maxSessions"].as_u64().is_some_and(|most| busy.len() as u64 >= most)
            || free.iter().all(|slot| slot["stereotype"]["browserName"] != name)
    };
    match nodes {
        Some(_) if offered == 0 => {
            no_browser(format!("The Selenium Grid at {place} has no {} browser.", options.kind))
        }
        Some(nodes) if nodes.iter().all(is_full) => no_browser(format!(
            "The Selenium Grid at {place} is full: no {} browser came free in time.",
            options.kind
        ))
        .with_hint("Run with fewer workers, or give the Grid more nodes."),
        _ => no_browser(format!("The WebDriver server at {place} did not start a browser: {cause}")),
    }
}
