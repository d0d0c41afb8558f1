//! Table cells, by a text of their row and the header of their column.

use abt_scripts::agent::{Cell, Purpose, Read, Reading, TableRow as Row};

use super::checks::{compare, differs, reads_as};
use super::{Element, problem};
use crate::expected::plain;
use crate::page::judge::Claim;
use crate::{Error, ErrorKind, Expected, Locator, Result};

/// A visible row. A cell that spans is repeated in each place that it covers.
#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    pub heading: bool,
    pub cells: Vec<String>,
}

fn rows_of(reading: &Reading) -> &[Row] {
    if let Reading::Table { rows } = reading { rows } else { &[] }
}

fn number_of(row: &str) -> Option<usize> {
    row.strip_prefix("row ")?.parse().ok()
}

/// What is given by its number is counted from the table's start.
fn read_cell(row: &str, column: &str) -> Read {
    let cell = Cell { row: plain(row), column: plain(column) };
    Read::Table { cell: Some(cell).filter(|cell| number_of(&cell.row).is_none()), only_rows: false }
}

/// Sortable headers add an arrow.
fn is_header(cell: &[String], wanted: &str) -> bool {
    cell.iter()
        .map(|text| plain(text))
        .any(|text| text == wanted || text.trim_matches(|mark| " :*▲▼△▽↑↓↕⇅".contains(mark)) == wanted)
}

fn cell_in(locator: &Locator, rows: &[Row], row: &str, column: &str) -> Result<Vec<String>> {
    let (row, column) = (plain(row), plain(column));
    let missing =
        |what: String| Error::new(ErrorKind::Missing, format!("The table `{locator}` has no {what}."));
    if rows.is_empty() {
        return Err(missing("rows".into()));
    }
    let headings: Vec<_> = rows.iter().filter(|row| row.heading).collect();
    let headings = if headings.is_empty() { vec![&rows[0]] } else { headings };
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let is_named = |at: &usize| {
        headings.iter().any(|row| row.cells.get(*at).is_some_and(|cell| is_header(cell, &column)))
    };
    let at = match ((0..width).filter(is_named).collect::<Vec<_>>().as_slice(), column.parse::<usize>()) {
        ([at], _) => *at,
        ([], Ok(number)) if (1..=width).contains(&number) => number - 1,
        ([], _) => {
            let names: Vec<_> =
                headings[headings.len() - 1].cells.iter().map(|cell| cell[0].as_str()).collect();
            return Err(missing(format!("column \"{column}\""))
                .with_hint(format!("Its columns are: {}.", names.join(", "))));
        }
        (several, _) => {
            return Err(problem(
                locator,
                &format!("has {} columns \"{column}\". Give the column's number", several.len()),
            ));
        }
    };
    let body: Vec<_> = rows.iter().filter(|row| !row.heading).collect();
    let found = match number_of(&row) {
        Some(number) => body.get(number.wrapping_sub(1)).into_iter().collect(),
        None => body
            .iter()
            .filter(|candidate| candidate.cells.iter().any(|cell| reads_as(cell, &row)))
            .collect::<Vec<_>>(),
    };
    match found[..] {
        [found] => Ok(found.cells.get(at).cloned().unwrap_or_else(|| vec![String::new()])),
        [] => {
            let starts: Vec<_> = body
                .iter()
                .take(10)
                .filter_map(|row| row.cells.iter().map(|cell| cell[0].as_str()).find(|text| !text.is_empty()))
                .collect();
            Err(missing(format!("row with a cell \"{row}\""))
                .with_hint(format!("Its first rows start with: {}.", starts.join(", "))))
        }
        _ => Err(problem(locator, &format!("has {} rows with a cell \"{row}\"", found.len()))),
    }
}

impl Element {
    pub async fn table(&self) -> Result<Vec<TableRow>> {
        let as_shown = |row: &Row| TableRow {
            heading: row.heading,
            cells: row.cells.iter().map(|cell| cell[0].clone()).collect(),
        };
        self.check(
            Purpose::Table,
            Claim::reading(Read::Table { cell: None, only_rows: false }),
            move |_, read| Ok(rows_of(read).iter().map(as_shown).collect()),
        )
        .await
    }

    /// `row` is the whole text of one of the row's cells, or `row 3` for the third below the headers.
    /// `column` is a header, or a number from 1.
    pub async fn cell(&self, row: &str, column: &str) -> Result<String> {
        let (row, column) = (row.to_owned(), column.to_owned());
        self.check(Purpose::Table, Claim::reading(read_cell(&row, &column)), move |locator, read| {
            Ok(cell_in(locator, rows_of(read), &row, &column)?.swap_remove(0))
        })
        .await
    }

    pub async fn check_cell(&self, row: &str, column: &str, expected: &Expected) -> Result<String> {
        expected.validate()?;
        let what = format!("cell \"{column}\" in row \"{}\"", row.trim_start_matches("row "));
        let (row, column, expected) = (row.to_owned(), column.to_owned(), expected.clone());
        self.check(Purpose::Table, Claim::of(read_cell(&row, &column), &expected), move |locator, read| {
            compare(locator, &what, &expected, &cell_in(locator, rows_of(read), &row, &column)?)
        })
        .await
    }

    /// Header and footer rows do not count, nor does a lone remark such as "No records found".
    pub async fn check_row_count(&self, expected: usize) -> Result<()> {
        let claim = Claim {
            negative: expected == 0,
            is_partial: true,
            ..Claim::new(Read::Table { cell: None, only_rows: true })
        };
        self.check(Purpose::Table, claim, move |locator, read| {
            let body: Vec<_> = rows_of(read).iter().filter(|row| !row.heading && !row.footer).collect();
            let count = match (read, &body[..]) {
                (Reading::Count { count, .. }, _) => *count,
                (_, [Row { remark: true, .. }]) => 0,
                _ => body.len(),
            };
            if count == expected {
                Ok(())
            } else {
                Err(differs(locator, "number of rows", expected, count.to_string()))
            }
        })
        .await
    }
}
