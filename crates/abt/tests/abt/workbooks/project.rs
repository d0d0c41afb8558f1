//! A workbook in a temporary folder, checked against a few words.

use std::io::Read;
use std::path::{Path, PathBuf};

use abt_cluster::{Checked, Kind, Need, Parameter, Request, Signature, Usage, Vocabulary};
use abt_journal::Place;
use abt_sheet::write::{Row, Sheet, Style};

pub fn vocabulary() -> Vocabulary {
    let word = |name: &str, parameters: &[(&str, Kind)]| {
        let parameter = |(name, kind): &(&str, Kind)| Parameter {
            kind: *kind,
            usage: if *name == "expected" { Usage::Shown } else { Usage::Unknown },
            ..Parameter::new(name, Need::Required)
        };
        Signature {
            name: name.into(),
            parameters: parameters.iter().map(parameter).collect(),
            ..Signature::default()
        }
    };
    let control = ("control", Kind::Control);
    let words = vec![
        word("click", &[control]),
        word("enter", &[control, ("value", Kind::Value)]),
        word("check text", &[control, ("expected", Kind::Value)]),
    ];
    Vocabulary::new(words, |_| Ok(()))
}

pub struct Project {
    pub folder: tempfile::TempDir,
    pub book: PathBuf,
}

impl Project {
    /// One sheet, `Shop`, with `|` between cells.
    pub fn new(rows: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self { book: folder.path().join("shop.xlsx"), folder };
        project.save(rows);
        project
    }

    pub fn save(&self, rows: &str) {
        let rows = rows.lines().map(|line| Row::new(Style::Plain, line.split('|').map(str::trim))).collect();
        abt_sheet::write::workbook(&self.book, &[Sheet { name: "Shop".into(), rows }], true).unwrap();
    }

    pub fn place(&self, row: u32, column: u32) -> Place {
        Place { file: self.book.display().to_string().into(), sheet: "Shop".into(), row, column }
    }
}

pub fn check(book: &Path) -> Checked {
    let read = |path: &Path| Ok(abt_sheet::read(path, Default::default())?);
    abt_cluster::check(&Request {
        paths: &[book.into()],
        read: &read,
        vocabulary: &vocabulary(),
        variables: &[],
        check_row: None,
    })
}

/// With row numbers, and single spaces.
pub fn shown(book: &Path) -> String {
    let text = abt_reference::show::text(&abt_sheet::read(book, Default::default()).unwrap(), true);
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

/// All that is in the file, seen or unseen.
pub fn unpacked(book: &Path) -> String {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(book).unwrap()).unwrap();
    let mut text = String::new();
    for index in 0..zip.len() {
        zip.by_index(index).unwrap().read_to_string(&mut text).unwrap();
    }
    text
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
