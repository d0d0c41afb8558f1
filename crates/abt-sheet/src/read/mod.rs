//! Turns a file into a grid.

mod archive;
mod builder;
mod clock;
mod csv;
mod csv_cells;
mod kinds;
mod ods;
mod ods_cell;
mod ods_styles;
mod problems;
mod references;
mod xlsx;
mod xlsx_survey;
mod xml;

use std::io::Read;
use std::path::Path;

use chrono::NaiveDateTime;

use crate::{Problem, Workbook, limits};
use archive::Archive;
pub use kinds::is_workbook;

const ZIP_START: &[u8] = b"PK\x03\x04";
/// The container of .xls files, and of .xlsx files that have a password.
const COMPOUND_START: &[u8] = b"\xd0\xcf\x11\xe0";

/// Reads an .xlsx, .xlsm, .ods, .csv or .tsv file, or a template for one. `now` is what `=TODAY()` and `=NOW()` stand for.
pub fn read(path: &Path, now: NaiveDateTime) -> Result<Workbook, Problem> {
    let extension = kinds::extension(path);
    if kinds::is_foreign(path) {
        return Err(problems::foreign_format(&extension));
    }
    let bytes = load(path)?;
    if bytes.starts_with(COMPOUND_START) {
        let name: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
        let is_encrypted = bytes.windows(name.len()).any(|window| window == name);
        return Err(if is_encrypted { problems::password() } else { problems::old_format(".xls") });
    }
    if bytes.starts_with(ZIP_START) {
        let mut archive = Archive::open(&bytes)?;
        return if archive.has("encrypted-package") {
            Err(problems::password())
        } else if archive.has("content.xml") {
            ods::read(&mut archive, now)
        } else if archive.has("xl/workbook.bin") {
            Err(problems::old_format(".xlsb"))
        } else {
            xlsx::read(&bytes, &mut archive, now)
        };
    }
    match extension.as_str() {
        plain if kinds::PLAIN.contains(&plain) => {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            csv::read(&bytes, &name, extension == "tsv", now)
        }
        other if kinds::PACKED.contains(&other) || kinds::OLD_EXCEL.contains(&other) => {
            Err(problems::not_a_workbook(&bytes, &extension))
        }
        _ => Err(Problem::new("this is not a workbook", "give an .xlsx, .xlsm, .ods, .csv or .tsv file")),
    }
}

/// All at once, so that a file that is being saved is not read half old and half new.
fn load(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = std::fs::File::open(path).map_err(problems::unopened)?;
    let size = file.metadata().map_err(problems::unopened)?.len();
    let mut bytes = Vec::new();
    if size <= limits::FILE_BYTES {
        bytes.reserve(size as usize);
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(problems::unopened)?;
    }
    if size.max(bytes.len() as u64) > limits::FILE_BYTES {
        return Err(limits::too_large("the file", limits::FILE_BYTES));
    }
    Ok(bytes)
}
