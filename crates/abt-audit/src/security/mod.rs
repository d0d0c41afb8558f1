//! What can be seen of a page's security without attacking it, and on request an active scan.

mod fence;
mod scan;

use std::sync::LazyLock;

use abt_browser::{Cookie, Result};
use regex::Regex;
use serde::Deserialize;
use url::Url;

pub use self::scan::{Methods, Modules, Scan};
use crate::probe::Probe;
use crate::site::is_loopback;
use crate::{Audit, Auditor, Finding};

#[derive(Default, Deserialize)]
struct Facts {
    passwords: Vec<Password>,
    /// All that the page loads from, or sends to, an `http:` address.
    plain_addresses: Vec<String>,
    has_meta_policy: bool,
}

#[derive(Deserialize)]
struct Password {
    id: usize,
    name: String,
    target: String,
    by_get: bool,
}

/// Names are in lower case.
type Headers = Vec<(String, String)>;

impl Auditor {
    pub async fn security(&self, scan: Option<&Scan>) -> Result<Audit> {
        let probe = self.probe().await?;
        let outcome = self.examine_security(&probe, scan).await;
        probe.detach(outcome).await
    }

    async fn examine_security(&self, probe: &Probe, scan: Option<&Scan>) -> Result<Audit> {
        let (mut audit, site) = (self.empty_audit(), self.site(probe).await?);
        probe.note_listeners().await?;
        let facts: Facts = probe.call("securityFacts", ()).await?;
        let headers: Headers = match self.page.document_response().await? {
            Some(response) => response.headers,
            None => {
                let response = site.fetch_page().await?;
                let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
                response
                    .headers()
                    .iter()
                    .map(|(name, value)| (name.to_string(), text(value.as_bytes())))
                    .collect()
            }
        };
        let mut findings = header_findings(&site.address, &headers, facts.has_meta_policy);
        findings.extend(
            site.cookies_for(&site.address).filter_map(|cookie| cookie_finding(&site.address, cookie)),
        );
        findings.extend(content_findings(&site.address, &facts));
        if let Some(scan) = scan {
            findings.extend(scan.run(&self.tools.wapiti()?, &site, &mut audit).await?);
        }
        probe.report(&mut audit, findings).await?;
        Ok(audit)
    }
}

fn is_in_the_clear(url: &Url) -> bool {
    url.scheme() == "http" && !is_loopback(url)
}

fn header_findings(page: &Url, headers: &Headers, has_meta_policy: bool) -> Vec<Finding> {
    let says = |name: &str, part: &str| {
        headers.iter().any(|(each, value)| each == name && value.to_lowercase().contains(part))
    };
    let keeps_to_https =
        says("strict-transport-security", "max-age=") && !says("strict-transport-security", "max-age=0");
    let refuses_frames = says("content-security-policy", "frame-ancestors")
        || says("x-frame-options", "deny")
        || says("x-frame-options", "sameorigin");
    let needs = [
        (
            "Content-Security-Policy",
            has_meta_policy || says("content-security-policy", "-src"),
            "Nothing limits what scripts the page may run.",
        ),
        (
            "X-Content-Type-Options",
            says("x-content-type-options", "nosniff"),
            "Without `nosniff`, a browser may take a file for a script.",
        ),
        ("X-Frame-Options", refuses_frames, "Any site may frame the page and trick people into clicking it."),
        (
            "Strict-Transport-Security",
            keeps_to_https || page.scheme() != "https" || is_loopback(page),
            "Nothing keeps browsers from trying plain HTTP.",
        ),
    ];
    needs
        .into_iter()
        .filter(|(_, has, _)| !has)
        .map(|(name, _, message)| Finding::new("missing header", name, message))
        .collect()
}

/// Only for a cookie that looks like a session's. Scripts are meant to read preferences and CSRF tokens.
fn cookie_finding(page: &Url, cookie: &Cookie) -> Option<Finding> {
    static SESSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)sess|sid$|auth($|[^o])|token|jwt|login|remember").expect("the pattern is valid")
    });
    let name = cookie.name.to_lowercase();
    let is_for_scripts = name.contains("srf")
        || ["_ga", "_hj", "_pk", "_uet", "__utm", "__stripe"].iter().any(|start| name.starts_with(start));
    let faults = [
        (!cookie.http_only, "It lacks HttpOnly, so any script can read it."),
        (!cookie.secure && page.scheme() == "https", "It lacks Secure, so it is also sent unencrypted."),
        (
            !matches!(cookie.same_site.as_deref(), Some("Lax" | "Strict")),
            "It lacks SameSite=Lax or Strict, so other sites' requests may carry it.",
        ),
    ];
    let faults: Vec<&str> = faults.into_iter().filter(|(is, _)| *is).map(|(_, fault)| fault).collect();
    let is_session = cookie.http_only || (SESSION.is_match(&name) && !is_for_scripts);
    (is_session && !faults.is_empty()).then(|| Finding::new("unsafe cookie", &cookie.name, faults.join(" ")))
}

fn content_findings(page: &Url, facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Password { id, name, target, by_get } in &facts.passwords {
        if *by_get {
            let message = "Its form is sent by GET, which puts the password into the address, the history and the server's log.";
            findings.push(Finding::new("password in address", name, message).at(*id));
        }
        if is_in_the_clear(page) || Url::parse(target).is_ok_and(|target| is_in_the_clear(&target)) {
            let message = "It is typed into, or sent to, a page that does not use HTTPS.";
            findings.push(Finding::new("password in the clear", name, message).at(*id));
        }
    }
    let plain =
        facts.plain_addresses.iter().filter_map(|address| Url::parse(address).ok()).filter(is_in_the_clear);
    for url in plain.filter(|_| page.scheme() == "https") {
        let message = "The page uses HTTPS, but asks for this over plain HTTP.";
        findings.push(Finding::new("mixed content", &url[..url::Position::AfterPath], message));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(findings: impl IntoIterator<Item = Finding>) -> Vec<String> {
        findings.into_iter().map(|finding| finding.name()).collect()
    }

    #[test]
    fn an_https_page_has_more_to_keep_to() {
        let (secure, plain) =
            (Url::parse("https://shop.test/").unwrap(), Url::parse("http://shop.test/").unwrap());
        let headers = [
            ("content-security-policy", "default-src 'self'; frame-ancestors 'none'"),
            ("x-content-type-options", "nosniff"),
        ];
        let mut headers: Headers = headers.map(|(name, value)| (name.into(), value.into())).into();
        assert!(header_findings(&plain, &headers, false).is_empty());
        assert_eq!(
            names(header_findings(&secure, &headers, false)),
            ["missing header: Strict-Transport-Security"]
        );
        headers.push(("strict-transport-security".into(), "max-age=600".into()));
        assert!(header_findings(&secure, &headers, false).is_empty());

        let cookie =
            Cookie { name: "id".into(), http_only: true, same_site: Some("Lax".into()), ..Cookie::default() };
        assert!(cookie_finding(&plain, &cookie).is_none());
        assert!(cookie_finding(&secure, &cookie).unwrap().message.contains("lacks Secure"));

        let plain_addresses = vec!["http://cdn.test/a.js?v=1".into(), "http://localhost/b.js".into()];
        let facts = Facts { plain_addresses, ..Facts::default() };
        assert_eq!(names(content_findings(&secure, &facts)), ["mixed content: http://cdn.test/a.js"]);
        assert!(content_findings(&plain, &facts).is_empty());
    }

    #[test]
    fn a_password_needs_https_but_for_loopback() {
        let judge = |page: &str, target: &str| {
            let password = Password { id: 0, name: "field".into(), target: target.into(), by_get: false };
            names(content_findings(
                &Url::parse(page).unwrap(),
                &Facts { passwords: vec![password], ..Facts::default() },
            ))
        };
        assert_eq!(judge("https://shop.test/", "http://shop.test/in"), ["password in the clear: field"]);
        assert_eq!(judge("http://shop.test/", "https://shop.test/in"), ["password in the clear: field"]);
        assert!(judge("https://shop.test/", "https://shop.test/in").is_empty());
        assert!(judge("http://127.0.0.1/", "http://localhost/in").is_empty());
    }
}
