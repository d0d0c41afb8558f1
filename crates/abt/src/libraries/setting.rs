//! `[libraries]` in abt.toml.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value as Json;
use url::Url;

use crate::settings::{Text, Time};

const EXAMPLE: &str =
    r#"write { command = ["python3", "words/billing.py"] } or { url = "http://127.0.0.1:8270" }"#;

/// Libraries of action words in other languages, each with its `command` or its `url`
#[abt_api::setting("libraries")]
#[derive(Default, Deserialize)]
pub struct Libraries(pub BTreeMap<String, Entry>);

#[derive(Deserialize)]
#[serde(try_from = "Json")]
pub struct Entry {
    pub place: Place,
    pub time_limit: Option<Duration>,
}

pub enum Place {
    /// The program and its arguments.
    Command(String, Vec<String>),
    Url(Url),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    command: Option<Vec<String>>,
    url: Option<String>,
    time_limit: Option<Text<Time>>,
}

impl TryFrom<Json> for Entry {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        let written = Written::deserialize(json).map_err(|error| format!("{error}; {EXAMPLE}"))?;
        let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
        let place = match (written.command.as_deref(), written.url) {
            (Some([program, arguments @ ..]), None) => {
                Some(Place::Command(program.clone(), arguments.into()))
            }
            (None, Some(url)) => url.parse().ok().filter(is_web).map(Place::Url),
            _ => None,
        };
        Ok(Self { place: place.ok_or(EXAMPLE)?, time_limit: written.time_limit.map(|time| time.0.0) })
    }
}
