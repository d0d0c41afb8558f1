//! Reads spreadsheets as their users see them, and writes formatted workbooks.

mod date;
mod format;
mod grid;
mod limits;
mod number;
mod read;
pub mod write;

pub use date::{parse_date, parse_date_as};
pub use format::{format_date, format_number};
pub use grid::{Cell, CellKind, DateLook, Merge, Problem, Row, Sheet, Workbook};
pub use number::parse_number;
pub use read::{is_workbook, read, read_shown, read_shown_text, trim};
