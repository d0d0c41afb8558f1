//! Which browser has which feature, from MDN's browser-compat-data.

use std::collections::HashMap;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::Value;

use crate::{key, listed};

/// What a tester writes, and MDN's name for it.
const BROWSERS: [(&str, &str); 9] = [
    ("chrome", "chrome"),
    ("edge", "edge"),
    ("firefox", "firefox"),
    ("safari", "safari"),
    ("opera", "opera"),
    ("ie", "ie"),
    ("ios", "safari_ios"),
    ("android", "chrome_android"),
    ("samsung", "samsunginternet_android"),
];

type Version = (u32, u32);

/// Browsers, each with its oldest version that matters. Without one it is the current version.
#[derive(Clone, Debug)]
pub struct Targets(Vec<(&'static str, &'static str, Option<Version>)>);

impl Default for Targets {
    fn default() -> Self {
        Self(BROWSERS[..4].iter().map(|(name, id)| (*name, *id, None)).collect())
    }
}

impl FromStr for Targets {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let target = |text: &str| {
            let lower = key(text).replace("internet explorer", "ie");
            let (name, number) =
                lower.split_at(lower.find(|c: char| c.is_ascii_digit()).unwrap_or(lower.len()));
            let known = BROWSERS
                .iter()
                .find(|(each, _)| *each == name.trim())
                .filter(|_| number.is_empty() || version(number).is_some());
            let names = BROWSERS.map(|(name, _)| name).join(", ");
            let unknown = || {
                format!(
                    "`{text}` is no browser; write one of {names}, and a version if you like: `safari 15.4`"
                )
            };
            known.map(|(name, id)| (*name, *id, version(number))).ok_or_else(unknown)
        };
        let targets: Vec<_> = listed(text).map(target).collect::<Result<_, _>>()?;
        Ok(if targets.is_empty() { Self::default() } else { Self(targets) })
    }
}

/// None for `preview`. `≤79` is 79.
fn version(text: &str) -> Option<Version> {
    let mut parts = text.trim_start_matches('≤').split('.');
    Some((parts.next()?.parse().ok()?, parts.next().map_or(Some(0), |minor| minor.parse().ok())?))
}

#[derive(Deserialize)]
struct File {
    browsers: HashMap<String, Browser>,
    css: Value,
    html: Value,
}

#[derive(Deserialize)]
struct Browser {
    releases: HashMap<String, Release>,
}

#[derive(Deserialize)]
struct Release {
    status: String,
}

/// A span of versions that have a feature, perhaps under a prefix.
struct Span {
    added: Version,
    removed: Option<Version>,
    prefix: Option<String>,
}

pub struct Support {
    /// By a key such as `css.properties.gap`, and then by browser.
    features: HashMap<String, HashMap<&'static str, Vec<Span>>>,
    latest: HashMap<String, Version>,
}

impl Support {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        let file: File = serde_json::from_str(json)?;
        let latest = |browser: Browser| {
            let out = browser
                .releases
                .into_iter()
                .filter(|(_, release)| matches!(release.status.as_str(), "current" | "retired" | "esr"));
            out.filter_map(|(number, _)| version(&number)).max().unwrap_or_default()
        };
        let latest = file.browsers.into_iter().map(|(id, browser)| (id, latest(browser))).collect();
        let mut support = Self { features: HashMap::new(), latest };
        support.take_in("css", &file.css);
        support.take_in("html", &file.html);
        Ok(support)
    }

    fn take_in(&mut self, key: &str, node: &Value) {
        for (name, child) in node.as_object().into_iter().flatten() {
            if name == "__compat" {
                let by_browser = BROWSERS.iter().map(|(_, id)| (*id, spans(&child["support"][id])));
                self.features.insert(key.into(), by_browser.collect());
            } else {
                self.take_in(&format!("{key}.{name}"), child);
            }
        }
    }

    pub fn knows(&self, feature: &str) -> bool {
        self.features.contains_key(feature)
    }

    /// `safari 15 (it came in 16)` for each target that lacks the feature. `prefixes` are those that the page also writes it with.
    pub fn lacking(&self, feature: &str, prefixes: &[String], targets: &Targets) -> Vec<String> {
        let Some(by_browser) = self.features.get(feature) else { return Vec::new() };
        let written =
            |(major, minor): Version| if minor == 0 { major.to_string() } else { format!("{major}.{minor}") };
        let lacks = |(name, id, wanted): &(&str, &str, Option<Version>)| {
            let wanted = wanted.or(self.latest.get(*id).copied())?;
            let spans = by_browser.get(id)?;
            let covers =
                |span: &&Span| span.added <= wanted && span.removed.is_none_or(|removed| wanted < removed);
            if spans
                .iter()
                .filter(covers)
                .any(|span| span.prefix.as_ref().is_none_or(|prefix| prefixes.contains(prefix)))
            {
                return None;
            }
            let prefixed = spans.iter().filter(covers).find_map(|span| span.prefix.as_ref());
            let later = spans
                .iter()
                .filter(|span| span.prefix.is_none() && span.added > wanted)
                .map(|span| span.added)
                .min();
            let cure = prefixed.map(|prefix| format!(" (it needs the prefix {prefix})"));
            let cure = cure.or(later.map(|added| format!(" (it comes with {})", written(added))));
            Some(format!("{name} {}{}", written(wanted), cure.unwrap_or_default()))
        };
        targets.0.iter().filter_map(lacks).collect()
    }
}

/// Support behind a flag or under another name is none.
fn spans(statements: &Value) -> Vec<Span> {
    let statements = statements.as_array().map_or(std::slice::from_ref(statements), Vec::as_slice);
    let span = |statement: &Value| {
        let added = statement["version_added"].as_str()?;
        Some(Span {
            // `≤79` means that nobody has looked further back.
            added: if added.starts_with('≤') { (0, 0) } else { version(added)? },
            removed: statement["version_removed"].as_str().and_then(version),
            prefix: statement["prefix"].as_str().map(Into::into),
        })
    };
    statements
        .iter()
        .filter(|statement| statement["flags"].is_null() && statement["alternative_name"].is_null())
        .filter_map(span)
        .collect()
}
