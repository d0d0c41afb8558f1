//! Writes .csv and .tsv files.

/// The byte-order mark tells Excel that the text is Unicode.
pub fn csv(rows: &[Vec<String>], separator: char) -> String {
    let lines: String = rows.iter().map(|cells| line(cells, separator) + "\n").collect();
    format!("\u{feff}{lines}")
}

/// The other separators are quoted too, because a reader has to find out which one the file uses.
fn line(cells: &[String], separator: char) -> String {
    let quoted = |cell: &String| match cell.contains([',', ';', '\t', '"', '\n', '\r']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    cells.iter().map(quoted).collect::<Vec<_>>().join(&separator.to_string())
}
