//! A case finds no trace of the one before it, whether its browser context is a new one or a cleaned one.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use abt_browser::*;
use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, HeaderName, Method, header};
use axum::routing::{any, get};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::site::{Params, on_other_site, serve, url};
use crate::support::*;

/// Holds back the replies of one test.
struct Gate {
    asked: Semaphore,
    opened: Semaphore,
}

fn gate(name: &str) -> Arc<Gate> {
    static GATES: LazyLock<Mutex<HashMap<String, Arc<Gate>>>> = LazyLock::new(Mutex::default);
    let new = || Arc::new(Gate { asked: Semaphore::new(0), opened: Semaphore::new(0) });
    GATES.lock().unwrap().entry(name.into()).or_insert_with(new).clone()
}

pub fn routes() -> Router {
    static SERVED: AtomicU32 = AtomicU32::new(0);
    static PREFLIGHTS: AtomicU32 = AtomicU32::new(0);
    let late = async |Path(name): Path<String>| {
        gate(&name).asked.add_permits(1);
        let _ = gate(&name).opened.acquire().await;
        ([(header::SET_COOKIE, "late=1; Path=/")], "Late")
    };
    let cached = async || {
        let headers = [(header::CACHE_CONTROL, "max-age=1000"), (header::CONTENT_TYPE, "text/javascript")];
        (headers, format!("window.copy = {}", SERVED.fetch_add(1, Ordering::Relaxed)))
    };
    let preflighted = async |method: Method| {
        let count = PREFLIGHTS.fetch_add((method == Method::OPTIONS).into(), Ordering::Relaxed);
        let headers = [
            (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
            (header::ACCESS_CONTROL_MAX_AGE, "1000"),
        ];
        (headers, count.to_string())
    };
    let with_headers = async |params: Params| {
        let header =
            |(name, value): (&String, &String)| (name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
        (params.iter().map(header).collect::<HeaderMap>(), "Headers")
    };
    let sent = async |headers: HeaderMap| {
        format!("{:?}", ["cookie", "authorization", "device-memory"].map(|name| headers.get(name)))
    };
    Router::new()
        .route("/late/{name}", any(late))
        .route("/cached", get(cached))
        .route("/preflighted", any(preflighted))
        .route("/with-headers", get(with_headers))
        .route("/sent", get(sent))
}

const APP: &str = "<style>button { width: 100%; height: 90vh }</style><button>Go</button>
    <script>heard = []; for (const type of ['mouseover', 'mousemove', 'resize']) addEventListener(type, () => heard.push(type))</script>";

const STORE: &str = "async () => {
    localStorage.a = sessionStorage.a = window.name = 'old';
    document.cookie = 'a=old; path=/';
    await new Promise(done => indexedDB.open('old').onsuccess = done);
    await (await caches.open('old')).put('/old', new Response('old'));
    await (await navigator.storage.getDirectory()).getFileHandle('old', { create: true });
    await navigator.storageBuckets?.open('old');
    navigator.locks.request('old', () => new Promise(() => {}));
}";

const FIND: &str = "async () => {
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    return {
        storage: [{ ...localStorage }, { ...sessionStorage }, document.cookie, await indexedDB.databases(), await caches.keys()],
        files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
        buckets: await navigator.storageBuckets?.keys(),
        locks: (await navigator.locks.query()).held,
        workers: (await navigator.serviceWorker.getRegistrations()).length,
        tab: [window.name, history.length, history.state, document.referrer, opener === null],
        screen: [innerWidth, innerHeight, outerWidth, outerHeight, navigator.userAgent, navigator.maxTouchPoints],
        input: [heard, document.querySelectorAll(':hover, :active').length, navigator.userActivation.hasBeenActive],
        permission: (await navigator.permissions.query({ name: 'geolocation' })).state,
        fakes: [window.fake, Math.abs(Date.now() - new Date(document.lastModified)) < 60000, new Date().getTimezoneOffset()],
        sent: await (await fetch('/sent')).text(),
    };
}";

/// One browser, whose cases follow each other.
struct Cases {
    browsers: Browsers,
    app: String,
    /// What the first case found.
    when_new: Value,
    reuses: bool,
}

impl Cases {
    async fn start() -> Result<Self> {
        let mut cases = Self {
            browsers: Browsers::new(options()),
            app: serve(APP),
            when_new: Value::Null,
            reuses: false,
        };
        let page = cases.open().await?;
        cases.when_new = cases.find(&page).await?;
        let version = page.devtools("Browser.getVersion", json!({})).await?.unwrap_or_default();
        cases.reuses = version["product"].as_str().is_some_and(|name| name.starts_with("Headless"));
        page.close().await;
        Ok(cases)
    }

    async fn open(&self) -> Result<Page> {
        let page = self.browsers.open(&PageOptions::default(), None).await?;
        page.navigate(&self.app).await?;
        Ok(page)
    }

    async fn find(&self, page: &Page) -> Result<Value> {
        let here = page.evaluate(FIND, &Value::Null).await?;
        Ok(json!([
            here,
            page.tabs().await?.len(),
            page.cookies().await?.len(),
            page.console_errors().await.ok()
        ]))
    }

    /// Runs a case and two more, since contexts take turns. Gives whether one of those got its tab.
    async fn after(
        &self,
        what: &str,
        case: impl AsyncFnOnce(&Page) -> Result<()>,
        next: impl AsyncFn(&Page) -> Result<()>,
    ) -> Result<bool> {
        let page = self.open().await?;
        let tab = page.tabs().await?.remove(0).id;
        case(&page).await?;
        page.close().await;
        let mut is_reused = false;
        for _ in 0..2 {
            let page = self.open().await?;
            is_reused |= page.tabs().await?[0].id == tab;
            assert_eq!(self.find(&page).await?, self.when_new, "after {what}");
            next(&page).await?;
            page.close().await;
        }
        Ok(is_reused)
    }

    /// A busy machine may give up on a cleaning, so reuse has a few tries.
    async fn is_cleaned_after(
        &self,
        what: &str,
        case: impl AsyncFn(&Page) -> Result<()>,
        next: impl AsyncFn(&Page) -> Result<()>,
    ) -> Result<()> {
        for _ in 0..3 {
            if self.after(what, &case, &next).await? || !self.reuses {
                return Ok(());
            }
        }
        panic!("the context is not reused after {what}");
    }

    async fn is_new_after(&self, what: &str, case: impl AsyncFnOnce(&Page) -> Result<()>) -> Result<()> {
        assert!(!self.after(what, case, nothing).await?, "the context is reused after {what}");
        Ok(())
    }
}

async fn nothing(_: &Page) -> Result<()> {
    Ok(())
}

async fn script(page: &Page, body: &str) -> Result<()> {
    page.evaluate(&format!("async () => {{ {body} }}"), &Value::Null).await.map(drop)
}

/// Starts a worker with this code, which then tells how many pages it has served.
fn in_worker(kind: &str, code: &str) -> String {
    let code = format!(
        "let pages = 0; const said = (async () => {{ {code} }})();
        if ('onconnect' in self) onconnect = async ({{ ports: [port] }}) => said.then(() => port.postMessage(++pages)); else said.then(() => postMessage(1))"
    );
    format!(
        "const worker = new {kind}('/script?code=' + encodeURIComponent({}));
        return (await new Promise(done => (worker.port ?? worker).onmessage = done)).data",
        json!(code)
    )
}

/// Only Chromium's fast path reuses anything. The others are held to a fresh state in `state`.
fn with_cases(test: impl AsyncFnOnce(&Cases) -> Result<()>) {
    if !has_devtools() {
        return;
    }
    // A failure then comes with the reasons why contexts were not reused.
    let log = tracing_subscriber::fmt().with_test_writer().with_max_level(Level::DEBUG).finish();
    log.with(Targets::new().with_target("abt_browser::devtools::context", Level::DEBUG)).try_init().ok();
    run(async {
        let cases = Cases::start().await?;
        test(&cases).await?;
        cases.browsers.shutdown().await;
        Ok(())
    });
}

#[test]
fn a_plain_case_leaves_its_context_to_a_later_one() {
    with_cases(async |cases| {
        cases.is_cleaned_after("a click", async |page| page.at("Go").click().await, nothing).await
    });
}

#[test]
fn what_an_ordinary_application_leaves_is_cleaned() {
    with_cases(async |cases| {
        let case = async |page: &Page| {
            page.navigate(&url("/sign-in")).await?;
            page.back().await?;
            page.navigate(&serve(&format!(
                "{APP}<iframe src=/say/frame></iframe><iframe srcdoc=Hi></iframe>"
            )))
            .await?;
            page.set_viewport(700, 500).await?;
            page.at("Go").click().await?;
            page.evaluate(STORE, &Value::Null).await?;
            let cookie = Cookie { name: "b".into(), domain: "localhost".into(), ..Cookie::default() };
            page.set_cookie(&cookie).await?;
            let rest = "history.pushState('old', '', '#old');
                console.error('old');
                navigator.geolocation.getCurrentPosition(() => {});
                window.fake = true;
                Date.now = () => 0;
                Storage.prototype.clear = () => {};
                setInterval(() => document.cookie = 'timer=1; path=/', 1);
                for (const type of ['beforeunload', 'pagehide', 'visibilitychange', 'unload']) addEventListener(type, event => {
                    localStorage.left = sessionStorage.left = window.name = type;
                    document.cookie = 'left=1; path=/';
                    navigator.sendBeacon('/sign-in');
                    event.preventDefault();
                });";
            script(page, rest).await
        };
        cases.is_cleaned_after("an ordinary application", case, nothing).await
    });
}

#[test]
fn a_cleaned_context_has_empty_caches() {
    with_cases(async |cases| {
        let load = format!(
            "async () => {{
                await new Promise(onload => document.head.append(Object.assign(document.createElement('script'), {{ src: '/cached?script', onload }})));
                const text = async (...request) => (await fetch(...request)).text();
                return [copy, await text('/cached?fetch'), await text('{}', {{ headers: {{ 'X-Own': 1 }} }})];
            }}",
            on_other_site(&url("/preflighted"))
        );
        let seen = Mutex::new(vec![]);
        let loads_anew = async |page: &Page| {
            let copies = page.evaluate(&load, &Value::Null).await?;
            assert_eq!(page.evaluate(&load, &Value::Null).await?, copies, "a case has its own cache");
            let mut seen = seen.lock().unwrap();
            for copy in copies.as_array().unwrap().iter().cloned().enumerate() {
                assert!(!seen.contains(&copy), "{copy:?} comes from an earlier case");
                seen.push(copy);
            }
            Ok(())
        };
        cases.is_cleaned_after("caching", &loads_anew, &loads_anew).await
    });
}

#[test]
fn workers_that_only_answer_or_listen_end_with_their_case() {
    with_cases(async |cases| {
        let listen = "await new Promise(done => new EventSource('/events/none').onopen = done);";
        for (kind, start) in [("Worker", ""), ("SharedWorker", listen)] {
            let body = in_worker(kind, start);
            let is_first = async |page: &Page| {
                assert_eq!(page.evaluate(&format!("async () => {{ {body} }}"), &Value::Null).await?, 1);
                // The page may hear from the worker before DevTools tells that the worker's request has a reply.
                tokio::time::sleep(Duration::from_millis(200)).await;
                Ok(())
            };
            cases.is_cleaned_after(kind, &is_first, &is_first).await?;
        }
        Ok(())
    });
}

#[test]
fn a_state_that_was_saved_is_cleaned_too() {
    let key = "crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['encrypt'])";
    let is_extractable = async |page: &Page| {
        page.evaluate(&format!("async () => (await {key}).extractable"), &Value::Null).await
    };
    with_cases(async |cases| {
        let saving = async |page: &Page| {
            page.prepare_for_saving().await?;
            page.navigate(&cases.app).await?;
            assert_eq!(is_extractable(page).await?, true);
            page.save_state().await.map(drop)
        };
        let next = async |page: &Page| {
            assert_eq!(is_extractable(page).await?, false);
            Ok(())
        };
        cases.is_cleaned_after("saving", saving, next).await
    });
}

#[test]
fn a_restored_state_is_cleaned_too() {
    with_cases(async |cases| {
        let page = cases.open().await?;
        script(&page, "localStorage.a = sessionStorage.a = 1; document.cookie = 'a=1'").await?;
        let saved = page.save_state().await?;
        page.close().await;
        let mut tabs = vec![];
        for _ in 0..6 {
            let page = cases.browsers.open(&PageOptions::default(), Some(&saved)).await?;
            page.navigate(&cases.app).await?;
            assert_eq!(page.run_script("[localStorage.a++, sessionStorage.a++]").await?, json!([1, 1]));
            tabs.push(page.tabs().await?.remove(0).id);
            page.close().await;
        }
        assert_eq!((1..6).any(|at| tabs[..at].contains(&tabs[at])), cases.reuses);
        cases.after("a restored state", nothing, nothing).await.map(drop)
    });
}

#[test]
fn what_a_page_leaves_for_good_takes_a_new_context() {
    with_cases(async |cases| {
        let frame = on_other_site(&serve("<script>localStorage.a = 1</script>"));
        let frame = format!(
            "await new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), {{ src: '{frame}', onload }})))"
        );
        for body in [
            frame.as_str(),
            "await navigator.serviceWorker.register('/worker.js')",
            &in_worker("Worker", "await caches.open('old')"),
            &in_worker("Worker", "new Worker('/worker.js')"),
            &in_worker("SharedWorker", "fetch('/sign-in', { keepalive: true })"),
            &in_worker("SharedWorker", "setInterval(() => {}, 100)"),
            "open('/sign-in')",
            "const request = new XMLHttpRequest(); request.open('GET', '/private', false, 'ann', 'p@ss'); request.send()",
            "await fetch('/with-headers?strict-transport-security=max-age=1000')",
        ] {
            cases.is_new_after(body, async |page| script(page, body).await).await?;
        }
        cases
            .after("resizing", async |page| script(page, "resizeTo(300, 300)").await, nothing)
            .await
            .map(drop)
    });
}

#[test]
fn what_a_step_leaves_for_good_takes_a_new_context() {
    with_cases(async |cases| {
        let login = url("/private").replace("//", "//ann:p%40ss@");
        let hints = url("/with-headers?accept-ch=device-memory");
        for address in [&login, &hints, &on_other_site(&cases.app), "about:blank"] {
            let case = async |page: &Page| {
                page.evaluate(STORE, &Value::Null).await?;
                page.navigate(address).await
            };
            cases.is_new_after(address, case).await?;
        }
        let download = async |page: &Page| {
            page.navigate(&url("/report")).await?;
            page.take_download(None).await.map(drop)
        };
        cases.is_new_after("a download", download).await?;
        let phone = Screen { width: 400, height: 700, phone: true };
        cases.is_new_after("a phone", async |page| page.set_screen(phone).await).await?;
        let zone = async |page: &Page| {
            page.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Kabul" }))
                .await
                .map(drop)
        };
        cases.is_new_after("a DevTools command", zone).await
    });
}

#[test]
fn fakes_and_the_clock_take_a_new_context() {
    with_cases(async |cases| {
        let fake = async |page: &Page| page.fake_reply(address("/sent"), "old", 200).await;
        cases.is_new_after("a fake reply", fake).await?;
        let delay = async |page: &Page| page.delay_reply(address("/sent"), Duration::from_secs(3600)).await;
        cases.is_new_after("a delayed reply", delay).await?;
        cases.is_new_after("going offline", async |page| page.set_offline(true).await).await?;
        let clock = async |page: &Page| page.set_clock("2041-03-04T08:00:00".parse().unwrap(), None).await;
        cases.is_new_after("a set clock", clock).await?;
        let advance = async |page: &Page| page.advance_clock(Duration::from_secs(3600)).await;
        cases.after("an advanced clock", advance, nothing).await.map(drop)
    });
}

/// The reply to `/late/{name}` comes only once the next case runs.
async fn is_new_after_late_reply(cases: &Cases, name: &str, body: &str, leaves: bool) -> Result<()> {
    let case = async |page: &Page| {
        script(page, &body.replace("LATE", &format!("'/late/{name}'"))).await?;
        if leaves {
            page.navigate(&url("/say/next")).await?;
        }
        drop(gate(name).asked.acquire().await);
        Ok(())
    };
    let reply = async |_: &Page| {
        gate(name).opened.close();
        Ok(())
    };
    assert!(!cases.after(name, case, reply).await?, "the context is reused after {name}");
    Ok(())
}

#[test]
fn a_late_reply_sets_no_cookie_in_the_next_case() {
    with_cases(async |cases| {
        let link = "Object.assign(document.createElement('a'), { href: LATE, download: 'a' }).click()";
        is_new_after_late_reply(cases, "fetch", "fetch(LATE, { keepalive: true })", false).await?;
        is_new_after_late_reply(cases, "download", link, false).await?;
        is_new_after_late_reply(cases, "beacon", "onpagehide = () => navigator.sendBeacon(LATE)", true)
            .await?;
        let deferred = async |page: &Page| script(page, "fetchLater('/sign-in')").await;
        cases.is_new_after("a deferred fetch", deferred).await
    });
}

#[test]
fn a_closed_page_cannot_reach_a_later_case() {
    with_cases(async |cases| {
        let old = Mutex::new(vec![]);
        let keep = async |page: &Page| {
            old.lock().unwrap().push(page.now());
            Ok(())
        };
        let meddle = async |page: &Page| {
            let old = old.lock().unwrap().last().cloned().unwrap();
            let cookie = Cookie { name: "a".into(), domain: "127.0.0.1".into(), ..Cookie::default() };
            assert!(old.set_cookie(&cookie).await.is_err());
            assert!(old.navigate(&url("/sign-in")).await.is_err());
            assert!(old.open_tab().await.is_err());
            assert!(old.run_script("localStorage.a = 1").await.is_err());
            assert_eq!(cases.find(page).await?, cases.when_new);
            Ok(())
        };
        cases.is_cleaned_after("keeping a page", keep, meddle).await
    });
}
