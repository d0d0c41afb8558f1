//! Runs one case: its turn, its setup, its body and its teardown.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use abt_cluster::name::key;
use abt_cluster::{Block, Claim, Forecast, Record, RoutineId, TableRun, Turns, Value};
use abt_journal::{
    Attempt, Case, CaseKind, CaseStart, Event, NOT_REACHED, Parameter, Place, Status, Step, StepStatus,
};

use super::now_ms;
use super::round::RoundPlay;
use crate::context::{Context, Halt, Scopes, Values, Variables, Words};
use crate::error::{Error, Result};
use crate::job::leases::Lease;
use crate::job::stop::Level;
use crate::job::{Job, claim_name, distinct, want};

pub enum Body {
    Initial,
    Final,
    Test(RoutineId),
    /// The table and the index of the case are those of the case's `order`.
    Table,
    Round(Box<RoundPlay>),
}

/// What a case starts from, and leaves behind.
#[derive(Clone)]
pub struct State {
    pub words: Arc<Words>,
    pub scopes: Scopes,
    pub values: Values,
    /// For each claim that the cluster holds throughout, the row that it got.
    pub lasting: Arc<HashMap<String, usize>>,
}

impl State {
    pub fn fresh(&self) -> Self {
        Self { scopes: self.scopes.fresh(), ..self.clone() }
    }
}

impl Job {
    /// A case of this block that has not run.
    pub(super) fn blank_case(
        &self,
        order: (usize, usize),
        name: String,
        place: Place,
        kind: CaseKind,
    ) -> Case {
        // The name of a table case holds values.
        if kind != CaseKind::Table {
            self.run.options.mask.add_title(&name);
        }
        Case {
            cluster: self.id,
            order,
            name,
            place,
            kind,
            tags: self.cluster().tags.clone(),
            started_ms: now_ms(),
            ..Case::default()
        }
    }

    /// The block whose cases have this order. `initial` comes before them all, and `final` after.
    fn block_of(&self, case: &Case) -> Option<usize> {
        case.order.0.checked_sub(1).filter(|block| *block < self.cluster().blocks.len())
    }

    pub(super) fn skip_reason(&self, block: usize) -> Option<String> {
        let marked = self.marks(block).into_iter().find_map(|marks| marks.skip.clone());
        marked.or_else(|| self.cluster().hidden.then(|| "its sheet is hidden".into()))
    }

    pub(super) fn known_bug(&self, block: usize) -> Option<String> {
        self.marks(block).into_iter().find_map(|marks| marks.known_bug.clone())
    }

    /// Runs a case from a fresh state, and again as long as it fails and retries are left.
    pub(super) async fn run_fresh(self: &Arc<Self>, blank: Case, body: &mut Body, state: &State) -> Case {
        let mut earlier: Option<Case> = None;
        for attempt in 0.. {
            let case = self.run_once(blank.clone(), body, &mut state.fresh(), true, attempt).await;
            let case = after_attempts(earlier.take(), case);
            if !case.status.is_bad() || attempt >= self.retries() || self.run.stop.reason().is_some() {
                return case;
            }
            earlier = Some(case);
        }
        blank
    }

    /// `closes` says that no later case uses the state.
    pub(super) async fn run_once(
        self: &Arc<Self>,
        mut case: Case,
        body: &mut Body,
        state: &mut State,
        closes: bool,
        attempt: usize,
    ) -> Case {
        let block = self.block_of(&case);
        let claims =
            distinct(block.iter().flat_map(|block| self.marks(*block)).flat_map(|marks| &marks.claims));
        let level = if matches!(body, Body::Final) { Level::Teardowns } else { Level::NewCases };
        let turns = self.turns(&case, body, state);
        let Some(lease) = self.wait_for_turn(&claims, &turns, state, level).await else {
            let reason = self.run.stop.reason().map(|reason| format!("{NOT_REACHED}{reason}"));
            return Case { status: Status::Skipped, reason, ..case };
        };
        (case.worker, case.started_ms) = (lease.chosen[claims.len()], now_ms());
        let began = Instant::now();
        if block.is_some() {
            self.run
                .emit(Event::CaseStarted(CaseStart {
                    cluster: self.id,
                    name: case.name.clone(),
                    worker: case.worker,
                }))
                .await;
        }
        let (values, date_format) =
            (std::mem::take(&mut state.values), self.cluster().settings.date_format.clone());
        let variables = Variables::new(values, self.seed(case.order, attempt), date_format);
        let mut cx =
            Context::new(self.clone(), state.words.clone(), &state.scopes, &case.name, variables).await;
        if cx.replace_broken_browsers().await {
            case.warnings.push(
                "The browser had crashed or was stuck, so this case started from what `initial` left.".into(),
            );
        }
        cx.parameters = case.parameters.clone();
        let own = claims.iter().zip(&lease.chosen).map(|(claim, row)| (*claim, *row));
        let lasting = if matches!(body, Body::Initial) { self.lasting_claims() } else { Vec::new() };
        let held = own.chain(lasting.into_iter().map(|claim| (claim, 0)));
        let rows: Vec<_> = held
            .map(|(claim, row)| (claim, state.lasting.get(&claim_name(claim)).copied().unwrap_or(row)))
            .collect();

        self.run_phases(&mut cx, &case, body, &rows).await;
        cx.collect_from_page();
        case.warnings.append(&mut cx.log.warnings);
        cx.close_resources(closes).await;
        cx.log.name_first_user();
        (case.status, case.duration_ms) = (cx.log.status(), began.elapsed().as_millis() as u64);
        (case.steps, case.parameters, state.values) = (cx.log.steps, cx.parameters, cx.variables.case);
        if let Body::Round(round) = body {
            round.describe(&mut case, cx.log.is_disturbed);
        }
        if let Some(bug) = block
            .and_then(|block| self.known_bug(block))
            .filter(|_| case.status.is_bad() && !cx.log.is_disturbed && !cx.log.has_outside_problem)
        {
            (case.status, case.reason) = (Status::KnownBug, Some(bug));
        }
        case
    }

    fn turns(&self, case: &Case, body: &Body, state: &State) -> Turns {
        let (plan, cluster) = (&self.part.plan, self.cluster());
        if plan.turn_takers.is_empty() {
            return Turns::new();
        }
        let forecast = Forecast::new(plan, &self.run.vocabulary, cluster, &state.values);
        match (body, self.block_of(case)) {
            (Body::Initial, _) => forecast.of_routine(cluster.initial),
            (Body::Final, _) | (_, None) => forecast.of_routine(cluster.finally),
            (_, Some(block)) => forecast.of_case(&cluster.blocks[block], case.order.1),
        }
    }

    /// `None` if the run stops first. In the lease, the worker follows the claims.
    async fn wait_for_turn(
        &self,
        claims: &[&Claim],
        turns: &Turns,
        state: &State,
        level: Level,
    ) -> Option<Lease> {
        // What the cluster holds throughout, its cases only keep from each other.
        let own = |claim: &&Claim| match claim_name(claim) {
            name if state.lasting.contains_key(&name) => [format!("job {} {name}", self.id)].into(),
            _ => want(claim),
        };
        let wants = claims.iter().map(own).chain([self.run.leases.workers.clone()]);
        let wants = wants.chain(self.run.leases.for_turns(turns)).collect();
        tokio::select! {
            biased;
            () = self.run.stop.reached(level) => None,
            lease = self.run.leases.ask(wants) => lease.ok(),
        }
    }

    async fn run_phases(&self, cx: &mut Context, case: &Case, body: &mut Body, rows: &[(&Claim, usize)]) {
        let cluster = self.cluster();
        let usual = self.part.case_time_limit
            + if let Body::Round(round) = body { round.extra_time() } else { Duration::ZERO };
        let limit = cluster.settings.time_limit.unwrap_or(usual);
        let is_case = !matches!(body, Body::Initial | Body::Final);
        let level = if matches!(body, Body::Final) { Level::Teardowns } else { Level::Steps };
        let cut = self.within(limit, level, self.run_body(cx, case, body, rows)).await;
        self.end_phase(cx, case, cut).await;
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

    /// The error that says why the phase was cut short, if it was, and whether the run is the cause.
    async fn within(&self, limit: Duration, level: Level, phase: impl Future) -> Option<(Error, bool)> {
        let limit = if self.run.options.pause.is_some() { Duration::MAX } else { limit };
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
            let Some(page) = browser.if_open() else { continue };
            cx.become_user(&user, browser);
            if is_cut_short {
                page.excuse_unmet_rules();
            }
            let ended = tokio::select! {
                ended = page.end_case() => ended,
                () = self.run.stop.reached(Level::Teardowns) => Ok(()),
            };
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
    let Case { status, started_ms, duration_ms, steps, earlier_attempts, .. } = earlier;
    case.earlier_attempts = earlier_attempts;
    case.earlier_attempts.push(Attempt { status, started_ms, duration_ms, steps });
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
