//! What can be seen of a page's security without attacking it, and on request an active scan.

mod proxy;
mod scan;

use abt_browser::{Cookie, Result, is_loopback};
use abt_scripts::audit::{FormsToScan, PasswordField, ReadSecurity, SecurityInfo};
use url::Url;

pub use self::scan::{Methods, Modules, Scan};
use crate::frames::FrameScope;
use crate::inspector::Inspector;
use crate::site::SIGNING_OUT;
use crate::{Audit, Auditor, Finding};

/// Names are in lower case.
type Headers = Vec<(String, String)>;

const POLICY: &str = "content-security-policy";

impl Auditor {
    pub async fn security(&self, scan: Option<&Scan>) -> Result<Audit> {
        let mut inspector = self.inspector().await?;
        let outcome = self.examine_security(&mut inspector, scan).await;
        inspector.conclude(outcome).await
    }

    async fn examine_security(&self, inspector: &mut Inspector, scan: Option<&Scan>) -> Result<Audit> {
        inspector.enter_frames(FrameScope::CrossOrigin).await?;
        let inspector = &*inspector;
        let (mut audit, site) = (self.empty_audit(), self.site(inspector).await?);
        inspector.record_listeners().await?;
        let infos = inspector.call_each(ReadSecurity).await?;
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
        let policies = values(&headers, POLICY).chain(infos[0].meta_policies.iter().map(String::as_str));
        let directives: Vec<String> = policies.flat_map(directives).collect();
        let mut findings = header_findings(&site.address, &headers, &directives);
        findings.extend(
            site.cookies_for(&site.address).filter_map(|cookie| cookie_finding(&site.address, cookie)),
        );
        let upgrades = directives.iter().any(|directive| directive == "upgrade-insecure-requests");
        findings.extend(infos.iter().flat_map(|info| content_findings(&site.address, info, upgrades)));
        if let Some(scan) = scan {
            let (wapiti, mut forms) = (self.tools.wapiti()?, Vec::new());
            for document in &inspector.documents {
                forms.extend(document.call(FormsToScan { sign_out_pattern: SIGNING_OUT.into() }).await?);
            }
            findings.extend(scan.run(&wapiti, &site, forms, &mut audit).await?);
        }
        inspector.report(&mut audit, findings).await?;
        Ok(audit)
    }
}

fn is_in_the_clear(url: &Url) -> bool {
    url.scheme() == "http" && !is_loopback(url)
}

fn values<'a>(headers: &'a Headers, name: &'a str) -> impl Iterator<Item = &'a str> {
    headers.iter().filter(move |(each, _)| each == name).map(|(_, value)| value.as_str())
}

fn directives(policy: &str) -> Vec<String> {
    crate::listed(policy).map(crate::key).collect()
}

/// `policy` has the directives of the headers and of the page's own tags.
fn header_findings(page: &Url, headers: &Headers, policy: &[String]) -> Vec<Finding> {
    let says =
        |name: &str, part: &str| values(headers, name).any(|value| value.to_lowercase().contains(part));
    let limits = |directive: &str, name: &str| {
        directive.starts_with(name) && !directive.split(' ').any(|source| source == "*")
    };
    let limits_scripts = policy.iter().any(|each| limits(each, "default-src") || limits(each, "script-src"));
    let keeps_to_https =
        says("strict-transport-security", "max-age=") && !says("strict-transport-security", "max-age=0");
    // Browsers ignore this directive in a tag.
    let refuses_frames =
        values(headers, POLICY).flat_map(directives).any(|each| limits(&each, "frame-ancestors"))
            || says("x-frame-options", "deny")
            || says("x-frame-options", "sameorigin");
    let needs = [
        ("Content-Security-Policy", limits_scripts, "Nothing limits what scripts the page may run."),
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

fn cookie_finding(page: &Url, cookie: &Cookie) -> Option<Finding> {
    let faults = [
        (!cookie.http_only, "It lacks HttpOnly, so any script can read it."),
        (!cookie.secure && page.scheme() == "https", "It lacks Secure, so it is also sent unencrypted."),
        (
            !matches!(cookie.same_site.as_deref(), Some("Lax" | "Strict")),
            "It lacks SameSite=Lax or Strict, so other sites' requests may carry it.",
        ),
    ];
    let faults: Vec<&str> = faults.into_iter().filter(|(is, _)| *is).map(|(_, fault)| fault).collect();
    (abt_secrets::is_session_cookie(&cookie.name, cookie.http_only) && !faults.is_empty())
        .then(|| Finding::new("unsafe cookie", &cookie.name, faults.join(" ")))
}

/// With `upgrades`, the page has the browser ask for everything over HTTPS.
fn content_findings(page: &Url, info: &SecurityInfo, upgrades: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    for PasswordField { id, name, target, by_get } in &info.passwords {
        if *by_get {
            let message = "Its form is sent by GET, which puts the password into the address, the history and the server's log.";
            findings.push(Finding::new("password in address", name, message).at(*id));
        }
        if is_in_the_clear(page)
            || Url::parse(target).is_ok_and(|target| is_in_the_clear(&target) && !upgrades)
        {
            let message = "It is typed into, or sent to, a page that does not use HTTPS.";
            findings.push(Finding::new("password in the clear", name, message).at(*id));
        }
    }
    let plain =
        info.http_addresses.iter().filter_map(|address| Url::parse(address).ok()).filter(is_in_the_clear);
    for url in plain.filter(|_| page.scheme() == "https" && !upgrades) {
        let message = "The page uses HTTPS, but asks for this over plain HTTP.";
        findings.push(Finding::new("mixed content", &url[..url::Position::AfterPath], message));
    }
    findings
}
