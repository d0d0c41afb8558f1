//! Whether the order of the stops follows the rows or the columns of the page.

use std::str::FromStr;

use abt_scripts::audit::{Rect, TabStop};

use crate::{Finding, key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Rows,
    Columns,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match key(text).as_str() {
            "rows" | "row" => Ok(Self::Rows),
            "columns" | "column" => Ok(Self::Columns),
            _ => Err(format!("`{text}` is no pattern; write `rows` or `columns`, or leave the cell blank")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Flow {
    /// With none, each step may follow either, as real pages mix them.
    pub pattern: Option<Pattern>,
    /// By how many pixels stops may be out of line.
    pub tolerance: f64,
}

impl Default for Flow {
    fn default() -> Self {
        Self { pattern: None, tolerance: 10.0 }
    }
}

/// Where a stop lies from the one before. `onward` and `back` follow the direction of reading.
struct Step {
    down: bool,
    up: bool,
    onward: bool,
    back: bool,
}

impl Step {
    fn between(from: &TabStop, to: &TabStop, tolerance: f64) -> Option<Self> {
        // Which of a page's landmarks comes first is the designer's choice.
        let positions = from.positions.iter().zip(&to.positions).find(|(from, to)| from.id != to.id);
        let (a, b) =
            positions.filter(|_| from.landmark == to.landmark).map(|(from, to)| (from.last, to.first))?;
        let mirror = |rect: Rect| Rect { left: -rect.right, right: -rect.left, ..rect };
        let (a, b) = if to.right_to_left { (mirror(a), mirror(b)) } else { (a, b) };
        // One lies beyond the other if it starts later, and about where the other ends.
        let beyond = |start: f64, (other_start, other_end): (f64, f64)| {
            start > other_start + tolerance && start >= other_end - tolerance
        };
        Some(Self {
            down: beyond(b.top, (a.top, a.bottom)),
            up: beyond(a.top, (b.top, b.bottom)),
            onward: beyond(b.left, (a.left, a.right)),
            back: beyond(a.left, (b.left, b.right)),
        })
    }

    fn follows(&self, pattern: Pattern) -> bool {
        match pattern {
            Pattern::Rows => self.down || !(self.up || self.back),
            Pattern::Columns => self.onward || !(self.up || self.back),
        }
    }

    fn direction(&self) -> &'static str {
        match (self.up, self.down) {
            (true, _) if self.back => "up and back",
            (true, _) => "up",
            (_, true) => "back to an earlier column",
            _ => "backwards along the row",
        }
    }
}

/// The findings, and a sentence on the pattern that the page has.
pub fn judge(stops: &[TabStop], flow: Flow) -> (Vec<Finding>, String) {
    let mut findings = Vec::new();
    let (mut by_rows, mut by_columns) = (0, 0);
    for (from, to) in stops.iter().zip(stops.iter().skip(1)) {
        let Some(step) = Step::between(from, to, flow.tolerance) else { continue };
        let (rows, columns) = (step.follows(Pattern::Rows), step.follows(Pattern::Columns));
        // A form's buttons stand under all of its columns.
        let to_buttons = step.down && from.is_field && !to.is_field;
        by_rows += usize::from(rows && !columns && !to_buttons);
        by_columns += usize::from(columns && !rows);
        let (fits, order) = match flow.pattern {
            None => (rows || columns || from.float_ancestor != to.float_ancestor, "the order of reading"),
            Some(Pattern::Rows) => (rows, "the rows"),
            Some(Pattern::Columns) => (columns || to_buttons, "the columns"),
        };
        if !fits {
            let message =
                format!("Tab jumps {} to it from {}, against {order}.", step.direction(), from.name);
            findings.push(Finding::new("tab flow", &to.name, message).at(to.id));
        }
    }
    let pattern = match (by_rows, by_columns) {
        (0, 0) => "a single line",
        (_, 0) => "rows",
        (0, _) => "columns",
        _ => "rows in some places and columns in others",
    };
    let apart = if findings.is_empty() || flow.pattern.is_some() { "" } else { ", but for the findings" };
    (findings, format!("The tab order follows {pattern}{apart}."))
}
