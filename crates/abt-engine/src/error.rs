//! Why an action did not pass.

use std::any::Any;
use std::fmt;

use abt_browser::ErrorKind;
use abt_cluster::Problem;
use abt_journal::{ComparedRow, Comparison, MASKED};

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Either a check that does not hold, after which the case goes on, or an action that could not be done.
///
/// `?` turns any [`std::error::Error`] into the second kind.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Box<Details>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Details {
    pub is_failure: bool,
    /// Its place and the evidence from the browser are filled in when it is recorded.
    pub problem: abt_journal::Problem,
    pub browser_kind: Option<ErrorKind>,
    /// The name of the parameter whose cell is at fault.
    pub parameter: Option<String>,
    /// Which of its cells, if it takes all that are left.
    pub nth: Option<usize>,
    /// It is in the report already, at the step where it arose.
    pub is_recorded: bool,
    /// It is the failure of an `assert` row, which ends the case from within a defined action too.
    pub ends_case: bool,
    pub is_outage: bool,
}

impl Error {
    /// The action could not be done. That ends the case.
    pub fn new(message: impl Into<String>) -> Self {
        let problem = abt_journal::Problem { message: message.into(), ..Default::default() };
        Self(Box::new(Details { problem, ..Details::default() }))
    }

    /// A check does not hold. The case fails, and goes on.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(message).into_failure()
    }

    /// A check does not hold, and the report shows the two values side by side.
    pub fn mismatch(message: impl Into<String>, expected: impl ToString, actual: impl ToString) -> Self {
        let mut error = Self::failed(message);
        (error.0.problem.expected, error.0.problem.actual) =
            (Some(expected.to_string()), Some(actual.to_string()));
        error
    }

    /// A check of rows does not hold, and the report shows them as a table with the differences marked.
    ///
    /// Of many rows it keeps those that differ. A column that is named like a password is masked.
    pub fn rows_differ(
        message: impl Into<String>,
        columns: Vec<String>,
        rows: impl IntoIterator<Item = ComparedRow>,
    ) -> Self {
        let mut comparison = Comparison::new(columns, rows.into_iter().collect());
        let cells = comparison.rows.iter_mut().flat_map(|row| comparison.columns.iter().zip(&mut row.cells));
        for (column, cell) in cells {
            let texts = [&mut cell.text].into_iter().chain(&mut cell.expected);
            texts
                .filter(|text| abt_secrets::is_secret_cell(column, text))
                .for_each(|text| *text = MASKED.into());
        }
        let mut error = Self::failed(message);
        error.0.problem.comparison = Some(comparison);
        error
    }

    /// Adds what the tester can do about it.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.problem.hint = Some(hint.into());
        self
    }

    /// The report shows the failures that have the same cause as one, whatever their rows.
    pub fn with_cause(mut self, cause: impl Into<String>) -> Self {
        self.0.problem.cause = Some(cause.into());
        self
    }

    /// Points the report at the cell of this parameter.
    pub fn about(mut self, parameter: &str) -> Self {
        self.0.parameter = Some(parameter.into());
        self
    }

    /// The same for one of the cells of a `Vec` parameter, counted from 0.
    pub fn about_nth(mut self, parameter: &str, index: usize) -> Self {
        self.0.nth = Some(index);
        self.about(parameter)
    }

    pub fn into_failure(mut self) -> Self {
        self.0.is_failure = true;
        self
    }

    /// Something that the case needs is down or missing, so no `known bug` of the case explains it.
    pub fn outage(mut self) -> Self {
        self.0.is_outage = true;
        self
    }

    /// The case ends at this failure, as at that of an `assert` row.
    pub fn ending_case(mut self) -> Self {
        self.0.ends_case = true;
        self
    }

    /// Adds where in its own code the trouble arose, for the engineer.
    pub fn with_backtrace(mut self, backtrace: impl Into<String>) -> Self {
        self.0.problem.backtrace = Some(backtrace.into());
        self
    }

    pub fn is_failure(&self) -> bool {
        self.0.is_failure
    }

    /// In a check, a control that never appears is a failure and no error.
    pub fn in_check(self) -> Self {
        if self.0.browser_kind == Some(ErrorKind::Missing) { self.into_failure() } else { self }
    }

    /// What the check found, if it compared two values.
    pub fn actual(&self) -> Option<&str> {
        self.0.problem.actual.as_deref()
    }

    #[doc(hidden)]
    pub fn into_problem(self) -> Problem {
        Problem::new(self.0.problem.message, self.0.problem.hint.unwrap_or_default())
    }

    fn of_browser(error: &abt_browser::Error) -> Self {
        let problem = abt_journal::Problem {
            message: error.message.clone(),
            hint: error.hint.clone(),
            expected: error.expected.clone(),
            actual: error.actual.clone(),
            waited_for: error.waited_for.clone(),
            candidates: error.candidates.clone(),
            ..Default::default()
        };
        let is_failure = error.kind == ErrorKind::Mismatch;
        let is_outage = error.kind == ErrorKind::Down;
        Self(Box::new(Details {
            is_failure,
            is_outage,
            problem,
            browser_kind: Some(error.kind),
            ..Details::default()
        }))
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        let any: &dyn Any = &error;
        if let Some(error) = any.downcast_ref::<abt_browser::Error>() {
            return Self::of_browser(error);
        }
        if let Some(Problem { message, hint }) = any.downcast_ref() {
            return Self::new(message).with_hint(hint);
        }
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
        Self::new(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.problem.message)?;
        self.0.problem.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}
