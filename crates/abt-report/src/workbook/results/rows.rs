//! What became of each row, over all the times that it ran.

use std::collections::{BTreeMap, HashMap, HashSet};

use abt_cluster::name::key;
use abt_journal::{Case, CaseKind, Place, Problem, Status, Step, StepStatus, Table};
use abt_sheet::write::Style;

use super::{Tally, comparisons, shorten};
use crate::workbook::annotated::{Line, Link, MOST_ROWS};
use abt_cluster::style_of_word;

const MOST_DETAILS: usize = 4;

type Lines = BTreeMap<u32, Line>;

#[derive(Default)]
pub struct Rows {
    sheets: BTreeMap<Place, Sheet>,
    /// Every cell and value in the journal. They have been masked.
    public: HashSet<String>,
}

#[derive(Default)]
struct Sheet {
    rows: BTreeMap<u32, Ran>,
    /// A sheet with too many rows will lose those that passed, so the further ones are only counted.
    only_counted: HashMap<u32, Counts>,
}

#[derive(Default)]
struct Counts {
    steps: Tally,
    cases: Tally,
}

#[derive(Default)]
struct Ran {
    line: Line,
    counts: Counts,
    /// Each with the name of its case.
    details: Vec<(String, String)>,
    has_more_details: bool,
    screenshot: Option<String>,
}

impl Rows {
    pub fn add_case(&mut self, case: &Case) {
        self.add_steps(case, &case.steps);
        if case.status == Status::Flaky {
            case.earlier_attempts.iter().for_each(|attempt| self.add_steps(case, &attempt.steps));
        }
        let Some(ran) = self.count(&case.place, case.status, |counts| &mut counts.cases) else { return };
        if ran.line.cells.is_empty() && case.kind == CaseKind::Test {
            ran.set_cells(Style::Heading, case.place.column, ["test case", &case.name, &case.description]);
        }
        if let Some(reason) = &case.reason {
            ran.add_detail(case, reason.clone());
        }
        // The rows of a test case tell their own problems, right below.
        if let Some(problem) = case.first_problem().filter(|_| case.kind != CaseKind::Test) {
            ran.add_problem(case, problem, &case.place);
        }
    }

    fn add_steps(&mut self, case: &Case, steps: &[Step]) {
        let mut callers: Vec<&Step> = Vec::new();
        for step in steps {
            callers.retain(|caller| caller.depth < step.depth);
            callers.push(step);
            for text in step.cells.iter().chain(&step.values) {
                if !self.public.contains(text) {
                    self.public.insert(text.clone());
                }
            }
            let status = match (step.status, case.status) {
                (StepStatus::Passed, _) => Status::Passed,
                (_, tolerated @ (Status::KnownBug | Status::Flaky)) => tolerated,
                (StepStatus::Failed, _) => Status::Failed,
                (StepStatus::Error, _) => Status::Error,
            };
            let Some(ran) = self.count(&step.place, status, |counts| &mut counts.steps) else { continue };
            // The end of a case is told as a step at the place of its last row.
            let is_row = !step.cells.first().is_some_and(|action| action.starts_with('('));
            if ran.line.cells.is_empty()
                && is_row
                && (step.place != case.place || case.kind == CaseKind::Initial)
            {
                ran.set_cells(Style::Plain, step.place.column, step.cells.iter().map(String::as_str));
            }
            let Some(problem) = &step.problem else { continue };
            for caller in &callers {
                self.at(&caller.place)
                    .into_iter()
                    .for_each(|ran| ran.add_problem(case, problem, &caller.place));
            }
        }
    }

    pub fn add_table(&mut self, table: &Table) {
        for row in &table.rows {
            self.public.extend(row.cells.iter().cloned());
            if let Some(ran) = self.at(&row.place) {
                ran.set_cells(Style::Data, row.place.column, row.cells.iter().map(String::as_str));
            }
        }
    }

    fn sheet(&mut self, place: &Place) -> Option<&mut Sheet> {
        (1..=1_048_576).contains(&place.row).then(|| self.sheets.entry(place.whole_sheet()).or_default())
    }

    /// The row, unless it is one of those that are only counted.
    fn at(&mut self, place: &Place) -> Option<&mut Ran> {
        let sheet = self.sheet(place).filter(|sheet| sheet.keeps(place.row))?;
        Some(sheet.rows.entry(place.row).or_default())
    }

    /// Counts a result for the row, and gives the row if it is kept.
    fn count(
        &mut self,
        place: &Place,
        status: Status,
        tally: fn(&mut Counts) -> &mut Tally,
    ) -> Option<&mut Ran> {
        let (sheet, row) = (self.sheet(place)?, place.row);
        if status == Status::Passed && !sheet.keeps(row) {
            tally(sheet.only_counted.entry(row).or_default()).add(status);
            return None;
        }
        let so_far = || Ran { counts: sheet.only_counted.remove(&row).unwrap_or_default(), ..Ran::default() };
        let ran = sheet.rows.entry(row).or_insert_with(so_far);
        tally(&mut ran.counts).add(status);
        Some(ran)
    }

    pub fn finish(self) -> (Vec<(Place, Lines)>, HashSet<String>) {
        let lines = |sheet: Sheet| sheet.rows.into_iter().map(|(row, ran)| (row, ran.finish())).collect();
        (self.sheets.into_iter().map(|(place, sheet)| (place, lines(sheet))).collect(), self.public)
    }
}

impl Sheet {
    fn keeps(&self, row: u32) -> bool {
        self.rows.len() <= MOST_ROWS || self.rows.contains_key(&row)
    }
}

impl Ran {
    fn set_cells<'a>(&mut self, style: Style, first: u32, texts: impl IntoIterator<Item = &'a str>) {
        let cells = (first.max(1)..).zip(texts).filter(|(_, text)| !text.is_empty());
        self.line.cells = cells.map(|(column, text)| (column, text.to_owned())).collect();
        let word = self.line.cells.values().next().map(|action| key(action)).unwrap_or_default();
        self.line.style = if style == Style::Plain { style_of_word(&word) } else { style };
    }

    fn add_problem(&mut self, case: &Case, problem: &Problem, row: &Place) {
        let is_here = problem.place.in_column(0) == row.in_column(0);
        if is_here && !self.line.culprits.contains(&problem.place.column) {
            self.line.culprits.push(problem.place.column);
        }
        let stands_in_row =
            |expected: &String| is_here && self.line.cells.values().any(|cell| cell == expected);
        let detail =
            match (&problem.actual, problem.expected.as_ref().filter(|expected| !stands_in_row(expected))) {
                (Some(actual), None) => format!("Actual: {}", or_empty(actual)),
                (Some(actual), Some(expected)) => {
                    format!("Actual: {}, expected: {}", or_empty(actual), or_empty(expected))
                }
                (None, _) if problem.comparison.is_some() => {
                    format!("{} (see the sheet “{}”)", problem.message, comparisons::SHEET)
                }
                (None, _) => problem.message.clone(),
            };
        self.add_detail(case, detail);
        self.screenshot = self.screenshot.take().or_else(|| problem.screenshot.clone());
    }

    fn add_detail(&mut self, case: &Case, detail: String) {
        let detail = shorten(&detail);
        if self.details.iter().all(|(_, known)| *known != detail) {
            self.has_more_details = self.details.len() == MOST_DETAILS;
            self.details.extend((!self.has_more_details).then(|| (shorten(&case.name), detail)));
        }
    }

    fn finish(mut self) -> Line {
        let Counts { steps, cases } = self.counts;
        let tally = if cases.total() > 0 { cases } else { steps };
        self.line.tone = tally.tone();
        if self.line.tone.is_some() {
            let is_one = self.details.len() == 1;
            let detail =
                |(case, detail): (String, String)| if is_one { detail } else { format!("{detail} ({case})") };
            let more = self.has_more_details.then(|| "… and more".to_owned());
            let details: Vec<String> = self.details.into_iter().map(detail).chain(more).collect();
            self.line.remarks = vec![(tally.words(), None), (details.join("\n"), None)];
            self.line
                .remarks
                .extend(self.screenshot.map(|path| ("screenshot".into(), Some(Link::File(path)))));
        }
        self.line
    }
}

fn or_empty(text: &str) -> &str {
    if text.is_empty() { "<empty>" } else { text }
}
