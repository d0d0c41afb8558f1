//! Where an action or a control is used.

use std::collections::BTreeMap;
use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::{Argument, Call, Callee, Kind, Plan, Row, Scope, Step, StepKind, Vocabulary};
use abt_journal::Place;

#[derive(Debug, Default)]
pub struct Uses {
    pub definitions: Vec<Place>,
    /// Each with the cell that names it.
    pub rows: BTreeMap<Place, Arc<Row>>,
}

/// A control is found under each of its names, but not where an expression works its name out.
pub fn find(name: &str, plan: &Plan, vocabulary: &Vocabulary) -> Uses {
    let mut search = Search { wanted: key(name), plan, vocabulary, uses: Uses::default() };
    for routine in &plan.routines {
        if key(&routine.row.action) == "define action" && key(&routine.signature.name) == search.wanted {
            search.uses.definitions.push(routine.row.place.clone());
        }
        search.steps(&routine.steps, &routine.scope);
        routine
            .defaults
            .iter()
            .flatten()
            .for_each(|value| search.argument(value, false, &routine.row, &routine.scope));
    }
    for cluster in &plan.clusters {
        search.steps(&cluster.settings.every_page, &cluster.scope);
    }
    search.uses.definitions.sort();
    search.uses.definitions.dedup();
    search.uses
}

struct Search<'a> {
    wanted: String,
    plan: &'a Plan,
    vocabulary: &'a Vocabulary,
    uses: Uses,
}

impl Search<'_> {
    fn steps(&mut self, steps: &[Step], scope: &Scope) {
        if let Ok(Some(target)) = scope.mapped_control(&self.wanted) {
            self.uses.definitions.extend(target.entry.map(|(_, place)| place));
        }
        Step::walk(steps, &mut |step| {
            if let StepKind::Call(call) = &step.kind {
                self.call(call, &step.row, scope);
            }
        });
    }

    fn call(&mut self, call: &Call, row: &Arc<Row>, scope: &Scope) {
        let signature = match call.callee {
            Callee::Word(index) => &self.vocabulary.words()[index],
            Callee::Defined(id) | Callee::Outcome(id) => &self.plan.routines[id].signature,
        };
        if key(&signature.name) == self.wanted {
            self.uses.rows.insert(row.place.clone(), row.clone());
        }
        // Any argument of a defined action may become a control further on.
        let is_defined = !matches!(call.callee, Callee::Word(_));
        for (parameter, argument) in signature.parameters.iter().zip(&call.arguments) {
            let is_control = parameter.kind == Kind::Control;
            if let Some(argument) = argument.as_ref().filter(|_| is_control || is_defined) {
                self.argument(argument, is_control, row, scope);
            }
        }
    }

    fn argument(&mut self, argument: &Argument, is_control: bool, row: &Arc<Row>, scope: &Scope) {
        let Some(text) = argument.source.literal().map(|value| value.as_str()) else { return };
        let is_use = match scope.mapped_control(text).ok().flatten().and_then(|target| target.entry) {
            Some((name, _)) => {
                key(&name) == self.wanted || key(&name).ends_with(&format!(".{}", self.wanted))
            }
            None => is_control && key(text).split(" in row ").next() == Some(&self.wanted),
        };
        if is_use {
            self.uses.rows.insert(row.place.in_column(argument.column), row.clone());
        }
    }
}
