//! The project's interface maps, as far as a recorded row can use them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use abt_browser::{Error, ErrorKind, Locator, Result};
use abt_cluster::{Plan, Scope, Target};
use abt_engine::locator_of;
use abt_scripts::agent::Purpose;
use abt_scripts::record::{SLOTS, Shape};

#[derive(Clone, Default)]
pub struct Map {
    /// One for each different set of maps.
    scopes: Vec<Scope>,
    types: BTreeMap<String, String>,
}

impl Map {
    /// `control_types` are the project's own `Type=` names.
    pub fn of<'a>(
        plans: impl IntoIterator<Item = &'a Plan>,
        control_types: &BTreeMap<String, String>,
    ) -> Self {
        Self::of_scopes(plans.into_iter().flat_map(|plan| &plan.scopes), control_types)
    }

    pub fn of_scopes<'a>(
        scopes: impl IntoIterator<Item = &'a Scope>,
        control_types: &BTreeMap<String, String>,
    ) -> Self {
        let mut known = vec![vec![]];
        let is_new = |scope: &&Scope| {
            let controls = scope.mapped_controls();
            !known.contains(&controls) && {
                known.push(controls);
                true
            }
        };
        Self { scopes: scopes.into_iter().filter(is_new).cloned().collect(), types: control_types.clone() }
    }

    /// What a run would look for, given this cell.
    pub fn locator(&self, cell: &str) -> Result<Locator> {
        locator_of(cell, self.target(cell)?.unwrap_or_else(|| Target::unmapped(cell)), &self.types)
    }

    /// The same for a cell of a defined action, which sees only the maps of its own workbook.
    pub(crate) fn locator_in(&self, scope: &Scope, cell: &str) -> Option<Locator> {
        let target = scope.mapped_control(cell).ok()?.unwrap_or_else(|| Target::unmapped(cell));
        locator_of(cell, target, &self.types).ok()
    }

    /// Whether the cell is read as an entry of a map, or as a mistake in naming one.
    pub(crate) fn claims(&self, cell: &str) -> bool {
        !matches!(self.target(cell), Ok(None))
    }

    pub(crate) fn file_of(&self, cell: &str) -> Option<PathBuf> {
        Some(self.target(cell).ok()??.entry?.1.file.to_string().into())
    }

    /// Each entry, alone and in a row. One with an argument has a slot for it.
    pub(crate) fn shapes(&self) -> Vec<Shape> {
        let slot = SLOTS[0];
        let forms = |(name, parameters): (String, usize)| match parameters {
            0 => vec![format!("{name} in row {slot}"), name],
            1 => vec![format!("{name}({slot})")],
            _ => vec![],
        };
        let mut names: Vec<String> =
            self.scopes.iter().flat_map(Scope::mapped_controls).flat_map(forms).collect();
        names.sort_by_key(|name| (name.contains(" in row "), name.clone()));
        names.dedup();
        names.into_iter().filter_map(|name| self.shape(name)).collect()
    }

    pub(crate) fn shape(&self, name: String) -> Option<Shape> {
        Some(Shape { search: self.locator(&name).ok()?.search(Purpose::Any), name })
    }

    fn target(&self, cell: &str) -> Result<Option<Target>> {
        let found: Vec<_> =
            self.scopes.iter().filter_map(|scope| scope.mapped_control(cell).transpose()).collect();
        let first = found.iter().find(|target| target.is_ok()).or(found.first()).cloned();
        first
            .transpose()
            .map_err(|problem| Error::new(ErrorKind::Control, problem.message).with_hint(problem.hint))
    }
}
