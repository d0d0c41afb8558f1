//! The steps of a case as they happen, and the problems that they meet.

mod budget;

use std::time::{Duration, Instant};

use abt_browser::ErrorKind;
use abt_cluster::Row;
use abt_journal::{Caller, Place, Status, Step, StepStatus};

use self::budget::Budget;
use super::{Context, FIRST_USER};
use crate::error::Error;

/// Later problems of a case mostly follow from these, and screenshots are large.
const MOST_WITH_EVIDENCE: usize = 10;
const MOST_CALLERS: usize = 20;

#[derive(Default)]
pub(crate) struct Log {
    pub steps: Vec<Step>,
    /// The steps that have begun and not ended, outermost first.
    open: Vec<(usize, Instant)>,
    worst: StepStatus,
    pub problems: usize,
    /// The fault lies with the browser or the run, and not with the application.
    pub is_disturbed: bool,
    /// A problem lies outside the case's own rows, so no known bug of the case explains it.
    pub has_outside_problem: bool,
    pub warnings: Vec<String>,
    /// Who is acting, once the case has named a user.
    pub user: Option<String>,
    budget: Budget,
}

/// A moment to which the log can be wound back.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub steps: usize,
    worst: StepStatus,
    pub problems: usize,
    budget: Budget,
}

impl Log {
    pub fn begin(&mut self, place: Place, cells: Vec<String>) {
        self.open.push((self.steps.len(), Instant::now()));
        let (depth, user) = (self.open.len() as u32 - 1, self.user.clone());
        self.steps.push(Step { depth, place, cells, user, ..Step::default() });
    }

    /// In a case that has turned out to have several users.
    pub fn name_first_user(&mut self) {
        let unnamed = self.steps.iter_mut().filter(|step| self.user.is_some() && step.user.is_none());
        unnamed.for_each(|step| step.user = Some(FIRST_USER.into()));
    }

    pub fn begin_row(&mut self, row: &Row) {
        self.begin(row.place.clone(), row.written());
    }

    pub fn end(&mut self) {
        let Some((index, began)) = self.open.pop() else { return };
        let step = &mut self.steps[index];
        step.duration_ms = began.elapsed().as_millis() as u64;
        let status = step.status;
        if let Some((outer, _)) = self.open.last() {
            self.steps[*outer].status = self.steps[*outer].status.max(status);
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn end_to(&mut self, depth: usize) {
        (depth..self.open.len()).for_each(|_| self.end());
    }

    /// The indexes of the open steps, outermost first.
    pub fn open_steps(&self) -> Vec<usize> {
        self.open.iter().map(|(index, _)| *index).collect()
    }

    /// Opens steps that have ended, so that the innermost can be given a problem. They keep their durations.
    pub fn reopen(&mut self, steps: &[usize]) {
        let began = |index: usize| Instant::now() - Duration::from_millis(self.steps[index].duration_ms);
        self.open = steps.iter().map(|&index| (index, began(index))).collect();
    }

    /// The innermost step that is open. Handlers only run inside one.
    pub fn current(&mut self) -> &mut Step {
        &mut self.steps[self.open.last().expect("a step is open").0]
    }

    /// Of the step that is running, or else of the last one.
    pub fn place(&self) -> Place {
        let step = self.open.last().map(|(index, _)| &self.steps[*index]).or(self.steps.last());
        step.map(|step| step.place.clone()).unwrap_or_default()
    }

    pub fn status(&self) -> Status {
        match self.worst {
            StepStatus::Passed => Status::Passed,
            StepStatus::Failed => Status::Failed,
            StepStatus::Error => Status::Error,
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { steps: self.steps.len(), worst: self.worst, problems: self.problems, budget: self.budget }
    }

    /// Takes back the steps since the mark, all of which have ended.
    pub fn wind_back(&mut self, mark: Mark) -> Vec<Step> {
        (self.worst, self.problems, self.budget) = (mark.worst, mark.problems, mark.budget);
        self.steps.split_off(mark.steps)
    }

    /// Takes back every step. None may be open.
    pub fn forget_steps(&mut self) {
        self.wind_back(Self::default().mark());
    }

    /// Gives the open step a problem. `column` is that of the cell at fault.
    pub fn add_problem(&mut self, error: Error, column: Option<u32>) {
        let status = if error.is_failure() { StepStatus::Failed } else { StepStatus::Error };
        self.has_outside_problem |= error.0.is_outage;
        let (kind, mut problem) = (error.0.browser_kind, error.0.problem);
        let outer = self.open.iter().rev().skip(1).take(MOST_CALLERS).map(|(index, _)| &self.steps[*index]);
        problem.callers =
            outer.map(|step| Caller { place: step.place.clone(), cells: step.cells.clone() }).collect();
        let step = self.current();
        problem.place = step.place.in_column(column.unwrap_or(step.place.column));
        // What a handler reports while it goes on is a step inside its own row.
        if problem
            .callers
            .first()
            .is_some_and(|caller| caller.place == step.place && caller.cells == step.cells)
        {
            problem.callers.remove(0);
        }
        if status == StepStatus::Error {
            problem.cause = problem.cause.or(Some(problem.message.clone()));
        }
        step.status = step.status.max(status);
        step.problem = Some(Box::new(problem));
        self.worst = self.worst.max(status);
        self.problems += 1;
        self.is_disturbed |= matches!(kind, Some(ErrorKind::NoBrowser | ErrorKind::Broken));
    }
}

impl Context {
    /// Puts the error in the report with the evidence of the resources, unless it is there already.
    pub(crate) async fn record(&mut self, mut error: Error, column: Option<u32>) -> Error {
        if std::mem::replace(&mut error.0.is_recorded, true) {
            return error;
        }
        self.log.add_problem(error.clone(), column);
        if !self.is_probing {
            self.add_problem_to_replay().await;
        }
        if !self.is_probing && self.log.problems <= MOST_WITH_EVIDENCE {
            self.add_evidence().await;
        }
        self.pause_at_problem().await;
        error
    }

    async fn pause_at_problem(&mut self) {
        let options = &self.job.run.options;
        let can_look = !self.is_probing && self.browser.if_open().is_some();
        if let (Some(pause), Some(problem)) =
            (options.pause.filter(|_| can_look), &self.log.current().problem)
        {
            self.browser.collect_passwords();
            let values = problem.expected.iter().zip(&problem.actual);
            let values: String = values
                .map(|(expected, actual)| format!("\n  expected: {expected}\n  actual:   {actual}"))
                .collect();
            pause(options.mask.masked(&format!("{}: {}{values}", problem.place, problem.message))).await;
        }
    }

    /// Reports a problem that belongs to no row that is running, as a step of its own.
    pub(crate) async fn record_apart(&mut self, place: Place, cells: Vec<String>, error: Error) -> Error {
        let column = place.column;
        self.log.begin(place, cells);
        let error = self.record(error, Some(column)).await;
        self.log.end();
        error
    }
}
