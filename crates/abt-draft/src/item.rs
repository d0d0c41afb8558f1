//! A row of the draft, with the rows that it stands for.

use std::sync::Arc;

use abt_cluster::{Kind, Parameter, Role, Scope, Signature};
use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::step::{Cell, Step};

/// Stays with a row through every change, and is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RowId(pub(crate) u64);

#[derive(Clone)]
pub struct Item {
    pub id: RowId,
    pub step: Step,
    pub signature: Arc<Signature>,
    /// The defined action that it calls.
    pub action: Option<Arc<Action>>,
    pub folded: Vec<Item>,
    /// The checks that its action makes after the last of the folded rows, which nobody has seen hold.
    pub assumed: Vec<(Step, Scope)>,
    /// The tester has unfolded it, so it does not fold again by itself.
    pub is_kept: bool,
}

impl Item {
    pub fn new(id: RowId, step: Step, signature: Arc<Signature>, action: Option<Arc<Action>>) -> Self {
        Self { id, step, signature, action, folded: Vec::new(), assumed: Vec::new(), is_kept: false }
    }

    /// The rows as they were recorded.
    pub fn leaves(&self) -> Vec<&Item> {
        if self.folded.is_empty() { vec![self] } else { self.folded.iter().flat_map(Self::leaves).collect() }
    }

    pub fn holds(&self, id: RowId) -> bool {
        self.id == id || self.folded.iter().any(|item| item.holds(id))
    }

    pub fn cells(&self) -> impl Iterator<Item = (&Cell, Option<&Parameter>)> {
        self.step.cells.iter().zip(self.step.parameters(&self.signature))
    }

    pub fn control(&self) -> Option<&str> {
        self.cells()
            .find(|(_, parameter)| parameter.is_some_and(|each| each.kind == Kind::Control))?
            .0
            .value()
    }

    pub fn is_check(&self) -> bool {
        self.signature.role == Role::Check
    }

    /// Whether it is a check, or calls an action that makes one.
    pub fn checks(&self) -> bool {
        self.is_check()
            || self.action.as_ref().is_some_and(|action| action.checks())
            || self.folded.iter().any(Self::checks)
    }
}
