//! The ways of naming a control, parsed into the steps that the agent follows.

mod arguments;
mod recognition;
mod spelling;
#[cfg(test)]
mod tests;
mod types;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use abt_scripts::agent::{By, Documents, Filter, Mode, Purpose, Search, Step};

use self::arguments::Arguments;
use crate::{Error, Result, fold, locked};

fn step_of(by: By, value: &str) -> Step {
    Step { document: None, filters: vec![Filter::new(by, fold(value))] }
}

/// How to find a control. It is searched for anew at every step, so a replaced element is found again.
#[derive(Clone, Debug)]
pub struct Locator {
    shown: String,
    /// Readings that come first: "Seats in row 5" or "Children under 12" as one name.
    pub(crate) literal: Vec<Vec<Step>>,
    pub(crate) steps: Vec<Step>,
    /// A second reading, for where the steps find nothing: `id = 5` as an id.
    pub(crate) whole: Option<Step>,
    /// The second reading is the one to keep inside a window or a row, where there can be only one.
    prefers_whole: bool,
    /// Where the control's own steps begin, after those of its window.
    own: usize,
    pub(crate) takes_first: bool,
    types: Arc<BTreeMap<String, String>>,
}

impl Locator {
    /// Reads a recognition string, or what a person sees, with an optional `in row TEXT` and `under HEADING` after it.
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
        Self::read(text, types, Arguments(&[]))
            .inspect(|locator| drop(cache.insert(text.into(), locator.clone())))
    }

    /// As [`parse_with`](Self::parse_with), for a map entry in which `{name}` stands for a value.
    /// The names are in small letters.
    pub fn parse_entry(
        text: &str,
        types: &BTreeMap<String, String>,
        values: &[(String, String)],
    ) -> Result<Self> {
        if values.is_empty() {
            Self::parse_with(text, types)
        } else {
            Self::read(text, types, Arguments(values))
        }
    }

    /// A name, a row or a heading may itself hold the words that join them, so each way to split the text is a reading.
    fn read(text: &str, types: &BTreeMap<String, String>, values: Arguments<'_>) -> Result<Self> {
        let (control, row) = match recognition::split_row(text.trim_start()) {
            Some((control, row)) => (control, Some(row.trim_end())),
            None => (text.trim(), None),
        };
        let text = text.trim();
        if row.is_some_and(|row| fold(&values.text(row)).is_empty()) {
            return Err(Error::action(format!(
                "`{text}` does not say which row, because that text is empty."
            )));
        }
        let narrowed = |control: &str, headings: &[&str]| -> Result<Self> {
            let locator = Self::read_part(control, types, values)?;
            let locator =
                headings.iter().fold(locator, |locator, heading| locator.under(&values.text(heading)));
            Ok(row.into_iter().fold(locator, |locator, row| locator.in_row(&values.text(row))))
        };
        let mut locator = narrowed(control, &[])?;
        let is_wording = |step: &Step| {
            step.filters.iter().any(|filter| matches!(filter.by, By::Seen | By::Text | By::Label))
        };
        let whole = row.and_then(|_| recognition::parse(text, types, values).ok());
        locator.literal.splice(0..0, whole.filter(|steps| matches!(&steps[..], [step] if is_wording(step))));
        for mut next in
            recognition::splits_under(control).iter().flat_map(|(name, under)| narrowed(name, under))
        {
            locator.keep_one_reading();
            next.literal.splice(0..0, locator.literal.into_iter().chain([locator.steps]));
            locator = next;
        }
        Ok(locator.named(&values.text(text)))
    }

    /// A control without its row, or a window.
    fn read_part(text: &str, types: &BTreeMap<String, String>, values: Arguments<'_>) -> Result<Self> {
        let steps = recognition::parse(text, types, values)?;
        let is_seen = steps[0].filters.first().is_some_and(|filter| filter.by == By::Seen);
        let whole = is_seen.then(|| recognition::second_reading(text, types, values)).flatten();
        Ok(Self {
            shown: values.text(text),
            literal: vec![],
            steps,
            prefers_whole: whole.is_some() && recognition::looks_like_code(text),
            whole,
            own: 0,
            takes_first: false,
            types: Arc::new(types.clone()),
        })
    }

    /// Searches only inside a map's window. An empty recognition stands for the whole page.
    pub fn in_window(mut self, recognition: &str) -> Result<Self> {
        if recognition.trim().is_empty() {
            return Ok(self);
        }
        let mut window = Self::read_part(recognition.trim(), &self.types, Arguments(&[]))?;
        window.keep_one_reading();
        let window = window.steps;
        // SAFS maps may give a control's full path, which starts with its window.
        let starts_at_top = self.steps[0].document == Some(Documents::Top);
        if !starts_at_top && !self.steps.starts_with(&window) {
            self.keep_one_reading();
            self.own += window.len();
            for steps in self.literal.iter_mut().chain([&mut self.steps]) {
                steps.splice(0..0, window.clone());
            }
        }
        Ok(self)
    }

    /// Searches only inside the row, list item or card that shows this text, which may end in `under HEADING`.
    pub fn in_row(self, text: &str) -> Self {
        let mut locator = self.clone().in_row_alone(text);
        for (row, headings) in recognition::splits_under(text) {
            let mut next =
                headings.iter().fold(self.clone().in_row_alone(row), |next, heading| next.under(heading));
            next.literal.splice(0..0, locator.literal.into_iter().chain([locator.steps]));
            locator = next;
        }
        locator
    }

    fn in_row_alone(mut self, text: &str) -> Self {
        self.shown = format!("{} in row {text}", self.shown);
        self.keep_one_reading();
        for steps in self.literal.iter_mut().chain([&mut self.steps]) {
            steps.insert((steps.len() - 1).max(self.own), step_of(By::Row, text));
        }
        self
    }

    /// Searches only in the part of the page that this heading, legend or dialog title governs.
    pub fn under(mut self, heading: &str) -> Self {
        self.shown = format!("{} under {heading}", self.shown);
        self.keep_one_reading();
        let narrows =
            |step: &Step| step.filters.iter().any(|filter| matches!(filter.by, By::Row | By::Section));
        for steps in self.literal.iter_mut().chain([&mut self.steps]) {
            let at = steps.iter().position(narrows).unwrap_or(steps.len() - 1);
            steps.insert(at.max(self.own), step_of(By::Section, heading));
        }
        self
    }

    /// Lets a control that shows this very name come first.
    pub fn unless_called(mut self, name: &str) -> Self {
        self.literal.insert(0, vec![step_of(By::Seen, name)]);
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

    /// The search for its one control, as the top document is given it.
    pub fn search(&self, purpose: Purpose) -> Search {
        let (literal, steps, whole) = (self.literal.clone(), self.steps.clone(), self.whole.clone());
        Search { literal, steps, whole, purpose, single: true, entries: vec![0], counts: vec![] }
    }

    /// What has the keyboard focus.
    pub(crate) fn focus() -> Self {
        Self {
            shown: "the focus".into(),
            literal: vec![],
            steps: vec![step_of(By::Focus, "")],
            whole: None,
            prefers_whole: false,
            own: 0,
            takes_first: false,
            types: Arc::default(),
        }
    }

    fn keep_one_reading(&mut self) {
        if let Some(step) = self.whole.take().filter(|_| self.prefers_whole) {
            (self.steps, self.prefers_whole) = (vec![step], false);
        }
    }

    /// The filter that says most about the control's name, for finding near misses.
    pub(crate) fn naming_filter(&self) -> Option<&Filter> {
        let names = |filter: &&Filter| {
            matches!(filter.by, By::Seen | By::Text | By::Label | By::Caption)
                || ["id", "name"].contains(&&*filter.name)
        };
        self.steps.last()?.filters.iter().find(names)
    }

    /// The ` in row ...` and ` under ...` that narrow it.
    pub(crate) fn narrowing(&self) -> String {
        let words = |filter: &Filter| match filter.by {
            By::Row => Some(format!(" in row {}", filter.value)),
            By::Section => Some(format!(" under {}", filter.value)),
            _ => None,
        };
        self.steps.iter().rev().filter_map(|step| words(step.filters.first()?)).collect()
    }

    /// The levels above the control, as a locator of their own.
    pub(crate) fn holder(&self) -> Option<Self> {
        let steps = self.steps[..self.steps.len() - 1].to_vec();
        (!steps.is_empty()).then(|| Self { steps, literal: vec![], whole: None, own: 0, ..self.clone() })
    }

    /// A misspelt key finds nothing, which would satisfy any negative check.
    pub(crate) fn refuse_misspelt_keys(&self) -> Result<()> {
        let whole = self.whole.iter().filter(|_| !self.shown.contains(" ="));
        let filters = self.steps.iter().chain(whole).flat_map(|step| &step.filters);
        let mut keys = filters.filter(|filter| filter.by == By::Attribute).map(|filter| &filter.name);
        match keys.find_map(|key| Some((key, spelling::key_meant_by(key)?))) {
            Some((key, meant)) => Err(Error::action(format!(
                "`{key}=` in `{self}` is no key, so the check would prove nothing."
            ))
            .with_hint(format!(
                "Did you mean `{meant}=`? For an attribute of that name, write `css=[{key}=...]`."
            ))),
            None => Ok(()),
        }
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
