//! What a formula reads.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::Sheet;
use crate::limits::{LAST_COLUMN, LAST_ROW};

/// Sheet, column and row.
pub type Position = (usize, u32, u32);

pub enum Reference {
    Clock,
    /// In capitals.
    Name(String),
    Area(Area),
    /// `[Start]`, a column of an Excel table.
    Column(String),
}

pub struct Area {
    sheet: usize,
    columns: RangeInclusive<u32>,
    rows: RangeInclusive<u32>,
}

impl Area {
    /// The cells below a column's heading: the one in `row`, or else all.
    pub fn below((sheet, column, top): Position, row: Option<u32>) -> Self {
        Self { sheet, columns: column..=column, rows: row.map_or(top..=LAST_ROW, |row| row..=row) }
    }

    pub fn single_cell(&self) -> Option<Position> {
        let (column, row) = (*self.columns.start(), *self.rows.start());
        (column == *self.columns.end() && row == *self.rows.end()).then_some((self.sheet, column, row))
    }

    pub fn holds_any(&self, cells: &BTreeSet<Position>) -> bool {
        let mut column = *self.columns.start();
        while let Some(&(sheet, found, row)) = cells.range((self.sheet, column, *self.rows.start())..).next()
        {
            if sheet != self.sheet || !self.columns.contains(&found) {
                return false;
            } else if self.rows.contains(&row) {
                return true;
            }
            column = if found == column { column + 1 } else { found };
        }
        false
    }
}

pub fn of(formula: &str, own_sheet: usize, sheets: &[Sheet]) -> Vec<Reference> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?x) "[^"]*"
            | \[ (?<column>[^\[\]]+) \]
            | (?: (?: '(?<quoted>(?:[^']|'')+)' | (?<sheet>[\w.]+) ) ! )?
              (?<first>[\w.$]+) (?: : (?<last>[\w$]+) )? (?<call>\s*\()?"#,
        )
        .expect("the pattern is valid")
    });
    let reference = |token: Captures<'_>| {
        let text = |name| token.name(name).map(|found| found.as_str());
        if let Some(column) = text("column") {
            return Some(Reference::Column(column.replace("''", "\0").replace('\'', "").replace('\0', "'")));
        }
        let first = text("first")?.to_uppercase();
        if text("call").is_some() {
            return matches!(first.as_str(), "TODAY" | "NOW").then_some(Reference::Clock);
        }
        let sheet = match text("quoted").or(text("sheet")) {
            Some(name) => {
                let name = name.replace("''", "'").to_lowercase();
                sheets.iter().position(|sheet| sheet.name.to_lowercase() == name)?
            }
            None => own_sheet,
        };
        Some(area(sheet, &first, text("last")).map_or(Reference::Name(first), Reference::Area))
    };
    TOKEN.captures_iter(formula).filter_map(reference).collect()
}

/// Where a table's column of this name can start: the topmost cell with that text, in each column that has one.
pub fn headings(name: &str, sheets: &[Sheet]) -> Vec<Position> {
    let mut found = Vec::new();
    for (index, sheet) in sheets.iter().enumerate() {
        for row in &sheet.rows {
            let named = row.cells.iter().filter(|cell| cell.text == name.trim());
            found.extend(named.map(|cell| (index, cell.column, row.number)));
        }
    }
    found.sort_unstable();
    found.dedup_by_key(|(sheet, column, _)| (*sheet, *column));
    found
}

/// `B2`, `B2:C9`, `B:C` or `2:9`.
fn area(sheet: usize, first: &str, last: Option<&str>) -> Option<Area> {
    let (start, end) = (corner(first)?, corner(last.unwrap_or(first))?);
    if last.is_none() && (start.0.is_none() || start.1.is_none()) {
        return None;
    }
    let span = |a: Option<u32>, b: Option<u32>, all| a.zip(b).map_or(1..=all, |(a, b)| a.min(b)..=a.max(b));
    Some(Area { sheet, columns: span(start.0, end.0, LAST_COLUMN), rows: span(start.1, end.1, LAST_ROW) })
}

fn corner(text: &str) -> Option<(Option<u32>, Option<u32>)> {
    let text = text.replace('$', "").to_ascii_uppercase();
    let digits = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let letters = text.get(..text.len() - digits.len()).filter(|letters| letters.len() <= 3)?;
    let column =
        letters.bytes().map(|letter| u32::from(letter - b'A' + 1)).reduce(|high, low| high * 26 + low);
    let row = if digits.is_empty() { None } else { Some(digits.parse().ok()?) };
    Some((column, row))
}

/// Respells OpenDocument's `of:=[$Sheet.A1:.B2]` as Excel's `Sheet!A1:B2`.
pub fn from_open_document(formula: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let sheet = r"(?:'(?:[^']|'')*'|[^.'\]]*)";
        Regex::new(&format!(r#""[^"]*"|\[\$?({sheet})\.([\w$]+)(?::\$?{sheet}\.([\w$]+))?\]"#))
            .expect("the pattern is valid")
    });
    let prefix = formula.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let formula = prefix.strip_prefix(':').unwrap_or(formula).trim_start_matches('=');
    let respell = |found: &Captures<'_>| {
        let Some(first) = found.get(2) else { return found[0].to_owned() };
        let sheet = if found[1].is_empty() { String::new() } else { format!("{}!", &found[1]) };
        let last = found.get(3).map_or(String::new(), |last| format!(":{}", last.as_str()));
        format!("{sheet}{}{last}", first.as_str())
    };
    ADDRESS.replace_all(formula, respell).into_owned()
}
