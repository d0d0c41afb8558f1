//! The kinds of workbook that a draft is saved as.

use std::path::Path;

use abt_cluster::style_of_word;
use abt_cluster::written::quoted;
use abt_reference::Word;
use abt_sheet::Problem;
use abt_sheet::write::{self, Row, Sheet};

use crate::step::is_heading;

#[derive(Clone, Copy)]
pub enum Format {
    Xlsx,
    Ods,
    Separated(char),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Problem> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "xlsx" => Ok(Self::Xlsx),
            "ods" => Ok(Self::Ods),
            "csv" => Ok(Self::Separated(',')),
            "tsv" => Ok(Self::Separated('\t')),
            _ => Err(Problem::new(
                format!("{} is no kind of workbook that abt writes", path.display()),
                "end its name in .xlsx, .ods, .csv or .tsv",
            )),
        }
    }

    /// The content of the file at `path`.
    pub fn bytes(self, path: &Path, rows: &[Vec<String>], words: &[Word]) -> Result<Vec<u8>, Problem> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let written = match self {
            Self::Xlsx => write::xlsx(&abt_author::template::build(&name, rows, words)?),
            Self::Ods => {
                let row = |cells: &Vec<String>| {
                    Row::new(style_of_word(cells.first().map_or("", String::as_str)), cells)
                };
                write::ods(&Sheet {
                    name: name.trim_start_matches('_').into(),
                    rows: rows.iter().map(row).collect(),
                })
            }
            Self::Separated(separator) => {
                Ok(write::csv(&rows.iter().map(|row| as_text(row)).collect::<Vec<_>>(), separator).into())
            }
        };
        written.map_err(|error| write::unwritten(path, &error))
    }
}

/// A CSV file has no formats. abt and spreadsheets both read `="007"` as the text between the quotes.
fn as_text(row: &[String]) -> Vec<String> {
    let has_values = row.first().is_some_and(|action| !is_heading(action));
    let guarded = |cell: &String| {
        let is_digits = cell.bytes().all(|byte| byte.is_ascii_digit());
        let loses_digits = is_digits && ((cell.len() > 1 && cell.starts_with('0')) || cell.len() > 11);
        let is_number = cell.replace(',', ".").parse::<f64>().is_ok();
        let is_formula = cell.starts_with(['=', '+', '@']) || (cell.starts_with('-') && !is_number);
        match loses_digits || is_formula || (is_number && cell.contains("E+")) {
            true if !cell.contains('"') => format!("=\"{cell}\""),
            true if has_values => format!("#{}", quoted(cell)),
            _ => cell.clone(),
        }
    };
    row.iter().map(guarded).collect()
}
