//! The results of a run as a workbook: a summary, and a copy of each sheet that ran.

mod rows;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use abt_cluster::name::key;
use abt_journal::{Event, Place, ReadError, Reader, Status};
use abt_sheet::Problem;
use abt_sheet::write::Style;

use crate::annotated::{self, Annotated, Line, MOST_ROWS, Tone};
use crate::marks::Originals;
use crate::secrets;
use rows::Rows;
use summary::Summary;

pub const FILE_NAME: &str = "results.xlsx";

/// Writes results.xlsx from `dir`'s journal. Without `originals` it shows only the rows that ran.
pub fn write(dir: &Path, mut originals: Option<Originals<'_>>) -> Result<(), Problem> {
    let unread = |error: ReadError| Problem::new(error.to_string(), "give the folder of a run");
    let (mut summary, mut rows) = (Summary::default(), Rows::default());
    for event in Reader::open(&dir.join(abt_journal::FILE_NAME)).map_err(unread)? {
        let mut event = event.map_err(unread)?;
        if let Some(originals) = &originals {
            // A password may have come to light only after this line was written.
            event.for_each_text(&mut |text| *text = (originals.mask)(text));
        }
        match &event {
            Event::CaseFinished(case) => rows.add_case(case),
            Event::Table(table) => rows.add_table(table),
            _ => {}
        }
        summary.add(event);
    }

    let (ran, public) = rows.finish();
    let mut sheets: Vec<Annotated> = Vec::new();
    let mut room = MOST_ROWS;
    let mut ran: Vec<_> = ran.into_iter().collect();
    ran.sort_by_key(|(_, lines)| {
        lines.values().all(|line| line.tone > Some(Tone::Orange) || line.tone.is_none())
    });
    for (place, lines) in ran {
        let original =
            originals.as_mut().filter(|_| room > 0).map(|originals| copy(originals, &place, &public));
        let mut lines = lay_over(original.unwrap_or_default(), lines);
        if lines.len() > room {
            summary.is_cut = true;
            lines.retain(|_, line| line.tone.is_some_and(|tone| tone < Tone::Green));
            lines = lines.into_iter().take(room).collect();
        }
        room -= lines.len();
        sheets.extend((!lines.is_empty()).then(|| Annotated { lines, ..Annotated::copy_of(place) }));
    }
    sheets.insert(0, summary.finish());
    annotated::save(&dir.join(FILE_NAME), &sheets)
}

/// A value that could be meant for a password field is copied only if the journal shows it anyway.
fn copy(originals: &mut Originals<'_>, place: &Place, public: &HashSet<String>) -> BTreeMap<u32, Line> {
    let vocabulary = originals.vocabulary;
    originals.copy(place, |line, index, action_column| {
        !public.contains(&line.row.cells[index].text)
            && secrets::is_possible(line, index, action_column, vocabulary)
    })
}

/// Puts what the journal knows over the copy, unless the workbook was changed during the run.
fn lay_over(mut copy: BTreeMap<u32, Line>, ran: BTreeMap<u32, Line>) -> BTreeMap<u32, Line> {
    let is_in_place = |(number, line): (&u32, &Line)| {
        let Some(original) = copy.get(number) else { return copy.len() == MOST_ROWS };
        let mut actions = line.cells.iter().take(usize::from(line.style == Style::Plain));
        actions
            .all(|(column, action)| original.cells.get(column).is_some_and(|text| key(text) == key(action)))
    };
    if !ran.iter().all(is_in_place) {
        return ran;
    }
    for (number, mut line) in ran {
        if let Some(mut original) = copy.remove(&number) {
            // Only for a step does the journal have each cell in its own column.
            if line.style == Style::Plain {
                original.cells.append(&mut line.cells);
            }
            (line.style, line.cells) = (original.style, original.cells);
        }
        copy.insert(number, line);
    }
    copy
}

/// From worst to best.
const STATUSES: [(Status, Tone, &str); 6] = [
    (Status::Failed, Tone::Red, "failed"),
    (Status::Error, Tone::Orange, "error"),
    (Status::KnownBug, Tone::Violet, "known bug"),
    (Status::Flaky, Tone::Yellow, "flaky"),
    (Status::Passed, Tone::Green, "passed"),
    (Status::Skipped, Tone::Grey, "skipped"),
];

/// How often each status came up.
#[derive(Clone, Copy, Default)]
struct Tally([usize; STATUSES.len()]);

impl Tally {
    fn of(status: Status) -> Self {
        let mut tally = Self::default();
        tally.add(status);
        tally
    }

    fn add(&mut self, status: Status) {
        self.0
            .iter_mut()
            .zip(STATUSES)
            .filter(|(_, known)| known.0 == status)
            .for_each(|(count, _)| *count += 1);
    }

    fn total(&self) -> usize {
        self.0.iter().sum()
    }

    fn occurring(&self) -> impl Iterator<Item = (usize, Tone, &'static str)> {
        self.0
            .into_iter()
            .zip(STATUSES)
            .filter(|(count, _)| *count > 0)
            .map(|(count, (_, tone, word))| (count, tone, word))
    }

    fn tone(&self) -> Option<Tone> {
        self.occurring().next().map(|(_, tone, _)| tone)
    }

    /// `passed`, or `2 errors, 10 passed`.
    fn words(&self) -> String {
        let phrase = |(count, tone, word): (usize, Tone, &str)| match (self.total(), count, tone) {
            (1, ..) => word.to_owned(),
            (_, 2.., Tone::Orange | Tone::Violet) => format!("{count} {word}s"),
            _ => format!("{count} {word}"),
        };
        self.occurring().map(phrase).collect::<Vec<_>>().join(", ")
    }
}

/// A row of a spreadsheet is at most some 25 lines high.
fn shorten(text: &str) -> String {
    const LONGEST: usize = 500;
    text.char_indices().nth(LONGEST).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
