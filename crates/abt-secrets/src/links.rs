//! The keys in the links of a mail, which sign in whoever follows them.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use crate::mask::Mask;

impl Mask {
    /// Such a key can be anywhere in the address, under any name. `text` is what the link shows.
    pub fn add_link(&self, url: &Url, text: &str) {
        self.add_address(url);
        keys(url, text).iter().for_each(|key| self.add(key));
    }
}

/// The parts of a link's address that look like a key, as they are written there and decoded.
fn keys(url: &Url, text: &str) -> Vec<String> {
    static GRANTS_ACCESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?i)reset|recover|passw|verif|confirm|activat|invit|magic|(log|sign).?in|unlock|auth|token",
        )
        .expect("a valid pattern")
    });
    let local = &url[url::Position::BeforePath..];
    let shortest = if GRANTS_ACCESS.is_match(local) || GRANTS_ACCESS.is_match(text) { 6 } else { 16 };
    let parts = local.split(['/', '?', '&', '#']).map(|part| {
        part.split_once('=')
            .filter(|(_, value)| !value.trim_matches('=').is_empty())
            .map_or(part, |pair| pair.1)
    });
    let spellings =
        parts.map(|part| [part.into(), percent_decode_str(part).decode_utf8_lossy().into_owned()]);
    spellings.filter(|[_, decoded]| is_random(decoded, shortest)).flatten().collect()
}

/// Words, however they are joined, and mail addresses are not.
fn is_random(part: &str, shortest: usize) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(\p{L}\p{Ll}{1,15}(\p{Lu}\p{Ll}{2,15})*|\p{L}|\d{1,4})([-_.+ /](\p{L}\p{Ll}{0,15}|\d{1,4}))*$|^[^@]+@[^@]+\.\w+$")
            .expect("a valid pattern")
    });
    part.len() >= shortest && !WORDS.is_match(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys_of(address: &str) -> Vec<String> {
        keys(&Url::parse(&format!("http://shop.test{address}")).unwrap(), "")
    }

    #[test]
    fn tells_keys_from_words() {
        for (address, key) in [
            ("/reset/MQ/cf1a2b-0f3e/", "cf1a2b-0f3e"),
            ("/user/activate?c=482913&to=ann%40shop.test", "482913"),
            ("/#/go/ZXhhbXBsZVRva2VuQUJD==", "ZXhhbXBsZVRva2VuQUJD=="),
            ("/s?x=qwhzkdlrmvnspeobtuya", "qwhzkdlrmvnspeobtuya"),
        ] {
            assert_eq!(keys_of(address), [key, key]);
        }
        for address in
            ["/orders/100234", "/reset-password/resetPassword.html", "/blog/our-10-best-chairs-of-2030"]
        {
            assert!(keys_of(address).is_empty(), "{address}");
        }
    }
}
