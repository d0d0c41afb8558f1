//! Forms, links, readability, head information, page weight and deprecated markup.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use abt_browser::{Error, Result};
use abt_scripts::audit::{
    FileSize, FileSizes, FormFindings, HeadFindings, Link, MarkupFindings, ReadLinks, ReadabilityFindings,
};
use futures_util::{StreamExt, stream};
use regex::Regex;
use reqwest::{Method, StatusCode};
use url::Url;

use crate::finding::NOT_CHECKED;
use crate::frames::FrameScope;
use crate::inspector::Inspector;
use crate::site::{Answer, SIGNING_OUT, Site, is_web};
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

impl Auditor {
    /// `most_kilobytes` is the weight that the page and its files may have.
    pub async fn usability(&self, aspects: &Aspects, most_kilobytes: u64) -> Result<Audit> {
        let mut inspector = self.inspector().await?;
        let outcome = self.examine_usability(&mut inspector, aspects, most_kilobytes).await;
        inspector.conclude(outcome).await
    }

    async fn examine_usability(
        &self,
        inspector: &mut Inspector,
        aspects: &Aspects,
        most_kilobytes: u64,
    ) -> Result<Audit> {
        let (mut audit, mut findings) = (self.empty_audit(), Vec::new());
        if aspects.0 != ["head"] {
            inspector.enter_frames(FrameScope::CrossOrigin).await?;
        }
        let inspector = &*inspector;
        for aspect in &aspects.0 {
            findings.extend(match *aspect {
                "forms" => inspector.findings(FormFindings).await?,
                "navigation" => navigation(inspector, &self.site(inspector).await?, &mut audit).await?,
                "readability" => inspector.findings(ReadabilityFindings).await?,
                "head" => inspector.top().findings(HeadFindings).await?,
                "weight" => {
                    weight(inspector.call_each(FileSizes).await?.concat(), most_kilobytes, &mut audit)
                }
                _ => inspector.findings(MarkupFindings).await?,
            });
        }
        inspector.report(&mut audit, findings).await?;
        Ok(audit)
    }
}

fn weight(mut files: Vec<FileSize>, most_kilobytes: u64, audit: &mut Audit) -> Vec<Finding> {
    // A cross-origin frame is listed twice, and by its parent with a size of 0. The larger entry is kept.
    files.sort_by_key(|file| Reverse(file.bytes));
    let mut counted = HashSet::new();
    files.retain(|file| counted.insert(file.address.clone()));
    let kilobytes = files.iter().map(|file| file.bytes).sum::<u64>().div_ceil(1000);
    audit.notes.push(format!("The page and its files weigh {kilobytes} kB."));
    let name = |address: &str| Url::parse(address).map_or(address.into(), |url| url.path().to_owned());
    let heaviest: Vec<String> = files
        .iter()
        .take(3)
        .map(|FileSize { address, bytes }| format!("{} ({} kB)", name(address), bytes / 1000))
        .collect();
    let message = format!(
        "It weighs {kilobytes} kB, and {most_kilobytes} is the limit. The heaviest: {}.",
        heaviest.join(", ")
    );
    (kilobytes > most_kilobytes).then(|| Finding::new("heavy page", "page", message)).into_iter().collect()
}

/// Requesting a link should change nothing, but many applications sign out, delete or lock a page through one.
fn looks_harmless(address: &str) -> bool {
    static ACTS: LazyLock<Regex> = LazyLock::new(|| {
        let words = "delete|destroy|remove|trash|purge|unsubscribe|deactivate|\
                     revoke|revert|[?&](do|action)=(edit|lock)|cancel|approve|reject|toggle|add[ _-]?to[ _-]?(cart|basket)|[?&][a-z_-]*(token|nonce|csrf|sectok|sesskey)[a-z_-]*=";
        Regex::new(&format!("(?i){SIGNING_OUT}|{words}")).expect("the pattern is valid")
    });
    !ACTS.is_match(address)
}

async fn navigation(inspector: &Inspector, site: &Site, audit: &mut Audit) -> Result<Vec<Finding>> {
    let (mut findings, mut links) = (Vec::new(), Vec::new());
    for each in inspector.call_each(ReadLinks).await? {
        findings.extend(each.findings.into_iter().map(Finding::from));
        links.extend(each.links);
    }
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
        is_harmless(url) && links.iter().all(|link| !link.has_side_effects && looks_harmless(&link.name))
    });
    let (outside, acting) = (all - inside, inside - by_address.len());
    let checked = by_address.len();
    audit.notes.push(format!("Addresses of links: {checked} requested, {outside} left as outside the application, {acting} left as they may change something."));

    let requests: Vec<_> = by_address.keys().map(|url| try_link(site, url)).collect();
    let faults =
        tokio::time::timeout(LINKS_LIMIT, stream::iter(requests).buffered(LINKS_AT_ONCE).collect::<Vec<_>>())
            .await;
    let faults = faults.map_err(|_| {
        Error::action(format!(
            "The page's {checked} links were not all answered within {} s.",
            LINKS_LIMIT.as_secs()
        ))
    })?;
    // A 401 for one link is access control. A 401 for all means that the cookies do not sign abt in.
    let all_want_password = faults.iter().all(|fault| matches!(fault, Verdict::WantsPassword));
    let mut unknown = Vec::new();
    for ((url, links), fault) in by_address.iter().zip(faults) {
        match fault {
            Verdict::Broken(fault) => {
                let message = format!("It leads to {}, where {fault}.", &url[url::Position::BeforePath..]);
                let broken = |link: &Link| Finding::new("broken link", &link.name, &message).at(link.id);
                findings.extend(links.iter().map(broken));
            }
            Verdict::Unknown(cause) => unknown.push(cause),
            Verdict::WantsPassword if all_want_password => {
                unknown.push("the browser's cookies do not sign abt in".into())
            }
            Verdict::WantsPassword | Verdict::Works => {}
        }
    }
    if let Some(cause) = unknown.first() {
        let message = format!("{} of {checked} addresses could not be tried: {cause}.", unknown.len());
        findings.push(Finding::new(NOT_CHECKED, "links", message));
    }
    Ok(findings)
}

enum Verdict {
    Works,
    Broken(String),
    WantsPassword,
    Unknown(String),
}

async fn try_link(site: &Site, url: &Url) -> Verdict {
    // Some servers answer HEAD wrongly, so GET has the last word.
    match request_link(site, Method::HEAD, url).await {
        Verdict::Broken(_) => request_link(site, Method::GET, url).await,
        verdict => verdict,
    }
}

async fn request_link(site: &Site, method: Method, url: &Url) -> Verdict {
    match site.fetch(method, url, |url| looks_harmless(&url[url::Position::BeforePath..])).await {
        Ok(Answer::Response(response)) => match response.status() {
            StatusCode::UNAUTHORIZED => Verdict::WantsPassword,
            StatusCode::TOO_MANY_REQUESTS => {
                Verdict::Unknown("the server says that the requests are too many".into())
            }
            status if status.as_u16() < 400 || status == StatusCode::FORBIDDEN => Verdict::Works,
            status => Verdict::Broken(format!("the answer is {status}")),
        },
        Ok(Answer::Elsewhere(_)) => Verdict::Works,
        // The browser may trust more than the system does.
        Err(cause) if cause.contains("certificate") => Verdict::Unknown(cause),
        Err(cause) => Verdict::Broken(format!("the request fails: {cause}")),
    }
}
