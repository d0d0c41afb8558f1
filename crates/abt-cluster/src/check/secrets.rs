//! Finds the cells that are meant for a password field, so that they stay out of reports even if the run
//! fails before it reaches the field.

use std::collections::HashSet;

use super::Checker;
use crate::name::{key, suggests_secret};
use crate::table::{Column, Table};
use crate::{
    Argument, Block, Call, Callee, Claim, Cluster, Expr, Kind, Parameter, RoutineId, Source, Step, StepKind,
};

/// The keys of the variables whose values a routine hands on to a secret's place.
type Names = HashSet<String>;

impl Checker<'_> {
    /// Whether the call's own cells show that an argument is a secret. `names` are known to hold one.
    pub(super) fn takes_secret(&self, call: &Call, index: usize, names: &Names) -> bool {
        let parameters = &self.signature(call.callee).parameters;
        let is_destination = |(parameter, argument): (&Parameter, &Option<Argument>)| {
            let name = argument.as_ref().and_then(|argument| argument.source.literal());
            name.is_some_and(|name| match parameter.kind {
                Kind::Control => suggests_secret(name.as_str()),
                Kind::Variable => suggests_secret(name.as_str()) || names.contains(name.as_str()),
                _ => false,
            })
        };
        let own = &parameters[index];
        own.kind == Kind::Secret
            || (own.kind == Kind::Value && suggests_secret(&own.name))
            || (own.name == "value" && parameters.iter().zip(&call.arguments).any(is_destination))
    }

    pub(super) fn note_secret_columns(&mut self, table: &Table, mut is_secret: impl FnMut(&Column) -> bool) {
        for (index, _) in table.columns.iter().enumerate().filter(|(_, column)| is_secret(column)) {
            let values = table.rows.iter().filter_map(|row| row.cells[index].literal());
            self.secrets.extend(values.map(ToString::to_string).filter(|value| value != "-"));
        }
    }

    /// Follows secrets back through variables and defined actions, to the cells that they come from.
    pub(super) fn trace_secrets(&mut self, clusters: &[Cluster]) {
        let names = self.names_of_secrets();
        let mut sources = Vec::new();
        for (id, routine) in self.routines.iter().enumerate().filter(|(id, _)| !names[*id].is_empty()) {
            Step::walk(&routine.steps, &mut |step| {
                if let StepKind::ForEach { table, .. } = &step.kind {
                    let table =
                        table.source.literal().and_then(|name| routine.scope.table(name.as_str()).ok());
                    sources.extend(table.map(|table| (table, id)));
                }
            });
        }
        for cluster in clusters {
            let lasting = cluster.initial.map(|id| &self.routines[id].marks);
            for block in &cluster.blocks {
                let (own, table) = match block {
                    Block::Case(case) => (vec![case.routine], None),
                    Block::Table(run) => (vec![run.scenario], Some(&run.table)),
                    Block::Game(game) => {
                        (game.moves.iter().map(|each| each.routine).chain(game.reset).collect(), None)
                    }
                };
                let marks = cluster.marks_of(block, &self.routines).into_iter().chain(lasting);
                let borrowed = marks.flat_map(|marks| &marks.claims).filter_map(|claim| match claim {
                    Claim::Borrow { table, .. } => Some(table),
                    Claim::Lock(_) => None,
                });
                for table in borrowed.chain(table).chain(&cluster.settings.data) {
                    let readers = own.iter().copied().chain(cluster.initial).chain(cluster.before_each);
                    sources.extend(readers.filter(|id| !names[*id].is_empty()).map(|id| (table.clone(), id)));
                }
            }
        }
        let mut seen = HashSet::new();
        for (table, id) in sources {
            self.note_secret_columns(&table, |column| {
                let is_read = names[id].iter().any(|name| name.rsplit('.').next() == Some(&column.key));
                is_read && seen.insert((table.row.place.clone(), column.column))
            });
        }
    }

    /// For each routine. Literal cells that are met on the way are noted.
    fn names_of_secrets(&mut self) -> Vec<Names> {
        let mut names = vec![Names::new(); self.routines.len()];
        let mut callers: Vec<HashSet<RoutineId>> = vec![HashSet::new(); names.len()];
        let (mut pending, mut literals) = (Vec::from_iter(0..names.len()), Vec::new());
        while let Some(id) = pending.pop() {
            let mut found = Vec::new();
            Step::walk(&self.routines[id].steps, &mut |step| {
                let StepKind::Call(call) = &step.kind else { return };
                let parameters = &self.signature(call.callee).parameters;
                let mut passed = Vec::new();
                if let Callee::Defined(callee) | Callee::Outcome(callee) = call.callee {
                    callers[callee].insert(id);
                    for name in &names[callee] {
                        match parameters.iter().position(|parameter| key(&parameter.name) == *name) {
                            Some(index) => passed.push(index),
                            None => found.push(name.clone()),
                        }
                    }
                }
                for (index, argument) in call.arguments.iter().enumerate() {
                    let is_secret = || passed.contains(&index) || self.takes_secret(call, index, &names[id]);
                    match argument.as_ref().filter(|_| is_secret()).map(|argument| &argument.source) {
                        Some(Source::Literal(value)) => literals.push(value.to_string()),
                        Some(Source::Expression(expression)) => {
                            if let Expr::Variable(name) = &**expression {
                                found.push(name.clone());
                            }
                        }
                        None => {}
                    }
                }
            });
            let known = names[id].len();
            names[id].extend(found);
            if names[id].len() > known {
                pending.extend(callers[id].iter().chain([&id]));
            }
        }
        self.secrets.extend(literals);
        names
    }
}
