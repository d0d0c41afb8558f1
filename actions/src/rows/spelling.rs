//! How a cell spells NULL, a truth value, a time of day and a moment.

use std::sync::LazyLock;

use abt::{Result, Value, name};
use chrono::{NaiveDateTime, NaiveTime, TimeDelta};
use regex::Regex;

pub const NULL: &str = "NULL";

/// A date and a time as they are written, and how far that clock is ahead of UTC, if they say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub clock: NaiveDateTime,
    pub offset: Option<TimeDelta>,
}

impl Moment {
    pub fn of(value: &Value, date_format: Option<&str>) -> Result<Self> {
        static ZONE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)^(.+:[0-9]{2}(?:\.[0-9]+)?(?: ?[ap]m)?) ?(?:z|utc|gmt|(?:utc|gmt)?([+-])([0-9]{1,2}):?([0-9]{2})?)$")
                .expect("it is valid")
        });
        let Some(parts) = ZONE.captures(value.as_str()) else {
            return Ok(Self { clock: value.date(date_format)?, offset: None });
        };
        let number = |group| parts.get(group).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0);
        let sign = if parts.get(2).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
        let offset = TimeDelta::minutes(sign * (number(3) * 60 + number(4)));
        Ok(Self { clock: Value::from(&parts[1]).date(date_format)?, offset: Some(offset) })
    }

    /// A moment with no offset is taken to be in UTC.
    pub fn in_utc(self) -> NaiveDateTime {
        self.clock - self.offset.unwrap_or_default()
    }
}

/// The cell's text, or `None` for NULL. `Null` is somebody's name, and `\NULL` is the text NULL.
pub fn text(value: &Value) -> Option<&str> {
    let is_null = |text: &str| text == NULL || text.eq_ignore_ascii_case("<null>");
    let text = value.as_str();
    (!is_null(text)).then(|| text.strip_prefix('\\').filter(|rest| is_null(rest)).unwrap_or(text))
}

/// Text as a cell would have to spell it, so that a report tells it from NULL and shows its spaces.
pub fn shown(text: &str) -> String {
    match text {
        "" => "<empty>".into(),
        NULL => format!("\\{NULL}"),
        _ if text.trim() != text => format!("\"{text}\""),
        _ => text.into(),
    }
}

pub fn truth(text: &str) -> Option<bool> {
    match name::key(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub fn time(text: &str) -> Option<NaiveTime> {
    let text = text.contains(':').then(|| text.replace(char::is_whitespace, ""))?;
    ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I:%M:%S%.f%p"]
        .iter()
        .find_map(|pattern| NaiveTime::parse_from_str(&text, pattern).ok())
}

/// An object or a list.
pub fn json(text: &str) -> Option<serde_json::Value> {
    text.starts_with(['{', '[']).then(|| serde_json::from_str(text).ok())?
}
