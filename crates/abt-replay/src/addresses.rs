//! Replaces the addresses of style sheets, pictures and fonts by keys, and finds the assets that they stand for.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use abt_browser::replay::Assets;
use base64::prelude::*;
use regex::{Captures, Regex};
use url::Url;

use crate::format::{Asset, Replay, text_of};

static ADDRESS_IN_CSS: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#""([^"]*)"|'([^']*)'"#;
    Regex::new(&format!(r#"(?i)url\(\s*(?:{quoted}|([^)\s"']*))\s*\)|(@import\s*)(?:{quoted})"#))
        .expect("it is valid")
});

pub fn hash_of(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// Gathers the addresses that it has replaced, by their keys.
#[derive(Default)]
struct Keys {
    unseen: Vec<(String, String)>,
    by_address: HashMap<String, String>,
}

impl Keys {
    /// None for an address that needs no file.
    fn of(&mut self, address: &str, base: Option<&Url>) -> Option<String> {
        if address.is_empty() || address.starts_with('#') || address.starts_with("data:") {
            return None;
        }
        let Ok(mut url) = Url::options().base_url(base).parse(address) else {
            return Some("abt:none".into());
        };
        let fragment = url.fragment().map(|fragment| format!("#{fragment}")).unwrap_or_default();
        url.set_fragment(None);
        let key = self.by_address.entry(url.into()).or_insert_with_key(|address| {
            self.unseen.push((hash_of(address), address.clone()));
            hash_of(address)
        });
        Some(format!("abt:{key}{fragment}"))
    }

    fn in_css(&mut self, css: &mut String, base: Option<&Url>) {
        let replace = |found: &Captures<'_>| {
            let address = [1, 2, 3, 5, 6].into_iter().find_map(|group| found.get(group));
            let import = found.get(4).map_or("", |_| "@import ");
            let key = address.and_then(|address| self.of(address.as_str(), base));
            key.map_or(found[0].to_owned(), |key| format!("{import}url(\"{key}\")"))
        };
        *css = ADDRESS_IN_CSS.replace_all(css, replace).into_owned();
    }
}

/// Gives the assets that the replay refers to, as far as the browser loaded them.
pub fn link_assets(replay: &mut Replay, stores: &[Assets]) -> BTreeMap<String, Asset> {
    let (mut keys, mut bases) = (Keys::default(), HashMap::new());
    for copy in replay.moments.iter_mut().flat_map(|moment| &mut moment.copies) {
        let document = copy.nodes.iter_mut().find(|node| node.0 == 0);
        let base = document.and_then(|node| Url::parse(node.4.remove("base")?.as_str()?).ok());
        bases.extend(base.map(|base| (copy.document.clone(), base)));
        let base = bases.get(&copy.document);
        for node in &mut copy.nodes {
            if let Some(source) = node.4.get_mut("source").and_then(text_of) {
                *source = keys.of(source, base).unwrap_or_else(|| std::mem::take(source));
            }
            node.2.get_mut("style").and_then(text_of).into_iter().for_each(|css| keys.in_css(css, base));
            if node.holds_css() {
                node.texts().for_each(|css| keys.in_css(css, base));
            }
        }
    }
    let mut assets = BTreeMap::new();
    while let Some((key, address)) = keys.unseen.pop() {
        let Some(found) = stores.iter().find_map(|store| store.get(&address)) else { continue };
        let is_text = found.content_type == "text/css" || found.content_type.contains("svg");
        let mut text = is_text.then(|| String::from_utf8_lossy(&found.bytes).into_owned());
        if let Some(css) = text.as_mut().filter(|_| found.content_type == "text/css") {
            keys.in_css(css, Url::parse(&found.address).ok().as_ref());
        }
        let base64 = (!is_text).then(|| BASE64_STANDARD.encode(&found.bytes));
        assets.insert(key, Asset { content_type: found.content_type.clone(), text, base64 });
    }
    assets
}

#[test]
fn each_way_to_write_an_address_in_css_gets_its_key() {
    let base = Url::parse("http://shop.test/css/main.css").ok();
    let mut css =
        r#"@import'a.css' print; p { a: URL( ../b.png#c ); d: url("data:,url(e)"); f: url(#g) }"#.to_owned();
    Keys::default().in_css(&mut css, base.as_ref());
    let [a, b] = ["http://shop.test/css/a.css", "http://shop.test/b.png"].map(hash_of);
    let expected = format!(
        r#"@import url("abt:{a}") print; p {{ a: url("abt:{b}#c"); d: url("data:,url(e)"); f: url(#g) }}"#
    );
    assert_eq!(css, expected);
}
