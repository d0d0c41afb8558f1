//! The audits in a real browser, on the demo's pages and on small pages of their own.

mod checkers;
mod frames;
mod https;
mod keyboard;
mod layout;
mod requests;
mod usability;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use abt_audit::{Audit, Auditor, Origins};
use abt_browser::{BrowserKind, Browsers, LaunchOptions, Page, PageOptions};
use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use serde_json::Value;

const HEAD: &str = r#"<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><title>Test</title>"#;

struct Server {
    url: String,
    pages: Arc<Mutex<HashMap<String, String>>>,
    /// Such as `GET /a`, each with its cookies.
    requests: Arc<Mutex<Vec<(String, String)>>>,
}

impl Server {
    async fn start(routes: Router) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { url, pages: Arc::default(), requests: Arc::default() };
        let (pages, requests) = (server.pages.clone(), server.requests.clone());
        let routes = routes.fallback(async move |request: Request| {
            let cookies = request.headers().get("cookie").map_or("", |value| value.to_str().unwrap());
            requests
                .lock()
                .unwrap()
                .push((format!("{} {}", request.method(), request.uri().path()), cookies.into()));
            let page = pages.lock().unwrap().get(request.uri().path()).cloned();
            page.map_or(StatusCode::NOT_FOUND.into_response(), |page| Html(page).into_response())
        });
        tokio::spawn(axum::serve(listener, routes).into_future());
        server
    }

    fn serve(&self, html: String) -> String {
        let mut pages = self.pages.lock().unwrap();
        let path = format!("/{}", pages.len());
        pages.insert(path.clone(), html);
        format!("{}{path}", self.url)
    }
}

struct Bench {
    browsers: Browsers,
    page: Page,
    auditor: Auditor,
    server: Server,
    demo: abt_demo::Server,
}

impl Bench {
    async fn new() -> Self {
        Self::with(Router::new()).await
    }

    async fn with(routes: Router) -> Self {
        Self::launch(routes, serde_json::json!({})).await
    }

    /// `ABT_TEST_BROWSER=firefox` runs the tests in Firefox.
    async fn launch(routes: Router, capabilities: Value) -> Self {
        let kind = std::env::var("ABT_TEST_BROWSER").map(|name| name.parse().unwrap()).unwrap_or_default();
        let mut capabilities = capabilities.as_object().unwrap().clone();
        capabilities.remove(if kind == BrowserKind::Firefox {
            "goog:chromeOptions"
        } else {
            "moz:firefoxOptions"
        });
        let browsers = Browsers::new(LaunchOptions { kind, capabilities, ..LaunchOptions::default() });
        let page = browsers.open(&PageOptions::default(), None).await.unwrap();
        let (server, demo) = (Server::start(routes).await, abt_demo::serve(0, &[]).await.unwrap());
        let origins = Origins::new([server.url.as_str(), &demo.url()]).unwrap();
        Self { auditor: Auditor { origins, ..Auditor::new(page.clone()) }, browsers, page, server, demo }
    }

    async fn show(&self, body: &str) -> &Auditor {
        self.page.navigate(&self.server.serve(format!("{HEAD}{body}"))).await.unwrap();
        &self.auditor
    }

    async fn demo(&self, path: &str) -> &Auditor {
        self.page.navigate(&format!("{}{path}", self.demo.url())).await.unwrap();
        &self.auditor
    }

    async fn script(&self, script: &str) -> Value {
        self.page.run_script(script).await.unwrap()
    }

    /// Audits each page, and fails with all that do not have just the findings named.
    async fn expect(
        self,
        pages: &[(&str, &[&str])],
        audit: impl AsyncFn(&Auditor) -> abt_browser::Result<Audit>,
    ) {
        let mut wrong = Vec::new();
        for (page, expected) in pages {
            let auditor = if page.starts_with('/') { self.demo(page).await } else { self.show(page).await };
            match audit(auditor).await {
                Ok(audit) if names(&audit) == *expected => {}
                Ok(audit) => {
                    wrong.push(format!("{page}\n  expected {expected:?}\n  found {:#?}", lines(&audit)))
                }
                Err(error) => wrong.push(format!("{page}\n  {error}")),
            }
        }
        self.end().await;
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    }

    async fn end(self) {
        self.browsers.shutdown().await;
    }
}

fn names(audit: &Audit) -> Vec<String> {
    audit.findings.iter().map(|finding| finding.name()).collect()
}

fn lines(audit: &Audit) -> Vec<String> {
    audit.findings.iter().map(ToString::to_string).collect()
}
