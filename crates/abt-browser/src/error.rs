//! What went wrong in a browser, in words for a tester.

use std::fmt;
use std::ops::{Deref, DerefMut};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A check did not hold.
    Mismatch,
    /// The control never appeared.
    Missing,
    /// The control is ambiguous, covered, disabled or of the wrong kind.
    Control,
    /// Anything else that could not be done.
    Action,
    /// The application does not answer.
    Down,
    /// No browser can be started.
    NoBrowser,
    /// The browser crashed or hangs.
    Broken,
}

/// The parts of an [`Error`].
#[derive(Clone, Debug)]
pub struct ErrorDetails {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// What stood in the way while the step waited, oldest first.
    pub waited_for: Vec<String>,
    /// Names that work on the page, of which one may be meant in place of that of the row.
    pub candidates: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Error(Box<ErrorDetails>);

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(ErrorDetails {
            kind,
            message,
            hint: None,
            expected: None,
            actual: None,
            waited_for: vec![],
            candidates: vec![],
        }))
    }

    pub fn action(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Action, message)
    }

    pub fn mismatch(
        message: impl Into<String>,
        expected: impl Into<String>,
        actual: impl Into<String>,
    ) -> Self {
        let mut error = Self::new(ErrorKind::Mismatch, message);
        error.expected = Some(expected.into());
        error.actual = Some(actual.into());
        error
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn into_details(self) -> ErrorDetails {
        *self.0
    }
}

impl Deref for Error {
    type Target = ErrorDetails;

    fn deref(&self) -> &ErrorDetails {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut ErrorDetails {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
