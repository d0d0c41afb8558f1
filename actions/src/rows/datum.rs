//! A value that was found: the text that it shows, and what it means.

use std::sync::LazyLock;

use abt::{Decimal, Value};
use chrono::{NaiveDate, NaiveTime};
use regex::Regex;

use super::spelling::{self, Moment, NULL};

#[derive(Clone, Debug, PartialEq)]
pub struct Datum {
    pub text: String,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Null,
    Text,
    Number(Decimal),
    /// `noise` is the share of it that can be an error of binary arithmetic.
    Float {
        number: f64,
        noise: f64,
    },
    Bool(bool),
    Date(NaiveDate),
    Time(NaiveTime),
    Moment(Moment),
    Json(Box<serde_json::Value>),
    Uuid,
}

impl Datum {
    pub fn null() -> Self {
        Self { text: NULL.into(), meaning: Meaning::Null }
    }

    /// Text is never a number. It is a moment, a time, a UUID or JSON where it has the standard form of one.
    pub fn text(text: impl Into<String>) -> Self {
        static FORMS: LazyLock<Regex> = LazyLock::new(|| {
            let moment = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:.{2,30})?";
            let time = r"[0-9]{2}:[0-9]{2}(?::[0-9.]+)?";
            let uuid = "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";
            Regex::new(&format!("^(?:({moment})|({time})|{uuid})$")).expect("it is valid")
        });
        let text = text.into();
        let meaning = match FORMS.captures(&text) {
            Some(form) if form.get(1).is_some() => {
                Moment::of(&text.as_str().into(), None).ok().map(Meaning::Moment)
            }
            Some(form) if form.get(2).is_some() => spelling::time(&text).map(Meaning::Time),
            Some(_) => Some(Meaning::Uuid),
            None => spelling::json(&text).map(|json| Meaning::Json(json.into())),
        };
        Self { text, meaning: meaning.unwrap_or(Meaning::Text) }
    }

    /// From digits with a decimal point. Too many for a [`Decimal`] are compared as text.
    pub fn number(digits: impl ToString) -> Self {
        let text = digits.to_string();
        let significant = if text.contains('.') { text.trim_end_matches('0') } else { &text };
        let meaning = Decimal::from_str_exact(significant).map_or(Meaning::Text, Meaning::Number);
        Self { text, meaning }
    }

    /// It shows 15 digits, as in a spreadsheet.
    pub fn double(number: f64) -> Self {
        let rounded = format!("{number:.14e}").parse().unwrap_or(number);
        let shown = if number.fract() == 0.0 { number } else { rounded };
        Self { text: shown.to_string(), meaning: Meaning::Float { number, noise: 1e-14 } }
    }

    pub fn single(number: f32) -> Self {
        let text = number.to_string();
        let number = text.parse().unwrap_or(number.into());
        Self { text, meaning: Meaning::Float { number, noise: 2e-7 } }
    }

    pub fn truth(truth: bool) -> Self {
        Self { text: Value::from(truth).to_string(), meaning: Meaning::Bool(truth) }
    }

    /// From `2030-01-31`. Anything else is taken as [`Datum::text`].
    pub fn date(text: impl Into<String>) -> Self {
        let text = text.into();
        match text.parse() {
            Ok(date) => Self { text, meaning: Meaning::Date(date) },
            Err(_) => Self::text(text),
        }
    }

    /// Bytes that are no text are shown as `\x00ff`.
    pub fn bytes(bytes: Vec<u8>) -> Self {
        let hexadecimal = |bytes: &[u8]| {
            format!(r"\x{}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
        };
        Self::text(match String::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => text,
            Ok(text) => hexadecimal(text.as_bytes()),
            Err(error) => hexadecimal(error.as_bytes()),
        })
    }

    pub fn shown(&self) -> String {
        if self.meaning == Meaning::Null { NULL.into() } else { spelling::shown(&self.text) }
    }

    /// For a variable.
    pub fn to_value(&self, date_format: Option<&str>) -> Value {
        match self.meaning {
            Meaning::Date(date) => Value::from(date.and_time(NaiveTime::MIN)).in_date_format(date_format),
            _ => self.text.as_str().into(),
        }
    }
}
