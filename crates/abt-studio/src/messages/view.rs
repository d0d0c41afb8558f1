//! What the page shows. Secrets are masked by the time that a text gets here.

use abt_draft::{Clipboard, RowId};
use abt_journal::{Place, Status};
use abt_secrets::Mask;
use serde::Serialize;

use super::command::CaseId;

/// To a command.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reply {
    pub problem: Option<Problem>,
    #[cfg_attr(test, ts(type = "{ text: string, html: string } | null"))]
    pub clipboard: Option<Clipboard>,
    pub matches: Option<usize>,
    #[cfg_attr(test, ts(type = "Word[]"))]
    pub words: Vec<abt_reference::Entry>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Project {
    pub name: String,
    pub base_url: Option<String>,
    pub books: Vec<Book>,
    /// The names of secrets that rows use, and that have no value.
    pub missing_secrets: Vec<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Book {
    pub file: String,
    pub mistakes: Vec<Mistake>,
    /// How many are left out.
    pub more_mistakes: usize,
    pub clusters: Vec<Cluster>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cluster {
    pub name: String,
    #[cfg_attr(test, ts(type = "Place"))]
    pub sheet: Place,
    pub cases: Vec<Case>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Case {
    pub id: CaseId,
    pub name: String,
    #[cfg_attr(test, ts(type = "Status | null"))]
    pub status: Option<Status>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mistake {
    pub is_warning: bool,
    pub problem: Problem,
    pub cells: Vec<String>,
    /// The index of the cell at fault.
    pub at: usize,
}

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    pub message: String,
    pub hint: Option<String>,
    /// As a tester reads it.
    pub place: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenCase {
    pub id: CaseId,
    pub name: String,
    pub rows: Vec<Row>,
    /// `None` where no case above it shares its browser.
    pub with_earlier: Option<bool>,
    /// The first cell of each row of the cluster's data.
    pub data_rows: Vec<String>,
    pub data_row: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    #[cfg_attr(test, ts(type = "Place"))]
    pub place: Place,
    pub cells: Vec<String>,
    /// The same cells as they were worked out, if that changed any.
    pub values: Vec<String>,
    pub notes: Vec<String>,
    /// How many defined actions it is shown inside.
    pub depth: usize,
    pub is_heading: bool,
    pub is_step: bool,
    pub is_current: bool,
    /// The stopped case can go on from it.
    pub is_reachable: bool,
    pub mark: Option<Mark>,
    /// The index of the cell at fault.
    pub at: Option<usize>,
    pub mistakes: Vec<Problem>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Running,
    Passed,
    Failed,
    Skipped,
    /// Another row has passed in its place.
    Replaced,
}

/// Of the open case.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Run {
    pub phase: Phase,
    /// Grows when the case comes to another row.
    pub stop: usize,
    pub place: Option<String>,
    pub problems: Vec<Problem>,
    #[cfg_attr(test, ts(type = "Status | null"))]
    pub status: Option<Status>,
    /// The tester has changed its course, so its end proves nothing.
    pub is_amended: bool,
    pub is_inside: bool,
    /// The current row with its cells in the order of the parameters, to edit and try.
    pub cells: Vec<String>,
    /// The index of its control's cell.
    pub control: Option<usize>,
    pub candidates: Vec<String>,
    pub trial: Option<Trial>,
    pub changes: Vec<Change>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Running,
    Trying,
    Stopped,
    /// After the last row, with the page still open.
    AtEnd,
    Ended,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub is_local: bool,
}

/// What the tester has to write in the workbook.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Change {
    pub place: String,
    /// `None` for a row that is to be inserted there.
    pub from: Option<String>,
    pub to: Vec<String>,
    pub note: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    pub cells: Vec<String>,
    pub problem: Option<Problem>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recording {
    pub is_on: bool,
    pub name: String,
    pub rows: Vec<Recorded>,
    pub definitions: Vec<Vec<String>>,
    pub offers: Vec<Offer>,
    pub notes: Vec<String>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Where in a workbook the rows belong.
    pub destination: Option<String>,
    /// The rows go between others, so they need no heading.
    pub is_insertion: bool,
    pub file_name: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recorded {
    #[cfg_attr(test, ts(type = "number"))]
    pub id: RowId,
    pub cells: Vec<String>,
    /// How many recorded rows it stands for.
    pub folded: usize,
    pub is_check: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    pub id: usize,
    pub cells: Vec<String>,
    pub why: String,
}

/// The mouse in the application's window.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pointer {
    /// The window is open, and no rows are running in it.
    pub is_free: bool,
    pub is_picking: bool,
    pub pointed: Option<String>,
    pub picked: Option<Picked>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picked {
    /// Grows with each pick.
    pub id: usize,
    /// As a cell holds it.
    pub name: String,
    pub kind: String,
    pub actions: Vec<Offer>,
    pub checks: Vec<Offer>,
}

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunAll {
    pub is_running: bool,
    /// It reached its end.
    pub is_whole: bool,
    pub expected: usize,
    pub finished: usize,
    pub passed: usize,
    pub bad: usize,
    pub latest: String,
    pub report: Option<String>,
    pub problem: Option<Problem>,
}

/// Of something that no command was waiting for.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Message {
    pub id: usize,
    pub text: String,
    pub is_trouble: bool,
}

impl Problem {
    pub fn of(problem: &abt_journal::Problem, mask: &Mask) -> Self {
        let masked = |text: &Option<String>| text.as_ref().map(|text| mask.masked(text));
        Self {
            message: mask.masked(&problem.message),
            hint: masked(&problem.hint).filter(|hint| !hint.is_empty()),
            place: (!problem.place.file.is_empty()).then(|| problem.place.to_string()),
            expected: masked(&problem.expected),
            actual: masked(&problem.actual),
        }
    }

    pub fn of_mistake(mistake: &abt_cluster::Mistake, mask: &Mask) -> Self {
        let (message, hint, place) =
            (mistake.message.clone(), Some(mistake.hint.clone()), mistake.place.clone());
        Self::of(&abt_journal::Problem { message, hint, place, ..Default::default() }, mask)
    }

    pub fn of_error(error: abt_engine::Error, mask: &Mask) -> Self {
        let abt_cluster::Problem { message, hint } = error.into_problem();
        Self::of(&abt_journal::Problem { message, hint: Some(hint), ..Default::default() }, mask)
    }
}

pub fn masked(cells: &[String], mask: &Mask) -> Vec<String> {
    cells.iter().map(|cell| mask.masked(cell)).collect()
}
