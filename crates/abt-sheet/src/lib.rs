//! Reads spreadsheets as their users see them, and writes formatted workbooks.

mod grid;

pub use grid::{Cell, CellKind, DateLook, Merge, Problem, Row, Sheet, Workbook};
