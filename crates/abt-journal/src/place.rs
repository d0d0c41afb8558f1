use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A cell, written `orders.xlsx:Sheet!C12`. In a text file it is a line, written `shop.map:12`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The path as the user gave it.
    pub file: Arc<str>,
    /// Empty for a file that has no sheets.
    pub sheet: Arc<str>,
    /// From 1. Zero means the whole sheet or file.
    pub row: u32,
    /// From 1, so column A is 1.
    pub column: u32,
}

impl Place {
    pub fn in_column(&self, column: u32) -> Self {
        Self { column, ..self.clone() }
    }

    pub fn whole_sheet(&self) -> Self {
        Self { row: 0, column: 0, ..self.clone() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, sheet, row, column } = self;
        match (sheet.is_empty(), row) {
            (true, 0) => write!(f, "{file}"),
            (true, _) => write!(f, "{file}:{row}"),
            (false, 0) => write!(f, "{file}:{sheet}"),
            (false, _) => write!(f, "{file}:{sheet}!{}{row}", column_letters(*column)),
        }
    }
}

/// 1 is `A`, and 27 is `AA`.
pub fn column_letters(mut column: u32) -> String {
    let mut letters = String::new();
    while column > 0 {
        column -= 1;
        letters.insert(0, char::from(b'A' + (column % 26) as u8));
        column /= 26;
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_written_as_a_spreadsheet_names_them() {
        let cell = Place { file: "orders.xlsx".into(), sheet: "Sheet".into(), row: 12, column: 3 };
        assert_eq!(cell.to_string(), "orders.xlsx:Sheet!C12");
        assert_eq!(cell.in_column(16_384).to_string(), "orders.xlsx:Sheet!XFD12");
        assert_eq!(Place { sheet: "".into(), ..cell }.to_string(), "orders.xlsx:12");
    }
}
