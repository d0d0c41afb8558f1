//! The sheet of the results that shows how rows differ from those that were expected.

use abt_journal::{Case, ComparedCell, ComparedRow, Comparison, RowVerdict};
use abt_sheet::write::Style;

use super::shorten;
use crate::workbook::annotated::{Annotated, Line, Tone};

pub const SHEET: &str = "Rows that differ";
const MOST_LINES: usize = 1000;

#[derive(Default)]
pub struct Comparisons {
    lines: Vec<Line>,
    is_cut: bool,
}

impl Comparisons {
    pub fn add_case(&mut self, case: &Case) {
        let earlier = case.earlier_attempts.first().filter(|_| case.problems().next().is_none());
        let steps = earlier.map_or(&case.steps, |attempt| &attempt.steps);
        for problem in steps.iter().filter_map(|step| step.problem.as_deref()) {
            let Some(comparison) = &problem.comparison else { continue };
            if self.lines.len() >= MOST_LINES {
                self.is_cut = true;
                return;
            }
            self.lines.push(line(Style::Title, [shorten(&case.name)]));
            self.lines
                .push(line(Style::Comment, [shorten(&format!("{}: {}", problem.place, problem.message))]));
            self.add_table(comparison);
        }
    }

    fn add_table(&mut self, comparison: &Comparison) {
        let names = comparison.columns.iter().map(|name| shorten(name));
        self.lines.push(line(Style::Caption, ["Row".to_owned()].into_iter().chain(names)));
        self.lines.extend(comparison.rows.iter().map(compared));
        self.lines.extend(comparison.left_out().map(|text| line(Style::Comment, [text])));
        self.lines.push(Line::default());
    }

    pub fn finish(mut self) -> Option<Annotated> {
        self.lines.extend(self.is_cut.then(|| line(Style::Comment, ["The report has more.".to_owned()])));
        (!self.lines.is_empty()).then(|| Annotated::of_lines(SHEET, self.lines))
    }
}

fn line(style: Style, texts: impl IntoIterator<Item = String>) -> Line {
    Line { style, cells: (1..).zip(texts).collect(), ..Line::default() }
}

fn compared(row: &ComparedRow) -> Line {
    let number = row.number.map(|number| number.to_string()).unwrap_or_default();
    let label = format!("{number} {}", row.verdict.word()).trim().to_owned();
    let cell = |ComparedCell { text, expected }: &ComparedCell| match expected {
        Some(expected) => format!("{}\nexpected: {}", shorten(text), shorten(expected)),
        None => shorten(text),
    };
    let culprits = (2..).zip(&row.cells).filter(|(_, cell)| cell.expected.is_some());
    Line {
        tone: match row.verdict {
            RowVerdict::Same => None,
            RowVerdict::Differs | RowVerdict::Missing => Some(Tone::Red),
            RowVerdict::Extra => Some(Tone::Orange),
            RowVerdict::Moved => Some(Tone::Yellow),
        },
        culprits: culprits.map(|(column, _)| column).collect(),
        ..line(Style::Data, [label].into_iter().chain(row.cells.iter().map(cell)))
    }
}
