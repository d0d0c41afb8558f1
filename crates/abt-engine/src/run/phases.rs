//! The phases of a case: its setup and its body, and then its teardown, each within the time limit.

use std::time::Duration;

use abt_cluster::name::key;
use abt_cluster::{Block, Claim, Record, RoutineId, TableRun, Value};
use abt_journal::{Case, Parameter, Status};

use super::round::RoundPlay;
use crate::context::{Context, Halt};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::job::stop::Level;

pub enum Body {
    Initial,
    Final,
    Test(RoutineId),
    /// The table and the index of the case are those of the case's `order`.
    Table,
    Round(Box<RoundPlay>),
}

impl Job {
    /// The block whose cases have this order. `initial` comes before them all, and `final` after.
    pub(super) fn block_of(&self, case: &Case) -> Option<usize> {
        case.order.0.checked_sub(1).filter(|block| *block < self.cluster().blocks.len())
    }

    pub(super) async fn run_phases(
        &self,
        cx: &mut Context,
        case: &Case,
        body: &mut Body,
        rows: &[(&Claim, usize)],
    ) {
        let cluster = self.cluster();
        let usual = self.part.case_time_limit
            + if let Body::Round(round) = body { round.extra_time() } else { Duration::ZERO };
        let limit = cluster.settings.time_limit.unwrap_or(usual);
        let is_case = !matches!(body, Body::Initial | Body::Final);
        let level = if matches!(body, Body::Final) { Level::Teardowns } else { Level::Steps };
        cx.stepping.order = case.order;
        let cut = self.within(limit, level, self.run_body(cx, case, body, rows)).await;
        self.end_phase(cx, case, cut).await;
        self.wait_at_end(cx, case, body).await;
        if let Some(after_each) = cluster.after_each.filter(|_| is_case) {
            cx.replace_broken_browsers().await;
            // A teardown that fails after a failure is most likely its result.
            cx.log.has_outside_problem |= cx.log.problems == 0;
            let cut = self.within(limit, Level::Teardowns, cx.run_block(after_each)).await;
            self.end_phase(cx, case, cut).await;
        }
        if matches!(body, Body::Initial)
            && cx.status() == Status::Passed
            && let Err(error) = cx.scopes.users.save().await
        {
            cx.record_apart(case.place.clone(), vec!["initial".into()], error).await;
        }
    }

    /// Keeps the page of the last case for a person who steers the run, and who may go back among its rows.
    async fn wait_at_end(&self, cx: &mut Context, case: &Case, body: &Body) {
        let routine = match (body, self.block_of(case).map(|block| &self.cluster().blocks[block])) {
            (Body::Test(routine), _) => *routine,
            (Body::Table, Some(Block::Table(run))) => run.scenario,
            _ => return,
        };
        let mut waits = self.run.options.stepper.is_some() && self.ends_with(case.order);
        while std::mem::take(&mut waits) {
            let waiting = async { waits = cx.stop_at_end(routine).await };
            let cut = self.within(Duration::MAX, Level::Steps, waiting).await;
            self.end_phase(cx, case, cut).await;
        }
    }

    /// The error that says why the phase was cut short, if it was, and whether the run is the cause.
    async fn within(&self, limit: Duration, level: Level, phase: impl Future) -> Option<(Error, bool)> {
        let is_attended = self.run.options.pause.is_some() || self.run.options.stepper.is_some();
        let limit = if is_attended { Duration::MAX } else { limit };
        tokio::select! {
            biased;
            () = self.run.stop.reached(level) => Some((Error::new(self.run.stop.reason().unwrap_or_default()), true)),
            ended = tokio::time::timeout(limit, phase) => ended.err().map(|_| {
                let error = Error::new(format!("the case took longer than its time limit of {limit:?}"));
                (error.with_hint("if it needs longer, raise it with `setting | time limit`"), false)
            }),
        }
    }

    async fn end_phase(&self, cx: &mut Context, case: &Case, cut: Option<(Error, bool)>) {
        cx.browser.collect_passwords();
        if let Some((error, is_run_stopping)) = cut {
            let place = if cx.log.steps.is_empty() { case.place.clone() } else { cx.log.place() };
            if cx.log.depth() == 0 || cx.log.current().problem.is_some() {
                cx.log.begin(place, vec!["(end of the case)".into()]);
            }
            cx.is_probing = is_run_stopping;
            cx.record(error, None).await;
            cx.log.is_disturbed |= is_run_stopping;
        }
        cx.unwind();
        let (clock, is_cut_short) = (cx.browser.clock(), cx.status() == Status::Error);
        for (user, browser) in cx.browsers() {
            cx.become_user(&user, browser);
            let Some(page) = cx.page_if_open() else { continue };
            if is_cut_short {
                page.excuse_unmet_rules();
            }
            let ended = tokio::select! {
                ended = page.end_case() => ended,
                () = self.run.stop.reached(Level::Teardowns) => Ok(()),
            };
            cx.add_row_to_replay(true).await;
            cx.record_failed_checks().await;
            if let Err(error) = ended
                && cx.status() != Status::Error
            {
                cx.record_apart(cx.log.place(), vec!["(end of the case)".into()], error.into()).await;
            }
        }
        // A teardown must not depend on how far the case got.
        cx.become_first_user();
        if let Err(error) = cx.browser.follow_clock(clock).await {
            cx.record_apart(cx.log.place(), vec!["(end of the case)".into()], error).await;
        }
    }

    async fn run_body(
        &self,
        cx: &mut Context,
        case: &Case,
        body: &mut Body,
        rows: &[(&Claim, usize)],
    ) -> Result<(), Halt> {
        let cluster = self.cluster();
        let table = self
            .block_of(case)
            .and_then(|block| if let Block::Table(run) = &cluster.blocks[block] { Some(run) } else { None });
        if let Body::Round(round) = body {
            round.restart();
        }
        cx.open_early_resources().await;
        if let Err(error) = self.set_variables(cx, case, body, table, rows) {
            return Err(Halt::Problem(
                cx.record_apart(case.place.clone(), vec![case.name.clone()], error).await,
            ));
        }
        if let Some(before_each) =
            cluster.before_each.filter(|_| !matches!(body, Body::Initial | Body::Final))
        {
            let flow = cx.run_block(before_each).await;
            cx.log.has_outside_problem |= cx.log.problems > 0;
            flow?;
        }
        let routine = match body {
            Body::Initial => cluster.initial,
            Body::Final => cluster.finally,
            Body::Test(routine) => Some(*routine),
            Body::Table => table.map(|run| run.scenario),
            Body::Round(round) => return round.play(cx).await,
        };
        if let Some(routine) = routine {
            cx.run_routine(routine).await?;
        }
        if let Some((outcome, false)) = cx.outcome {
            let name = &self.part.plan.routines[outcome].signature.name;
            let error = Error::new(format!("the scenario ended without checking the outcome `{name}`"));
            let error = error.with_hint("its row stands in an `if` or a loop that did not run");
            cx.record_apart(case.place.clone(), vec![name.clone()], error).await;
        }
        Ok(())
    }

    /// Gives the case its row of data, and the rows that it has borrowed.
    fn set_variables(
        &self,
        cx: &mut Context,
        case: &Case,
        body: &Body,
        table: Option<&TableRun>,
        rows: &[(&Claim, usize)],
    ) -> Result {
        if let (Body::Initial, Some((data, row))) =
            (body, self.cluster().settings.data.as_ref().zip(self.entry.data_row))
        {
            data.record(row, &[], &mut cx.variables)?
                .into_iter()
                .for_each(|(name, value)| cx.set_variable(&name, value));
        }
        for (claim, row) in rows {
            if let Claim::Borrow { table, variable } = claim {
                let record: Record = table.record(*row, &[], &mut cx.variables)?;
                cx.hide_secret_columns(&record);
                let first = record.first().map(|(_, value)| value.to_string()).unwrap_or_default();
                cx.parameters.push(Parameter { name: variable.clone(), value: first.clone() });
                cx.variables.set(key(variable), Value::record(&first, record));
            }
        }
        if let Some(run) = table {
            let made = &run.cases[case.order.1];
            cx.outcome = run.outcomes.get(made.row).map(|outcome| (*outcome, false));
            for (name, value) in run.table.record(made.row, &made.conditions, &mut cx.variables)? {
                cx.parameters.push(Parameter { name: name.clone(), value: value.to_string() });
                cx.set_variable(&name, value);
            }
        }
        Ok(())
    }
}
