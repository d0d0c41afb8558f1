//! Calls an action, whether it is written in Rust or in rows.

use std::time::Instant;

use abt_browser::ErrorKind;
use abt_cluster::name::{key, suggest};
use abt_cluster::{Call, Callee, Kind, Need, Parameter, Role, RoutineId, Row, Signature, Source, Value};
use abt_secrets::Secrecy;
use futures_util::FutureExt;

use super::Context;
use super::blame::{Suspects, column_at_fault};
use super::flow::Halt;
use super::handler::Arguments;
use crate::error::{Error, Result};
use crate::panics::caught;

const DEEPEST_CALLS: usize = 100;
/// Of calls, branches and loops together. It bounds the stack that a case needs.
const DEEPEST_STEPS: usize = 400;

/// For each parameter, the values of its cells.
pub(super) type Given = Vec<Vec<Value>>;

impl Context {
    /// Runs another action as a step inside this one, and gives what it returns.
    ///
    /// If it does not pass, neither does the case, even where the handler ignores the error.
    pub async fn call(&mut self, action: &str, arguments: &[&str]) -> Result<Option<Value>> {
        let (job, name) = (self.job.clone(), key(action));
        let defined = self.scope.defined_action(&name).or_else(|| job.cluster().scope.defined_action(&name));
        let vocabulary = &job.run.vocabulary;
        let callee = defined
            .map(Callee::Defined)
            .or(vocabulary.index_of(&name).map(Callee::Word))
            .ok_or_else(|| {
                let names = vocabulary.words().iter().map(|word| word.name.as_str());
                Error::new(format!("there is no action `{action}`")).with_hint(suggest(
                    action,
                    names,
                    "`abt actions` lists the words",
                ))
            })?;
        let signature = job.signature(callee);
        let mut values = arguments.iter().map(|text| Value::from(*text));
        let take = |parameter: &Parameter| {
            values.by_ref().take(if parameter.need == Need::Rest { usize::MAX } else { 1 }).collect()
        };
        let given: Given = signature.parameters.iter().map(take).collect();
        let is_short = signature
            .parameters
            .iter()
            .skip(arguments.len())
            .any(|parameter| parameter.need == Need::Required);
        if is_short || values.next().is_some() {
            let error = Error::new(format!("`{action}` is called with {} arguments", arguments.len()));
            return Err(error.with_hint(format!("it is written: {}", signature.usage())));
        }
        self.log.spend(&job.run.options.out)?;
        let depth = self.log.depth();
        self.log.begin(self.log.place(), [action].iter().chain(arguments).map(|&text| text.into()).collect());
        let result = match self.invoke(callee, given).boxed().await {
            Err(error) => Err(self.record(error, None).await),
            returned => returned,
        };
        self.log.end_to(depth);
        result
    }

    pub(super) fn is_other_outcome(&self, call: &Call) -> bool {
        matches!(call.callee, Callee::Outcome(id) if self.outcome.is_none_or(|(wanted, _)| wanted != id))
    }

    /// An error has been recorded when this returns.
    pub(super) async fn run_call(&mut self, row: &Row, call: &Call) -> Result {
        let (job, depth) = (self.job.clone(), self.log.depth());
        let signature = job.signature(call.callee);
        let mut given = Given::new();
        for (parameter, argument) in signature.parameters.iter().zip(&call.arguments) {
            let mut values = Vec::new();
            for argument in if parameter.need == Need::Rest { &call.rest } else { argument.as_slice() } {
                let is_name = parameter.kind == Kind::Variable;
                values.push(match argument.source.literal().filter(|_| is_name) {
                    Some(name) => name.clone(),
                    None => self.evaluate(argument).await?,
                });
            }
            given.push(values);
        }
        let control = signature.parameters.iter().position(|parameter| parameter.kind == Kind::Control);
        let control = control.and_then(|index| given[index].first().cloned());
        let began = Instant::now();
        tracing::debug!(case = self.name, row = %row.place, "`{}` starts", signature.name);
        let result = self.invoke(call.callee, given).await;
        let (ms, problem) = (began.elapsed().as_millis(), result.as_ref().err().map(tracing::field::display));
        tracing::debug!(case = self.name, row = %row.place, ms, problem, "`{}` ends", signature.name);
        // A handler that panics or drops a call leaves that call's step open.
        self.log.end_to(depth);
        self.name_suspects(|| Suspects::of_standing(signature, call));
        let mut error = match (result, &call.result) {
            (Ok(_), None) => return Ok(()),
            (Ok(Some(value)), Some(variable)) => {
                self.hide_if_fetched_secret(row, &value);
                self.set_variable(variable, value.clone());
                self.show_result(row, &value);
                return Ok(());
            }
            (Ok(None), Some(_)) => Error::new(format!("`{}` ended without a `return`", signature.name))
                .with_hint("give each of its branches a `return` row with a value"),
            (Err(error), _) if signature.role == Role::Check && !error.0.is_recorded => error.in_check(),
            (Err(error), _) => error,
        };
        if let (Some(ErrorKind::Missing), Some(control)) = (error.0.browser_kind, control) {
            error.0.problem.cause.get_or_insert_with(|| format!("control `{control}` not found"));
        }
        error.0.ends_case |= call.is_assertion;
        let column = column_at_fault(&error, signature, call);
        Err(self.record(error, column).await)
    }

    fn show_result(&mut self, row: &Row, value: &Value) {
        let step = self.log.current();
        if step.values.is_empty() {
            step.values = step.cells.clone();
        }
        if let Some(cell) = row.cells.iter().rfind(|cell| cell.text.starts_with(">>")) {
            step.values[(cell.column - row.place.column) as usize] = format!("{} = {value}", cell.text);
        }
    }

    async fn invoke(&mut self, callee: Callee, given: Given) -> Result<Option<Value>> {
        let job = self.job.clone();
        let signature = job.signature(callee);
        if self.variables.depth() >= DEEPEST_CALLS || self.log.depth() >= DEEPEST_STEPS {
            let error =
                Error::new(format!("`{}` is called more than {DEEPEST_CALLS} actions deep", signature.name));
            return Err(error.with_hint(
                "an action that calls itself, or two that call each other, must stop at some point",
            ));
        }
        self.hide_arguments(signature, &given, Secrecy::Likely);
        match callee {
            Callee::Word(index) => self.invoke_word(index, signature, given).await,
            Callee::Defined(id) => self.invoke_rows(id, given, true).await,
            Callee::Outcome(id) => {
                self.outcome = Some((id, true));
                self.invoke_rows(id, given, false).await
            }
        }
    }

    async fn invoke_word(
        &mut self,
        index: usize,
        signature: &Signature,
        given: Given,
    ) -> Result<Option<Value>> {
        let mut arguments = Vec::new();
        for (parameter, mut values) in signature.parameters.iter().zip(given.clone()) {
            if let (Need::Default(text), true) = (&parameter.need, values.is_empty()) {
                values.push(Source::of_text(text)?.evaluate(&mut self.variables)?);
            }
            arguments.push((parameter.name.clone(), values));
        }
        let (run, depth) = (self.words.handlers[index].run.clone(), self.variables.depth());
        let result = caught(run(self, Arguments(arguments))).await;
        self.variables.leave_to(depth);
        self.collect_from_page();
        self.add_row_to_replay(result.is_ok()).await;
        if result.as_ref().is_err_and(|error| error.0.browser_kind == Some(ErrorKind::Missing)) {
            self.hide_arguments(signature, &given, Secrecy::Possible);
        }
        self.hide_parts(&given);
        let delay = self.job.run.options.slow_motion;
        if !delay.is_zero() && !self.is_probing && self.browser.if_open().is_some() {
            tokio::time::sleep(delay).await;
        }
        result
    }

    async fn invoke_rows(&mut self, id: RoutineId, given: Given, keeps_all: bool) -> Result<Option<Value>> {
        let (plan, depth) = (self.job.part.plan.clone(), self.variables.depth());
        let (routine, problems) = (&plan.routines[id], self.log.problems);
        self.variables.enter(keeps_all);
        for ((parameter, default), mut values) in
            routine.signature.parameters.iter().zip(&routine.defaults).zip(given)
        {
            let default =
                || default.as_ref().map_or(Ok("".into()), |cell| cell.source.evaluate(&mut self.variables));
            let value =
                values.pop().map_or_else(default, Ok).inspect_err(|_| self.variables.leave_to(depth))?;
            self.hide_if_named(&parameter.name, &value);
            self.variables.set_parameter(key(&parameter.name), value);
        }
        let flow = self.run_routine(id).await;
        self.variables.leave_to(depth);
        match flow {
            Err(Halt::Problem(error)) => Err(error),
            Err(Halt::Return(value @ Some(_))) => Ok(value),
            // A handler that calls this action learns that its checks did not hold.
            _ if self.log.problems > problems => {
                let mut error =
                    Error::failed(format!("a check in `{}` does not hold", routine.signature.name));
                error.0.is_recorded = true;
                Err(error)
            }
            _ => Ok(None),
        }
    }
}
