//! The window in which replays open, and the rows that would find a missing control.

use abt_journal::Step;
use minijinja::{Value, context};

use crate::run::Run;

/// Undefined for a run with no replay, whose report is then the smaller.
pub fn window(run: &Run) -> Value {
    if !run.has_replays {
        return Value::UNDEFINED;
    }
    let player = serde_json::Value::from(abt_scripts::PLAYER).to_string().replace('<', "\\u003c");
    context! {
        style => Value::from_safe_string(include_str!("../../page/replay.css").into()),
        viewer => Value::from_safe_string(abt_scripts::REPLAY.trim_end().into()),
        player => Value::from_safe_string(player),
    }
}

/// The step's row with each candidate in the cell at fault. None where an expression gave the name, since that is
/// to be corrected where it comes from.
pub fn corrected_rows(step: &Step, blamed: Option<usize>) -> Vec<Vec<String>> {
    let is_written = |&index: &usize| {
        index > 0
            && step
                .cells
                .get(index)
                .is_some_and(|cell| step.values.get(index).is_none_or(|value| value == cell))
    };
    let (Some(problem), Some(index)) = (&step.problem, blamed.filter(is_written)) else { return Vec::new() };
    let with = |name: &String| {
        let mut cells = step.cells.clone();
        cells[index].clone_from(name);
        cells
    };
    problem.candidates.iter().map(with).collect()
}
