//! What has been read of a download.

use abt::sheet::{Row, Sheet};

use super::search::Search;

pub enum Content {
    /// A document's text, in each order or spelling in which a person may read it.
    Readings(Vec<String>),
    Text(String),
    /// A person opens it in a spreadsheet program or as text.
    Csv(String),
    Sheets(Vec<Sheet>),
}

pub struct File {
    /// In a zip, after the zip's name and a `/`.
    pub name: String,
    pub content: Content,
}

/// A file's content, and why some of it may be missing, each as a clause about the file.
pub struct Extract {
    pub content: Content,
    pub gaps: Vec<String>,
}

#[derive(Default)]
pub struct Contents {
    pub files: Vec<File>,
    /// The name of a file, and why all or some of it could not be read.
    pub gaps: Vec<(String, String)>,
}

impl Content {
    pub fn shows(&self, search: &Search, date_format: Option<&str>) -> bool {
        match self {
            Self::Readings(readings) => readings.iter().any(|text| search.is_in_wrapped(text)),
            Self::Text(text) => search.is_in(text),
            Self::Csv(text) => {
                let as_cells = |sheets| Self::Sheets(sheets).shows(search, date_format);
                search.is_in(text) || abt::sheet::read_csv(text, None).is_ok_and(as_cells)
            }
            Self::Sheets(_) => search.is_in(&self.text(date_format)),
        }
    }

    fn text(&self, date_format: Option<&str>) -> String {
        match self {
            Self::Readings(readings) => readings.first().cloned().unwrap_or_default(),
            Self::Text(text) | Self::Csv(text) => text.clone(),
            Self::Sheets(sheets) => {
                let line = |row: &Row| {
                    let values = row.cells.iter().map(|(_, value)| match value {
                        Ok(value) => value.clone().in_date_format(date_format).to_string(),
                        Err(_) => char::REPLACEMENT_CHARACTER.into(),
                    });
                    values.collect::<Vec<_>>().join("\t") + "\n"
                };
                let text = |sheet: &Sheet| {
                    format!("{}\n{}", sheet.name, sheet.rows.iter().map(line).collect::<String>())
                };
                sheets.iter().map(text).collect()
            }
        }
    }
}

impl Contents {
    /// For a report.
    pub fn text(&self, date_format: Option<&str>) -> String {
        let is_zip = |file: &File| file.name.contains('/');
        let heading = |file: &File| if is_zip(file) { format!("[{}]\n", file.name) } else { String::new() };
        self.files
            .iter()
            .map(|file| format!("{}{}\n", heading(file), file.content.text(date_format)))
            .collect()
    }
}
