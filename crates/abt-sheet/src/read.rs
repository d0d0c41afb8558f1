//! Turns a file into a grid.

use std::path::Path;

use calamine::Reader;
use chrono::NaiveDateTime;

use crate::{Cell, CellKind, Problem, Row, Sheet, Workbook};

/// Reads an .xlsx, .xlsm, .ods, .csv or .tsv file.
pub fn read(path: &Path, _now: NaiveDateTime) -> Result<Workbook, Problem> {
    let damaged = |error: &dyn std::fmt::Display| {
        Problem::new(format!("the file cannot be read: {error}"), "open it and save it again")
    };
    let mut sheets = Vec::new();
    let extension = extension(path);
    if extension == "csv" || extension == "tsv" {
        let text = std::fs::read_to_string(path).map_err(|e| damaged(&e))?;
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(if extension == "csv" { b',' } else { b'\t' });
        let rows = text.lines().zip(1..).filter_map(|(line, number)| {
            let record = reader.from_reader(line.as_bytes()).records().next()?.ok()?;
            row(number, record.iter().map(str::to_owned).zip(1..))
        });
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        sheets.push(Sheet { name, rows: rows.collect(), ..Sheet::default() });
    } else {
        let mut book = calamine::open_workbook_auto(path).map_err(|e| damaged(&e))?;
        for name in book.sheet_names() {
            let range = book.worksheet_range(&name).map_err(|e| damaged(&e))?;
            let (top, left) = range.start().unwrap_or_default();
            let rows = range.rows().zip(top + 1..);
            let rows =
                rows.filter_map(|(cells, n)| row(n, cells.iter().map(ToString::to_string).zip(left + 1..)));
            sheets.push(Sheet { name, rows: rows.collect(), ..Sheet::default() });
        }
    }
    Ok(Workbook { sheets })
}

fn row(number: u32, texts: impl Iterator<Item = (String, u32)>) -> Option<Row> {
    let cells =
        texts.map(|(text, column)| Cell { column, text: text.trim().to_owned(), kind: CellKind::Text });
    let cells: Vec<Cell> = cells.filter(|cell| !cell.text.is_empty()).collect();
    (!cells.is_empty()).then_some(Row { number, cells })
}

/// Whether a scan of a folder should take this file: it has a spreadsheet's extension and is no lock file.
pub fn is_workbook(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_lock = ["~$", "._", ".~"].iter().any(|start| name.starts_with(start));
    !is_lock && ["xlsx", "xlsm", "ods", "csv", "tsv", "xls", "xlsb"].contains(&extension(path).as_str())
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
