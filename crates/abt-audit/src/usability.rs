//! Forms, links, readability, head information, page weight and deprecated markup.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use abt_browser::{Error, Result};
use futures_util::{StreamExt, stream};
use regex::Regex;
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use url::Url;

use crate::probe::Probe;
use crate::site::{Answer, Site, is_web};
use crate::{Audit, Auditor, Finding, key, listed};

const ASPECTS: [&str; 6] = ["forms", "navigation", "readability", "head", "weight", "markup"];
const LINKS_AT_ONCE: usize = 4;
const LINKS_LIMIT: Duration = Duration::from_secs(120);

/// Which parts of the check to do.
#[derive(Clone, Debug)]
pub struct Aspects(Vec<&'static str>);

impl Default for Aspects {
    fn default() -> Self {
        Self(ASPECTS.into())
    }
}

impl FromStr for Aspects {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if matches!(key(text).as_str(), "" | "all") {
            return Ok(Self::default());
        }
        let known = |name: &str| {
            let found = ASPECTS.into_iter().find(|aspect| *aspect == key(name));
            found.ok_or_else(|| {
                format!("`{name}` is no part of this check; choose among {}", ASPECTS.join(", "))
            })
        };
        listed(text).map(known).collect::<Result<_, _>>().map(Self)
    }
}

#[derive(Deserialize)]
struct Links {
    findings: Vec<Finding>,
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Link {
    id: usize,
    name: String,
    address: String,
    /// Its markup says that it does something.
    acts: bool,
}

impl Auditor {
    /// `most_kilobytes` is the weight that the page and its files may have.
    pub async fn usability(&self, aspects: &Aspects, most_kilobytes: u64) -> Result<Audit> {
        let probe = self.probe().await?;
        let outcome = self.examine_usability(&probe, aspects, most_kilobytes).await;
        probe.detach(outcome).await
    }

    async fn examine_usability(
        &self,
        probe: &Probe,
        aspects: &Aspects,
        most_kilobytes: u64,
    ) -> Result<Audit> {
        let (mut audit, mut findings) = (self.empty_audit(), Vec::new());
        for aspect in &aspects.0 {
            findings.extend(match *aspect {
                "forms" => probe.call("formFindings", ()).await?,
                "navigation" => navigation(probe, &self.site(probe).await?, &mut audit).await?,
                "readability" => probe.call("readabilityFindings", ()).await?,
                "head" => probe.call("headFindings", ()).await?,
                "weight" => weight(probe.call("fileSizes", ()).await?, most_kilobytes, &mut audit),
                _ => probe.call("markupFindings", ()).await?,
            });
        }
        probe.report(&mut audit, findings).await?;
        Ok(audit)
    }
}

fn weight(mut files: Vec<(String, u64)>, most_kilobytes: u64, audit: &mut Audit) -> Vec<Finding> {
    let kilobytes = files.iter().map(|(_, bytes)| bytes).sum::<u64>().div_ceil(1000);
    audit.notes.push(format!("The page and its files weigh {kilobytes} kB."));
    files.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let name = |address: &str| Url::parse(address).map_or(address.into(), |url| url.path().to_owned());
    let heaviest: Vec<String> = files
        .iter()
        .take(3)
        .map(|(address, bytes)| format!("{} ({} kB)", name(address), bytes / 1000))
        .collect();
    let message = format!(
        "It weighs {kilobytes} kB, and {most_kilobytes} is the limit. The heaviest: {}.",
        heaviest.join(", ")
    );
    (kilobytes > most_kilobytes).then(|| Finding::new("heavy page", "page", message)).into_iter().collect()
}

/// Requesting a link should change nothing, but many applications sign out or delete through one.
fn looks_harmless(address: &str) -> bool {
    static ACTS: LazyLock<Regex> = LazyLock::new(|| {
        let words = "(log|sign)[ _-]?(out|off)|abmeld|d[eé]connex|delete|destroy|remove|trash|purge|unsubscribe|deactivate|\
                     revoke|revert|cancel|approve|reject|toggle|add[ _-]?to[ _-]?(cart|basket)|[?&][a-z_-]*(token|nonce|csrf|sectok|sesskey)[a-z_-]*=";
        Regex::new(&format!("(?i){words}")).expect("the pattern is valid")
    });
    !ACTS.is_match(address)
}

async fn navigation(probe: &Probe, site: &Site, audit: &mut Audit) -> Result<Vec<Finding>> {
    let Links { mut findings, links } = probe.call("linkFacts", ()).await?;
    let mut by_address = BTreeMap::<Url, Vec<Link>>::new();
    for link in links {
        if let Some(mut url) = Url::parse(&link.address).ok().filter(is_web) {
            url.set_fragment(None);
            by_address.entry(url).or_default().push(link);
        }
    }
    by_address.remove(&site.address);
    if by_address.keys().any(|url| url.origin() == site.address.origin()) {
        site.must_be_the_application()?;
    }
    let all = by_address.len();
    by_address.retain(|url, _| site.origins.allow(url));
    let inside = by_address.len();
    let is_harmless = |url: &Url| looks_harmless(&url[url::Position::BeforePath..]);
    by_address.retain(|url, links| {
        is_harmless(url) && links.iter().all(|link| !link.acts && looks_harmless(&link.name))
    });
    let (outside, acting) = (all - inside, inside - by_address.len());
    let checked = by_address.len();
    audit.notes.push(format!("Addresses of links: {checked} requested, {outside} left as outside the application, {acting} left as they may change something."));

    let requests: Vec<_> = by_address.keys().map(|url| fault_of(site, url)).collect();
    let faults =
        tokio::time::timeout(LINKS_LIMIT, stream::iter(requests).buffered(LINKS_AT_ONCE).collect::<Vec<_>>())
            .await;
    let faults = faults.map_err(|_| {
        Error::action(format!(
            "The page's {checked} links were not all answered within {} s.",
            LINKS_LIMIT.as_secs()
        ))
    })?;
    for ((url, links), fault) in by_address.iter().zip(faults) {
        let Some(fault) = fault else { continue };
        let message = format!("It leads to {}, where {fault}.", &url[url::Position::BeforePath..]);
        findings
            .extend(links.iter().map(|link| Finding::new("broken link", &link.name, &message).at(link.id)));
    }
    Ok(findings)
}

async fn fault_of(site: &Site, url: &Url) -> Option<String> {
    let mut fault = None;
    // Some servers answer HEAD wrongly, so GET has the last word.
    for method in [Method::HEAD, Method::GET] {
        let refusals = [StatusCode::UNAUTHORIZED, StatusCode::FORBIDDEN, StatusCode::TOO_MANY_REQUESTS];
        fault = Some(
            match site.fetch(method, url, |url| looks_harmless(&url[url::Position::BeforePath..])).await {
                Ok(Answer::Response(response))
                    if response.status().as_u16() >= 400 && !refusals.contains(&response.status()) =>
                {
                    format!("the answer is {}", response.status())
                }
                Ok(_) => return None,
                Err(cause) => format!("the request fails: {cause}"),
            },
        );
    }
    fault
}
