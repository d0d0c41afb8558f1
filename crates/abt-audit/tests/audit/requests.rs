//! Load and security.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use abt_audit::{Load, Modules, Origins, Scan};
use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;

use crate::{Bench, Server, lines, names};

const LOAD: Load = Load {
    users: 3,
    duration: Duration::from_millis(300),
    longest_response: Duration::from_secs(2),
    least_throughput: Some(1.0),
    least_bit_rate: Some(0.1),
    longest_load: Some(Duration::from_secs(20)),
};

fn scan(modules: &str, methods: &str) -> Scan {
    Scan { modules: modules.parse().unwrap(), methods: methods.parse().unwrap() }
}

#[tokio::test]
async fn a_load_carries_the_session_and_is_judged_by_each_limit() {
    let bench = Bench::new().await;
    let auditor = bench
        .show("<script>document.cookie = 'session=7'; document.cookie = 'other=1; path=/other'</script>")
        .await;
    let audit = auditor.performance(LOAD).await.unwrap();
    assert_eq!(lines(&audit), [""; 0]);
    let requests = bench.server.requests.lock().unwrap()[1..].to_vec();
    assert!(requests.iter().all(|(request, cookies)| request == "GET /0" && cookies == "session=7"));
    assert!(
        audit.notes[0].starts_with(&format!("3 users made {} requests", requests.len() - 1)),
        "{:?}",
        audit.notes
    );
    assert!(audit.notes[1].contains("95% within") && audit.notes[2].contains("loaded after"));
    assert!(audit.files[0].content.contains("<polyline"));

    let strict = Load {
        least_throughput: Some(5.0),
        least_bit_rate: Some(50.0),
        longest_load: Some(LOAD.longest_response),
        ..LOAD
    };
    let audit = bench.demo("/audits/performance/faulty").await.performance(strict).await.unwrap();
    assert_eq!(
        names(&audit),
        ["slow response: page", "low throughput: page", "low bit rate: page", "slow load: page"]
    );
    bench.end().await;
}

#[tokio::test]
async fn a_load_that_fails_or_would_leave_the_application_is_no_pass() {
    static VISITS: [AtomicUsize; 2] = [AtomicUsize::new(0), AtomicUsize::new(0)];
    let other = Server::start(Router::new()).await;
    let elsewhere = other.url.clone();
    let routes = Router::new()
        .route(
            "/frail",
            get(async || match VISITS[0].fetch_add(1, Ordering::Relaxed) {
                0..3 => Html("Fine").into_response(),
                _ => StatusCode::SERVICE_UNAVAILABLE.into_response(),
            }),
        )
        .route(
            "/once",
            get(async move || match VISITS[1].fetch_add(1, Ordering::Relaxed) {
                0 => Html("Fine").into_response(),
                _ => Redirect::to(&elsewhere).into_response(),
            }),
        );
    let mut bench = Bench::with(routes).await;
    let load = Load { least_throughput: None, least_bit_rate: None, ..LOAD };
    bench.page.navigate(&format!("{}/frail", bench.server.url)).await.unwrap();
    assert_eq!(names(&bench.auditor.performance(load).await.unwrap()), ["failed requests: page"]);
    bench.page.navigate(&format!("{}/once", bench.server.url)).await.unwrap();
    assert!(
        bench.auditor.performance(load).await.unwrap_err().message.contains("leads out of the application")
    );
    assert!(other.requests.lock().unwrap().is_empty());
    assert!(
        bench
            .auditor
            .performance(Load { users: 501, ..load })
            .await
            .unwrap_err()
            .message
            .contains("500 users")
    );

    bench.auditor.origins = Origins::new([other.url.as_str()]).unwrap();
    assert!(bench.auditor.performance(load).await.unwrap_err().message.contains("not the base URL's origin"));
    assert_eq!(VISITS[1].load(Ordering::Relaxed), 2);
    bench.end().await;
}

#[tokio::test]
async fn passive_security() {
    let headers = [
        "missing header: Content-Security-Policy",
        "missing header: X-Content-Type-Options",
        "missing header: X-Frame-Options",
    ];
    let faulty =
        [&headers[..], &["unsafe cookie: session_id", r#"password in address: field "Password""#]].concat();
    let pages: &[(&str, &[&str])] = &[
        ("/audits/security", &[]),
        ("/audits/security/faulty", &faulty),
        (
            r#"<form id="f"><input type="password" name="p"></form>
               <script>f.addEventListener('submit', () => {}); document.cookie = 'theme=dark'; document.cookie = 'XSRF-TOKEN=1'</script>"#,
            &headers,
        ),
    ];
    Bench::new().await.expect(pages, async |auditor| auditor.security(None).await).await;
}

#[tokio::test]
async fn a_scan_takes_only_modules_that_stay_with_the_application_and_needs_its_scanner() {
    for module in ["ssrf", "xxe", "nikto", "crlf", "all", "xss,wapp", ""] {
        assert!(module.parse::<Modules>().is_err(), "{module}");
    }
    let mut bench = Bench::new().await;
    bench.auditor.tools.wapiti = Some("no-such-wapiti".into());
    let error = bench.show("Text").await.security(Some(&scan("XSS", "GET"))).await.unwrap_err();
    assert!(error.message.contains("needs Wapiti"), "{error}");
    bench.end().await;
}

/// For members only. It shows what its forms send, as markup unless `escapes`.
async fn search(
    headers: HeaderMap,
    request: Request,
    escapes: bool,
    elsewhere: String,
) -> axum::response::Response {
    let (path, query) =
        (request.uri().path().to_owned(), request.uri().query().unwrap_or_default().to_owned());
    let body = axum::body::to_bytes(request.into_body(), 1 << 20).await.unwrap();
    let member = headers.get("cookie").is_some_and(|cookies| cookies == "member=1");
    let fields = url::form_urlencoded::parse(query.as_bytes()).chain(url::form_urlencoded::parse(&body));
    let said: String = fields.filter(|_| member).map(|(_, value)| value.into_owned()).collect();
    let said = if escapes { said.replace('<', "&lt;") } else { said };
    let forms = format!(
        r#"<form action="{path}"><input name="q"></form><form action="{path}" method="post"><input name="note"></form>"#
    );
    Html(format!(
        r#"<!DOCTYPE html><html><body>{forms}<a href="{elsewhere}">Out</a><div>{said}</div></body></html>"#
    ))
    .into_response()
}

/// Installs it into the build folder the first time.
fn wapiti() -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("wapiti");
    if !folder.join("bin/wapiti").exists() {
        assert!(Command::new("python3").args(["-m", "venv"]).arg(&folder).status().unwrap().success());
        let mut pip = Command::new(folder.join("bin/pip"));
        assert!(
            pip.args(["install", "--quiet", "--no-compile", "wapiti3==3.2.3"]).status().unwrap().success()
        );
    }
    folder.join("bin/wapiti")
}

#[tokio::test]
#[ignore = "needs Python and pip"]
async fn a_scan_finds_what_only_the_session_can_reach() {
    let other = Server::start(Router::new()).await;
    let page = |escapes| {
        let elsewhere = other.url.clone();
        axum::routing::any(move |headers, request| search(headers, request, escapes, elsewhere.clone()))
    };
    let mut bench = Bench::with(Router::new().route("/safe", page(true)).route("/unsafe", page(false))).await;
    bench.auditor.tools.wapiti = Some(wapiti());
    bench.show("<script>document.cookie = 'member=1'</script>").await;
    for (path, methods, expected) in
        [("safe", "get, post", &[][..]), ("unsafe", "post", &["POST /unsafe, parameter note"])]
    {
        bench.page.navigate(&format!("{}/{path}", bench.server.url)).await.unwrap();
        let audit = bench.auditor.security(Some(&scan("xss", methods))).await.unwrap();
        let flaws = audit.findings.iter().filter(|finding| finding.rule != "missing header");
        assert_eq!(
            flaws.map(|finding| finding.element.as_str()).collect::<Vec<_>>(),
            expected,
            "{:?}",
            lines(&audit)
        );
    }
    assert!(other.requests.lock().unwrap().is_empty());
    bench.end().await;
}
