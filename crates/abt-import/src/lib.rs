//! Turns other tools' files into rows of the cluster language. Nothing here runs a test.

mod book;
mod cells;
pub mod gherkin;
mod javascript;
mod json;
mod selenium;
mod source;

use std::path::{Path, PathBuf};

pub use book::Book;
pub use source::{Fault, Faults};

/// What to make of recordings and models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// Recordings become cases. A model becomes a game and, if it has data or oracles, paths with data sheets.
    #[default]
    Usual,
    Game,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Feature,
    Recording,
}

fn kind(path: &Path) -> Option<Kind> {
    Some(match source::extension(path).as_str() {
        "feature" => Kind::Feature,
        "side" | "html" | "htm" | "xhtml" => Kind::Recording,
        _ => return None,
    })
}

/// Whether the file's name is that of a kind that [`read`] takes.
pub fn is_importable(path: &Path) -> bool {
    kind(path).is_some()
}

pub fn read(path: &Path, shape: Shape) -> Result<Book, Faults> {
    let game = (shape == Shape::Game).then(|| source::stem(path));
    match kind(path) {
        Some(Kind::Feature) => gherkin::read(path),
        Some(Kind::Recording) => Ok(selenium::Project::read(path)?.into_book(game.as_deref())?),
        None => {
            let hint = "it takes .feature, .html and .side files, and models in .xml, .xmi, .uml and .json";
            Err(Fault::new(0, "abt does not import this kind of file", hint).into())
        }
    }
}

/// Makes one workbook of several recordings. An error comes with the file that it is about.
pub fn read_recordings<'a>(
    paths: &'a [PathBuf],
    shape: Shape,
    name: &str,
) -> Result<Book, (&'a Path, Faults)> {
    let mut project = selenium::Project::default();
    for path in paths {
        let own = match kind(path) {
            Some(Kind::Recording) => selenium::Project::read(path),
            _ => Err(Fault::new(0, "only Selenium recordings can share an import", "import this file alone")),
        };
        project.append(own.map_err(|fault| (path.as_path(), fault.into()))?);
    }
    let first = paths.first().map_or(Path::new(""), PathBuf::as_path);
    project.into_book((shape == Shape::Game).then_some(name)).map_err(|fault| (first, fault.into()))
}
