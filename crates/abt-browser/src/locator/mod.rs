//! The ways of naming a control, parsed into the steps that `js/find.js` follows.

mod recognition;
#[cfg(test)]
mod tests;
mod types;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::{Error, Result, fold, locked};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum By {
    Css,
    XPath,
    Attribute,
    Property,
    Text,
    Caption,
    Label,
    Role,
    Index,
    Row,
    /// What a person sees.
    Seen,
    /// Lets the step match what is not visible too.
    Hidden,
    /// An option of the drawn list that has this id in the page script.
    Option,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    Exact,
    Contains,
    Pattern,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Filter {
    pub by: By,
    /// The attribute or property.
    pub name: String,
    pub value: String,
    pub mode: Mode,
}

impl Filter {
    fn new(by: By, value: impl Into<String>) -> Self {
        Self { by, name: String::new(), value: value.into(), mode: Mode::Exact }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Documents {
    Top,
    Any,
}

/// One level of a path. It matches elements inside what the step before it matched, or documents.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Step {
    pub document: Option<Documents>,
    pub filters: Vec<Filter>,
}

impl Step {
    fn of(by: By, value: &str) -> Self {
        Self { document: None, filters: vec![Filter::new(by, fold(value))] }
    }
}

/// How to find a control. It is searched for anew at every step, so a replaced element is found again.
#[derive(Clone, Debug)]
pub struct Locator {
    shown: String,
    pub(crate) steps: Vec<Step>,
    /// For "Seats in row 5", the reading in which all of it is the control's name.
    pub(crate) whole: Option<Step>,
    /// Where the control's own steps begin, after those of its window.
    own: usize,
    pub(crate) takes_first: bool,
    types: Arc<BTreeMap<String, String>>,
}

impl Locator {
    /// Reads a recognition string, or what a person sees, with an optional `in row TEXT` after it.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &BTreeMap::new())
    }

    /// As [`parse`](Self::parse), with a project's own `Type=` names and their CSS selectors.
    pub fn parse_with(text: &str, types: &BTreeMap<String, String>) -> Result<Self> {
        const MOST_CACHED: usize = 2000;
        static CACHE: Mutex<BTreeMap<String, Locator>> = Mutex::new(BTreeMap::new());
        let mut cache = locked(&CACHE);
        if let Some(known) = cache.get(text).filter(|known| *known.types == *types) {
            return Ok(known.clone());
        }
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        Self::read(text, types).inspect(|locator| drop(cache.insert(text.into(), locator.clone())))
    }

    fn read(text: &str, types: &BTreeMap<String, String>) -> Result<Self> {
        let text = text.trim();
        let (control, row) = match recognition::split_row(text) {
            Some((control, row)) => (control, Some(row)),
            None => (text, None),
        };
        let steps = recognition::parse(control, types)?;
        let is_wording = |step: &Step| {
            step.filters.iter().any(|filter| matches!(filter.by, By::Seen | By::Text | By::Label))
        };
        let whole = match (row, recognition::parse(text, types).as_deref()) {
            (Some(_), Ok([step])) if is_wording(step) => Some(step.clone()),
            _ => None,
        };
        let mut locator = Self {
            shown: text.into(),
            steps,
            whole,
            own: 0,
            takes_first: false,
            types: Arc::new(types.clone()),
        };
        if let Some(row) = row {
            locator.narrow_to_row(row);
        }
        Ok(locator)
    }

    /// Searches only inside a map's window. An empty recognition stands for the whole page.
    pub fn in_window(mut self, recognition: &str) -> Result<Self> {
        if recognition.trim().is_empty() {
            return Ok(self);
        }
        let window = recognition::parse(recognition.trim(), &self.types)?;
        // SAFS maps may give a control's full path, which starts with its window.
        let starts_at_top = self.steps[0].document == Some(Documents::Top);
        if !starts_at_top && !self.steps.starts_with(&window) {
            self.own += window.len();
            self.steps.splice(0..0, window);
            self.whole = None;
        }
        Ok(self)
    }

    /// Searches only inside the table row or list item that shows this text.
    pub fn in_row(mut self, text: &str) -> Self {
        self.shown = format!("{} in row {text}", self.shown);
        self.whole = None;
        self.narrow_to_row(text);
        self
    }

    /// Makes several matches mean the first of them, and no error.
    pub fn first(self) -> Self {
        Self { takes_first: true, ..self }
    }

    /// Gives it the name that messages use.
    pub fn named(mut self, map_name: &str) -> Self {
        self.shown = map_name.into();
        self
    }

    /// An option of a list that is not a `<select>`.
    pub(crate) fn option(text: &str, list: &str) -> Self {
        let mut step = Step::of(By::Option, list);
        step.filters.push(Filter::new(By::Seen, fold(text)));
        Self {
            shown: text.into(),
            steps: vec![step],
            whole: None,
            own: 0,
            takes_first: false,
            types: Arc::default(),
        }
    }

    fn narrow_to_row(&mut self, text: &str) {
        self.steps.insert((self.steps.len() - 1).max(self.own), Step::of(By::Row, text));
    }

    /// The filter that says most about the control's name, for finding near misses.
    pub(crate) fn naming_filter(&self) -> Option<&Filter> {
        let names = |filter: &&Filter| {
            matches!(filter.by, By::Seen | By::Text | By::Label | By::Caption)
                || ["id", "name"].contains(&&*filter.name)
        };
        self.steps.last()?.filters.iter().find(names)
    }

    /// The levels above the control, as a locator of their own.
    pub(crate) fn holder(&self) -> Option<Self> {
        let steps = self.steps[..self.steps.len() - 1].to_vec();
        (!steps.is_empty()).then(|| Self { steps, whole: None, own: 0, ..self.clone() })
    }

    pub(crate) fn mentions_password(&self) -> bool {
        let values = self.steps.last().into_iter().flat_map(|step| &step.filters).map(|filter| &filter.value);
        values.chain([&self.shown]).any(|text| text.to_lowercase().contains("passw"))
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl std::str::FromStr for Locator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}
