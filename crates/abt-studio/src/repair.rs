//! Says which cells to change, once another row has worked in the place of the current one.

use abt_cluster::name::key;
use abt_cluster::{Argument, Block, Call, Callee, Kind, Need, Plan, Row, Step, StepKind, Vocabulary};
use abt_engine::run::Stopped;
use abt_journal::Place;

use crate::case::{Found, routine_at};

/// A row with its cells in the order of its parameters, whatever its captions or its phrase.
#[derive(Default)]
pub struct Editable {
    /// Each text with its column in the sheet.
    pub cells: Vec<(String, u32)>,
    pub control: Option<usize>,
}

pub struct Change {
    pub place: Place,
    /// `None` for a row that is to be inserted above the place.
    pub from: Option<String>,
    pub to: Vec<String>,
    pub note: Option<String>,
}

fn call_at<'a>(plan: &'a Plan, place: &Place) -> Option<(&'a Row, &'a Call)> {
    let mut found = None;
    Step::walk(&plan.routines[routine_at(plan, place)?].steps, &mut |step| {
        if let (StepKind::Call(call), true) = (&step.kind, step.row.place == *place) {
            found = Some((&*step.row, call));
        }
    });
    found
}

fn text_at(row: &Row, column: u32) -> Option<&str> {
    row.cells.iter().find(|cell| cell.column == column).map(|cell| cell.text.as_str())
}

impl Editable {
    pub fn of(stopped: &Stopped, vocabulary: &Vocabulary) -> Option<Self> {
        let (row, call) = call_at(&stopped.plan, stopped.row.as_ref()?)?;
        let signature = call.callee.signature(vocabulary, &stopped.plan.routines);
        let is_phrase = !call.is_assertion && key(&row.action) != key(&signature.name);
        let cell = |argument: &Argument| match argument.source.literal().filter(|_| is_phrase) {
            Some(value) => (value.to_string(), argument.column),
            None => (text_at(row, argument.column).unwrap_or_default().into(), argument.column),
        };
        let mut cells =
            vec![(if is_phrase { &signature.name } else { &row.action }.clone(), row.place.column)];
        for (parameter, argument) in signature.parameters.iter().zip(&call.arguments) {
            match parameter.need {
                Need::Rest => cells.extend(call.rest.iter().map(cell)),
                _ => cells.push(
                    argument.as_ref().map_or((String::new(), row.place.column + cells.len() as u32), cell),
                ),
            }
        }
        while cells.last().is_some_and(|(text, _)| text.is_empty()) {
            cells.pop();
        }
        let result =
            row.cells.iter().rfind(|cell| cell.text.starts_with(">>")).filter(|_| call.result.is_some());
        cells.extend(result.map(|cell| (cell.text.clone(), cell.column)));
        let control = signature.parameters.iter().position(|parameter| parameter.kind == Kind::Control);
        Some(Self { cells, control: control.map(|index| index + 1) })
    }

    /// What turns the current row into the one that was tried.
    pub fn changes(&self, tried: &[String], stopped: &Stopped, case: Option<Found<'_>>) -> Vec<Change> {
        let Some(row) = &stopped.row else { return Vec::new() };
        let is_same_word =
            self.cells.first().zip(tried.first()).is_some_and(|((own, _), new)| key(own) == key(new));
        let mut changes = Vec::new();
        for index in 0..self.cells.len().max(tried.len()) {
            let own = self.cells.get(index).cloned().unwrap_or((String::new(), row.column + index as u32));
            let to = tried.get(index).map_or("", |text| text.trim());
            if own.0 == to {
                continue;
            }
            let mut change =
                Change { place: row.in_column(own.1), from: Some(own.0), to: vec![to.into()], note: None };
            if is_same_word {
                change.trace_value(stopped, case);
            }
            if is_same_word && self.control == Some(index) {
                change.trace_name(stopped);
            }
            changes.push(change);
        }
        changes
    }
}

impl Change {
    /// A cell that only passes on a parameter or a table's column is right, and the value's own cell is wrong.
    fn trace_value(&mut self, stopped: &Stopped, case: Option<Found<'_>>) {
        let (plan, passed_on) = (&*stopped.plan, self.place.clone());
        let variable = |change: &Self| Some(key(change.from.as_ref()?.strip_prefix('#')?));
        if self.to.iter().any(|text| text.starts_with('#')) {
            return;
        }
        for (row, call) in stopped.callers.iter().rev().filter_map(|place| call_at(plan, place)) {
            let (Some(name), Callee::Defined(id) | Callee::Outcome(id)) = (variable(self), call.callee)
            else {
                break;
            };
            let parameters = &plan.routines[id].signature.parameters;
            let Some(index) = parameters.iter().position(|parameter| key(&parameter.name) == name) else {
                break;
            };
            let column = call.arguments[index]
                .as_ref()
                .map_or(row.place.column + 1 + index as u32, |given| given.column);
            (self.place, self.from) =
                (row.place.in_column(column), Some(text_at(row, column).unwrap_or_default().into()));
        }
        if let (Some(name), Some(case)) = (variable(self), case)
            && let Block::Table(run) = case.content()
            && let Ok(column) = run.table.column(&name)
        {
            let (table, row) = (&run.table, run.cases[case.index].row);
            self.place = table.rows[row].row.place.in_column(table.columns[column].column);
            self.from = Some(table.text(row, column).into());
        }
        if self.place != passed_on {
            self.note = Some(format!("{passed_on} gets its value from there."));
        }
    }

    /// A name from an interface map is corrected in the map, for all the rows that use it.
    fn trace_name(&mut self, stopped: &Stopped) {
        let mapped = |name: &str| stopped.scope.mapped_control(name).ok().flatten();
        let Some(target) = self.from.as_deref().and_then(mapped) else { return };
        let is_whole_entry = target.values.is_empty() && target.rows.is_empty() && target.headings.is_empty();
        if let Some((name, place)) = target.entry.filter(|_| is_whole_entry && mapped(&self.to[0]).is_none())
        {
            self.note =
                Some(format!("That is the map's entry for `{name}`, so it mends every row that uses it."));
            (self.place, self.from) = (place, Some(target.recognition));
        }
    }
}
