//! The run as the page shows it.

use abt_secrets::Mask;

use super::Session;
use crate::messages::view::{self, Phase, masked};
use crate::repair::Change;

impl Session {
    pub fn view(&self, mask: &Mask) -> view::Run {
        let stopped =
            self.stopped.as_deref().filter(|_| !matches!(self.phase, Phase::Running | Phase::Ended));
        let problems =
            stopped.map(|stopped| &stopped.problems).or(self.ending.as_ref().map(|ending| &ending.1));
        let change = |change: &Change| view::Change {
            place: change.place.to_string(),
            from: change.from.as_ref().map(|text| mask.masked(text)),
            to: masked(&change.to, mask),
            note: change.note.clone(),
        };
        let variables =
            self.stopped.iter().flat_map(|stopped| &stopped.variables).map(|variable| view::Variable {
                name: variable.name.clone(),
                value: mask.masked(&variable.value),
                is_local: variable.is_local,
            });
        let names = problems.into_iter().flatten().flat_map(|problem| &problem.candidates);
        view::Run {
            phase: self.phase,
            stop: self.stops,
            place: stopped.and_then(|stopped| Some(stopped.row.as_ref()?.to_string())),
            problems: problems
                .into_iter()
                .flatten()
                .map(|problem| view::Problem::of(problem, mask))
                .collect(),
            status: self.ending.as_ref().map(|ending| ending.0),
            is_amended: self.is_amended,
            is_inside: stopped.is_some_and(|stopped| stopped.depth > 0),
            cells: self.editable.cells.iter().map(|(text, _)| mask.masked(text)).collect(),
            control: self.editable.control,
            candidates: names.map(|name| mask.masked(&abt_draft::literal(name))).collect(),
            trial: self.trial.as_ref().map(|step| view::Trial {
                cells: masked(if step.values.is_empty() { &step.cells } else { &step.values }, mask),
                problem: step
                    .problem
                    .as_ref()
                    .map(|problem| view::Problem { place: None, ..view::Problem::of(problem, mask) }),
            }),
            changes: self.changes.iter().map(change).collect(),
            variables: variables.collect(),
        }
    }
}
