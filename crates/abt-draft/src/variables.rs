//! Finds where a value that a variable holds turns up again.

use std::ops::Range;

use abt_cluster::name::fold;
use abt_cluster::written::{quoted, variable, variable_name};
use abt_cluster::{Kind, Parameter, Usage};

use crate::expression::gives;
use crate::item::Item;
use crate::step::is_choice;

/// A shorter value, such as `1`, turns up by chance.
pub const SHORTEST_TELLING: usize = 3;
const LONGEST_NAME: usize = 30;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub value: String,
    /// The control that it was read from or typed into.
    pub control: Option<String>,
    /// It was read from the page, and is no parameter.
    pub is_read: bool,
    /// A check may expect it. One that expected what was only just read could not fail.
    pub is_checkable: bool,
}

impl Variable {
    /// The expression that gives the whole text of a cell of this row.
    pub fn as_whole(&self, text: &str, item: &Item, parameter: &Parameter) -> Option<String> {
        let is_typed = self.is_read && !item.is_check() && is_typed(item, parameter);
        let is_same_control = self.control.is_some() && self.control.as_deref() == item.control();
        let is_own_name = is_same_control && parameter.kind == Kind::Control;
        if !self.may_fill(item, parameter) || is_own_name {
            return None;
        }
        let name = variable(&self.name);
        if text == self.value {
            return (is_typed || is_same_control || self.is_telling()).then_some(name);
        }
        // A number or a code that was copied out of a message.
        let is_code =
            is_typed && text.len() >= SHORTEST_TELLING && text.contains(|c: char| c.is_ascii_digit());
        let patterns = [r"\d+".into(), format!(r"\b\d{{{},}}\b", text.len()), r"[\w-]*\d[\w-]*".into()];
        let extracts = patterns
            .iter()
            .filter(|_| is_code)
            .map(|pattern| format!("REGEXEXTRACT({name}, {})", quoted(pattern)));
        extracts.into_iter().find(|extract| gives(extract, &self.value, text))
    }

    /// Where a cell of this row holds the value as a part.
    pub fn spans_in(&self, text: &str, item: &Item, parameter: &Parameter) -> Vec<Range<usize>> {
        if !self.may_fill(item, parameter) || !self.is_telling() {
            return Vec::new();
        }
        let is_meant = |span: &Range<usize>| {
            let (before, after) = (&text[..span.start], &text[span.end..]);
            let stands_alone = !continues(before.chars().rev()) && !continues(after.chars());
            let has_digit = self.value.contains(|c: char| c.is_ascii_digit());
            match (parameter.kind, parameter.usage) {
                (Kind::Control, _) => {
                    let is_row =
                        before.ends_with(" in row ") && (after.is_empty() || after.starts_with(" under "));
                    is_row || (before.ends_with('(') && after.starts_with(')'))
                }
                (_, Usage::Address) => stands_alone && has_digit && before.ends_with(['/', '=']),
                _ => stands_alone,
            }
        };
        text.match_indices(&self.value)
            .map(|(start, found)| start..start + found.len())
            .filter(is_meant)
            .collect()
    }

    fn may_fill(&self, item: &Item, parameter: &Parameter) -> bool {
        let is_value = matches!(parameter.kind, Kind::Value | Kind::Secret | Kind::Control);
        let is_key_or_state = is_choice(parameter) && !self.value.contains(|c: char| c.is_ascii_digit());
        is_value && !is_key_or_state && !self.value.is_empty() && (self.is_checkable || !item.is_check())
    }

    fn is_telling(&self) -> bool {
        self.value.chars().count() >= SHORTEST_TELLING
    }
}

/// Whether these characters, seen from a match, make it a part of a word or of a number such as `1,250.00`.
fn continues(mut beside: impl Iterator<Item = char>) -> bool {
    match beside.next() {
        Some('.' | ',') => beside.next().is_some_and(|c| c.is_ascii_digit()),
        next => next.is_some_and(char::is_alphanumeric),
    }
}

/// Whether the cell holds what a tester typed or chose, and no control, address or key.
pub fn is_typed(item: &Item, parameter: &Parameter) -> bool {
    let is_value = matches!(parameter.kind, Kind::Value | Kind::Secret) && parameter.usage != Usage::Address;
    let is_state = || crate::step::accepts(parameter, "on");
    let is_input = item.action.is_some()
        || item.control().is_some()
        || (parameter.usage != Usage::Shown && parameter.need == abt_cluster::Need::Required);
    is_value && is_input && (!is_choice(parameter) || is_state())
}

/// A name for a variable, from that of a control: `Credit limit:` and `customer.credit limit` give `credit limit`.
pub fn name_after(control: &str, otherwise: &str) -> String {
    let own = [" in row ", " under ", "("]
        .iter()
        .fold(control, |own, joint| own.split(joint).next().unwrap_or(own));
    let own = own.rsplit(['=', '.']).find(|part| part.contains(char::is_alphabetic)).unwrap_or_default();
    let words = fold(&own.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
    let name: String =
        words.trim_start_matches(|c: char| !c.is_alphabetic()).chars().take(LONGEST_NAME).collect();
    // A column of this name would make an action table of a plain one.
    if name.is_empty() || name == "outcome" { otherwise.into() } else { variable_name(&name) }
}
