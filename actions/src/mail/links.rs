//! The links of a mail: finding them in text, choosing one, and the keys that they carry.

use std::sync::LazyLock;

use abt::browser::plain;
use abt::name::key;
use abt::{Error, Result};
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::html::Link;

const MOST_LISTED: usize = 20;

/// The addresses that are written out, without the punctuation around them.
pub fn in_text(text: &str) -> impl Iterator<Item = Link> {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?i)\bhttps?://[^\s<>"“”«»]+"#).expect("a valid pattern"));
    ADDRESS.find_iter(text).map(|found| {
        let closes_nothing = |end| {
            [('(', ')'), ('[', ']')].iter().any(|pair| end == pair.1 && !found.as_str().contains(pair.0))
        };
        let address = found.as_str().trim_end_matches(|end| ".,;:!?'".contains(end) || closes_nothing(end));
        Link { text: String::new(), address: address.into() }
    })
}

/// The link with this whole text or else the one with it in its address, or else in its text.
pub fn choose<'a>(links: &'a [Link], wanted: &str) -> Result<&'a Link> {
    let (words, part) = (key(&plain(wanted)), wanted.trim());
    let ways: [&dyn Fn(&Link) -> bool; 4] = [
        &|link| key(&plain(&link.text)) == words || link.address == part,
        &|link| {
            link.address.contains(part)
                || percent_decode_str(&link.address).decode_utf8_lossy().contains(part)
        },
        &|link| key(&plain(&link.text)).contains(&words),
        &|link| link.address.to_lowercase().contains(&words),
    ];
    for fits in ways {
        let found: Vec<_> = links.iter().filter(|link| fits(link)).collect();
        match found.first() {
            Some(first) if found.iter().all(|link| link.address == first.address) => return Ok(first),
            Some(_) => {
                let error = Error::new(format!("`{wanted}` fits several links of the mail"));
                return Err(error.with_hint(format!("write what only one of them has: {}", listed(found))));
            }
            None => {}
        }
    }
    let hint = if links.is_empty() { "it has no links".into() } else { format!("it has: {}", listed(links)) };
    Err(Error::new(format!("the mail has no link `{wanted}`")).with_hint(hint))
}

fn listed<'a>(links: impl IntoIterator<Item = &'a Link>) -> String {
    links.into_iter().take(MOST_LISTED).map(described).collect::<Vec<_>>().join(", ")
}

pub fn described(link: &Link) -> String {
    format!("{} <{}>", link.text, link.address).trim_start().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(text: &str, address: &str) -> Link {
        Link { text: text.into(), address: format!("http://shop.test{address}") }
    }

    #[test]
    fn an_address_ends_before_punctuation() {
        let text = "See http://a.test/x?y=1. Or (https://a.test/b), <http://a.test/c>, http://a.test/d_(e)!";
        let found: Vec<_> = in_text(text).map(|link| link.address).collect();
        assert_eq!(
            found,
            ["http://a.test/x?y=1", "https://a.test/b", "http://a.test/c", "http://a.test/d_(e)"]
        );
    }

    #[test]
    fn chooses_one_link_or_none() {
        let links =
            [link("Pay", "/pay/1"), link("Don’t pay", "/pay/2"), link("", "/pay/1"), link("", "/help")];
        let chosen = |wanted| {
            choose(&links, wanted).map(|link| &link.address[16..]).map_err(|error| error.to_string())
        };
        assert_eq!(
            ["pay", "don't", "pay/1", "HELP"].map(chosen),
            ["/pay/1", "/pay/2", "/pay/1", "/help"].map(Ok)
        );
        assert!(chosen("/pay").unwrap_err().contains("several"));
        assert!(chosen("Cancel").unwrap_err().contains("Pay <http://shop.test/pay/1>"));
    }
}
