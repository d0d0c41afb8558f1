//! Writes a feature's cases as rows.

use abt_sheet::write::Style;

use super::tree::{Argument, Feature, Table};
use super::{Pickle, Step, outlines};
use crate::Fault;
use crate::book::{MOST_BYTES, Row, Sheet, too_large};
use crate::cells::{Names, label, literal};

pub fn sheet(feature: &Feature, file_name: &str, workbooks: &[String]) -> Result<Sheet, Fault> {
    let (mut sheet, heading) = (Sheet::new(file_name), &feature.heading);
    sheet.at(heading.line.max(1));
    sheet.heading(["cluster", &label(&heading.name), &label(&heading.description.join(" "))]);
    sheet.step(["setting", "cases", "independent"]);
    workbooks.iter().for_each(|name| sheet.step(["use", name]));
    feature.uses.iter().for_each(|(line, path)| sheet.at(*line).step(["use", path]));

    let mut writer = Writer { sheet, cases: Names::default(), tables: Names::default(), bytes: 0 };
    for (rule, scenario) in feature.scenarios() {
        outlines::check(scenario)?;
        let mut pickles = feature.pickles_of(rule, scenario).peekable();
        if pickles.peek().is_none() {
            let pickle = Pickle { steps: Vec::new(), ..feature.pickle(rule, scenario, None, &[]) };
            writer.case(&pickle, "its examples have no rows")?;
        }
        pickles.try_for_each(|pickle| writer.case(&pickle, "it has no steps"))?;
    }
    Ok(writer.sheet)
}

struct Writer {
    sheet: Sheet,
    cases: Names,
    tables: Names,
    bytes: usize,
}

impl Writer {
    fn case(&mut self, pickle: &Pickle, why_empty: &str) -> Result<(), Fault> {
        let first_row = self.sheet.rows.len();
        let name = self.cases.unique(&pickle.case_name, "Scenario");
        let cells = ["test case".into(), name, label(&pickle.description)];
        self.sheet.at(pickle.line).heading(cells.into_iter().chain(pickle.tags.iter().map(|tag| label(tag))));
        if pickle.steps.is_empty() {
            self.sheet.step(["skip", why_empty]);
        }
        let tables: Vec<_> = pickle.steps.iter().flat_map(|step| self.step(step)).collect();
        for (name, table) in tables {
            self.table(&name, table);
        }
        self.bytes += self.sheet.rows[first_row..].iter().map(Row::bytes).sum::<usize>();
        if self.bytes > MOST_BYTES { Err(too_large(pickle.line)) } else { Ok(()) }
    }

    /// Returns the step's table, with the name that the row gives it.
    fn step<'a>(&mut self, step: &'a Step) -> Option<(String, &'a Table)> {
        let (mut cells, mut found) = (vec![step.keyword.into(), step.text.clone()], None);
        for argument in &step.arguments {
            cells.push(match argument {
                Argument::Text(text) => literal(text),
                Argument::Table(table) => {
                    let name = self.tables.unique(&format!("table of line {}", step.line), "");
                    found = Some((name.clone(), table));
                    name
                }
            });
        }
        self.sheet.at(step.line).step(cells);
        found
    }

    fn table(&mut self, name: &str, table: &Table) {
        let Some(((line, columns), rows)) = table.split_first() else { return };
        self.sheet.at(*line).definition(["table", name]);
        self.sheet.data(Style::Caption, columns.iter().map(|column| column_name(column)));
        for (line, cells) in rows {
            self.sheet.at(*line).data(Style::Data, cells.iter().map(|cell| literal(cell)));
        }
        self.sheet.step(["end table"]);
    }
}

/// A table's column is a variable, whose name cannot start with a sign.
fn column_name(column: &str) -> String {
    if column == "#" { "number".into() } else { label(column) }
}
