//! Finds the cells that are meant for a password field or a credential, so that they stay out of reports
//! even if the run fails before it gets there, and off the console before it does.

use std::collections::{HashMap, HashSet};

use abt_journal::Place;
use abt_secrets::{Secrecy, could_be_token, is_credential_header, suggests_secret, suggests_token};

use super::Checker;
use crate::name::key;
use crate::table::{Column, Table};
use crate::value::{SHORTEST_PART, quoted};
use crate::{
    Argument, Block, Call, Callee, Claim, Cluster, Expr, Kind, Parameter, RoutineId, Scope, Source, Step,
    StepKind, Target, Usage,
};

/// How much of a secret a value is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Share {
    /// Of a header, which holds settings beside its keys.
    OfHeader,
    Part,
    Whole,
}

/// By their keys, the variables whose values a routine hands on to a secret's place.
pub(super) type Names = HashMap<String, Share>;

impl Share {
    fn is_worth_masking(self, value: &str) -> bool {
        match self {
            Self::OfHeader => could_be_token(value),
            Self::Part => value.trim().len() >= SHORTEST_PART,
            Self::Whole => true,
        }
    }
}

impl Checker<'_> {
    /// Whether the call's own cells show that an argument is a secret. `names` are known to hold one.
    pub(super) fn takes_secret(
        &self,
        call: &Call,
        index: usize,
        scope: &Scope,
        names: &Names,
    ) -> Option<Share> {
        let parameters = &self.signature(call.callee).parameters;
        let destination = |(parameter, argument): (&Parameter, &Option<Argument>)| {
            let name = argument.as_ref()?.source.literal()?.as_str();
            match parameter.kind {
                Kind::Control => {
                    let mapped = scope.mapped_control(name).ok().flatten();
                    (Target::secrecy(name, mapped.as_ref()) == Secrecy::Likely).then_some(Share::Whole)
                }
                Kind::Variable if suggests_secret(name) => Some(Share::Whole),
                Kind::Variable => names.get(name).copied(),
                _ => None,
            }
        };
        let own = &parameters[index];
        if own.kind == Kind::Secret || (own.kind == Kind::Value && suggests_secret(&own.name)) {
            Some(Share::Whole)
        } else if own.usage == Usage::Typed {
            parameters.iter().zip(&call.arguments).filter_map(destination).max()
        } else {
            None
        }
    }

    pub(super) fn note_secret_columns(&mut self, table: &Table, mut is_secret: impl FnMut(&Column) -> bool) {
        self.note_columns(table, |column| is_secret(column).then_some(Share::Whole));
    }

    fn note_columns(&mut self, table: &Table, mut share_of: impl FnMut(&Column) -> Option<Share>) {
        for (index, column) in table.columns.iter().enumerate() {
            let Some(share) = share_of(column) else { continue };
            let values =
                table.rows.iter().filter_map(|row| row.cells[index].literal()).map(ToString::to_string);
            self.secrets.extend(values.filter(|value| value != "-" && share.is_worth_masking(value)));
        }
    }

    /// Follows secrets back through variables and defined actions, to the cells that they come from. Returns the
    /// rows that fetch one.
    pub(super) fn trace_secrets(&mut self, clusters: &[Cluster]) -> HashSet<Place> {
        let names = self.names_of_secrets(clusters);
        let (mut sources, mut results) = (Vec::new(), HashSet::new());
        for (id, routine) in self.routines.iter().enumerate().filter(|(id, _)| !names[*id].is_empty()) {
            Step::walk(&routine.steps, &mut |step| match &step.kind {
                StepKind::ForEach { table, .. } => {
                    let table =
                        table.source.literal().and_then(|name| routine.scope.table(name.as_str()).ok());
                    sources.extend(table.map(|table| (table, id)));
                }
                StepKind::Call(Call { result: Some(name), .. }) if names[id].contains_key(name) => {
                    results.insert(step.row.place.clone());
                }
                _ => {}
            });
        }
        for cluster in clusters {
            let lasting = cluster.initial.map(|id| &self.routines[id].marks);
            for block in &cluster.blocks {
                let table = if let Block::Table(run) = block { Some(&run.table) } else { None };
                let marks = cluster.marks_of(block, &self.routines).into_iter().chain(lasting);
                let borrowed = marks.flat_map(|marks| &marks.claims).filter_map(|claim| match claim {
                    Claim::Borrow { table, .. } => Some(table),
                    Claim::Lock(_) => None,
                });
                for table in borrowed.chain(table).chain(&cluster.settings.data) {
                    let readers =
                        routines_of(block).into_iter().chain(cluster.initial).chain(cluster.before_each);
                    sources.extend(readers.filter(|id| !names[*id].is_empty()).map(|id| (table.clone(), id)));
                }
            }
        }
        let mut seen = HashSet::new();
        for (table, id) in sources {
            self.note_columns(&table, |column| {
                let read = names[id].iter().filter(|(name, _)| name.rsplit('.').next() == Some(&column.key));
                let share = read.map(|(_, share)| *share).max()?;
                seen.insert((table.row.place.clone(), column.column, share as u8)).then_some(share)
            });
        }
        results
    }

    /// For each routine. Literal cells that are met on the way are noted.
    fn names_of_secrets(&mut self, clusters: &[Cluster]) -> Vec<Names> {
        let mut names = vec![Names::new(); self.routines.len()];
        let mut callers: Vec<HashSet<RoutineId>> = vec![HashSet::new(); names.len()];
        let setups = setups_of(clusters);
        let (mut pending, mut literals) = (Vec::from_iter(0..names.len()), Vec::new());
        while let Some(id) = pending.pop() {
            let (routine, mut found) = (&self.routines[id], Vec::new());
            Step::walk(&routine.steps, &mut |step| {
                let StepKind::Call(call) = &step.kind else { return };
                let parameters = &self.signature(call.callee).parameters;
                let mut passed = HashMap::new();
                if let Callee::Defined(callee) | Callee::Outcome(callee) = call.callee {
                    callers[callee].insert(id);
                    for (name, share) in &names[callee] {
                        match parameters.iter().position(|parameter| key(&parameter.name) == *name) {
                            Some(index) => drop(passed.insert(index, *share)),
                            None => found.push((name.clone(), *share)),
                        }
                    }
                }
                for (index, argument) in call.arguments.iter().enumerate() {
                    let Some(argument) = argument else { continue };
                    let is_key =
                        parameters[index].usage == Usage::Header && joins_credential(&argument.source);
                    let share = self.takes_secret(call, index, &routine.scope, &names[id]);
                    let share = share.max(is_key.then_some(Share::OfHeader));
                    if let Some(share) = share.max(passed.get(&index).copied()) {
                        follow(&argument.source, share, &mut found, &mut literals);
                    }
                }
                for (value, share) in named_secrets(call, parameters) {
                    follow(&value.source, share, &mut found, &mut literals);
                }
                if parameters.last().is_some_and(|last| last.usage == Usage::Header) {
                    for header in call.rest.iter().filter(|header| joins_credential(&header.source)) {
                        follow(&header.source, Share::OfHeader, &mut found, &mut literals);
                    }
                }
            });
            if learn(&mut names[id], found) {
                pending.extend(callers[id].iter().chain([&id]));
            }
            for &setup in setups.get(&id).into_iter().flatten() {
                let unset = names[id].iter().filter(|(name, _)| !self.gives_value(id, name));
                let wanted = unset.map(|(name, share)| (name.clone(), *share)).collect();
                pending.extend(learn(&mut names[setup], wanted).then_some(setup));
            }
        }
        self.secrets.extend(literals);
        names
    }

    /// Whether the routine's own rows give the variable a value.
    fn gives_value(&self, id: RoutineId, name: &str) -> bool {
        let mut sets = false;
        Step::walk(&self.routines[id].steps, &mut |step| {
            let StepKind::Call(call) = &step.kind else { return };
            let assigned = call.arguments.first().filter(|_| self.signature(call.callee).assigns);
            let assigned = assigned.and_then(|argument| argument.as_ref()?.source.literal());
            sets |= call.result.as_deref() == Some(name) || assigned.is_some_and(|own| own.as_str() == name);
        });
        sets
    }
}

fn routines_of(block: &Block) -> Vec<RoutineId> {
    match block {
        Block::Case(case) => vec![case.routine],
        Block::Table(run) => vec![run.scenario],
        Block::Game(game) => game.moves.iter().map(|each| each.routine).chain(game.reset).collect(),
    }
}

/// For each routine of a cluster, those that run before it and leave it their variables.
fn setups_of(clusters: &[Cluster]) -> HashMap<RoutineId, Vec<RoutineId>> {
    let mut setups: HashMap<_, Vec<_>> = HashMap::new();
    for cluster in clusters {
        let fixtures = [cluster.before_each, cluster.after_each, cluster.finally].into_iter().flatten();
        for id in cluster.blocks.iter().flat_map(routines_of).chain(fixtures) {
            setups.entry(id).or_default().extend(cluster.initial.into_iter().chain(cluster.before_each));
        }
    }
    setups
}

/// Returns whether any of it was new.
fn learn(names: &mut Names, found: Vec<(String, Share)>) -> bool {
    let mut is_new = false;
    for (name, share) in found {
        if names.get(&name).is_none_or(|known| *known < share) {
            names.insert(name, share);
            is_new = true;
        }
    }
    is_new
}

/// Notes the variables and the texts that a cell with a secret is made of.
fn follow(source: &Source, share: Share, variables: &mut Vec<(String, Share)>, literals: &mut Vec<String>) {
    let expression = match source {
        Source::Expression(expression) => &**expression,
        Source::Literal(value) => {
            return literals.extend(share.is_worth_masking(value.as_str()).then(|| value.to_string()));
        }
    };
    let share = if matches!(expression, Expr::Variable(_)) { share } else { share.min(Share::Part) };
    for operand in expression.joined_operands() {
        match operand {
            Expr::Variable(name) => variables.push((name.clone(), share)),
            Expr::Constant(text) if share == Share::Part && share.is_worth_masking(text.as_str()) => {
                literals.push(quoted(text.as_str()));
            }
            _ => {}
        }
    }
}

/// The values whose names, in the cells before them, say that they are secrets.
fn named_secrets<'a>(call: &'a Call, parameters: &[Parameter]) -> Vec<(&'a Argument, Share)> {
    let is_named = |parameter: &Parameter| parameter.usage == Usage::Named;
    let single =
        call.arguments.windows(2).zip(parameters.iter().skip(1)).filter(|(_, value)| is_named(value));
    let single = single.filter_map(|(pair, _)| pair[0].as_ref().zip(pair[1].as_ref()));
    let listed = call.rest.chunks_exact(2).filter(|_| parameters.last().is_some_and(is_named));
    let share = |(name, value): (&Argument, &'a Argument), is_key: fn(&str) -> bool| {
        let name = name.source.literal()?.as_str();
        suggests_secret(name)
            .then_some(Share::Whole)
            .or(is_key(name).then_some(Share::OfHeader))
            .map(|share| (value, share))
    };
    let of_single = single.filter_map(|pair| share(pair, is_credential_header));
    of_single.chain(listed.filter_map(|pair| share((&pair[0], &pair[1]), suggests_token))).collect()
}

/// `#"Authorization: Bearer " & token`.
fn joins_credential(header: &Source) -> bool {
    let Source::Expression(expression) = header else { return false };
    let Some(Expr::Constant(start)) = expression.joined_operands().first().copied() else { return false };
    start.as_str().split_once(':').is_some_and(|(name, _)| is_credential_header(name))
}
