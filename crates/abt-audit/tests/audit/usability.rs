use abt_audit::{Aspects, Origins};
use axum::Router;
use axum::http::StatusCode;
use axum::response::Redirect;
use axum::routing::get;

use crate::{Bench, Server, lines, names};

#[tokio::test]
async fn clean_and_faulty_pages() {
    let plain = "<p>We send your books on the next day. If you are not at home, we try again. ".to_owned()
        + "It is as easy as that. ".repeat(12).as_str();
    let hard = "<p id=terms>".to_owned() + "Notwithstanding contractual indemnification obligations, organisational representatives acknowledge responsibility. ".repeat(8).as_str();
    let pages: &[(&str, &[&str])] = &[
        ("/audits/usability", &[]),
        ("/", &[]),
        (
            "/audits/usability/faulty",
            &[
                r#"no label: field "Question""#,
                "no submit button: form#contact",
                r#"vague link: link "click here""#,
                r#"broken link: link "Returns""#,
                r#"tiny text: paragraph "Calls cost extra""#,
                "no viewport: page",
                "deprecated markup: <font>",
            ],
        ),
        (
            r##"<form><input type="search" placeholder="Search"></form><form id="f"><label>A <input></label><input aria-label="B"><input type="hidden"></form><button form="f">Go</button>
                <a href="/0" aria-label="More about shoes">More</a> <a href="#f">Form</a> <a href="#">Top</a> <a href="#/route">Route</a> <a href="mailto:a@shop.test">Mail</a>"##,
            &[],
        ),
        (&plain, &[]),
        (&format!("<p>We speak: {}", "Basque Welsh ".repeat(40)), &[]),
        (&format!("<p>We ship to {}and more.", "Norway, Peru, ".repeat(40)), &[]),
        (&hard, &[r#"hard to read: paragraph "Notwithstanding contractual indemnificat…""#]),
        (
            r##"<a href="#gone">Prices</a><table bgcolor="red"></table><script>document.title = ''; document.documentElement.lang = ''</script>"##,
            &[
                r#"broken link: link "Prices""#,
                "no title: page",
                "no language: page",
                "deprecated markup: <table bgcolor>",
            ],
        ),
        (&format!("<!-- {} -->", "x".repeat(300_000)), &["heavy page: page"]),
    ];
    Bench::new().await.expect(pages, async |auditor| auditor.usability(&Aspects::default(), 200).await).await;
}

#[tokio::test]
async fn links_are_requested_with_the_session_inside_the_application_only() {
    let other = Server::start(Router::new()).await;
    let elsewhere = format!("{}/redirected", other.url);
    let routes = Router::new()
        .route("/away", get(async move || Redirect::to(&elsewhere)))
        .route("/moved", get(async || Redirect::to("/gone")))
        .route("/bye", get(async || Redirect::to("/logout")))
        .route("/circle", get(async || Redirect::to("/circle")))
        .route("/busy", get(async || StatusCode::TOO_MANY_REQUESTS))
        .route("/guarded", get(async || StatusCode::UNAUTHORIZED))
        .route("/no-head", get(async || "fine").head(async || StatusCode::METHOD_NOT_ALLOWED));
    let mut bench = Bench::with(routes).await;
    let links = [
        "/away",
        "/moved",
        "/bye",
        "/circle",
        "/no-head",
        "/logout",
        "/item?do=delete",
        "/wiki?do=edit",
        &other.url,
    ];
    let links = links.map(|link| format!(r#"<a href="{link}">{link}</a> "#)).concat();
    let auditor = bench.show(&format!("{links}<script>document.cookie = 'session=7'</script>")).await;
    let audit = auditor.usability(&"navigation".parse().unwrap(), 0).await.unwrap();
    assert_eq!(
        names(&audit),
        [r#"broken link: link "/circle""#, r#"broken link: link "/moved""#],
        "{:?}",
        lines(&audit)
    );
    assert!(other.requests.lock().unwrap().is_empty());
    let made = bench.server.requests.lock().unwrap()[1..].to_vec();
    assert_eq!(made, ["HEAD /gone", "GET /gone"].map(|request| (request.to_owned(), "session=7".to_owned())));

    for (links, expected) in
        [(&["/busy", "/no-head"][..], 1), (&["/guarded"], 1), (&["/guarded", "/no-head"], 0)]
    {
        let page: String = links.iter().map(|link| format!(r#"<a href="{link}">{link}</a> "#)).collect();
        let audit = bench.show(&page).await.usability(&"navigation".parse().unwrap(), 0).await.unwrap();
        assert_eq!(names(&audit), ["not checked: links"][..expected], "{links:?}");
    }

    bench.auditor.origins = Origins::default();
    let error = bench.auditor.usability(&Aspects::default(), 200).await.unwrap_err();
    assert!(error.message.contains("not the base URL's origin"), "{error}");
    bench.end().await;
}
