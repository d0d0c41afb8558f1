//! The replies that abt gives in a server's place.

use super::address::without_query;

/// The header that every fake has.
pub const MARK: &str = "abt-fake";

/// A request that a back end has been asked what to do with.
pub struct Request<'a> {
    pub method: &'a str,
    pub url: &'a str,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
}

pub struct FakeReply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Request<'_> {
    fn header(&self, name: &str) -> Option<String> {
        self.headers.iter().find(|(each, _)| each == name).map(|(_, value)| value.clone())
    }

    /// The browser asks whether the page may send its request to another origin.
    pub fn is_preflight(&self) -> bool {
        self.method == "OPTIONS" && self.header("access-control-request-method").is_some()
    }
}

fn content_type(url: &str, body: &str) -> &'static str {
    let (path, start) = (without_query(url), body.trim_start());
    match () {
        // Browsers refuse code and styles of any other type.
        () if path.ends_with(".js") || path.ends_with(".mjs") => "text/javascript",
        () if path.ends_with(".css") => "text/css",
        () if serde_json::from_str::<serde::de::IgnoredAny>(body).is_ok() => "application/json",
        () if start.starts_with("<svg") => "image/svg+xml",
        () if start.starts_with("<?xml") => "application/xml",
        () if start.starts_with('<') => "text/html",
        () => "text/plain",
    }
}

impl FakeReply {
    /// Any origin may read it, and no cache keeps it. A preflight is allowed what it asks for.
    pub(super) fn to(request: &Request, status: u16, body: &str) -> Self {
        let mut headers = vec![
            (MARK, "1".into()),
            ("Cache-Control", "no-store".into()),
            ("Access-Control-Allow-Origin", request.header("origin").unwrap_or("*".into())),
            ("Access-Control-Allow-Credentials", "true".into()),
        ];
        if request.is_preflight() {
            let asked = |name| request.header(name).unwrap_or("*".into());
            headers.extend([
                ("Access-Control-Allow-Methods", asked("access-control-request-method")),
                ("Access-Control-Allow-Headers", asked("access-control-request-headers")),
                ("Access-Control-Max-Age", "0".into()),
            ]);
            return Self { status: 204, headers, body: String::new() };
        }
        headers.push(("Content-Type", format!("{}; charset=utf-8", content_type(request.url, body))));
        Self { status, headers, body: body.into() }
    }

    pub fn reason(&self) -> &'static str {
        let known = reqwest::StatusCode::from_u16(self.status).ok();
        known.and_then(|status| status.canonical_reason()).unwrap_or("Unknown")
    }
}
