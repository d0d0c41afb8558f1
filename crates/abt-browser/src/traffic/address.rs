//! Addresses in which `*` is any text.

use std::fmt;

use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

use crate::{Error, Result};

const LONGEST: usize = 4000;

/// Matches whole addresses, however they are percent-encoded. One without a `?` matches with any query.
#[derive(Clone, Debug)]
pub struct AddressPattern {
    text: String,
    /// JavaScript reads it in the same way.
    regex: Regex,
}

fn any_spelling_of(byte: u8, is_query: bool) -> String {
    let digit = |value: u8| format!("[{value:x}{value:X}]");
    let encoded = format!("%{}{}", digit(byte >> 4), digit(byte & 15));
    match byte {
        _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
        b' ' if is_query => format!(r"(?:\+|{encoded})"),
        b'+' if is_query => format!(r"(?:\+|%20|{encoded})"),
        _ if byte.is_ascii() => format!(r"(?:\x{byte:02x}|{encoded})"),
        _ => encoded,
    }
}

fn regex_of(part: &str, is_query: bool) -> String {
    let literal = |text| percent_decode_str(text).map(|byte| any_spelling_of(byte, is_query)).collect();
    part.split('*').map(literal).collect::<Vec<String>>().join(".*")
}

pub fn without_fragment(address: &str) -> &str {
    address.split('#').next().unwrap_or_default()
}

pub fn without_query(address: &str) -> &str {
    address.split(['?', '#']).next().unwrap_or_default()
}

/// A base URL may have one, and a request's address does not.
fn without_login(address: &str) -> String {
    let Some(mut url) = Url::parse(address).ok().filter(|url| !url.username().is_empty()) else {
        return address.into();
    };
    let _ = url.set_username("").and(url.set_password(None));
    url.into()
}

impl AddressPattern {
    /// `address` is a full one, or starts with `*`.
    pub fn parse(address: &str) -> Result<Self> {
        let too_long = || Error::action(format!("The address is longer than {LONGEST} characters."));
        let text = without_login(without_fragment(address.trim()));
        if text.len() > LONGEST {
            return Err(too_long());
        }
        let source = match text.split_once('?') {
            Some((path, query)) => format!(r"^{}\?{}$", regex_of(path, false), regex_of(query, true)),
            None => format!(r"^{}(?:\?.*)?$", regex_of(&text, false)),
        };
        Ok(Self { regex: Regex::new(&source).map_err(|_| too_long())?, text })
    }

    pub fn matches(&self, address: &str) -> bool {
        self.regex.is_match(without_fragment(address))
    }

    pub(super) fn regex(&self) -> &str {
        self.regex.as_str()
    }
}

impl fmt::Display for AddressPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_matches_whole() {
        for (pattern, address, matches) in [
            ("http://h/a", "http://h/a?page=2#top", true),
            ("http://h/a", "http://h/ab", false),
            ("http://h/a", "http://h/a/1", false),
            ("http://h/a.b", "http://h/axb", false),
            ("http://h/a?page=1", "http://h/a?page=10", false),
            ("http://h/a?page=1", "http://h/a", false),
            ("http://h/a/*/b", "http://h/a/1/2/b", true),
            ("*/a", "https://other/x/a", true),
            ("http://h/Müller?q=a b", "http://h/M%c3%BCller?q=a+b", true),
            ("http://h/a?to=x%40y&l[0]=1", "http://h/a?to=x@y&l%5B0%5D=1", true),
            ("http://ann:secret@h/a", "http://h/a", true),
        ] {
            assert_eq!(
                AddressPattern::parse(pattern).unwrap().matches(address),
                matches,
                "{pattern} {address}"
            );
        }
    }
}
