//! Bounds what a case puts in its report, all of which is in memory until the case ends.

use std::path::Path;

use abt_journal::{Step, StepStatus};

use super::Log;
use crate::{Error, Result};

const MB: u64 = 1_000_000;
const MOST_PROBLEMS: usize = 1000;
const MOST_STEPS: usize = 500_000;
const MOST_TEXT_BYTES: u64 = 100 * MB;
const MOST_FILES: usize = 10_000;
const MOST_FILE_BYTES: u64 = 1000 * MB;
/// So much of the start of a case that grew too large stays in the report.
const STEPS_KEPT: usize = 1000;
const TEXT_BYTES_KEPT: u64 = MB;

/// What has been used. `after each` starts afresh, so that it runs after a case that met a limit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    /// What the log held at the start.
    earlier_steps: usize,
    earlier_problems: usize,
    steps: usize,
    text_bytes: u64,
    files: usize,
    file_bytes: u64,
    has_overflowed: bool,
}

impl Log {
    /// Counts the steps that are new. `out` is the folder of their attachments.
    pub fn spend(&mut self, out: &Path) -> Result {
        let mut budget = self.budget;
        let spent = budget.spend(self, out);
        self.budget = budget;
        spent
    }

    /// Starts afresh, and thins out a log that grew too large. No step may be open.
    pub fn renew_budget(&mut self) {
        self.budget = self.budget.renewed(self);
    }
}

impl Budget {
    fn spend(&mut self, log: &Log, out: &Path) -> Result {
        for step in log.steps.iter().skip(self.earlier_steps + self.steps) {
            let sizes = step.attachments.iter().flat_map(|file| out.join(&file.path).metadata());
            self.steps += 1;
            self.text_bytes += text_bytes(step);
            self.files += step.attachments.len();
            self.file_bytes += sizes.map(|metadata| metadata.len()).sum::<u64>();
        }
        if log.problems >= self.earlier_problems + MOST_PROBLEMS {
            return Err(Error::new(format!("the case has met {MOST_PROBLEMS} problems, so it ends here")));
        }
        let excess = if self.steps >= MOST_STEPS {
            format!("{MOST_STEPS} steps")
        } else if self.text_bytes >= MOST_TEXT_BYTES {
            format!("{} MB of text", MOST_TEXT_BYTES / MB)
        } else if self.files >= MOST_FILES {
            format!("{MOST_FILES} attachments")
        } else if self.file_bytes >= MOST_FILE_BYTES {
            format!("{} MB of attachments", MOST_FILE_BYTES / MB)
        } else {
            return Ok(());
        };
        self.has_overflowed = true;
        Err(Error::new(format!("the case has put {excess} in its report, so it ends here")).with_hint(
            "look for a loop or calls that do not end, or split the case; the report keeps its first steps and those that went wrong",
        ))
    }

    fn renewed(self, log: &mut Log) -> Self {
        if self.has_overflowed {
            let own = log.steps.split_off(self.earlier_steps);
            let mut bytes = 0;
            let kept = own.into_iter().enumerate().filter(|(index, step)| {
                bytes += text_bytes(step);
                (*index < STEPS_KEPT && bytes < TEXT_BYTES_KEPT) || step.status != StepStatus::Passed
            });
            log.steps.extend(kept.map(|(_, step)| step));
            log.steps.shrink_to_fit();
        }
        Self { earlier_steps: log.steps.len(), earlier_problems: log.problems, ..Self::default() }
    }
}

fn text_bytes(step: &Step) -> u64 {
    let of_problem = step.problem.iter().flat_map(|problem| {
        let own = [&problem.message].into_iter().chain(&problem.expected).chain(&problem.actual);
        let own = own.chain(problem.comparison.iter().flat_map(|comparison| comparison.texts()));
        own.chain(problem.callers.iter().flat_map(|caller| &caller.cells))
    });
    let texts = step.cells.iter().chain(&step.values).chain(&step.notes).chain(of_problem);
    // Even an empty cell takes room.
    texts.map(|text| (size_of::<String>() + text.len()) as u64).sum()
}
