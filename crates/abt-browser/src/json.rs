//! Reading the JSON that browsers send.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::Value;

/// A page's text may hold half of a surrogate pair, which browsers pass on and Rust strings cannot hold.
pub fn parse(json: &[u8]) -> Option<Value> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\\\").expect("a valid pattern")
    });
    let mend =
        |found: &Captures| if found.get(1).is_some() { br"\ufffd".to_vec() } else { found[0].to_vec() };
    serde_json::from_slice(json).or_else(|_| serde_json::from_slice(&ESCAPE.replace_all(json, mend))).ok()
}

/// The text of a JSON string, or nothing.
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Protocols want an optional member left out, not null.
pub fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_an_emoji_does_not_lose_the_message() {
        assert_eq!(super::parse(br#""\ud83d \ud83d\ude00 \\ud83d""#).unwrap(), "\u{fffd} \u{1f600} \\ud83d");
    }
}
