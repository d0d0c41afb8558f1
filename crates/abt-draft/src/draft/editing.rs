//! What a tester changes by hand.

use std::sync::Arc;

use abt_cluster::name::{fold, key, suggest};
use abt_cluster::{Need, Returns, Source};
use abt_sheet::Problem;

use super::recording::takes_password;
use super::{Draft, State};
use crate::expression::variables_in;
use crate::item::{Item, RowId};
use crate::step::{Cell, Step, is_heading};

impl Draft {
    /// `cells` are as they are written in a sheet, with the action first.
    pub fn edit(&mut self, id: RowId, cells: &[String]) -> Result<(), Problem> {
        let index = self.position(id).ok_or_else(gone)?;
        let old = &self.state.items[index];
        let written = self.writer_after(index).row(old);
        let mut item = self.written_item(id, cells)?;
        // A cell that is left alone keeps its value, which a variable or a password's name stands for.
        for (index, cell) in item.step.cells.iter_mut().enumerate() {
            match (written.get(index + 1) == cells.get(index + 1), old.step.cells.get(index), &mut *cell) {
                (true, Some(before), _) => *cell = before.clone(),
                (_, Some(Cell::Read { value: before, .. }), Cell::Read { value, .. }) => {
                    value.clone_from(before)
                }
                (_, Some(Cell::Password(_)), Cell::Text(text))
                    if key(&old.step.action) == key(&item.step.action) =>
                {
                    *cell = Cell::Password(text.clone());
                }
                _ => {}
            }
        }
        if item.step != old.step {
            item.is_kept = old.is_kept;
            self.remember();
            self.learn_from(&item);
            self.change().items[index] = item;
        }
        Ok(())
    }

    /// Adds a row that the tester wrote, at the end or after another.
    pub fn insert(&mut self, after: Option<RowId>, cells: &[String]) -> Result<RowId, Problem> {
        let index =
            after.map_or(Ok(self.state.items.len()), |id| Ok(self.position(id).ok_or_else(gone)? + 1))?;
        let id = self.new_id();
        let item = self.written_item(id, cells)?;
        self.remember();
        self.learn_from(&item);
        self.change().items.insert(index, item);
        Ok(id)
    }

    pub fn remove(&mut self, id: RowId) -> bool {
        let Some(index) = self.position(id) else { return false };
        self.remember();
        self.change().items.remove(index);
        true
    }

    /// With no row to go before, it goes to the end.
    pub fn move_before(&mut self, id: RowId, before: Option<RowId>) -> bool {
        let to = before.map_or(Some(self.state.items.len()), |before| self.position(before));
        let Some((from, to)) = self.position(id).zip(to) else { return false };
        self.remember();
        let items = &mut self.change().items;
        let item = items.remove(from);
        items.insert(if to > from { to - 1 } else { to }, item);
        true
    }

    pub fn clear(&mut self) {
        self.remember();
        let name = self.change().name.clone();
        self.state = Arc::new(State { name, ..State::default() });
    }

    fn written_item(&self, id: RowId, cells: &[String]) -> Result<Item, Problem> {
        let action = cells.first().map_or(String::new(), |action| fold(action));
        let filled = cells.iter().rposition(|cell| !cell.trim().is_empty()).unwrap_or(0);
        let cells = cells.iter().take(filled + 1).skip(1).map(|cell| Cell::Written(cell.clone())).collect();
        let is_comment = action.starts_with("//");
        if !is_comment && self.callee(&action).is_none() {
            return Err(self.unknown_action(&action));
        }
        let mut item = self.item(id, Step { action: self.hide_in_comment(action), cells });
        item.step.cells = item
            .cells()
            .map(|(cell, parameter)| match cell {
                Cell::Written(text)
                    if parameter.is_some_and(|each| takes_password(&item, each))
                        && self.is_no_expression(text) =>
                {
                    Cell::Password(text.clone())
                }
                _ => cell.clone(),
            })
            .collect();
        if !is_comment {
            check_cells(&item)
                .map_err(|Problem { message, hint }| Problem::new(self.hide(&message), self.hide(&hint)))?;
        }
        Ok(item)
    }

    fn hide_in_comment(&self, action: String) -> String {
        if action.starts_with("//") { self.hide(&action) } else { action }
    }

    /// Whether a cell that starts with `#` is a password that does, since it reads nothing that a run could have.
    fn is_no_expression(&self, text: &str) -> bool {
        let is_set = |name: &String| {
            let is_read = |item: &Item| matches!(item.step.result(), Some(Cell::Read { name: own, .. }) if key(own) == *name);
            self.given(name).is_some() || abt_secrets::suggests_secret(name) || self.leaves().any(is_read)
        };
        text.starts_with('#') && (Source::of_text(text).is_err() || !variables_in(text).iter().all(is_set))
    }

    fn unknown_action(&self, action: &str) -> Problem {
        if action.is_empty() {
            return Problem::new("this row has no action", "start it with a word such as `click`");
        }
        if is_heading(action) {
            return Problem::new(
                format!("`{action}` is a heading, and these rows are one case"),
                "add it in the workbook",
            );
        }
        let actions = self.actions();
        let words =
            self.known.vocabulary.words().iter().chain(actions.iter().map(|action| &*action.signature));
        let hint = suggest(action, words.map(|word| word.name.as_str()), "look for the word that you need");
        Problem::new(format!("there is no action `{}`", self.hide(action)), hint)
    }
}

pub(super) fn gone() -> Problem {
    Problem::new("this row is no longer there", "choose it again")
}

fn check_cells(item: &Item) -> Result<(), Problem> {
    let (signature, arguments) = (&item.signature, item.step.arguments().collect::<Vec<_>>());
    let wrong = |what: String| {
        Err(Problem::new(
            format!("`{}` {what}", signature.name),
            format!("the row is written: {}", signature.usage()),
        ))
    };
    for (index, parameter) in signature.parameters.iter().enumerate() {
        match arguments.get(index).filter(|cell| ***cell != Cell::blank()) {
            None if parameter.need == Need::Required => {
                return wrong(format!("needs its `{}`", parameter.name));
            }
            Some(Cell::Text(text)) => {
                parameter.check.map_or(Ok(()), |check| check(&text.as_str().into(), None))?
            }
            _ => {}
        }
    }
    for cell in &arguments {
        if let Cell::Written(text) = cell {
            Source::of_text(text)?;
        }
    }
    let takes_rest = signature.parameters.last().is_some_and(|last| last.need == Need::Rest);
    match item.step.result() {
        _ if arguments.len() > signature.parameters.len() && !takes_rest => {
            wrong("has too many cells".into())
        }
        None if signature.needs_result() => wrong("needs a variable for its result".into()),
        Some(_) if signature.returns == Returns::Nothing => wrong("gives no result to keep".into()),
        _ => Ok(()),
    }
}
