//! The totals of a run, or of a part of one.

use abt_journal::{Ending, Status};

use crate::text::{count, status_word};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
    pub skipped: usize,
    pub flaky: usize,
    pub known_bugs: usize,
    /// None for a run that was killed.
    pub ending: Option<Ending>,
}

impl Summary {
    pub fn total(&self) -> usize {
        self.by_status().iter().map(|(_, cases)| cases).sum()
    }

    /// The cases that make the run red.
    pub fn bad(&self) -> usize {
        self.failed + self.errors
    }

    pub fn of(statuses: impl IntoIterator<Item = Status>) -> Self {
        let mut summary = Self::default();
        statuses.into_iter().for_each(|status| summary.add(status));
        summary
    }

    pub(crate) fn add(&mut self, status: Status) {
        *match status {
            Status::Passed => &mut self.passed,
            Status::Failed => &mut self.failed,
            Status::Error => &mut self.errors,
            Status::Skipped => &mut self.skipped,
            Status::Flaky => &mut self.flaky,
            Status::KnownBug => &mut self.known_bugs,
        } += 1;
    }

    pub(crate) fn by_status(&self) -> [(Status, usize); 6] {
        [
            (Status::Passed, self.passed),
            (Status::Failed, self.failed),
            (Status::Error, self.errors),
            (Status::Flaky, self.flaky),
            (Status::KnownBug, self.known_bugs),
            (Status::Skipped, self.skipped),
        ]
    }

    /// `10 passed` and `2 errors`, for each status that occurs.
    pub(crate) fn phrases(&self) -> impl Iterator<Item = (Status, String)> {
        let occurring = self.by_status().into_iter().filter(|(_, cases)| *cases > 0);
        occurring.map(|(status, cases)| match status {
            Status::Error | Status::KnownBug => (status, count(cases, status_word(status))),
            _ => (status, format!("{cases} {}", status_word(status))),
        })
    }

    /// Why the run did not reach its end, as a sentence.
    pub(crate) fn incomplete(&self, expected_cases: usize) -> Option<String> {
        let why = match &self.ending {
            Some(Ending::Completed) => return None,
            None => "it was killed, or is still going",
            Some(Ending::Interrupted) => "it was interrupted",
            Some(Ending::Stopped { reason } | Ending::Aborted { reason }) => reason.trim_end_matches('.'),
        };
        let missing = match expected_cases.saturating_sub(self.total()) {
            0 => String::new(),
            missing => format!(" There is no result for {missing} of {}.", count(expected_cases, "case")),
        };
        Some(format!("The run is incomplete: {why}.{missing}"))
    }
}
