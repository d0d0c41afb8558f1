//! Takes in what a tester does.

use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::written::Names;
use abt_cluster::{Kind, Parameter, Signature, Usage, grammar_words};
use abt_secrets::{Secrecy, suggests_secret};

use super::Draft;
use crate::action::Action;
use crate::item::{Item, RowId};
use crate::passwords::in_address;
use crate::step::{Cell, Step};
use crate::variables::name_after;

impl Draft {
    /// The id stays good for [`replace`](Self::replace) and [`retract`](Self::retract) when the row is folded.
    pub fn add(&mut self, step: Step) -> RowId {
        self.remember();
        let id = self.new_id();
        let item = self.item(id, step);
        self.learn_from(&item);
        self.change().items.push(item);
        let index = self.fold_up_to(self.state.items.len() - 1);
        self.settle_by_row(index);
        id
    }

    /// For a field that is edited again. `false` if the row is gone.
    pub fn replace(&mut self, id: RowId, mut step: Step) -> bool {
        let Some(old) = self.leaves().find(|item| item.id == id).cloned() else { return false };
        for (cell, before) in step.cells.iter_mut().zip(&old.step.cells) {
            // A field that shows its password now is still a password field.
            if let (Cell::Text(text), Cell::Password(_)) = (&*cell, before) {
                *cell = Cell::Password(text.clone());
            }
        }
        self.forget_passwords_of(&old);
        let item = Item { is_kept: old.is_kept, ..self.item(id, step) };
        self.learn_from(&item);
        self.rework(id, |_| Some(item))
    }

    /// Takes back a row that turned out to be a part of another.
    pub fn retract(&mut self, id: RowId) -> bool {
        self.rework(id, |_| None)
    }

    /// The cells that the step would have as the next row.
    pub fn preview(&self, step: &Step) -> Vec<String> {
        let (item, mut writer) =
            (self.item(RowId(0), step.clone()), self.writer_after(self.state.items.len()));
        passwords_in(&item).for_each(|password| writer.passwords.learn(password));
        writer.row(&item)
    }

    /// What a row's first cell names.
    pub(super) fn callee(&self, name: &str) -> Option<(Arc<Signature>, Option<Arc<Action>>)> {
        if let Some(word) = self.known.word(name) {
            return Some((Arc::new(word.clone()), None));
        }
        let name = key(name);
        let defined = self.actions().into_iter().find(|action| key(&action.signature.name) == name);
        let grammar = || grammar_words().find(|(word, is_heading)| !is_heading && word.name == name);
        defined
            .map(|action| (action.signature.clone(), Some(action)))
            .or_else(|| Some((Arc::new(grammar()?.0.clone()), None)))
    }

    /// Tells the passwords among the step's cells, and gives its variable a name of its own.
    pub(super) fn item(&self, id: RowId, step: Step) -> Item {
        let (signature, action) =
            self.callee(&step.action).unwrap_or_else(|| (Arc::new(Signature::new(&step.action)), None));
        let cells = step.cells.into_iter().map(|cell| match cell {
            Cell::Read { name, value } => Cell::Read { name: self.new_variable(&name, id), value },
            _ => cell.understood(),
        });
        let mut item = Item::new(id, Step { action: step.action, cells: cells.collect() }, signature, action);
        let as_password = |(cell, parameter): (&Cell, Option<&Parameter>)| match cell {
            Cell::Text(text) if parameter.is_some_and(|each| takes_password(&item, each)) => {
                Cell::Password(text.clone())
            }
            _ => cell.clone(),
        };
        item.step.cells = item.cells().map(as_password).collect();
        item
    }

    fn new_variable(&self, wish: &str, row: RowId) -> String {
        let mut names = Names::default();
        for cell in self.leaves().filter(|item| item.id != row).filter_map(|item| item.step.result()) {
            if let Cell::Read { name, .. } = cell {
                names.reserve(name);
            }
        }
        self.known
            .variables
            .keys()
            .chain(self.known.secrets.iter().map(|(name, _)| name))
            .for_each(|name| names.reserve(name));
        let name = name_after(if self.passwords.found_in(wish).is_empty() { wish } else { "" }, "text");
        // The names of passwords stay free.
        names.unique(&if name.starts_with("password") { format!("shown {name}") } else { name }, "text")
    }

    pub(super) fn learn_from(&mut self, item: &Item) {
        for password in passwords_in(item) {
            self.passwords.name(password);
        }
    }

    /// What a field held while it was typed into is no password, unless another row has it or a later one shows it.
    fn forget_passwords_of(&mut self, old: &Item) {
        for password in passwords_in(old) {
            let is_elsewhere = self.leaves().filter(|item| item.id != old.id).any(|item| {
                let shows = |cell: &Cell| {
                    item.id > old.id && cell.value().is_some_and(|text| text.contains(password))
                };
                passwords_in(item).any(|other| other == password) || item.step.cells.iter().any(shows)
            });
            if !is_elsewhere {
                self.passwords.forget(password);
            }
        }
    }
}

fn passwords_in(item: &Item) -> impl Iterator<Item = &str> {
    let passwords = item.step.cells.iter().filter_map(|cell| match cell {
        Cell::Password(value) => Some(value.as_str()),
        Cell::Text(text) => in_address(text),
        _ => None,
    });
    passwords.filter(|password| !password.is_empty())
}

/// As `abt check` judges it, for a field whose password is revealed and for a row that the tester writes.
pub(super) fn takes_password(item: &Item, parameter: &Parameter) -> bool {
    let is_secret_field =
        || item.control().is_some_and(|control| Secrecy::of(control, None, &[]) == Secrecy::Likely);
    parameter.kind == Kind::Secret
        || suggests_secret(&parameter.name)
        || (parameter.usage == Usage::Typed && is_secret_field())
}
