use std::path::Path;

use abt_import::{Book, Faults};

pub fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Book, Faults> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), content).unwrap();
    abt_import::read(&folder.path().join(name), Default::default())
}

/// Each row with `|` between its cells.
pub fn shown(book: Book) -> Vec<String> {
    let rows = book.into_grid().sheets.into_iter().flat_map(|sheet| sheet.rows);
    let line = |row: abt_sheet::Row| {
        let mut cells = vec![String::new(); row.cells.last().unwrap().column as usize];
        row.cells.into_iter().for_each(|cell| cells[cell.column as usize - 1] = cell.text);
        cells.join(" | ")
    };
    rows.map(line).collect()
}

pub fn rows(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    shown(read(name, content).unwrap())
}

/// Each fault as `line: message`.
pub fn faults(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let faults = read(name, content).unwrap_err().0;
    faults.iter().map(|fault| format!("{}: {}", fault.line, fault.problem.message)).collect()
}

pub fn outside(folder: &str) -> Vec<std::path::PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/outside").join(folder);
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
