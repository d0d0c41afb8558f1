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
mod xlsx_hidden;
mod xlsx_survey;
mod xml;

use std::io::Read;
use std::path::Path;

use chrono::NaiveDateTime;

use crate::{Problem, Workbook, limits};
use archive::Archive;
use builder::Builder;
pub use builder::trim;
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
        return Ok(read_packed(&bytes, &mut Archive::open(&bytes)?, now)?.finish());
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

/// What an .xlsx or .ods file shows to whoever opens it: no hidden sheet, row, column or value, and the saved
/// result of each formula. A cell is [`Unreadable`](crate::CellKind::Unreadable) only if its look is not known.
pub fn read_shown(bytes: &[u8], now: NaiveDateTime) -> Result<Workbook, Problem> {
    let mut archive = Archive::open(bytes)?;
    let mut builder = read_packed(bytes, &mut archive, now)?;
    xlsx_hidden::read(&mut archive, &mut builder)?;
    Ok(builder.finish_as_shown())
}

/// As [`read_shown`], for the text of a CSV file. With no separator, it is found from the text.
pub fn read_shown_text(text: &str, separator: Option<char>, now: NaiveDateTime) -> Result<Workbook, Problem> {
    csv::split(text, "", separator, now, Builder::finish_as_shown)
}

fn read_packed(bytes: &[u8], archive: &mut Archive<'_>, now: NaiveDateTime) -> Result<Builder, Problem> {
    if archive.has("encrypted-package") {
        Err(problems::password())
    } else if archive.has("content.xml") {
        ods::read(archive, now)
    } else if archive.has("xl/workbook.bin") {
        Err(problems::old_format(".xlsb"))
    } else {
        xlsx::read(bytes, archive, now)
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
