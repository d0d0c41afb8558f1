//! Makes parameters of the values in chosen rows, for a defined action or for the table of a scenario.

use abt_cluster::name::key;
use abt_cluster::written::Names;
use abt_cluster::{Kind, Role};

use crate::expression::variables_in;
use crate::item::Item;
use crate::step::{Cell, is_choice};
use crate::variables::{SHORTEST_TELLING, Variable, is_typed, name_after};
use crate::writer::Writer;

/// Rows in which values have become parameters.
#[derive(Clone, Default)]
pub struct Template {
    /// Each with the value that was recorded.
    pub parameters: Vec<(String, Cell)>,
    /// Those of the parameters that are variables of the rows above.
    pub outer: Vec<Variable>,
    pub rows: Vec<Item>,
}

impl Template {
    /// Each row comes with whether it is chosen. With `takes_expected`, what the checks expect varies too.
    pub fn of(rows: &[(&Item, bool)], takes_expected: bool, mut writer: Writer) -> Self {
        let (mut template, mut names) = (Self::default(), Names::default());
        // A parameter must not hide a variable that the rows read or set.
        for cell in rows.iter().flat_map(|(item, _)| &item.step.cells) {
            match cell {
                Cell::Read { name, .. } => names.reserve(name),
                Cell::Written(text) => variables_in(text).iter().for_each(|name| names.reserve(name)),
                _ => {}
            }
        }
        writer.variables.iter().for_each(|variable| names.reserve(&variable.name));
        for &(item, is_chosen) in rows {
            let (mut row, written) = (item.clone(), writer.clone().row(item));
            for (index, (cell, parameter)) in item.cells().enumerate() {
                let (Some(value), Some(parameter), true) = (cell.value(), parameter, is_chosen) else {
                    continue;
                };
                let reads = written.get(index + 1).map_or(Vec::new(), |cell| variables_in(cell));
                let follows_from = |is_read: bool| {
                    writer
                        .variables
                        .iter()
                        .any(|each| each.is_read == is_read && reads.contains(&key(&each.name)))
                };
                let is_repeated = follows_from(false) && (item.is_check() || value.len() >= SHORTEST_TELLING);
                let is_last = index + 1 == item.step.arguments().count();
                let varies = match item.signature.role {
                    Role::Check => {
                        takes_expected && is_last && parameter.kind == Kind::Value && !is_choice(parameter)
                    }
                    _ => is_typed(item, parameter),
                };
                if !varies || is_repeated || follows_from(true) {
                    continue;
                }
                let mut wanted = name_after(item.control().unwrap_or(&parameter.name), "value");
                if item.is_check() && wanted != "expected" {
                    wanted = format!("expected {wanted}");
                }
                let hides_secret = writer.passwords.value_of(&key(&wanted)).is_some_and(|own| own != value);
                if hides_secret {
                    names.reserve(&wanted);
                }
                let is_safe = writer.passwords.found_in(&wanted).is_empty();
                let name = names.unique(if is_safe { &wanted } else { "" }, "value");
                row.step.cells[index] = Cell::Parameter { name: name.clone(), value: value.into() };
                template.parameters.push((name, cell.clone()));
            }
            writer.row(&row);
            template.rows.push(row);
        }
        template
    }
}
