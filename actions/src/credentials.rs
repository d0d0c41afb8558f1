//! Finds what signs a request in, and masks it.

use abt::Context;
use abt::browser::reqwest::Url;
use abt::name::{could_be_token, is_credential_header, suggests_token};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value as Json;

/// A value of letters and digits that is this long is a key, whatever its cookie is called.
const SHORTEST_UNNAMED_KEY: usize = 16;

pub fn hide_in_header(cx: &Context, name: &str, value: &str) {
    if !is_credential_header(name) {
        return;
    }
    if name.contains("cookie") {
        return pairs(value).for_each(|(name, value)| hide_cookie(cx, name, value));
    }
    // A scheme, such as `Bearer` or `Token`, is no secret.
    let has_scheme = |(scheme, _): &(&str, &str)| {
        name.ends_with("authorization")
            || scheme.eq_ignore_ascii_case("bearer")
            || scheme.eq_ignore_ascii_case("token")
    };
    let (scheme, credential) = value.split_once(' ').filter(has_scheme).unwrap_or(("", value));
    cx.hide(credential);
    pairs(credential).for_each(|(name, value)| hide_cookie(cx, name, value));
    if scheme.eq_ignore_ascii_case("basic") {
        let login =
            String::from_utf8_lossy(&STANDARD.decode(credential.trim()).unwrap_or_default()).into_owned();
        login.split_once(':').inspect(|(_, password)| cx.hide(password));
    }
}

/// Of `a=1; b="2", c=3`.
fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = list.split([';', ',']).map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    pairs.map(|(name, value)| (name.trim(), value.trim().trim_matches('"')))
}

/// One that holds a preference, such as `theme=dark`, is left as it is.
pub fn hide_cookie(cx: &Context, name: &str, value: &str) {
    let is_named = suggests_token(name) || is_credential_header(name) || name.to_lowercase().contains("sess");
    let is_random = value.len() >= SHORTEST_UNNAMED_KEY && value.contains(|c: char| c.is_ascii_digit());
    if could_be_token(value) && (is_named || is_random) {
        cx.hide(value);
    }
}

pub fn hide_in_address(cx: &Context, url: &Url) {
    url.query_pairs().for_each(|(name, value)| hide_if_named(cx, &name, &value));
}

pub fn hide_in_form(cx: &Context, form: &str) {
    if let Ok(mut url) = Url::parse("about:blank") {
        url.set_query(Some(form));
        hide_in_address(cx, &url);
    }
}

/// The console cannot take back a token that it has shown, so one is masked as soon as it arrives.
pub fn hide_in_json(cx: &Context, text: &str) {
    let Ok(json) = serde_json::from_str::<Json>(text) else { return };
    let mut pending = vec![("", &json)];
    while let Some((name, json)) = pending.pop() {
        match json {
            Json::String(value) => hide_if_named(cx, name, value),
            Json::Array(items) => pending.extend(items.iter().map(|item| (name, item))),
            Json::Object(members) => {
                pending.extend(members.iter().map(|(name, member)| (name.as_str(), member)))
            }
            _ => {}
        }
    }
}

fn hide_if_named(cx: &Context, name: &str, value: &str) {
    if could_be_token(value) && suggests_token(name) {
        cx.hide(value);
    }
}
