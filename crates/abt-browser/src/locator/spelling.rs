//! Telling a misspelt key of a recognition string from the name of an attribute.

use super::recognition::OPENING_KEYS;

const LATER_KEYS: &str = "including textcontains htmltextcontains captioncontains";
/// Those of HTML and SVG, and the usual ones for tests, that lie near a key.
const ATTRIBUTES: &str = "rel ref for form list lang kind dir is low min max size sizes step span start scope shape cite \
                          cols rows role slot style target tabindex table open loop media data date mode model hidden \
                          align valign color face action async inert ping part rx ry cx cy dx dy in fill qa testid \
                          key item state hreflang srcset srcdoc width height wrap nonce usemap";

/// The key that this one is a slip for, if it is one. Keys are in small letters.
pub fn key_meant_by(key: &str) -> Option<&'static str> {
    let keys = OPENING_KEYS.split_whitespace().chain(LATER_KEYS.split(' '));
    if key.len() < 2
        || key.contains(['-', ':'])
        || keys.clone().chain(ATTRIBUTES.split_whitespace()).any(|known| known == key)
    {
        return None;
    }
    let slips = |known: &&str| strsim::damerau_levenshtein(key, known);
    // A short attribute is one letter away from a short key by chance, but not by two letters that have changed places.
    let is_near = |known: &&str| match known.len() {
        0..=2 => key.chars().rev().eq(known.chars()),
        3..=6 => slips(known) == 1,
        _ => slips(known) <= 2,
    };
    keys.filter(is_near).min_by_key(slips)
}

#[test]
fn a_slip_is_told_from_an_attribute() {
    for (slip, key) in [
        ("txet", "text"),
        ("nmae", "name"),
        ("captoin", "caption"),
        ("idnex", "index"),
        ("di", "id"),
        ("lable", "label"),
    ] {
        assert_eq!(key_meant_by(slip), Some(key));
    }
    for attribute in
        ["rel", "for", "list", "uid", "data-text", "formcontrolname", "name", "target", "disabled"]
    {
        assert_eq!(key_meant_by(attribute), None, "{attribute}");
    }
}
