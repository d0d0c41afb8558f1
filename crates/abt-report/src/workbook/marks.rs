//! The mistakes that a check found, marked in a copy of their sheets.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use abt_cluster::Mistake;
use abt_journal::Place;
use abt_sheet::Problem;
use abt_sheet::write::Style;

use super::annotated::{self, Annotated, Line, Link, MOST_CELLS, Tone};
pub use super::originals::Originals;

pub const FILE_NAME: &str = "mistakes.xlsx";
/// Every sheet's name starts with `_`, so that a run of the folder takes them for notes.
const LIST: &str = "_Mistakes";
const MOST_MISTAKES: usize = 2000;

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
            [
                "This is a copy: make the corrections in your own workbook. A cell with … may hold a password, so it was left out.",
            ],
        ),
        Line::default(),
        Line::of_remarks(Style::Caption, ["Kind", "Where", "What is wrong", "What to do"]),
    ];
    let mut by_sheet = BTreeMap::<Place, Vec<&Mistake>>::new();
    for mistake in mistakes.iter().take(MOST_MISTAKES) {
        let (Mistake { place, message, hint, .. }, (tone, kind)) = (mistake, kind_of(mistake));
        let mut entry =
            Line::of_remarks(Style::Data, [kind.into(), place.to_string(), mask(message), mask(hint)]);
        entry.remarks[1].1 = Some(Link::Cell(place.clone()));
        list.push(Line { tone: Some(tone), ..entry });
        if place.row > 0 && !place.sheet.is_empty() {
            by_sheet.entry(place.whole_sheet()).or_default().push(mistake);
        }
    }
    if mistakes.len() > MOST_MISTAKES {
        list.push(Line::of_remarks(
            Style::Comment,
            [format!("… and {} more", mistakes.len() - MOST_MISTAKES)],
        ));
    }
    let (mut sheets, mut room) = (vec![Annotated::of_lines(LIST, list)], MOST_CELLS);
    for (sheet, mistakes) in by_sheet {
        let mut copy = marked_copy(sheet, &mistakes, originals);
        copy.cut_to(&mut room);
        sheets.extend((!copy.lines.is_empty()).then_some(copy));
    }
    annotated::save(path, &sheets)
}

fn kind_of(mistake: &Mistake) -> (Tone, &'static str) {
    if mistake.is_warning { (Tone::Yellow, "warning") } else { (Tone::Red, "mistake") }
}

fn marked_copy(sheet: Place, mistakes: &[&Mistake], originals: &mut Originals<'_>) -> Annotated {
    // The check prints the rows that have a mistake.
    let printed: HashSet<u32> = mistakes.iter().map(|mistake| mistake.place.row).collect();
    let mut lines = originals.copy(&sheet, |row, _| printed.contains(&row));
    for mistake in mistakes {
        let (Mistake { place, message, hint, .. }, (tone, kind)) = (mistake, kind_of(mistake));
        let line = lines.entry(place.row).or_default();
        line.culprits.push(place.column);
        if line.tone.is_none_or(|worst| tone < worst) {
            line.remarks.resize(3, Default::default());
            (line.tone, line.remarks[0].0) = (Some(tone), kind.into());
        }
        for ((remark, _), text) in line.remarks[1..].iter_mut().zip([message, hint]) {
            *remark = format!("{remark}\n{}", (originals.mask)(text)).trim_start().to_owned();
        }
    }
    Annotated { name: format!("_{}", sheet.sheet), lines, ..Annotated::copy_of(sheet) }
}
