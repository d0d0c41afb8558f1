//! A finished case, with everything that a report shows of it.

use serde::{Deserialize, Serialize};

use crate::{Comparison, Look, Place};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub cluster: usize,
    /// Sorting a cluster's cases by this gives the order of the sheet, whichever finished first.
    pub order: (usize, usize),
    /// Unique in its cluster, and the same from run to run.
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Its own and its cluster's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Its heading, or its row of a table.
    pub place: Place,
    pub kind: CaseKind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    pub status: Status,
    /// Why it was skipped, or the reference of its known bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub worker: usize,
    pub started_ms: u64,
    pub duration_ms: u64,
    /// In the order in which they began. A case that did not pass has a step with a problem.
    pub steps: Vec<Step>,
    /// The tries before this one, none of which passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_attempts: Vec<Attempt>,
    /// Rows that show the failure of a round by the shortest way, ready to paste as a test case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reproduction: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    /// What its pages asked for, each with the same outcome once. Files that loaded are left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<Request>,
    /// The first few that its pages wrote, each once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub console_errors: Vec<String>,
}

/// How the reason starts for a case that is skipped because its run stopped first.
pub const NOT_REACHED: &str = "it did not run: ";

impl Case {
    /// It failed, had an error, or was not reached before its run stopped.
    pub fn is_due_again(&self) -> bool {
        self.status.is_bad() || self.is_not_reached()
    }

    /// Its run stopped before its turn came.
    pub fn is_not_reached(&self) -> bool {
        self.reason.as_ref().is_some_and(|reason| reason.starts_with(NOT_REACHED))
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.steps.iter().filter_map(|step| step.problem.as_deref())
    }

    /// For a flaky case, that is the problem of its first attempt.
    pub fn first_problem(&self) -> Option<&Problem> {
        let earlier = self.earlier_attempts.iter().flat_map(|attempt| &attempt.steps);
        self.problems().chain(earlier.filter_map(|step| step.problem.as_deref())).next()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum CaseKind {
    #[default]
    Test,
    /// An `initial` that did not pass.
    Initial,
    /// A `final` that did not pass.
    Final,
    /// Made from the row at the case's place, by the `Table` whose `block` is the first of `order`.
    Table,
    /// A round of the `Game` whose `block` is the first of `order`. These are the moves that it tried.
    Round { moves: Vec<usize> },
    /// A move of that game that should have been made, and was not.
    UnmadeMove { index: usize },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Passed,
    /// A check did not hold.
    Failed,
    /// An action could not be done.
    Error,
    Skipped,
    /// Passed on a retry.
    Flaky,
    /// Did not pass, and is marked as a known bug.
    KnownBug,
}

impl Status {
    /// Whether it makes the run red.
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub status: Status,
    pub started_ms: u64,
    pub duration_ms: u64,
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
}

/// The files of a replay, relative to the journal's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub file: String,
    /// They lie beside it, and other replays of the run may have them too.
    pub assets: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    /// Without its query or the base URL's origin, and with `*` for each number or key in its path.
    pub address: String,
    /// None if no reply came.
    pub status: Option<u16>,
}

/// A row that ran: an action, or a heading such as `before each` or `move`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The steps that follow with a greater depth ran inside this one.
    pub depth: u32,
    /// The action cell.
    pub place: Place,
    /// The row as the tester wrote it, from the action cell on.
    pub cells: Vec<String>,
    /// The same cells with expressions worked out. Empty where that changes nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// Who did it, in a case with `as user`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The worst of its own and of the steps inside it.
    pub status: StepStatus,
    pub duration_ms: u64,
    /// Only on the step where it arose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Box<Problem>>,
    /// Text that the step wrote for the report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<Box<Look>>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    #[default]
    Passed,
    Failed,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub message: String,
    /// The cell to look at.
    pub place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// Problems with the same cause share this text, whatever their rows and values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The rows that led here, innermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Caller>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waited_for: Vec<String>,
    /// Names that worked on the page, for a control that was not found or was one of several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// A PNG file, relative to the journal's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub console: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failed_requests: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backtrace: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    pub place: Place,
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    /// Relative to the journal's folder, with `/` between its parts.
    pub path: String,
}
