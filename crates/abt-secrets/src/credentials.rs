//! Finds what signs a request in, and masks it.

use std::sync::LazyLock;

use abt_journal::MASKED;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value as Json;
use url::{Url, form_urlencoded};

use crate::mask::Mask;
use crate::names::{
    could_be_token, is_credential_header, is_secret_cell, is_session_cookie, suggests_key, suggests_secret,
    suggests_token,
};

/// A value of letters and digits that is this long is a key, whatever its cookie is called.
const SHORTEST_UNNAMED_KEY: usize = 16;
/// A shorter value is a setting, and no key to a session.
const SHORTEST_SESSION_KEY: usize = 8;

impl Mask {
    pub fn add_header(&self, name: &str, value: &str) {
        let name = name.to_lowercase();
        if !is_credential_header(&name) {
            return;
        }
        if name.contains("cookie") {
            return pairs(value).for_each(|(name, value)| self.add_cookie(name, value));
        }
        // A scheme, such as `Bearer` or `Token`, is no secret.
        let has_scheme = |(scheme, _): &(&str, &str)| {
            name.ends_with("authorization")
                || scheme.eq_ignore_ascii_case("bearer")
                || scheme.eq_ignore_ascii_case("token")
        };
        let (scheme, credential) = value.split_once(' ').filter(has_scheme).unwrap_or(("", value));
        self.add(credential);
        pairs(credential).for_each(|(name, value)| self.add_cookie(name, value));
        if scheme.eq_ignore_ascii_case("basic") {
            let login = STANDARD.decode(credential.trim()).unwrap_or_default();
            String::from_utf8_lossy(&login).split_once(':').inspect(|(_, password)| self.add(password));
        }
    }

    /// One that holds a preference, such as `theme=dark`, is left as it is.
    pub fn add_cookie(&self, name: &str, value: &str) {
        let is_named =
            suggests_token(name) || is_credential_header(name) || name.to_lowercase().contains("sess");
        let is_random = value.len() >= SHORTEST_UNNAMED_KEY && value.contains(|c: char| c.is_ascii_digit());
        if could_be_token(value) && (is_named || is_random) {
            self.add(value);
        }
    }

    /// For a cookie of which the browser tells whether scripts may read it.
    pub fn add_session_cookie(&self, name: &str, value: &str, is_http_only: bool) {
        if is_session_cookie(name, is_http_only) && value.len() >= SHORTEST_SESSION_KEY {
            self.add(value);
        }
    }

    /// Its password, and the keys in its query.
    pub fn add_address(&self, url: &Url) {
        url.password().inspect(|password| self.add(&percent_decode_str(password).decode_utf8_lossy()));
        self.add_form(url.query().unwrap_or_default());
    }

    pub fn add_form(&self, form: &str) {
        form_urlencoded::parse(form.as_bytes()).for_each(|(name, value)| self.add_if_named(&name, &value));
    }

    /// The console cannot take back a token that it has shown, so one is masked as soon as it arrives.
    pub fn add_json(&self, text: &str) {
        let json = serde_json::from_str(text).unwrap_or_default();
        texts("", &json).into_iter().for_each(|(name, value)| self.add_if_named(name, value));
    }

    /// The keys anywhere in a setting, and the passwords in its addresses and commands, however malformed.
    pub fn add_setting(&self, name: &str, setting: &Json) {
        static LOGIN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"://[^/:@]*:(.+)@|(\w+) ?= ?'?([^\s;&']+)").expect("it is valid"));
        // The name of an environment variable is no secret.
        let add = |text: &str| (!text.contains("${")).then(|| self.add(text));
        let mut all = texts(name, setting);
        for (name, value) in &all {
            let url = Url::parse(value).ok().filter(Url::has_host);
            url.iter().filter(|_| !value.contains("${")).for_each(|url| self.add_address(url));
            if url.is_none() && suggests_key(name) {
                add(value);
            }
            for found in LOGIN.captures_iter(value) {
                let named = found.get(3).filter(|_| suggests_secret(&found[2]));
                found.get(1).or(named).and_then(|password| add(password.as_str()));
            }
        }
        all.retain(|(_, value)| !value.contains("${"));
        self.add_arguments(&all.into_iter().rev().map(|(_, value)| value.into()).collect::<Vec<_>>());
    }

    /// Of a program: `--password=x`, `--password x`, and addresses with a password.
    pub fn add_arguments(&self, arguments: &[String]) {
        let apart = arguments.windows(2).map(|pair| (&*pair[0], &*pair[1]));
        let apart = apart.filter(|(name, value)| name.starts_with('-') && !value.starts_with('-'));
        for (name, value) in apart.chain(arguments.iter().filter_map(|each| each.split_once('='))) {
            if suggests_secret(name) { self.add(value) } else { self.add_if_named(name, value) }
        }
        arguments.iter().flat_map(|each| Url::parse(each)).for_each(|url| self.add_address(&url));
    }

    /// For a value in a column of a database.
    pub fn add_from_column(&self, column: &str, value: &str) {
        if is_secret_cell(column, value) {
            self.add(value);
        }
    }

    pub fn add_if_named(&self, name: &str, value: &str) {
        if could_be_token(value) && suggests_token(name) {
            self.add(value);
        }
    }
}

/// For addresses that a page has made, whose keys no row has shown.
pub fn without_keys_in_addresses(text: &str) -> String {
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        let names = "token|nonce|csrf|sectok|sesskey|sessid|sessionid|passw|secret|signature|api_?key";
        Regex::new(&format!(r#"(?i)([?&;][a-z_-]*(?:{names})[a-z_-]*=)[^&\s"'<>#,]+"#)).expect("it is valid")
    });
    PARAMETER.replace_all(text, format!("${{1}}{MASKED}")).into_owned()
}

/// Of `a=1; b="2", c=3`.
fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = list.split([';', ',']).map(|pair| pair.split_once('=').unwrap_or(("", pair)));
    pairs.map(|(name, value)| (name.trim(), value.trim().trim_matches('"')))
}

/// Each text with the name of the member that holds it.
fn texts<'a>(name: &'a str, json: &'a Json) -> Vec<(&'a str, &'a str)> {
    let (mut pending, mut found) = (vec![(name, json)], Vec::new());
    while let Some((name, json)) = pending.pop() {
        match json {
            Json::String(value) => found.push((name, value.as_str())),
            Json::Array(items) => pending.extend(items.iter().map(|item| (name, item))),
            Json::Object(members) => pending.extend(members.iter().map(|(name, each)| (name.as_str(), each))),
            _ => {}
        }
    }
    found
}
