//! Folds rows into the project's own words, and unfolds them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Draft;
use crate::action::Action;
use crate::folding::{Match, matching};
use crate::item::{Item, RowId};

pub(super) struct Fold {
    /// The index of its first row.
    pub first: usize,
    /// The last recorded action in it, whose outcome its assumed checks are about.
    pub after: RowId,
    pub action: Arc<Action>,
    pub found: Match,
}

impl Draft {
    /// Puts the rows that this one stands for in its place. They do not fold again by themselves.
    pub fn unfold(&mut self, id: RowId) -> bool {
        let Some(index) = self.position(id).filter(|index| !self.state.items[*index].folded.is_empty())
        else {
            return false;
        };
        self.remember();
        let items = &mut self.change().items;
        let rows = std::mem::take(&mut items[index].folded);
        items.splice(index..=index, rows.into_iter().map(|row| Item { is_kept: true, ..row }));
        true
    }

    /// Puts what `change` makes of a recorded row in its place, and folds anew what that row was a part of.
    pub(super) fn rework(&mut self, id: RowId, change: impl FnOnce(Item) -> Option<Item>) -> bool {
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
        let Some(fold) = self.best_fold(last) else { return last };
        let is_proven = self.verdict(&fold) == Some(true);
        let Fold { first, action, found, .. } = fold;
        let id = self.new_id();
        let items = &mut self.change().items;
        let folded = items.drain(first..=last).collect();
        let call = Item::new(id, found.call, action.signature.clone(), Some(action));
        items.insert(
            first,
            Item { folded, assumed: if is_proven { Vec::new() } else { found.assumed }, ..call },
        );
        first
    }

    /// The one that takes the most rows. Of those, one whose further checks were seen to hold says the most, and
    /// otherwise the one with the fewest such checks is the safest.
    fn best_fold(&self, last: usize) -> Option<Fold> {
        let is_new = |fold: &Fold| fold.first < last || self.state.items[last].folded.is_empty();
        let folds = self.folds_up_to(last).into_iter().filter(is_new);
        folds.filter(|fold| self.verdict(fold) != Some(false)).min_by_key(|fold| {
            let (is_proven, count) = (self.verdict(fold) == Some(true), fold.found.unrecorded);
            (fold.first, Reverse(is_proven.then_some(count)), count)
        })
    }

    /// Every way to fold rows that end at this index.
    pub(super) fn folds_up_to(&self, last: usize) -> Vec<Fold> {
        let actions = self.actions();
        let longest = actions.iter().filter_map(|action| Some(action.body.as_ref()?.lines.len())).max();
        let (mut rows, mut folds) = (Vec::new(), Vec::new());
        for (first, item) in self.state.items[..=last].iter().enumerate().rev() {
            rows.splice(0..0, item.leaves());
            if item.is_kept || Some(rows.len()) > longest {
                break;
            }
            for action in &actions {
                let found = matching(action, &rows, &|key| self.given(key));
                folds.extend(found.map(|found| Fold {
                    first,
                    after: last_action(&rows),
                    action: action.clone(),
                    found,
                }));
            }
        }
        folds
    }

    /// Whether the checks that it assumes were seen to hold, or not to hold.
    pub(super) fn verdict(&self, fold: &Fold) -> Option<bool> {
        let verdict = self.verdicts.get(&(fold.after, fold.action.signature.name.clone()));
        verdict.copied().filter(|_| !fold.found.assumed.is_empty())
    }
}

/// `rows` is not empty.
pub(super) fn last_action(rows: &[&Item]) -> RowId {
    rows.iter().rfind(|row| !row.is_check()).unwrap_or(&rows[0]).id
}
