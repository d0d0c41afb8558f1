//! Reading a control, and waiting until what is read holds.

use std::fmt;

use chrono::NaiveDateTime;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Control, dates};
use crate::page::survey::{Care, Purpose, decode};
use crate::page::wait::Stop;
use crate::{Error, Expected, Result};

/// Something that a control is or is not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Enabled,
    Editable,
    Checked,
    Focused,
    Required,
    Valid,
    Expanded,
    Selected,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What to ask `js/read.js` for.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub what: &'a str,
    pub name: &'a str,
    pub purpose: Purpose,
}

const TEXT: Reading = Reading { what: "text", name: "", purpose: Purpose::Text };
const VALUE: Reading = Reading { what: "value", name: "", purpose: Purpose::Value };
const ITEMS: Reading = Reading { what: "items", name: "", purpose: Purpose::Text };
const STATES: Reading = Reading { what: "states", name: "", purpose: Purpose::Text };

fn first(spellings: Vec<String>) -> String {
    spellings.into_iter().next().unwrap_or_default()
}

impl Control {
    /// Reads until `judge` is content.
    pub(super) async fn read<R: DeserializeOwned, T>(
        &self,
        care: Care,
        reading: Reading<'_>,
        judge: impl Fn(R) -> Result<T>,
    ) -> Result<T> {
        let task = json!({ "do": "read", "what": reading.what, "name": reading.name });
        self.until(reading.purpose, || async {
            let read = self.attempt(care, reading.purpose, &task).await?.value;
            judge(decode(read)?).map_err(Stop::Wait)
        })
        .await
    }

    pub(super) fn differs(&self, what: &str, expected: impl ToString, actual: impl Into<String>) -> Error {
        Error::mismatch(
            format!("The {what} of `{}` is not as expected.", self.locator),
            expected.to_string(),
            actual,
        )
    }

    pub(super) fn compare(&self, what: &str, expected: &Expected, spellings: Vec<String>) -> Result<String> {
        let matched = expected.find_in(&spellings).map(|text| crate::fold(text));
        matched.ok_or_else(|| self.differs(what, expected, first(spellings)))
    }

    /// The visible text, with white space folded. For a field, what it holds.
    pub async fn text(&self) -> Result<String> {
        self.read(Care::Check, TEXT, |spellings| Ok(first(spellings))).await
    }

    /// What a field holds: for a list the selected option's text, and for a checkbox `on` or `off`.
    pub async fn value(&self) -> Result<String> {
        self.read(Care::Check, VALUE, |spellings| Ok(first(spellings))).await
    }

    /// Gives the text that matched.
    pub async fn check_text(&self, expected: &Expected) -> Result<String> {
        expected.validate()?;
        self.read(Care::of(expected), TEXT, |spellings| self.compare("text", expected, spellings)).await
    }

    /// Gives the value that matched.
    pub async fn check_value(&self, expected: &Expected) -> Result<String> {
        let dates = match expected {
            Expected::Exactly(text) => dates::values_in(text),
            Expected::Not(inner) => match &**inner {
                Expected::Exactly(text) => dates::values_in(text),
                _ => Value::Null,
            },
            _ => Value::Null,
        };
        self.check_dated_value(expected, dates).await
    }

    /// As [`check_value`](Self::check_value), but a date field is compared with the date in place of the text.
    pub async fn check_date(&self, expected: &Expected, moment: NaiveDateTime) -> Result<String> {
        self.check_dated_value(expected, dates::values_of(moment)).await
    }

    async fn check_dated_value(&self, expected: &Expected, dates: Value) -> Result<String> {
        expected.validate()?;
        let judge = |(kind, spellings): (String, Vec<String>)| {
            let expected = match (dates[kind].as_str().map(|date| Expected::Exactly(date.into())), expected) {
                (Some(date), Expected::Not(_)) => Expected::Not(Box::new(date)),
                (date, _) => date.unwrap_or_else(|| expected.clone()),
            };
            self.compare("value", &expected, spellings)
        };
        self.read(Care::of(expected), Reading { what: "typedValue", ..VALUE }, judge).await
    }

    /// Waits until the text passes a test of your own. `expected` describes it for the report.
    pub async fn check_text_that(
        &self,
        expected: &str,
        test: impl Fn(&str) -> bool + Sync,
    ) -> Result<String> {
        self.read(Care::Negative, TEXT, |spellings| {
            let text = first(spellings);
            if test(&text) { Ok(text) } else { Err(self.differs("text", expected, text)) }
        })
        .await
    }

    pub async fn attribute(&self, name: &str) -> Result<Option<String>> {
        self.read(Care::Check, Reading { what: "attribute", name, purpose: Purpose::Text }, Ok).await
    }

    /// A missing attribute satisfies only a negative expectation.
    pub async fn check_attribute(&self, name: &str, expected: &Expected) -> Result<()> {
        expected.validate()?;
        let what = format!("attribute `{name}`");
        let judge = |value: Option<String>| match value {
            Some(value) => self.compare(&what, expected, vec![value]).map(drop),
            None if matches!(expected, Expected::Not(_)) => Ok(()),
            None => Err(self.differs(&what, expected, "(no such attribute)")),
        };
        self.read(Care::of(expected), Reading { what: "attribute", name, purpose: Purpose::Text }, judge)
            .await
    }

    /// Checks the computed value of a CSS property.
    pub async fn check_style(&self, name: &str, expected: &Expected) -> Result<()> {
        expected.validate()?;
        let judge = |value: String| self.compare(&format!("style `{name}`"), expected, vec![value]).map(drop);
        self.read(Care::of(expected), Reading { what: "style", name, purpose: Purpose::Text }, judge).await
    }

    pub async fn check_state(&self, state: State, expected: bool) -> Result<()> {
        let words = |is: bool| format!("{}{state}", if is { "" } else { "not " });
        let purpose = match state {
            State::Checked => Purpose::Set,
            State::Editable => Purpose::Enter,
            _ => Purpose::Any,
        };
        // Either way the check may be that nothing changed, so it waits as a negative one.
        self.read(Care::Negative, Reading { purpose, ..STATES }, |states: Value| {
            match &states[state.to_string()] {
                Value::Bool(actual) if *actual == expected => Ok(()),
                Value::Bool(actual) => Err(self.differs("state", words(expected), words(*actual))),
                Value::String(actual) => Err(self.differs("state", words(expected), actual)),
                _ => Err(self.problem(&format!("is not of a kind that can be {state}"))),
            }
        })
        .await
    }

    /// The options of a `<select>`, or the visible items of a list.
    pub async fn items(&self) -> Result<Vec<String>> {
        self.read(Care::Check, ITEMS, |items: Vec<_>| Ok(items.into_iter().map(first).collect())).await
    }

    /// The list has these items and no others, in this order.
    pub async fn check_items(&self, expected: &[String]) -> Result<()> {
        self.read(Care::Negative, ITEMS, |items: Vec<Vec<String>>| {
            let agrees = |(item, wanted): (&Vec<String>, &String)| item.contains(&crate::fold(wanted));
            if items.len() == expected.len() && items.iter().zip(expected).all(agrees) {
                return Ok(());
            }
            Err(self.differs(
                "content",
                expected.join("; "),
                items.into_iter().map(first).collect::<Vec<_>>().join("; "),
            ))
        })
        .await
    }

    /// The list has this item or, with `present` false, lacks it.
    pub async fn check_item(&self, item: &str, present: bool) -> Result<()> {
        let wanted = crate::expected::search_text(item)?;
        self.read(if present { Care::Check } else { Care::Negative }, ITEMS, |items: Vec<Vec<String>>| {
            if items.iter().any(|item| item.contains(&wanted)) == present {
                return Ok(());
            }
            let expected = format!("{} item \"{wanted}\"", if present { "an" } else { "no" });
            Err(self.differs(
                "content",
                expected,
                items.into_iter().map(first).collect::<Vec<_>>().join("; "),
            ))
        })
        .await
    }

    /// At least one visible control matches.
    pub async fn check_exists(&self) -> Result<()> {
        self.until(Purpose::Any, || async {
            let sight = self.sight(Care::Check, Purpose::Any, &Value::Null).await?;
            if sight.count > 0 { Ok(()) } else { Err(Stop::Wait(self.not_found(&sight, Purpose::Any))) }
        })
        .await
    }

    pub async fn check_absent(&self) -> Result<()> {
        self.until(Purpose::Any, || async {
            let sight = self.sight(Care::Negative, Purpose::Any, &Value::Null).await?;
            let Some(found) = sight.matches.first() else { return Ok(()) };
            Err(sight.still_there(Error::mismatch(
                format!("`{}` is on the page.", self.locator),
                "absent",
                &found.description,
            )))
        })
        .await
    }

    /// How many visible controls match.
    pub async fn count(&self) -> Result<usize> {
        Ok(self.page.until(|| self.sight(Care::Negative, Purpose::Any, &Value::Null)).await?.count)
    }

    pub async fn check_count(&self, expected: usize) -> Result<()> {
        self.until(Purpose::Any, || async {
            let count = self.sight(Care::Negative, Purpose::Any, &Value::Null).await?.count;
            if count == expected {
                Ok(())
            } else {
                Err(Stop::Wait(self.differs("count", expected, count.to_string())))
            }
        })
        .await
    }
}
