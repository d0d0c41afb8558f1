//! A defined action may end in checks that the tester did not record. To fold into it is wrong if they do not hold,
//! as after a wrong password.

use abt_cluster::name::fold;
use abt_cluster::{Kind, Role, Scope};

use super::Draft;
use super::folds::last_action;
use crate::folding::is_same_control;
use crate::item::{Item, RowId};
use crate::step::{Cell, Step};

/// What an action that fits the last rows would check after them.
pub struct Assumption {
    /// Each with the scope that its control is looked up in.
    pub checks: Vec<(Step, Scope)>,
    after: RowId,
    action: String,
}

impl Draft {
    /// For whoever can look at the page. One that was seen to hold is not asked about again.
    pub fn assumptions(&self) -> Vec<Assumption> {
        let folds = self.state.items.len().checked_sub(1).map_or(Vec::new(), |last| self.folds_up_to(last));
        let open = folds
            .into_iter()
            .filter(|each| !each.found.assumed.is_empty() && self.verdict(each) != Some(true));
        open.map(|each| Assumption {
            after: each.after,
            action: each.action.signature.name.clone(),
            checks: each.found.assumed,
        })
        .collect()
    }

    /// Folds the rows anew, with what the page has shown. Returns whether that is news.
    pub fn settle(&mut self, assumption: &Assumption, holds: bool) -> bool {
        let Assumption { after, action, .. } = assumption;
        self.verdicts.insert((*after, action.clone()), holds) != Some(holds) && self.rework(*after, Some)
    }

    /// A new row can tell too: it expects something else of the same thing, or fills in the same password form again.
    pub(super) fn settle_by_row(&mut self, index: usize) {
        let (row, above) = (&self.state.items[index], &self.state.items[..index]);
        let Some(call) = above.iter().rfind(|item| !item.is_check()) else { return };
        let Some((_, scope)) = call.assumed.first() else { return };
        let is_on_it = |other: &Item| match (other.control(), row.control()) {
            (Some(one), Some(other)) => is_same_control(one, other, scope),
            (one, other) => one == other,
        };
        let contradicts = |check: Item| {
            let differs =
                sole_expected(&check).zip(sole_expected(row)).is_some_and(|(one, other)| one != other);
            differs && check.signature.name == row.signature.name && is_on_it(&check)
        };
        let leaves = call.leaves();
        // Any other form may stay open for the next entry.
        let has_password =
            leaves.iter().flat_map(|item| &item.step.cells).any(|cell| matches!(cell, Cell::Password(_)));
        let tries_again =
            has_password && fills(row) && leaves.iter().any(|earlier| fills(earlier) && is_on_it(earlier));
        if tries_again
            || call.assumed.iter().any(|(check, _)| contradicts(self.item(RowId(0), check.clone())))
        {
            let refuted = Assumption {
                checks: Vec::new(),
                after: last_action(&leaves),
                action: call.signature.name.clone(),
            };
            self.settle(&refuted, false);
        }
    }
}

fn values(item: &Item) -> Vec<(&Cell, &str)> {
    let named = item.cells().filter_map(|(cell, parameter)| Some((cell, parameter?)));
    named
        .filter(|(_, each)| each.kind != Kind::Control)
        .map(|(cell, each)| (cell, each.name.as_str()))
        .collect()
}

/// What a check of a whole text expects.
fn sole_expected(check: &Item) -> Option<String> {
    if let [(cell, "expected")] = values(check)[..] { cell.value().map(fold) } else { None }
}

fn fills(item: &Item) -> bool {
    item.signature.role == Role::Action && item.control().is_some() && !values(item).is_empty()
}
