//! The folder that a run writes to. An earlier run's results are never overwritten.

use std::path::{Path, PathBuf};
use std::{fs, io};

use chrono::{DateTime, Local};

use crate::terminal::warn;
use crate::{Error, Result};

pub const WRITTEN: [&str; 7] = [
    abt_journal::FILE_NAME,
    abt_report::HTML_FILE,
    abt_report::JUNIT_FILE,
    abt_report::workbook::results::FILE_NAME,
    crate::debug_log::FILE_NAME,
    super::controls::FILE_NAME,
    "attachments",
];

/// A new folder in `parent`, named after this moment.
pub fn new_folder(parent: &Path) -> Result<PathBuf> {
    numbered_folder(parent, Local::now()).map_err(|error| cannot_use(parent, &error))
}

fn numbered_folder(parent: &Path, moment: DateTime<Local>) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let name = moment.format("%Y-%m-%d_%H-%M-%S").to_string();
    let mut folder = parent.join(&name);
    for number in 2.. {
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                folder = parent.join(format!("{name}_{number}"))
            }
            made => return made.map(|()| folder),
        }
    }
    Ok(folder)
}

/// Moves what an earlier run wrote there to a folder below it.
pub fn clear(out: &Path) -> Result {
    let clear = || {
        // Where no run was, a folder of that name is the user's own.
        let has_run = out.join(abt_journal::FILE_NAME).exists();
        let earlier: Vec<PathBuf> = WRITTEN
            .iter()
            .map(|name| out.join(name))
            .filter(|path| path.is_file() || (path.is_dir() && has_run))
            .collect();
        if let Some(first) = earlier.first() {
            let aside =
                numbered_folder(&out.join(abt_report::EARLIER_FOLDER), first.metadata()?.modified()?.into())?;
            earlier
                .iter()
                .try_for_each(|path| fs::rename(path, aside.join(path.file_name().unwrap_or_default())))?;
            warn(format_args!("The earlier results in {} have moved to {}.", out.display(), aside.display()));
        }
        Ok(())
    };
    clear().map_err(|error| cannot_use(out, &error))
}

pub(super) fn cannot_use(folder: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot write to the folder {}: {error}", folder.display()))
}
