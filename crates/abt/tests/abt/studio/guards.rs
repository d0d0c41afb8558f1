//! Only the studio's own page can use it, and it leaves the tester's files alone.

use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Studio, request};
use crate::project::Project;
use crate::site::Site;

const BOOK: &str = "test case | Sums\nreport | <script>alert(1)</script>\ncheck equal | 1 | 1";
const FORGED: &str = r#"{"do":"add","cells":["report","forged"]}"#;

#[test]
fn a_request_needs_the_token_the_host_and_the_origin() {
    let project = Project::with(BOOK);
    let studio = Studio::start(&project, &[]);
    let Studio { host, token, .. } = &studio;
    let port = host.strip_prefix("127.0.0.1:").expect("it listens on loopback");
    let (own_host, own_token) = (format!("Host: {host}"), format!("Authorization: Bearer {token}"));
    for lines in [
        own_host.clone(),
        format!("{own_host}\nAuthorization: Bearer "),
        format!("{own_host}\nAuthorization: Bearer {}", &token[1..]),
        format!("{own_host}\nAuthorization: Bearer {}", "0".repeat(token.len())),
        format!("{own_host}\nCookie: token={token}"),
        format!("Host: rebound.test:{port}\n{own_token}"),
        format!("Host: 127.0.0.1\n{own_token}"),
        format!("{own_host}\n{own_token}\nOrigin: http://127.0.0.1:1"),
        format!("{own_host}\n{own_token}\nOrigin: null"),
    ] {
        let given =
            lines.lines().find_map(|line| line.strip_prefix("Authorization: Bearer ")).unwrap_or_default();
        for line in ["POST /command", &format!("GET /news/{}", if given.is_empty() { "none" } else { given })]
        {
            let response = request(host, &format!("{line} HTTP/1.1\n{lines}"), FORGED);
            assert_eq!((response.status, response.body.as_str()), (403, ""), "{line} with {lines}");
            assert!(!response.head.contains("access-control"));
        }
    }
    assert_eq!(studio.when(|_| true)["recording"]["rows"], json!([]));
    let own = format!("POST /command HTTP/1.1\n{own_host}\n{own_token}\nOrigin: http://{host}");
    assert_eq!(request(host, &own, "{").status, 400);
    assert_eq!(request(host, &own, FORGED).status, 200);
    assert_eq!(studio.when(|_| true)["recording"]["rows"][0]["cells"], json!(["report", "forged"]));

    let page = request(host, &format!("GET / HTTP/1.1\n{own_host}"), "");
    assert!(page.head.contains("frame-ancestors 'none'") && page.head.contains("script-src 'self';"));
    assert!(!page.body.contains(token) && !page.head.contains("set-cookie"));
    for path in ["/book.csv", "/../book.csv", "/%2e%2e/book.csv"] {
        assert_eq!(request(host, &format!("GET {path} HTTP/1.1\n{own_host}"), "").status, 404);
    }
}

#[test]
fn a_page_on_another_port_can_neither_frame_it_nor_drive_it() {
    let project = Project::new();
    let studio = Studio::start(&project, &[]);
    let (host, address, token) = (studio.host.clone(), studio.address.clone(), studio.token.clone());
    // The page is even given the token, so that it is the other guards that stop it.
    let site = Site::serve(move |_| {
        Some(format!(
            "<title>Trying</title><iframe src='{address}'></iframe><script>
            const [to, body] = ['http://{host}/command', '{FORGED}'];
            const tries = [
                fetch(to, {{ method: 'POST', body, headers: {{ authorization: 'Bearer {token}' }} }}),
                fetch(to, {{ method: 'POST', body, mode: 'no-cors' }}),
                fetch('http://{host}/news/{token}'),
                import('http://{host}/line.js'),
            ];
            onload = async () => document.title = (await Promise.allSettled(tries)).map((one) => one.status).join(' ');
            </script><p>Here"
        ))
    });
    let rows = format!(
        "test case | From outside
         navigate | {}
         check title | rejected rejected rejected rejected
         check page lacks | Record a case
         test case | From inside
         navigate | {}
         check page contains | Record a case",
        site.url, studio.address
    );
    Project::with(&rows).run(&["book.csv", "--timeout", "60"]).exits(0);
    assert_eq!(studio.when(|_| true)["recording"]["rows"], json!([]));
}

#[test]
fn the_report_has_an_origin_of_its_own_and_opens_nothing_but_its_folder() {
    let project = Project::with(BOOK);
    let studio = Studio::start(&project, &[]);
    studio.obey(json!({ "do": "run_all" }));
    let view = studio.when(|view| view["all"]["is_running"] == false);
    assert_eq!((&view["all"]["passed"], &view["all"]["is_whole"]), (&json!(1), &json!(true)));
    assert_eq!(view["project"]["books"][0]["clusters"][0]["cases"][0]["status"], "passed");
    let address = view["all"]["report"].as_str().unwrap();
    let [host, key, "report.html"] = address["http://".len()..].split('/').collect::<Vec<_>>()[..] else {
        panic!("{address}")
    };
    assert!(host != studio.host && key != studio.token);
    let get = |path: &str| request(host, &format!("GET {path} HTTP/1.1\nHost: {host}"), "");
    assert!(get(&format!("/{key}/report.html")).body.contains("Sums"));
    let whole = project.path("book.csv").display().to_string();
    for path in ["../../book.csv", "%2e%2e/%2e%2e/book.csv", "..%2f..%2fbook.csv", &whole] {
        assert_eq!(get(&format!("/{key}/{path}")).status, 404, "{path}");
    }
    assert_eq!(get(&format!("/{}/report.html", studio.token)).status, 404);
    let from_report = format!("GET /news/{key} HTTP/1.1\nHost: {}", studio.host);
    assert_eq!(request(&studio.host, &from_report, "").status, 403);
}

#[test]
fn saving_overwrites_nothing_and_ctrl_c_keeps_the_rows() {
    let project = Project::new();
    project.sheet("clusters/book.csv", BOOK);
    let (before, mut studio) = (project.read("clusters/book.csv"), Studio::start(&project, &[]));
    studio.obey(json!({ "do": "add", "cells": ["check equal", "007", "=1+1"] }));
    for name in ["book.csv", "../out.csv", "a/b", "..", "", &project.path("out.csv").display().to_string()] {
        assert_ne!(studio.reply(json!({ "do": "save", "name": name }))["problem"], Value::Null, "{name}");
    }
    assert_eq!(project.read("clusters/book.csv"), before);
    assert!(!project.path("out.csv").exists());
    assert_eq!(studio.abt.interrupt(), Some(130));
    studio.abt.until("are in reports/unsaved recording.xlsx");
    project.abt(&["show", "reports/unsaved recording.xlsx"]).says("| 007 | =1+1");
    assert!(TcpStream::connect(&studio.host).is_err());
}

#[test]
fn a_newcomer_is_told_of_it() {
    let project = Project::new();
    project.abt(&[]).exits(2).says("Usage: abt");
    project.abt(&["init"]).exits(0).says("abt studio");
    project.abt(&[]).exits(2).says("start with the studio");
    project.abt(&["studio", "clustres"]).exits(2).says("there is no file or folder clustres");
}
