//! Turns other tools' files into rows of the cluster language. Nothing here runs a test.

mod book;
mod cells;
pub mod gherkin;
mod source;

use std::path::Path;

pub use book::Book;
pub use source::{Fault, Faults};

/// Whether the file's name is that of a kind that [`read`] takes.
pub fn is_importable(path: &Path) -> bool {
    source::extension(path) == "feature"
}

pub fn read(path: &Path) -> Result<Book, Faults> {
    gherkin::read(path)
}
