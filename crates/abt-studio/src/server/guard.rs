//! Keeps other pages out, above all the application under test, which may be on another port of the same host.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    // Not `no-referrer`, under which a page's own requests have the origin `null`.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// A port of the loopback address.
pub struct Door {
    listener: TcpListener,
    pub origin: Arc<str>,
}

pub struct Listening(JoinHandle<io::Result<()>>);

impl Drop for Listening {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Door {
    pub async fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        Ok(Self { origin: format!("http://{}", listener.local_addr()?).into(), listener })
    }

    /// `policy` is the Content-Security-Policy of every reply.
    pub fn serve(self, routes: Router, policy: &'static str) -> Listening {
        let routes = routes.layer(from_fn_with_state((self.origin, policy), admit));
        Listening(tokio::spawn(axum::serve(self.listener, routes).into_future()))
    }
}

pub fn token() -> io::Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub fn is_token(given: &[u8], token: &str) -> bool {
    given.ct_eq(token.as_bytes()).into()
}

async fn admit(
    State((origin, policy)): State<(Arc<str>, &'static str)>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    // Another name that was made to point here would be the origin of someone else's page.
    let is_for_us = headers.get_all("host").iter().eq([origin.trim_start_matches("http://")]);
    let is_from_us = headers.get_all("origin").iter().all(|given| *given == *origin);
    let mut response = match is_for_us && is_from_us {
        true => next.run(request).await,
        false => StatusCode::FORBIDDEN.into_response(),
    };
    for (name, value) in HEADERS.into_iter().chain([("content-security-policy", policy)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn needs_token(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let given =
        request.headers().get("authorization").and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    match given.is_some_and(|given| is_token(given, &token)) {
        true => next.run(request).await,
        false => StatusCode::FORBIDDEN.into_response(),
    }
}
