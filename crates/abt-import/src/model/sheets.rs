//! Writes models as a workbook: a cluster for each, a data sheet for each path, and the actions.

use std::collections::BTreeSet;

use abt_sheet::write::Style;

use super::{Column, Model, Models, Steps};
use crate::book::{Row, Sheet};
use crate::cells::Names;
use crate::data::{FIELD_COLUMNS, FIELDS_SHEET};
use crate::{Book, Fault, Shape};

const MOST_PATHS: usize = 500;
const MOST_CELLS: usize = 2_000_000;
const LONGEST_NAME: usize = 80;

struct Writer {
    columns: Vec<Column>,
    /// For each column, the value that a model with no list of its own gets.
    made_up: Vec<String>,
    data_sheets: Vec<Sheet>,
    cells: usize,
}

impl Models {
    pub fn into_book(self, shape: Shape) -> Result<Book, Fault> {
        let mut random = fastrand::Rng::with_seed(1);
        let made_up = self.columns.iter().map(|column| match column.field {
            Some((Some(stereotype), true)) => stereotype.value(&mut random),
            _ => "<empty>".into(),
        });
        let mut writer =
            Writer { made_up: made_up.collect(), columns: self.columns, data_sheets: Vec::new(), cells: 0 };
        let (mut sheets, mut clusters) = (Vec::new(), Names::default());
        for mut model in self.models {
            model.make_names_unique();
            let name = clusters.unique(&model.name, "Model");
            let mut sheet = Sheet::new(&name);
            sheet.at(model.line).heading(["cluster", &name]);
            sheet.rows.append(&mut model.head.rows);
            if !model.states.is_empty() {
                let has_columns = writer.game(&model, &mut sheet);
                if has_columns && shape != Shape::Game {
                    writer.paths(&model, &mut sheet)?;
                }
            }
            sheets.push(sheet);
        }
        let fields = (!writer.data_sheets.is_empty()).then(|| writer.fields());
        sheets.append(&mut writer.data_sheets);
        sheets.extend(
            (!self.actions.rows.is_empty()).then(|| Sheet { name: "actions".into(), ..self.actions }),
        );
        sheets.extend(fields);
        Ok(Book { sheets, has_lines: true, ..Book::default() })
    }
}

impl Model {
    fn make_names_unique(&mut self) {
        let mut states = Names::default();
        // A semicolon parts the situations that a move can lead to.
        self.states
            .iter_mut()
            .for_each(|state| state.name = states.unique(&state.name.replace(';', ","), "unnamed"));
        for moves in self.moves_by_state() {
            let mut names = Names::default();
            for index in moves {
                let own = &mut self.moves[index];
                own.name = names.unique(&own.name, &format!("to {}", self.states[own.to].name));
            }
        }
    }
}

fn columns_of<'a>(steps: impl Iterator<Item = &'a Steps>, all: &[Column]) -> [Vec<usize>; 2] {
    let used: BTreeSet<usize> = steps.flat_map(|steps| &steps.columns).copied().collect();
    let (data, oracles) = used.into_iter().partition(|index| all[*index].field.is_some());
    [data, oracles]
}

impl Writer {
    /// A column's cell in a row of data. Shorter lists start over.
    fn value(&self, column: usize, row: usize) -> String {
        let values = &self.columns[column].values;
        values.get(row % values.len().max(1)).unwrap_or(&self.made_up[column]).clone()
    }

    /// Returns whether the model has any columns.
    fn game(&self, model: &Model, sheet: &mut Sheet) -> bool {
        let steps =
            model.states.iter().map(|state| &state.steps).chain(model.moves.iter().map(|each| &each.steps));
        let columns = columns_of(steps, &self.columns).concat();
        if !columns.is_empty() || !model.reset.iter().all(Row::is_comment) {
            sheet.heading(["reset"]);
        }
        for &column in &columns {
            sheet.step(["set variable", &self.columns[column].name, &self.value(column, 0)]);
        }
        sheet.rows.extend_from_slice(&model.reset);
        let reached = model.reached();
        for ((state, moves), is_reached) in model.states.iter().zip(model.moves_by_state()).zip(reached) {
            sheet.at(state.line).heading(["situation", &state.name]);
            if !is_reached {
                sheet.mark(&format!(
                    "nothing leads to `{}` from the start: add a move, or delete it",
                    state.name
                ));
            }
            sheet.rows.extend_from_slice(&state.steps.rows);
            for each in moves.into_iter().map(|index| &model.moves[index]) {
                let (weight, guard) = (each.weight.map(|weight| weight.to_string()), each.guard.as_deref());
                let to = &model.states[each.to].name;
                sheet.at(each.line).definition([
                    "move",
                    &each.name,
                    to,
                    &weight.unwrap_or_default(),
                    guard.unwrap_or(""),
                ]);
                sheet.rows.extend_from_slice(&each.steps.rows);
            }
        }
        let strategy = if model.strategy.is_empty() { &["all moves".into()][..] } else { &model.strategy };
        sheet
            .at(model.line)
            .heading(["play game".into(), model.states[0].name.clone()].iter().chain(strategy));
        !columns.is_empty()
    }

    fn paths(&mut self, model: &Model, sheet: &mut Sheet) -> Result<(), Fault> {
        let mut names = Names::default();
        for path in model.paths() {
            let moves = || path.iter().map(|index| &model.moves[*index]);
            let later = moves().flat_map(|each| [&each.steps, &model.states[each.to].steps]);
            let steps: Vec<&Steps> = [&model.states[0].steps].into_iter().chain(later).collect();
            let visited =
                [0].into_iter().chain(moves().map(|each| each.to)).map(|state| &*model.states[state].name);
            let route: String = visited.collect::<Vec<_>>().join(" > ").chars().take(LONGEST_NAME).collect();
            let (name, columns) =
                (names.unique(&route, ""), columns_of(steps.iter().copied(), &self.columns));
            let has_data = columns.iter().any(|columns| !columns.is_empty());
            sheet.heading([if has_data { "scenario" } else { "test case" }, &name]);
            for mut row in model.reset.iter().chain(steps.iter().flat_map(|steps| &steps.rows)).cloned() {
                // In the wrong place, the rest of a path would only run into errors.
                if let Some(rest) = row.cells[0].strip_prefix("check at ") {
                    row.cells[0] = format!("assert at {rest}");
                }
                sheet.rows.extend((!row.is_comment() && !row.is_mark()).then_some(row));
            }
            if has_data {
                let table = self.data_sheet(model.line, &route, &columns)?;
                sheet.heading(["run action table", &table, &name]);
            }
        }
        Ok(())
    }

    /// Returns the name of its table.
    fn data_sheet(
        &mut self,
        line: u32,
        route: &str,
        [data, oracles]: &[Vec<usize>; 2],
    ) -> Result<String, Fault> {
        let rows = data
            .iter()
            .chain(oracles)
            .map(|column| self.columns[*column].values.len())
            .max()
            .unwrap_or(0)
            .max(1);
        self.cells += rows * (data.len() + oracles.len());
        if self.data_sheets.len() == MOST_PATHS || self.cells > MOST_CELLS {
            let message =
                format!("the model needs more than {MOST_PATHS} data sheets, or {MOST_CELLS} cells in them");
            return Err(Fault::new(line, message, "import it with --game, or divide it"));
        }
        let name = format!("path {}", self.data_sheets.len() + 1);
        let mut sheet = Sheet::new(&name);
        sheet.at(line).definition(["table", &name]);
        sheet.comment(&format!("{route}. Each row above `end table` is a case."));
        let across = |cell: &dyn Fn(usize) -> String| -> Vec<String> {
            let gap = (!oracles.is_empty()).then(String::new);
            data.iter()
                .map(|column| cell(*column))
                .chain(gap)
                .chain(oracles.iter().map(|column| cell(*column)))
                .collect()
        };
        sheet.data(Style::Caption, across(&|column| self.columns[column].name.clone()));
        (0..rows).for_each(|row| sheet.data(Style::Data, across(&|column| self.value(column, row))));
        sheet.step(["end table"]);
        self.data_sheets.push(sheet);
        Ok(name)
    }

    fn fields(&self) -> Sheet {
        let mut sheet = Sheet { is_notes: true, ..Sheet::new(FIELDS_SHEET) };
        sheet.add(Style::Caption, FIELD_COLUMNS);
        for Column { name, values, field } in &self.columns {
            let Some((stereotype, is_required)) = field else { continue };
            let known = [
                name.as_str(),
                stereotype.map_or("", |own| own.name()),
                if *is_required { "yes" } else { "no" },
            ];
            sheet.add(Style::Data, known.into_iter().chain(values.iter().map(String::as_str)));
        }
        sheet
    }
}
