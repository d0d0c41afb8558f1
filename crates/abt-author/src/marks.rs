//! The mistakes that a check found, marked in a copy of their sheets.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use abt_cluster::{Mistake, Vocabulary};
use abt_journal::Place;
use abt_sheet::write::Style;
use abt_sheet::{Problem, Sheet};

use crate::annotated::{self, Annotated, Line, Link, MOST_ROWS, Tone, sheet_of};
use crate::outline::{Outlined, outline};
use crate::secrets::{self, Mask, WITHHELD};

pub const FILE_NAME: &str = "mistakes.xlsx";
/// Every sheet's name starts with `_`, so that a run of the folder takes them for notes.
const LIST: &str = "_Mistakes";
const MOST_MISTAKES: usize = 2000;

/// The tester's sheets, and what it takes to copy them without their secrets.
pub struct Originals<'a> {
    pub vocabulary: &'a Vocabulary,
    pub mask: Mask<'a>,
    files: HashMap<String, Vec<Sheet>>,
}

impl<'a> Originals<'a> {
    pub fn new(vocabulary: &'a Vocabulary, mask: Mask<'a>) -> Self {
        Self { vocabulary, mask, files: HashMap::new() }
    }

    /// The sheet's rows. `withhold` is asked about each cell that is not plainly a password.
    pub(crate) fn copy(
        &mut self,
        place: &Place,
        withhold: impl Fn(&Outlined<'_>, usize, u32) -> bool,
    ) -> BTreeMap<u32, Line> {
        let read = || abt_sheet::read(Path::new(&*place.file), chrono::Local::now().naive_local());
        let sheets =
            self.files.entry(place.file.to_string()).or_insert_with(|| read().unwrap_or_default().sheets);
        let Some(sheet) = sheets.iter().find(|sheet| sheet.name == *place.sheet) else {
            return BTreeMap::new();
        };
        let (action_column, rows) = outline(sheet, self.vocabulary);
        let copy = |line: &Outlined<'_>| {
            let cells = line.row.cells.iter().enumerate().map(|(index, cell)| {
                let is_withheld =
                    secrets::is_likely(line, index, action_column) || withhold(line, index, action_column);
                (cell.column, if is_withheld { WITHHELD.into() } else { (self.mask)(&cell.text) })
            });
            (line.row.number, Line { style: line.style, cells: cells.collect(), ..Line::default() })
        };
        rows.iter().take(MOST_ROWS).map(copy).collect()
    }
}

/// Writes one workbook: a list of the mistakes, and a copy of each sheet that has any.
pub fn write(path: &Path, mistakes: &[Mistake], originals: &mut Originals<'_>) -> Result<(), Problem> {
    let is_earlier_copy =
        |book: abt_sheet::Workbook| book.sheets.first().is_some_and(|sheet| sheet.name == LIST);
    if path.exists() && !abt_sheet::read(path, Default::default()).is_ok_and(is_earlier_copy) {
        return Err(Problem::new(
            format!("{} is somebody's own file", path.display()),
            "choose another folder",
        ));
    }
    let mask = originals.mask;
    let mut list = vec![
        Line::of_remarks(Style::Title, [if mistakes.is_empty() { "No mistakes" } else { "Mistakes" }]),
        Line::of_remarks(
            Style::Comment,
            ["This is a copy, without passwords. Make the corrections in your own workbook."],
        ),
        Line::default(),
        Line::of_remarks(Style::Caption, ["Kind", "Where", "What is wrong", "What to do"]),
    ];
    let mut copies: BTreeMap<Place, Annotated> = BTreeMap::new();
    for mistake in mistakes.iter().take(MOST_MISTAKES) {
        let Mistake { place, message, hint, is_warning, .. } = mistake;
        let (tone, kind) = if *is_warning { (Tone::Yellow, "warning") } else { (Tone::Red, "mistake") };
        let mut entry =
            Line::of_remarks(Style::Data, [kind.into(), place.to_string(), mask(message), mask(hint)]);
        entry.remarks[1].1 = Some(Link::Cell(place.clone()));
        list.push(Line { tone: Some(tone), ..entry });
        if place.row == 0 || place.sheet.is_empty() {
            continue;
        }
        let copy = copies.entry(sheet_of(place)).or_insert_with_key(|sheet| Annotated {
            name: format!("_{}", sheet.sheet),
            lines: originals.copy(sheet, |_, _, _| false),
            ..Annotated::copy_of(sheet.clone())
        });
        let line = copy.lines.entry(place.row).or_default();
        line.culprits.push(place.column);
        if line.tone.is_none_or(|worst| tone < worst) {
            line.remarks.resize(3, Default::default());
            (line.tone, line.remarks[0].0) = (Some(tone), kind.into());
        }
        for ((remark, _), text) in line.remarks[1..].iter_mut().zip([message, hint]) {
            *remark = format!("{remark}\n{}", mask(text)).trim_start().to_owned();
        }
    }
    if mistakes.len() > MOST_MISTAKES {
        list.push(Line::of_remarks(
            Style::Comment,
            [format!("… and {} more", mistakes.len() - MOST_MISTAKES)],
        ));
    }
    let sheets: Vec<Annotated> =
        [Annotated::of_lines(LIST, list)].into_iter().chain(copies.into_values()).collect();
    annotated::save(path, &sheets)
}
