//! Takes a list of steps one by one for a person, who may stop it, repeat a step, or bring new rows.
//!
//! Each step is run as in any other run. This only decides which comes next.

mod revising;
mod stop;

use std::sync::Arc;

use abt_cluster::{Plan, Position, RoutineId, Step, StepKind};
use abt_journal::{Place, Problem};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use self::revising::Version;
use super::Context;
use super::flow::{Flow, Halt};
use crate::Error;
use crate::job::stepper::{Notice, Pace, Stepper};

#[derive(Default)]
pub(crate) struct Stepping {
    /// That of the case.
    pub order: (usize, usize),
    /// What the case began with, while a list runs in a later one.
    first: Option<Version>,
    /// The steps that are running, outermost first.
    running: Vec<(Arc<Plan>, Position)>,
    /// The row of an outer list from which to go on.
    jump: Option<Place>,
    /// The plan whose table has given the case its values, if it is a later one.
    values_from: Option<Arc<Plan>>,
    is_trying: bool,
}

/// How a stop has ended.
#[derive(PartialEq)]
enum Resumed {
    Go,
    /// The current row is another one now.
    Moved,
}

impl Context {
    /// `None` where rows are to run straight through.
    fn stepper(&self) -> Option<Arc<Stepper>> {
        let is_aside = self.is_probing || self.is_auditing || self.stepping.is_trying;
        self.job.run.options.stepper.clone().filter(|_| !is_aside)
    }

    /// Where these steps start, if a person steers them.
    pub(super) fn steered(&self, steps: &[Step]) -> Option<Position> {
        self.stepper().and_then(|_| Position::start_of(steps, &self.job.part.plan))
    }

    /// The caller's ids belong to the plan that it has, so it gets that one back.
    pub(super) fn step_through(&mut self, start: Position) -> BoxFuture<'_, Flow> {
        async move {
            let outer = self.version();
            self.stepping.first.get_or_insert_with(|| outer.clone());
            let flow = self.walk(start).await;
            self.go_back_to(outer);
            flow
        }
        .boxed()
    }

    async fn walk(&mut self, mut at: Position) -> Flow {
        let Some(stepper) = self.stepper() else { return Ok(()) };
        let mut failure: Vec<Problem> = Vec::new();
        loop {
            tokio::task::coop::consume_budget().await;
            self.catch_up(&stepper, &mut at);
            let plan = self.job.part.plan.clone();
            if let Some(wanted) = &self.stepping.jump {
                let found = at.steps(&plan).iter().position(|step| step.row.place == *wanted);
                at.index = found.ok_or_else(left)?;
                self.stepping.jump = None;
            }
            let Some(step) = at.step(&plan) else { return Ok(()) };
            if matches!(&step.kind, StepKind::Call(call) if self.is_other_outcome(call)) {
                at.index += 1;
                continue;
            }
            let is_due = !failure.is_empty() || stepper.stops_before(&step.row.place, self.variables.depth());
            if is_due
                && self.can_stop(&stepper)
                && self.stop(&stepper, &mut at, std::mem::take(&mut failure)).await == Resumed::Moved
            {
                stepper.set_pace(Pace::NEXT_ROW);
                continue;
            }
            let (mark, depth) = (self.log.mark(), self.log.depth());
            stepper.tell(Notice::Running(step.row.place.clone()));
            self.stepping.running.push((plan.clone(), at.clone()));
            let flow = self.run_step(step).await;
            self.stepping.running.pop();
            self.log.end_to(depth);
            if self.stepping.jump.is_some() {
                self.log.wind_back(mark);
                continue;
            }
            if let Some(ran) = self.step_since(mark.steps) {
                stepper.tell(Notice::Ran(Box::new(ran)));
            }
            if self.log.problems > mark.problems && self.can_stop(&stepper) {
                let steps = self.log.wind_back(mark);
                failure = steps.into_iter().filter_map(|step| Some(*step.problem?)).collect();
                continue;
            }
            flow?;
            at.index += 1;
        }
    }

    /// A run that is being ended does its teardowns without a stop.
    fn can_stop(&self, stepper: &Stepper) -> bool {
        stepper.is_heard() && self.job.run.stop.reason().is_none()
    }

    /// The step of the log at this index, with the first problem that arose in it.
    fn step_since(&self, index: usize) -> Option<abt_journal::Step> {
        let steps = self.log.steps.get(index..)?;
        let problem = steps.iter().find_map(|step| step.problem.clone());
        Some(abt_journal::Step { problem, ..steps.first()?.clone() })
    }

    /// Stops after the last row of the run's last case. Returns whether the person went back among its rows.
    pub(crate) async fn stop_at_end(&mut self, routine: RoutineId) -> bool {
        let Some(stepper) = self.stepper().filter(|stepper| self.can_stop(stepper)) else { return false };
        let (outer, mut at) = (self.version(), Position::end_of(routine, &self.job.part.plan));
        self.stepping.first.get_or_insert_with(|| outer.clone());
        self.catch_up(&stepper, &mut at);
        at = Position::end_of(at.routine, &self.job.part.plan);
        self.scope = self.job.part.plan.routines[at.routine].scope.clone();
        let problems = self.log.steps.iter().filter_map(|step| step.problem.as_deref().cloned()).collect();
        let has_moved = self.stop(&stepper, &mut at, problems).await == Resumed::Moved;
        if has_moved {
            self.log.forget_steps();
            stepper.set_pace(Pace::NEXT_ROW);
            self.walk(at).await.ok();
        }
        self.go_back_to(outer);
        has_moved
    }

    /// For a case that was cut short in the middle of a list.
    pub(super) fn stop_stepping(&mut self) {
        let Stepping { first, running, jump, is_trying, .. } = &mut self.stepping;
        (*running, *jump, *is_trying) = (Vec::new(), None, false);
        if let Some(first) = first.take() {
            self.go_back_to(first);
        }
    }
}

/// Leaves a list for a row outside it, with nothing to report.
fn left() -> Halt {
    let mut error = Error::new("the rows were left");
    error.0.is_recorded = true;
    Halt::Problem(error)
}
