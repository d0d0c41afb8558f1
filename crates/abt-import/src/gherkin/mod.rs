//! Gherkin features. Each scenario, and each example of an outline, becomes an independent case.

mod keywords;
mod outlines;
mod parse;
mod pickles;
mod rows;
mod tree;

use std::path::Path;

pub use parse::parse;
pub use pickles::Pickle;
pub use tree::{Argument, Feature, Step};

use crate::{Book, Fault, Faults, source};

pub(crate) fn read(path: &Path) -> Result<Book, Faults> {
    let feature = parse(&source::text(path)?)?;
    let sheet = rows::sheet(&feature, &source::stem(path), &workbooks_beside(path)?)?;
    Ok(Book { sheets: vec![sheet], has_lines: true, folder: source::folder(path).into(), ..Book::default() })
}

fn workbooks_beside(path: &Path) -> Result<Vec<String>, Fault> {
    let entries = source::folder(path).read_dir().map_err(|error| {
        Fault::new(0, format!("its folder cannot be read: {error}"), "check that you are allowed to read it")
    })?;
    let paths = entries.flatten().map(|entry| entry.path());
    let workbooks = paths.filter(|path| abt_sheet::is_workbook(path) && path.is_file());
    let mut names: Vec<String> =
        workbooks.filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect();
    names.sort();
    Ok(names)
}
