//! Which redirects `send request` follows.

use std::sync::LazyLock;

use regex::Regex;
use reqwest::{Method, StatusCode, Url};

/// A request, as far as it decides what a redirect means.
pub struct Sent {
    pub method: Method,
    pub url: Url,
    pub is_json: bool,
    pub wants_redirect: bool,
}

impl Sent {
    pub fn follows(&self, status: StatusCode, to: &Url) -> bool {
        !self.wants_redirect && !self.is_turned_away(status, to)
    }

    /// Whether the page that it is sent on to would say nothing of how the request went.
    fn is_turned_away(&self, status: StatusCode, to: &Url) -> bool {
        static SIGNING_IN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r"(?i)\b((log|sign)[_-]?(in|on)|sso|authorize|sessions?/new|anmeld(en|ung)|connexion)([./;]|$)",
            )
            .expect("a valid pattern")
        });
        static LEADS_TO_SIGNING_IN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)(log|sign)[_-]?(out|off|up)|regist|passwor|abmeld|deconnex")
                .expect("a valid pattern")
        });
        let (only_reads, from) = (self.method.is_safe(), self.url.path());
        if LEADS_TO_SIGNING_IN.is_match(from) {
            return !only_reads && status == StatusCode::MOVED_PERMANENTLY;
        } else if SIGNING_IN.is_match(from) {
            return self.method == Method::POST && to.path() == from && !keeps_body(status);
        }
        // A 302 leads a form to its next page, and JSON to what it has made. Anywhere else it has dropped the body.
        let stays_near =
            from.split('/').nth(1) == to.path().split('/').nth(1) && to.path() != format!("{from}/");
        let loses_body = status == StatusCode::MOVED_PERMANENTLY
            || (self.is_json && status == StatusCode::FOUND && !stays_near);
        (self.method == Method::POST && loses_body)
            || (SIGNING_IN.is_match(to.path()) && !(only_reads && from == "/"))
    }
}

fn keeps_body(status: StatusCode) -> bool {
    matches!(status, StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_refusal_from_the_next_page() {
        for (method, from, is_json, status, to, is_refusal) in [
            ("POST", "/orders", false, 302, "/orders/7", false),
            ("POST", "/orders", true, 303, "/orders/7", false),
            ("POST", "/orders", true, 307, "/v2/orders", false),
            ("POST", "/login", false, 302, "/login/code", false),
            ("POST", "/logout", false, 302, "/login", false),
            ("GET", "/", false, 302, "/login", false),
            ("POST", "/api/orders", true, 302, "/api/orders/7", false),
            ("GET", "/profile", false, 302, "/profile/login-history", false),
            ("GET", "/old", false, 301, "/blogin", false),
            ("POST", "/orders", false, 303, "/users/sign_in", true),
            ("POST", "/orders", true, 302, "/welcome", true),
            ("POST", "/orders", false, 301, "/orders/", true),
            ("POST", "/login", false, 302, "/login?error", true),
            ("DELETE", "/orders/7", false, 302, "/Account/Login", true),
            ("GET", "/admin", false, 302, "/oauth2/authorize", true),
        ] {
            let url = |path| Url::parse(&format!("http://shop.test{path}")).unwrap();
            let sent =
                Sent { method: method.parse().unwrap(), url: url(from), is_json, wants_redirect: false };
            let status = StatusCode::from_u16(status).unwrap();
            assert_eq!(sent.is_turned_away(status, &url(to)), is_refusal, "{method} {from} to {to}");
        }
    }
}
