//! Writes foreign text so that a cell means just that text.

use std::sync::LazyLock;

pub use abt_cluster::written::{Names, label, literal, quoted, variable, variable_name};
use regex::Regex;
use url::{Position, Url};

/// Text in which a variable may stand between these two, which no imported text holds.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

/// Stands for a variable's value in a text that goes to [`template`].
pub fn slot(name: &str) -> String {
    format!("{OPEN}{name}{CLOSE}")
}

pub fn has_slot(text: &str) -> bool {
    text.contains(OPEN)
}

/// The text before the first slot, and the rest.
pub fn split_at_slot(text: &str) -> (&str, &str) {
    text.split_at(text.find(OPEN).unwrap_or(text.len()))
}

/// Replaces each `${name}` by what `fill` gives for the name.
pub fn fill_in(text: &str, mut fill: impl FnMut(&str) -> String) -> String {
    let text = text.replace([OPEN, CLOSE], "");
    let (mut filled, mut rest) = (String::new(), text.as_str());
    while let Some((before, (name, after))) =
        rest.split_once("${").and_then(|(a, b)| Some((a, b.split_once('}')?)))
    {
        filled += before;
        filled += &fill(name.trim());
        rest = after;
    }
    filled + rest
}

/// The expression, without its `#`, for a text with slots.
pub fn joined(text: &str) -> String {
    let parts = text.split([OPEN, CLOSE]).enumerate().filter(|(_, part)| !part.is_empty());
    let parts: Vec<String> =
        parts.map(|(index, part)| if index % 2 == 0 { quoted(part) } else { variable(part) }).collect();
    if parts.is_empty() { quoted("") } else { parts.join(" & ") }
}

/// A cell whose value is the text, with its slots filled.
pub fn template(text: &str) -> String {
    if has_slot(text) { format!("#{}", joined(text)) } else { literal(text) }
}

/// Whether a recognition string would take a part of this text for a qualifier or a segment.
pub fn would_split(text: &str) -> bool {
    static NEXT_PART: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r";(\\;|\s*[A-Za-z][A-Za-z0-9_.:-]*=)").expect("a valid pattern"));
    NEXT_PART.is_match(text)
}

pub fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// The part of an address that `--base-url` takes the place of.
pub fn host(url: &Url) -> &str {
    &url[..Position::BeforePath]
}

/// A key's name, its character, or its code such as `13` or `\13`, as `press` takes it.
pub fn key_name(key: &str) -> Option<String> {
    let code =
        key.strip_prefix('\\').or(Some(key).filter(|key| key.len() > 1)).and_then(|code| code.parse().ok());
    let name = match code.or((key == " ").then_some(32)) {
        None => return Some(key.trim().to_owned()).filter(|key| !key.is_empty()),
        Some(8) => "Backspace",
        Some(9) => "Tab",
        Some(10 | 13) => "Enter",
        Some(27) => "Escape",
        Some(32) => "Space",
        Some(code @ 33..=40) => {
            ["PageUp", "PageDown", "End", "Home", "Left", "Up", "Right", "Down"][code as usize - 33]
        }
        Some(46 | 127) => "Delete",
        Some(code) => return char::from_u32(code).filter(char::is_ascii_alphanumeric).map(String::from),
    };
    Some(name.into())
}
