//! A workbook as text, laid out so that a change to one row changes one line.

use std::fmt::Write;

use abt_journal::column_letters;
use abt_sheet::{Merge, Row, Sheet, Workbook};

const FIRST_CELL_WIDTH: usize = 18;
/// After so many blank cells, a cell is shown with its column's name.
const WIDEST_GAP: u32 = 20;

pub fn text(workbook: &Workbook, with_row_numbers: bool) -> String {
    let sheets: Vec<String> =
        workbook.sheets.iter().map(|sheet| sheet_text(sheet, with_row_numbers)).collect();
    sheets.join("\n")
}

fn sheet_text(sheet: &Sheet, with_row_numbers: bool) -> String {
    let mut text = format!("== {}{} ==\n", escaped(&sheet.name), if sheet.hidden { " (hidden)" } else { "" });
    let first_column = sheet.rows.iter().filter_map(|row| Some(row.cells.first()?.column)).min().unwrap_or(1);
    let mut merges: Vec<&Merge> = sheet.merges.iter().collect();
    merges.sort_by_key(|merge| (merge.first_row, merge.first_column));
    let mut above = None;
    for row in &sheet.rows {
        if above.replace(row.number).is_some_and(|above| row.number > above + 1) {
            text.push('\n');
        }
        if with_row_numbers {
            let _ = write!(text, "{:>5}  ", row.number);
        }
        let _ = writeln!(text, "{}", line(row, first_column, &merges).trim_end());
    }
    text
}

fn line(row: &Row, first_column: u32, merges: &[&Merge]) -> String {
    let mut cells: Vec<String> = Vec::new();
    let mut next = first_column;
    for cell in &row.cells {
        let gap = cell.column - std::mem::replace(&mut next, cell.column + 1);
        let mut text = escaped(&cell.text);
        if gap > WIDEST_GAP {
            text = format!("[column {}] {text}", column_letters(cell.column));
        } else {
            cells.extend((0..gap).map(|_| String::new()));
        }
        let merge =
            merges.binary_search_by_key(&(row.number, cell.column), |m| (m.first_row, m.first_column));
        if let Ok(Merge { first_row, last_row, first_column, last_column }) = merge.map(|index| merges[index])
        {
            let size = |first: &u32, last: &u32| u64::from(last.saturating_sub(*first)) + 1;
            let _ =
                write!(text, " [merged {}×{}]", size(first_row, last_row), size(first_column, last_column));
        }
        cells.push(text);
    }
    if let Some(first) = cells.first_mut() {
        *first = format!("{first:FIRST_CELL_WIDTH$}");
    }
    cells.join(" | ")
}

/// Control characters are spelled out, so that a cell stays on its line and cannot steer a terminal.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '|' => "\\|".to_owned(),
        _ if c.is_control() => c.escape_default().to_string(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
