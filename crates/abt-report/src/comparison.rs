//! Compared rows as a table of plain text.

use abt_journal::{ComparedCell, ComparedRow, Comparison};
use console::{Alignment, measure_text_width, pad_str};

use crate::text::{Visible, shorten};

const LONGEST_CELL: usize = 40;
const LONGEST_DIFFERING_CELL: usize = 200;

pub fn table(comparison: &Comparison) -> String {
    let header = [String::new()].into_iter().chain(comparison.columns.iter().map(|name| short(name)));
    let rows: Vec<Vec<String>> =
        [header.collect()].into_iter().chain(comparison.rows.iter().map(cells)).collect();
    let width = |column: usize| {
        rows.iter().flat_map(|row| row.get(column)).map(|cell| measure_text_width(cell)).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..=comparison.columns.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| pad_str(cell, *width, Alignment::Left, None));
        padded.collect::<Vec<_>>().join(" | ").trim_end().to_owned()
    };
    rows.iter().map(line).chain(comparison.left_out()).collect::<Vec<_>>().join("\n")
}

fn cells(row: &ComparedRow) -> Vec<String> {
    let number = row.number.map(|number| number.to_string()).unwrap_or_default();
    let cell = |ComparedCell { text, expected }: &ComparedCell| match expected {
        Some(expected) => {
            let [text, expected] = [text, expected].map(|text| on_one_line(text, LONGEST_DIFFERING_CELL));
            format!("[{text}, expected {expected}]")
        }
        None => short(text),
    };
    let label = format!("{number} {}", row.verdict.word()).trim().to_owned();
    [label].into_iter().chain(row.cells.iter().map(cell)).collect()
}

fn short(text: &str) -> String {
    on_one_line(text, LONGEST_CELL)
}

fn on_one_line(text: &str, most: usize) -> String {
    Visible(&shorten(text, most).replace('\n', "↵").replace('\t', "⇥")).to_string()
}
