//! Runs steps in order, with their branches and loops.

use std::time::Instant;

use abt_cluster::name::key;
use abt_cluster::{Argument, Branch, RoutineId, Row, Step, StepKind, Value};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::Context;
use crate::{Error, Result};

const MOST_ROUNDS: u64 = 200_000;
/// A loop whose variables keep their values for so many rounds, and for the timeout, is stuck.
const MOST_IDLE_ROUNDS: u64 = 1000;
/// Of later rounds, the report keeps those that have something to tell.
const ROUNDS_IN_REPORT: u64 = 100;

/// Why the rows that follow do not run.
pub(crate) enum Halt {
    /// It is in the report already.
    Problem(Error),
    Return(Option<Value>),
}

pub(super) type Flow<T = ()> = Result<T, Halt>;

impl Context {
    /// Runs a block's steps under a step for its heading.
    pub(crate) async fn run_block(&mut self, id: RoutineId) -> Flow {
        self.log.begin_row(&self.job.part.plan.routines[id].row);
        let flow = self.run_routine(id).await;
        self.log.end();
        flow
    }

    pub(crate) async fn run_routine(&mut self, id: RoutineId) -> Flow {
        let plan = self.job.part.plan.clone();
        let outer = std::mem::replace(&mut self.scope, plan.routines[id].scope.clone());
        let flow = self.run_steps(&plan.routines[id].steps).await;
        self.scope = outer;
        flow
    }

    pub(super) fn run_steps<'a>(&'a mut self, steps: &'a [Step]) -> BoxFuture<'a, Flow> {
        if let Some(start) = self.steered(steps) {
            return self.step_through(start);
        }
        async move {
            for step in steps {
                // Steps that wait for nothing must still let Ctrl-C and time limits in.
                tokio::task::coop::consume_budget().await;
                let depth = self.log.depth();
                let flow = self.run_step(step).await;
                self.log.end_to(depth);
                flow?;
            }
            Ok(())
        }
        .boxed()
    }

    pub(super) async fn run_step(&mut self, Step { row, kind }: &Step) -> Flow {
        match kind {
            StepKind::If(branches) => return self.run_branches(branches).await,
            StepKind::Call(call) if self.is_other_outcome(call) => return Ok(()),
            _ => {}
        }
        let spent = self.log.spend(&self.job.run.options.out);
        self.log.begin_row(row);
        if let Err(error) = spent {
            return Err(Halt::Problem(self.record(error, None).await));
        }
        match kind {
            StepKind::Call(call) => match self.run_call(row, call).await {
                Err(error) if self.is_strict || error.0.ends_case || !error.is_failure() => {
                    Err(Halt::Problem(error))
                }
                _ => self.audit_page().await,
            },
            StepKind::While { condition, body } => self.run_while(condition, body).await,
            StepKind::ForEach { table, record, body } => {
                self.run_for_each(table, record.as_deref(), body).await
            }
            StepKind::Return(Some(value)) => {
                Err(Halt::Return(Some(self.evaluate(value).await.map_err(Halt::Problem)?)))
            }
            StepKind::Return(None) | StepKind::If(_) => Err(Halt::Return(None)),
        }
    }

    /// Works out a cell of the open step, and shows its value there.
    pub(super) async fn evaluate(&mut self, argument: &Argument) -> Result<Value> {
        let value = match argument.source.evaluate(&mut self.variables) {
            Ok(value) => value,
            Err(problem) => return Err(self.record(problem.into(), Some(argument.column)).await),
        };
        if argument.source.literal().is_none_or(|literal| literal.as_str() != value.as_str()) {
            let step = self.log.current();
            if step.values.is_empty() {
                step.values = step.cells.clone();
            }
            if let Some(shown) =
                step.values.get_mut(argument.column.saturating_sub(step.place.column) as usize)
            {
                *shown = value.to_string();
            }
        }
        Ok(value)
    }

    async fn holds(&mut self, condition: &Argument) -> Flow<bool> {
        match self.evaluate(condition).await.map_err(Halt::Problem)?.truth() {
            Ok(holds) => Ok(holds),
            Err(problem) => Err(Halt::Problem(self.record(problem.into(), Some(condition.column)).await)),
        }
    }

    /// Whether a guard holds. It shows in the report only if it cannot be worked out.
    pub(crate) async fn guard_holds(&mut self, row: &Row, guard: &Argument) -> Flow<bool> {
        let mark = self.log.mark();
        self.log.begin_row(row);
        let holds = self.holds(guard).await;
        self.log.end();
        holds.inspect(|_| drop(self.log.wind_back(mark)))
    }

    async fn run_branches(&mut self, branches: &[Branch]) -> Flow {
        for Branch { row, condition, body } in branches {
            self.log.begin_row(row);
            match condition {
                Some(condition) if !self.holds(condition).await? => self.log.end(),
                _ => return self.run_steps(body).await,
            }
        }
        Ok(())
    }

    async fn run_while(&mut self, condition: &Argument, body: &[Step]) -> Flow {
        let (mut last_change, mut kept) = ((0, Instant::now()), self.log.mark());
        for round in 1.. {
            let (touches, changes) = (self.variables.touches, self.variables.changes);
            if !self.holds(condition).await? {
                self.note_rounds(round - 1);
                break;
            }
            self.run_round(round, body).await?;
            if round <= ROUNDS_IN_REPORT {
                kept = self.log.mark();
            }
            if self.variables.changes > changes {
                last_change = (round, Instant::now());
            }
            let is_idle =
                round - last_change.0 >= MOST_IDLE_ROUNDS && last_change.1.elapsed() >= self.timeout;
            let (message, hint) = if self.variables.touches == touches {
                (
                    "this loop is endless: nothing in it sets a variable".into(),
                    "set the variable of its condition in it; what a defined action sets stays there, unless it returns it",
                )
            } else if is_idle {
                let message = format!(
                    "this loop seems endless: no variable has changed in over {MOST_IDLE_ROUNDS} rounds"
                );
                (message, "if it waits for something slow, raise the cluster's timeout")
            } else if round >= MOST_ROUNDS {
                (
                    format!("this loop seems endless: it has run {MOST_ROUNDS} rounds"),
                    "look at how its condition is to become false",
                )
            } else {
                continue;
            };
            if self.log.problems == kept.problems {
                self.log.wind_back(kept);
            }
            return Err(Halt::Problem(
                self.record(Error::new(message).with_hint(hint), Some(condition.column)).await,
            ));
        }
        Ok(())
    }

    async fn run_for_each(&mut self, name: &Argument, variable: Option<&str>, body: &[Step]) -> Flow {
        let table = self.evaluate(name).await.and_then(|name| self.find_table(name.as_str()));
        let table = match table {
            Ok(table) => table,
            Err(error) => return Err(Halt::Problem(self.record(error, Some(name.column)).await)),
        };
        for row in 0..table.rows.len() {
            match (table.record(row, &[], &mut self.variables), variable) {
                (Ok(record), Some(variable)) => {
                    self.hide_secret_columns(&record);
                    let first = record.first().map(|(_, value)| value.to_string()).unwrap_or_default();
                    self.variables.set(key(variable), Value::record(&first, record));
                }
                (Ok(record), None) => {
                    record.into_iter().for_each(|(name, value)| self.set_variable(&name, value))
                }
                (Err(problem), _) => {
                    return Err(Halt::Problem(self.record(problem.into(), Some(name.column)).await));
                }
            }
            self.run_round(row as u64 + 1, body).await?;
        }
        self.note_rounds(table.rows.len() as u64);
        Ok(())
    }

    async fn run_round(&mut self, round: u64, body: &[Step]) -> Flow {
        let mark = self.log.mark();
        tokio::task::coop::consume_budget().await;
        self.run_steps(body).await?;
        let tells = |step: &abt_journal::Step| {
            step.problem.is_some() || !step.notes.is_empty() || !step.attachments.is_empty()
        };
        if round > ROUNDS_IN_REPORT && !self.log.steps[mark.steps..].iter().any(tells) {
            self.log.wind_back(mark);
        }
        Ok(())
    }

    fn note_rounds(&mut self, rounds: u64) {
        if rounds > ROUNDS_IN_REPORT {
            self.note(format!("{rounds} rounds. After the first {ROUNDS_IN_REPORT}, those with nothing to tell are left out."));
        }
    }

    /// Runs the cluster's `every page` actions, if the last step led to a page that the run has not seen.
    async fn audit_page(&mut self) -> Flow {
        let job = self.job.clone();
        let (cluster, is_busy) = (job.cluster(), self.is_auditing || self.is_probing);
        let Some(page) =
            self.browser.if_open().filter(|_| !is_busy && !cluster.settings.every_page.is_empty())
        else {
            return Ok(());
        };
        let url = match page.resting_url().await {
            Ok(Some(url)) => url,
            Ok(None) => return Ok(()),
            Err(error) => return Err(Halt::Problem(self.record(error.into(), None).await)),
        };
        let outer =
            (std::mem::replace(&mut self.scope, cluster.scope.clone()), std::mem::take(&mut self.is_strict));
        self.is_auditing = true;
        let mut flow = Ok(());
        for step in cluster.settings.every_page.iter().filter(|step| job.is_new_page(&step.row, &url)) {
            flow = flow.and(self.run_steps(std::slice::from_ref(step)).await);
        }
        ((self.scope, self.is_strict), self.is_auditing) = (outer, false);
        flow
    }

    /// Forgets the rows that were running when the case was cut short.
    pub(crate) fn unwind(&mut self) {
        self.stop_stepping();
        self.log.end_to(0);
        self.log.renew_budget();
        self.variables.leave_to(0);
        self.scope = self.job.cluster().scope.clone();
        self.timeout = self.job.cluster().settings.timeout.unwrap_or(self.job.part.timeout);
        (self.is_strict, self.is_probing, self.is_auditing) = (false, false, false);
    }
}
