//! Verdicts that no single run of a case's rows gives.

use abt_journal::{Attempt, Case, Place, Status, Step, StepStatus};

use crate::error::Error;

/// Why cases get their verdict without running.
#[derive(Clone)]
pub enum NotRun {
    Skipped(String),
    /// Holds the place of its first problem.
    BadInitial(Place),
}

impl NotRun {
    pub fn apply(&self, case: Case) -> Case {
        match self {
            Self::Skipped(reason) => Case { status: Status::Skipped, reason: Some(reason.clone()), ..case },
            Self::BadInitial(place) => {
                let mut error = Error::new("this case did not run, because `initial` did not pass");
                error.0.problem.cause = Some(format!("`initial` did not pass, at {place}"));
                with_problem(
                    case,
                    vec!["initial".into()],
                    place.clone(),
                    error.with_hint("see the case `initial`"),
                )
            }
        }
    }
}

/// The case as it stands after `earlier`, which did not pass, and this later attempt.
pub fn after_attempts(earlier: Option<Case>, mut case: Case) -> Case {
    let Some(earlier) = earlier else { return case };
    if case.status == Status::Skipped {
        return earlier;
    }
    let Case { status, started_ms, duration_ms, steps, replay, earlier_attempts, .. } = earlier;
    case.earlier_attempts = earlier_attempts;
    case.earlier_attempts.push(Attempt { status, started_ms, duration_ms, steps, replay });
    if case.status == Status::Passed {
        case.status = Status::Flaky;
    }
    case
}

/// Gives a case that has no rows to show its verdict.
pub fn with_problem(mut case: Case, cells: Vec<String>, place: Place, error: Error) -> Case {
    let (status, step_status) = if error.is_failure() {
        (Status::Failed, StepStatus::Failed)
    } else {
        (Status::Error, StepStatus::Error)
    };
    let problem = abt_journal::Problem { place: place.clone(), ..error.0.problem };
    case.steps =
        vec![Step { place, cells, status: step_status, problem: Some(Box::new(problem)), ..Step::default() }];
    Case { status, ..case }
}

pub fn passes_now(bug: &str) -> String {
    format!("This is marked as the known bug {bug}, and it passes now. If the bug is fixed, remove the mark.")
}
