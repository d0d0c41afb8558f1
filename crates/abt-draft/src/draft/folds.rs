//! Folds rows into the project's own words, and unfolds them.

use std::sync::Arc;

use abt_cluster::{Kind, Role, Scope};

use super::Draft;
use crate::action::Action;
use crate::folding::{Match, is_same_control, matching};
use crate::item::{Item, RowId};
use crate::step::Cell;

impl Draft {
    /// Puts the rows that this one stands for in its place. They do not fold again by themselves.
    pub fn unfold(&mut self, id: RowId) -> bool {
        let Some(index) = self.position(id).filter(|index| !self.state.items[*index].folded.is_empty())
        else {
            return false;
        };
        self.remember();
        self.unfold_at(index);
        true
    }

    fn unfold_at(&mut self, index: usize) {
        let items = &mut self.change().items;
        let rows = std::mem::take(&mut items[index].folded);
        items.splice(index..=index, rows.into_iter().map(|row| Item { is_kept: true, ..row }));
    }

    /// Puts what `change` makes of a recorded row in its place, and folds anew what that row was a part of.
    pub(super) fn rework(&mut self, id: RowId, change: impl FnOnce(Item) -> Vec<Item>) -> bool {
        let holds_it = |item: &Item| item.leaves().iter().any(|leaf| leaf.id == id);
        let Some(index) = self.state.items.iter().position(holds_it) else { return false };
        let outer = self.change().items.remove(index);
        let mut rows: Vec<Item> = outer.leaves().into_iter().cloned().collect();
        let at = rows.iter().position(|row| row.id == id).unwrap_or_default();
        let changed = change(rows.remove(at));
        rows.splice(at..at, changed);
        let mut next = index;
        for row in rows {
            self.change().items.insert(next, row);
            next = self.fold_up_to(next) + 1;
        }
        if next == index + 1 && outer.id != id && !self.state.items[index].folded.is_empty() {
            self.change().items[index].id = outer.id;
        }
        // The change can complete a body that ends further down.
        while next < self.state.items.len() {
            next = self.fold_up_to(next) + 1;
        }
        true
    }

    /// Folds the rows that end at this index, if they are the body of an action. Gives the index that the row has then.
    pub(super) fn fold_up_to(&mut self, last: usize) -> usize {
        let Some((first, action, found)) = self.best_fold(last) else {
            return self.unfold_if_refuted(last);
        };
        let id = self.new_id();
        let items = &mut self.change().items;
        let folded = items.drain(first..=last).collect();
        let call = Item::new(id, found.call, action.signature.clone(), Some(action));
        items.insert(first, Item { folded, assumed: found.assumed, ..call });
        first
    }

    /// The one that takes the most rows, and then the one that adds the fewest checks of its own.
    fn best_fold(&self, last: usize) -> Option<(usize, Arc<Action>, Match)> {
        let actions = self.actions();
        let longest = actions.iter().filter_map(|action| Some(action.body.as_ref()?.lines.len())).max()?;
        let (mut rows, mut best) = (Vec::new(), None);
        for (first, item) in self.state.items[..=last].iter().enumerate().rev() {
            rows.splice(0..0, item.leaves());
            if item.is_kept || rows.len() > longest {
                break;
            }
            if first == last && !item.folded.is_empty() {
                continue;
            }
            let matches = actions
                .iter()
                .filter_map(|action| Some((action, matching(action, &rows, &|key| self.given(key))?)));
            let fewest = matches.min_by_key(|(_, found)| found.unrecorded);
            best = fewest.map(|(action, found)| (first, action.clone(), found)).or(best);
        }
        best
    }

    /// An action whose last checks were not recorded is wrong for a tester who meant it to fail, as with a wrong
    /// password. The next row can tell: it checks the same thing for another value, or fills in the same field again.
    fn unfold_if_refuted(&mut self, last: usize) -> usize {
        let items = &self.state.items;
        let (row, before) = (&items[last], items[..last].iter().rposition(|item| !item.is_check()));
        let Some(index) = before.filter(|index| !items[*index].assumed.is_empty()) else { return last };
        let (call, nowhere) = (&items[index], Scope::default());
        let lines = call.action.iter().flat_map(|action| &action.body).flat_map(|body| &body.lines);
        let scope = lines.map(|line| &line.scope).next_back().unwrap_or(&nowhere);
        let is_on = |control: Option<&str>| match (control, row.control()) {
            (Some(one), Some(other)) => is_same_control(one, other, scope),
            (one, other) => one == other,
        };
        let expects_otherwise = call.assumed.iter().any(|check| {
            let check = self.item(RowId(0), check.clone());
            let expected = |item: &Item| {
                let whole =
                    item.cells().find(|(_, parameter)| parameter.is_some_and(|each| each.name == "expected"));
                whole.and_then(|(cell, _)| cell.value().map(abt_cluster::name::fold))
            };
            let is_single = check.step.arguments().count() <= 1 + usize::from(check.control().is_some());
            is_single
                && check.signature.name == row.signature.name
                && is_on(check.control())
                && expected(&check) != expected(row)
        });
        let fills = |item: &Item| {
            let has_value =
                item.cells().any(|(_, parameter)| parameter.is_some_and(|each| each.kind != Kind::Control));
            item.signature.role == Role::Action && item.control().is_some() && has_value
        };
        // An action that leaves its form open, as for the next entry of a list, is done again with other values.
        let is_password = |item: &Item| item.step.cells.iter().any(|cell| matches!(cell, Cell::Password(_)));
        let tries_again = fills(row)
            && call.leaves().into_iter().any(is_password)
            && call.leaves().into_iter().any(|earlier| fills(earlier) && is_on(earlier.control()));
        if !expects_otherwise && !tries_again {
            return last;
        }
        let added = call.folded.len() - 1;
        self.unfold_at(index);
        last + added
    }
}
