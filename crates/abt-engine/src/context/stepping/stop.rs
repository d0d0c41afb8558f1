//! A case that has stopped: what it shows, and the orders that it takes.

use std::sync::Arc;

use abt_browser::Locator;
use abt_cluster::{Kind, Position, Step, StepKind, lone_step};
use abt_journal::{Problem, StepStatus};

use super::Resumed;
use crate::context::Context;
use crate::job::stepper::{Notice, Order, Pace, SeenVariable, Stepper, Stopped};

impl Context {
    pub(super) async fn stop(
        &mut self,
        stepper: &Stepper,
        at: &mut Position,
        problems: Vec<Problem>,
    ) -> Resumed {
        self.collect_from_page();
        stepper.tell(Notice::Stopped(Box::new(self.stopped(at, &problems))));
        loop {
            let Some(order) = stepper.next_order().await else {
                stepper.set_pace(Pace::Run);
                return Resumed::Go;
            };
            let has_row = at.step(&self.job.part.plan).is_some();
            match order {
                Order::Go(pace) => {
                    stepper.set_pace(pace);
                    return Resumed::Go;
                }
                Order::Skip if has_row => {
                    self.pass_over(at);
                    return Resumed::Moved;
                }
                Order::From(row) if self.stopped(at, &[]).reachable.contains(&row) => {
                    self.stepping.jump = Some(row);
                    return Resumed::Moved;
                }
                Order::Skip | Order::From(_) => {}
                Order::Try { cells, in_place } => {
                    let tried = self.try_row(cells, at).await;
                    let has_passed = tried.problem.is_none();
                    stepper.tell(Notice::Tried(Box::new(tried)));
                    if has_passed && in_place && has_row {
                        self.pass_over(at);
                        return Resumed::Moved;
                    }
                }
                Order::Revise { part, done } => {
                    let part = Arc::from(part);
                    let has_moved = self.move_to(Arc::clone(&part), at);
                    stepper.tell(Notice::Revised(has_moved));
                    if has_moved {
                        stepper.revise(part);
                        self.pass_over_done(at, done);
                        self.stepping.jump = self.edited_running_row();
                        if has_row || at.step(&self.job.part.plan).is_some() {
                            return Resumed::Moved;
                        }
                    }
                }
                Order::Page(answer) => {
                    self.replace_broken_browsers().await;
                    answer.send(self.page().await).ok();
                    continue;
                }
                Order::Locate(name, answer) => {
                    answer.send(self.control(&name).locator()).ok();
                    continue;
                }
            }
            stepper.tell(Notice::Stopped(Box::new(self.stopped(at, &problems))));
        }
    }

    /// An outcome that is passed over is not missed at the end of the scenario.
    fn pass_over(&mut self, at: &mut Position) {
        if let Some(Step { kind: StepKind::Call(call), .. }) = at.step(&self.job.part.plan)
            && let Some((outcome, has_run)) = &mut self.outcome
        {
            *has_run |= call.callee == abt_cluster::Callee::Outcome(*outcome);
        }
        at.index += 1;
    }

    fn pass_over_done(&self, at: &mut Position, done: Vec<Vec<String>>) {
        let mut done = done.into_iter();
        while at.step(&self.job.part.plan).is_some_and(|step| done.any(|cells| cells == step.row.written())) {
            at.index += 1;
        }
    }

    /// What goes wrong in it is told, and does not count for the case.
    async fn try_row(&mut self, cells: Vec<String>, at: &Position) -> abt_journal::Step {
        let (job, plan) = (self.job.clone(), self.job.part.plan.clone());
        let place = at.step(&plan).map_or(&plan.routines[at.routine].row, |step| &step.row).place.clone();
        let date_format = self.date_format().map(Into::into);
        match lone_step(&cells, place.clone(), (&plan, &self.scope), &job.run.vocabulary, date_format) {
            Ok(step) => {
                let mark = self.log.mark();
                self.stepping.is_trying = true;
                self.run_steps(std::slice::from_ref(&step)).await.ok();
                self.stepping.is_trying = false;
                let tried = self.step_since(mark.steps).unwrap_or_default();
                if tried.problem.is_some() {
                    self.log.wind_back(mark);
                }
                tried
            }
            Err(mistake) => {
                let (message, hint) = (mistake.message, Some(mistake.hint));
                let problem =
                    Some(Box::new(Problem { message, hint, place: mistake.place, ..Problem::default() }));
                abt_journal::Step { place, cells, status: StepStatus::Error, problem, ..Default::default() }
            }
        }
    }

    fn stopped(&self, at: &Position, problems: &[Problem]) -> Stopped {
        let plan = self.job.part.plan.clone();
        let lists = self.running_steps().into_iter().map(|(outer, _)| outer).chain([at.clone()]);
        Stopped {
            row: at.step(&plan).map(|step| step.row.place.clone()),
            problems: problems.to_vec(),
            callers: self.callers(),
            depth: self.variables.depth(),
            reachable: lists.flat_map(|list| list.steps(&plan)).map(|step| step.row.place.clone()).collect(),
            variables: self.seen_variables(),
            control: at.step(&plan).and_then(|step| self.control_of(step)),
            page: self.page_if_open(),
            scope: self.scope.clone(),
            base_url: self.base_url().map(Into::into),
            plan,
        }
    }

    fn seen_variables(&self) -> Vec<SeenVariable> {
        let mut seen = Vec::new();
        for (name, value, is_local) in self.variables.in_sight() {
            let columns = value.columns().iter().map(|(column, value)| (format!("{name}.{column}"), value));
            let all = [(name.to_owned(), value)].into_iter().chain(columns);
            seen.extend(all.map(|(name, value)| SeenVariable { name, value: value.to_string(), is_local }));
        }
        seen.sort_by(|a, b| (!a.is_local, &a.name).cmp(&(!b.is_local, &b.name)));
        seen
    }

    fn control_of(&self, step: &Step) -> Option<(String, Locator)> {
        let StepKind::Call(call) = &step.kind else { return None };
        let signature = self.job.signature(call.callee);
        let index = signature.parameters.iter().position(|parameter| parameter.kind == Kind::Control)?;
        // A copy, so that the row itself gets the same random values.
        let name = call.arguments[index].as_ref()?.source.evaluate(&mut self.variables.clone()).ok()?;
        Some((signature.name.clone(), self.control(name.as_str()).locator().ok()?))
    }
}
