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
use axum::routing::{any, get};

use crate::{Bench, Server, lines, names};

/// Limits that the busiest machine keeps to.
const LOAD: Load = Load {
    users: 3,
    duration: Duration::from_millis(300),
    longest_response: Duration::from_secs(60),
    least_throughput: Some(0.01),
    least_bit_rate: Some(0.001),
    longest_load: Some(Duration::from_secs(60)),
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
        longest_response: Duration::from_secs(2),
        longest_load: Some(Duration::from_secs(2)),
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
            r#"<form id="f"><input type="password" name="p"></form><form action="javascript:void 0"><input type="password" name="q"></form>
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

/// For members only. It shows what it is sent, as markup but for the field `safe`.
async fn echo(headers: HeaderMap, request: Request) -> Html<String> {
    let query = request.uri().query().unwrap_or_default().to_owned();
    let body = axum::body::to_bytes(request.into_body(), 1 << 20).await.unwrap();
    // Signing out leaves the scan nothing to find.
    let is_out = body.windows(6).any(|word| word == b"logout");
    let member = !is_out && headers.get("cookie").is_some_and(|cookies| cookies == "member=1");
    let fields = url::form_urlencoded::parse(query.as_bytes()).chain(url::form_urlencoded::parse(&body));
    let shown =
        fields.map(|(name, value)| if name == "safe" { value.replace('<', "&lt;") } else { value.into() });
    Html(format!(
        "<!DOCTYPE html><html><body><div>{}</div></body></html>",
        shown.filter(|_| member).collect::<String>()
    ))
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
async fn a_scan_attacks_the_forms_of_the_page_with_its_session_and_nothing_else() {
    let other = Server::start(Router::new()).await;
    let elsewhere = other.url.clone();
    let routes =
        Router::new().route("/echo", any(echo)).route("/away", any(async move || Redirect::to(&elsewhere)));
    let mut bench = Bench::with(routes).await;
    bench.auditor.tools.wapiti = Some(wapiti());
    let page = format!(
        r#"<form action="/echo"><input name="q"></form><form action="/echo" method="post" id="f"><input name="safe">
           <select name="safe"><option value="show"><option value="logout"></select><button name="logout">Go</button></form>
           <form action="/away" method="post"><input name="a"></form><form action="{}" method="post"><input name="b"></form>
           <form action="/end" method="post"><input type="hidden" name="c"><button>Sign out</button></form><a href="/delete?id=1">Delete</a>
           <script>document.cookie = 'member=1'; f.appendChild(document.createElement('input')).name = 'note'</script>"#,
        other.url
    );
    let audit = bench.show(&page).await.security(Some(&scan("xss", "post"))).await.unwrap();
    let flaws = audit.findings.iter().filter(|finding| finding.rule != "missing header");
    let flaws: Vec<&str> = flaws.map(|finding| finding.element.as_str()).collect();
    assert_eq!(flaws, ["POST /echo, parameter note"], "{:?}", lines(&audit));
    assert!(other.requests.lock().unwrap().is_empty());
    let requests = bench.server.requests.lock().unwrap().clone();
    assert!(requests.iter().all(|(request, _)| request == "GET /0"), "{requests:?}");
    bench.end().await;
}

/// A stand-in for Wapiti tells what other users of the machine could see.
#[cfg(unix)]
#[tokio::test]
async fn a_scan_keeps_the_session_off_its_command_line_and_in_a_private_folder() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let spy = folder.path().join("spy");
    std::fs::write(&spy, "#!/bin/sh\necho \"$@\"\nfor last; do :; done\nls -ld \"$last\"\n").unwrap();
    std::fs::set_permissions(&spy, PermissionsExt::from_mode(0o700)).unwrap();
    let mut bench = Bench::new().await;
    bench.auditor.tools.wapiti = Some(spy);
    let auditor = bench
        .show("<script>document.cookie = 'member=key-1'; history.replaceState(0, '', '?code=key-2')</script>")
        .await;
    let said = auditor.security(Some(&scan("xss", "get"))).await.unwrap_err().message.clone();
    assert!(said.contains("--cookie") && said.contains("drwx------") && !said.contains("key-"), "{said}");
    bench.end().await;
}
