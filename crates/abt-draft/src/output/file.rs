//! A file that this process makes and keeps up to date. It never writes over anything else.

use std::fs;
use std::path::{Path, PathBuf};

use abt_reference::Word;
use abt_sheet::{Problem, write};

use super::format::Format;
use crate::draft::Draft;

pub struct OwnFile {
    wanted: PathBuf,
    format: Format,
    words: Vec<Word>,
    /// The path and the content of the last save.
    saved: Option<(PathBuf, Vec<u8>)>,
    /// What that save held.
    rows: Vec<Vec<String>>,
}

impl OwnFile {
    /// Finds out now, before anything is recorded, whether the file can be made.
    pub fn new(path: &Path, words: Vec<Word>) -> Result<Self, Problem> {
        let format = Format::of(path)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !abt_sheet::is_workbook(Path::new(&*name)) || name.starts_with('_') {
            return Err(Problem::new(
                format!("a workbook called {name} would never run"),
                "start its name with a letter",
            ));
        }
        let folder = folder_of(path);
        let probe = fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".~").tempfile_in(folder));
        probe.map_err(|error| write::unwritten(path, &std::io::Error::other(error)))?;
        Ok(Self { wanted: path.into(), format, words, saved: None, rows: Vec::new() })
    }

    /// Gives the path that has the rows. With no rows there is no file.
    pub fn save(&mut self, draft: &Draft) -> Result<Option<PathBuf>, Problem> {
        if draft.is_empty() {
            self.remove();
            return Ok(None);
        }
        let rows = draft.sheet(folder_of(&self.wanted));
        if let Some(own) = self.untouched().filter(|_| rows == self.rows) {
            return Ok(Some(own));
        }
        let bytes = self.format.bytes(&self.wanted, &rows, &self.words)?;
        // Where the tester has changed the file, or a spreadsheet program has locked it, the rows go to another.
        let path = match self.untouched().filter(|own| write::file(own, &bytes, true).is_ok()) {
            Some(own) => own,
            None => {
                let free = first_free(&self.wanted);
                write::file(&free, &bytes, false)?;
                free
            }
        };
        (self.saved, self.rows) = (Some((path.clone(), bytes)), rows);
        Ok(Some(path))
    }

    pub fn remove(&mut self) {
        if self.untouched().is_some_and(|own| fs::remove_file(own).is_ok()) {
            self.saved = None;
        }
    }

    /// The path of the last save, if the file is still as it was written.
    fn untouched(&self) -> Option<PathBuf> {
        let (path, bytes) = self.saved.as_ref()?;
        (fs::read(path).ok()? == *bytes).then(|| path.clone())
    }
}

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn first_free(path: &Path) -> PathBuf {
    let [stem, end] =
        [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let numbered = (2..).map(|number| path.with_file_name(format!("{stem} {number}.{end}")));
    std::iter::once(path.into()).chain(numbered).find(|path| !exists(path)).unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
