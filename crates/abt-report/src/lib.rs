//! Console, HTML and JUnit reports, made from an abt journal alone.

mod console;
mod error;
mod html;
mod junit;
mod plain;
mod run;
mod summary;
mod text;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use crate::console::Console;
pub use crate::error::Error;
use crate::run::Run;
pub use crate::summary::Summary;

pub const HTML_FILE: &str = "report.html";
pub const JUNIT_FILE: &str = "junit.xml";

/// Writes report.html and junit.xml from `dir`'s journal.
pub fn write_reports(dir: &Path) -> Result<Summary, Error> {
    let run = Run::read(dir)?;
    replace(&dir.join(JUNIT_FILE), |out| junit::write(&run, out))?;
    replace(&dir.join(HTML_FILE), |out| html::write(&run, out))?;
    Ok(run.summary)
}

/// A file is whole or absent, so that nothing ever takes half a report for the result.
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let partial = path.with_extension("partial");
    let written = File::create(&partial).and_then(|file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()?;
        drop(out);
        fs::rename(&partial, path)
    });
    written.map_err(|source| {
        fs::remove_file(&partial).ok();
        Error::Write { path: path.into(), source }
    })
}
