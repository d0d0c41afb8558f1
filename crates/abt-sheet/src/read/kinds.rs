//! Tells spreadsheets from other files, and those that abt reads from those that it must refuse.

use std::io::Read;
use std::path::Path;

pub const PACKED: [&str; 6] = ["xlsx", "xlsm", "xltx", "xltm", "ods", "ots"];
pub const PLAIN: [&str; 2] = ["csv", "tsv"];
/// Their content decides, since programs save other things under these names.
pub const OLD_EXCEL: [&str; 2] = ["xls", "xlsb"];
const FOREIGN: [&str; 33] = [
    "123",
    "cell",
    "dif",
    "et",
    "ett",
    "fods",
    "fots",
    "gnm",
    "gnumeric",
    "gsheet",
    "ksp",
    "nmbtemplate",
    "numbers",
    "pmdx",
    "qpw",
    "sdc",
    "slk",
    "stc",
    "sxc",
    "sylk",
    "uos",
    "wb1",
    "wb2",
    "wb3",
    "wk1",
    "wk3",
    "wk4",
    "wks",
    "wq1",
    "wq2",
    "xlr",
    "xlt",
    "xlw",
];

/// Whether a scan of a folder should take this file: it is a spreadsheet, and no lock file.
///
/// That includes the kinds that abt cannot read, so that their tests are refused aloud and not left out in silence.
pub fn is_workbook(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_lock = ["~$", "._", ".~"].iter().any(|start| name.starts_with(start));
    let is_known = [&PACKED[..], &PLAIN, &OLD_EXCEL].concat().contains(&extension(path).as_str());
    !is_lock && if path.is_dir() { is_bundle(path) } else { is_known || is_foreign(path) }
}

pub fn is_foreign(path: &Path) -> bool {
    match extension(path).as_str() {
        "xml" => is_excel_xml(path),
        extension => FOREIGN.contains(&extension),
    }
}

/// Numbers can save a workbook as a folder.
fn is_bundle(folder: &Path) -> bool {
    extension(folder) == "numbers"
}

/// Excel's "XML Spreadsheet 2003" has no extension of its own.
fn is_excel_xml(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = path.is_file()
        && std::fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    read && String::from_utf8_lossy(&start).contains("urn:schemas-microsoft-com:office:spreadsheet")
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
