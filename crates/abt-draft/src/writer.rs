//! Writes the cells of rows, from the top down: with variables for values that are known, and never a password.

use std::ops::Range;

use abt_cluster::written::{literal, quoted, variable};
use abt_cluster::{Parameter, Role, Usage};
use percent_encoding::percent_decode_str;

use crate::expression::{gives, with_texts};
use crate::item::Item;
use crate::passwords::Passwords;
use crate::step::Cell;
use crate::variables::Variable;

/// A part of a text, and the expression that takes its place.
type Swap = (Range<usize>, String);
/// An expression can have only so many parts.
const MOST_SWAPS: usize = 100;

#[derive(Clone)]
pub struct Writer {
    pub passwords: Passwords,
    pub variables: Vec<Variable>,
    /// What the rows so far have typed or chosen.
    given: Vec<String>,
}

impl Writer {
    pub fn new(passwords: Passwords) -> Self {
        Self { passwords, variables: Vec::new(), given: Vec::new() }
    }

    /// For a block that starts with only these variables.
    pub fn start_block(&mut self, variables: &[Variable]) {
        self.variables = variables.to_vec();
        self.given.clear();
    }

    /// The action, and then its cells.
    pub fn row(&mut self, item: &Item) -> Vec<String> {
        let mut cells = vec![item.step.action.clone()];
        cells.extend(item.cells().map(|(cell, parameter)| self.cell(cell, item, parameter)));
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        self.take_in(item);
        cells
    }

    /// A cell that stands in no row.
    pub fn alone(&mut self, cell: &Cell) -> String {
        match cell {
            Cell::Text(text) | Cell::Password(text) => self.text(text, cell, None),
            Cell::Read { name, .. } => format!(">>{name}"),
            Cell::Parameter { name, .. } => format!("#{}", variable(name)),
            Cell::Written(text) if text.starts_with('#') => with_texts(text, |inside| {
                let swaps = self.password_swaps(inside, false);
                (!swaps.is_empty()).then(|| format!("({})", joined(inside, &swaps)))
            }),
            Cell::Written(remark) => self.passwords.masked(remark),
        }
    }

    fn cell(&mut self, cell: &Cell, item: &Item, parameter: Option<&Parameter>) -> String {
        match (cell, parameter) {
            (Cell::Text(text) | Cell::Password(text), Some(parameter)) => {
                self.text(text, cell, Some((item, parameter)))
            }
            _ => self.alone(cell),
        }
    }

    fn text(&mut self, text: &str, cell: &Cell, site: Option<(&Item, &Parameter)>) -> String {
        if let Cell::Password(value) = cell {
            self.passwords.learn(value);
        }
        let mut latest_first = self.variables.iter().rev();
        let whole = site
            .and_then(|(item, parameter)| latest_first.find_map(|each| each.as_whole(text, item, parameter)));
        if let Some(whole) = whole {
            return format!("#{whole}");
        }
        let mut swaps = self.password_swaps(text, site.is_some_and(|(_, each)| each.usage == Usage::Address));
        for (each, (item, parameter)) in self.variables.iter().rev().filter_map(|each| Some((each, site?))) {
            for span in each.spans_in(text, item, parameter) {
                let is_free =
                    swaps.iter().all(|(other, _)| other.end <= span.start || span.end <= other.start);
                if is_free && swaps.len() < MOST_SWAPS {
                    swaps.push((span, variable(&each.name)));
                }
            }
        }
        swaps.sort_by_key(|(span, _)| span.start);
        if swaps.is_empty() { literal(text) } else { format!("#{}", joined(text, &swaps)) }
    }

    fn password_swaps(&mut self, text: &str, is_address: bool) -> Vec<Swap> {
        let mut found = self.passwords.found_in(text);
        if found.len() > MOST_SWAPS {
            found = vec![(0..text.len(), text.into())];
        }
        let swap = |(span, value): (Range<usize>, String)| {
            let shown = &text[span.clone()];
            let is_encoded = is_address
                && shown != value
                && [shown, &shown.replace('+', " ")]
                    .iter()
                    .any(|each| percent_decode_str(each).decode_utf8_lossy() == value);
            let mut functions =
                ["TRIM", "UPPER", "LOWER", "ENCODEURL"].into_iter().filter(|_| shown != value);
            let function = functions.find(|function| gives(&format!("{function}(x)"), &value, shown));
            let expression = match function.or(is_encoded.then_some("ENCODEURL")) {
                Some(function) => format!("{function}({})", variable(&self.passwords.name(&value))),
                // A spelling that no function gives, such as base64, is a secret of its own.
                None => variable(&self.passwords.name(shown)),
            };
            (span, expression)
        };
        found.into_iter().map(swap).collect()
    }

    /// Notes the variables that the row sets.
    fn take_in(&mut self, item: &Item) {
        let acts = item.signature.role == Role::Action;
        if acts {
            // What the tester typed earlier is expected as it was typed, and not as the page showed it.
            let fresh = self.variables.iter_mut().filter(|each| !self.given.contains(&each.value));
            fresh.for_each(|each| each.is_checkable = true);
        }
        for cell in &item.step.cells {
            let (name, value, is_read) = match cell {
                Cell::Read { name, value } => (name, value, true),
                Cell::Parameter { name, value } if acts => (name, value, false),
                _ => {
                    let is_new =
                        |value: &&str| acts && self.variables.iter().all(|each| each.value != *value);
                    self.given.extend(cell.value().filter(is_new).map(String::from));
                    continue;
                }
            };
            self.variables.retain(|each| each.name != *name);
            // A password that the page makes up is read and typed. One that was known before keeps its name.
            let was_known =
                self.passwords.find(value).is_some_and(|each| each.is_given || self.given.contains(value));
            if !(is_read && was_known) {
                let control = item.control().map(String::from);
                let (name, value) = (name.clone(), value.clone());
                self.variables.push(Variable { name, value, control, is_read, is_checkable: !is_read });
            }
        }
    }
}

/// The expression, without its `#`, for a text with these swaps, which are in order.
fn joined(text: &str, swaps: &[Swap]) -> String {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (span, expression) in swaps {
        parts.extend((span.start > done).then(|| quoted(&text[done..span.start])));
        parts.push(expression.clone());
        done = span.end;
    }
    parts.extend((done < text.len()).then(|| quoted(&text[done..])));
    parts.join(" & ")
}
