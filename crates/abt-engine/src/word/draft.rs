//! A row as a word's own check sees it, before the run.

use std::cell::Cell;

use abt_cluster::{Signature, Value};

use crate::error::Result;
use crate::settings::{Setting, WordSettings};

/// A row that `abt check` is looking at. `#[action(check = function)]` gives it to that function.
pub struct Draft<'a> {
    pub(super) signature: &'a Signature,
    /// For each parameter.
    pub(super) cells: Vec<Vec<Option<&'a Value>>>,
    pub(super) settings: &'a WordSettings,
    /// A setting could not be read, which says nothing about the row.
    pub(super) is_undecided: Cell<bool>,
}

impl<'a> Draft<'a> {
    /// The values of a parameter's cells, with `None` for each that only the run can work out.
    pub fn values(&self, parameter: &str) -> &[Option<&'a Value>] {
        self.index_of(parameter).map_or(&[], |index| &self.cells[index])
    }

    /// `None` for a blank cell and for an expression.
    pub fn value(&self, parameter: &str) -> Option<&'a Value> {
        *self.values(parameter).first()?
    }

    /// How many cells the parameter has.
    pub fn count(&self, parameter: &str) -> usize {
        self.values(parameter).len()
    }

    /// An error, as for an environment variable that only the nightly job has, is no mistake of the row.
    pub fn setting<T: Setting>(&self) -> Result<Option<T>> {
        self.settings.get().inspect_err(|_| self.is_undecided.set(true))
    }

    /// As [`Context::setting_for`](crate::Context::setting_for).
    pub fn setting_for<T: Setting>(&self, entry: &str) -> Result<Option<T>> {
        self.settings.get_for(entry).inspect_err(|_| self.is_undecided.set(true))
    }

    pub(super) fn index_of(&self, parameter: &str) -> Option<usize> {
        self.signature.parameters.iter().position(|each| each.name == parameter)
    }
}
