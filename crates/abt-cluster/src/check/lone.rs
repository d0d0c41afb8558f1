//! Checks one row that stands in no workbook, against a plan that has been made.

use std::sync::Arc;

use abt_journal::Place;
use abt_sheet::{Cell, CellKind};

use super::Checker;
use super::steps::Site;
use crate::name::key;
use crate::syntax::{Heading, Line};
use crate::{Marks, Mistake, Plan, Routine, Row, Scope, Step, StepKind, Vocabulary};

/// The call that these cells would be at this place. Its variables are not checked.
pub fn lone_step(
    cells: &[String],
    place: Place,
    (plan, scope): (&Plan, &Scope),
    vocabulary: &Vocabulary,
    date_format: Option<String>,
) -> Result<Step, Box<Mistake>> {
    let heading_of = |routine: &Routine| Routine {
        row: routine.row.clone(),
        signature: routine.signature.clone(),
        defaults: routine.defaults.clone(),
        marks: Marks::default(),
        steps: Vec::new(),
        written: Vec::new(),
        scope: routine.scope.clone(),
    };
    let routines = plan.routines.iter().map(heading_of).collect();
    let mut checker = Checker { routines, date_format, ..Checker::new(vocabulary) };
    let action = cells.first().map_or("", |action| action.trim()).to_owned();
    let cells = (place.column..).zip(cells).skip(1).filter(|(_, text)| !text.trim().is_empty());
    let cells = cells.map(|(column, text)| Cell { column, text: text.trim().into(), kind: CellKind::Text });
    let row = Arc::new(Row { cells: cells.collect(), place, action });
    let line = Line { key: key(&row.action), row: row.clone(), captions: None };
    let is_call = checker.grammar(&line, scope).is_none();
    let call = is_call.then(|| checker.call(&line, &Site { scope, heading: Heading::TestCase })).flatten();
    let mistake = checker.mistakes.into_sorted().into_iter().find(|mistake| !mistake.is_warning);
    match (mistake, call) {
        (Some(mistake), _) => Err(Box::new(mistake)),
        (None, Some(call)) => Ok(Step { row, kind: StepKind::Call(call) }),
        (None, None) => Err(Box::new(Mistake {
            is_warning: false,
            place: row.place.clone(),
            message: format!("`{}` cannot be tried by itself", row.action),
            hint: "write it in the workbook, and save that".into(),
            row: Some(row),
        })),
    }
}
