//! Tells whether recorded rows are the body of a defined action, and with which arguments.

mod compare;
mod pieces;

use abt_cluster::name::key;
use abt_cluster::{Expr, Need, Parameter, Role, Scope, Usage};

pub use self::compare::is_same_control;
use self::compare::is_same_value;
use self::pieces::{Piece, pieces, split};
use crate::action::{Action, Body, Line, slot_of};
use crate::expression::{Lookup, value_of};
use crate::item::Item;
use crate::step::{Cell, Step};

/// Bounds the search where a body has many checks that a row could be.
const MOST_TRIES: usize = 5_000;

pub struct Match {
    pub call: Step,
    /// How many checks of the body were not recorded.
    pub unrecorded: usize,
    /// Those of them that follow its last action.
    pub assumed: Vec<(Step, Scope)>,
}

/// `variables` are those that every run of the rows will have.
pub fn matching(action: &Action, rows: &[&Item], variables: Lookup<'_>) -> Option<Match> {
    let body = action.body.as_deref()?;
    let is_fixed = |cell: &Expr| !matches!(cell, Expr::Variable(key) if slot_of(key).is_some());
    let acts = body.lines.iter().any(Line::acts);
    // A body that is all parameters, such as `click | #name`, would fit rows that have nothing to do with it.
    let is_telling = body
        .lines
        .iter()
        .filter(|line| line.acts() || !acts)
        .any(|line| line.cells.iter().flatten().any(is_fixed) || line.cells.iter().all(Option::is_none));
    if !is_telling || body.needs.iter().any(|name| variables(name).is_none()) {
        return None;
    }
    let mut matcher = Matcher { action, body, variables, acts, pairs: Vec::new(), tries: 0 };
    matcher.align(0, rows)
}

struct Matcher<'a> {
    action: &'a Action,
    body: &'a Body,
    variables: Lookup<'a>,
    /// Without any action in it, none of its checks may be left out.
    acts: bool,
    /// The index of a line, and the row that is taken for it.
    pairs: Vec<(usize, &'a Item)>,
    tries: usize,
}

/// A cell of the body, and the recorded one that it must give.
struct Equation<'a> {
    line: &'a Line,
    parameter: &'a Parameter,
    expression: &'a Expr,
    recorded: &'a Cell,
}

impl<'a> Matcher<'a> {
    fn align(&mut self, next: usize, rows: &[&'a Item]) -> Option<Match> {
        self.tries += 1;
        if self.tries > MOST_TRIES || rows.len() > self.body.lines.len() - next {
            return None;
        }
        let Some(line) = self.body.lines.get(next) else { return self.solve() };
        if let Some((row, rest)) = rows.split_first().filter(|(row, _)| is_same_word(line, row)) {
            self.pairs.push((next, row));
            let found = self.align(next + 1, rest);
            self.pairs.pop();
            if found.is_some() {
                return found;
            }
        }
        let may_be_missing = !line.acts() && (self.acts || line.word.is_passive);
        may_be_missing.then(|| self.align(next + 1, rows))?
    }

    fn solve(&self) -> Option<Match> {
        let count = self.body.defaults.len();
        let (mut slots, mut equations) = (vec![None; self.body.slots], Vec::new());
        let mut result = None;
        for &(index, row) in &self.pairs {
            let line = &self.body.lines[index];
            equations.extend(equations_of(line, row)?);
            if let Some(read @ Cell::Read { value, .. }) = row.step.result() {
                // A variable of the action ends with it, so the tester keeps only the one that it returns.
                let is_returned = |slot: &usize| matches!(&self.body.returned, Some(Expr::Variable(key)) if slot_of(key) == Some(*slot));
                slots[line.result.filter(is_returned)?] = Some(Cell::Text(value.clone()));
                result = Some(read.clone());
            }
        }
        // A cell that is just a parameter tells its value for certain, so those go first.
        equations.sort_by_key(|each| !matches!(each.expression, Expr::Variable(_)));
        equations.iter().for_each(|each| self.bind(each, &mut slots));
        let mut cells = Vec::new();
        for (index, default) in self.body.defaults.iter().enumerate() {
            let default = default.as_ref().map(|default| self.value(default, &slots));
            cells.push(match (&slots[index], default) {
                (None, default) => {
                    slots[index] = default?.map(Cell::Text);
                    Cell::blank()
                }
                (Some(cell), Some(Some(default))) if cell.value() == Some(&default) => Cell::blank(),
                (Some(cell), _) => cell.clone(),
            });
        }
        let lacks_result = self.action.signature.needs_result() && result.is_none();
        if lacks_result || !equations.iter().all(|each| self.holds(each, &slots)) {
            return None;
        }
        cells.truncate(
            cells[..count].iter().rposition(|cell| *cell != Cell::blank()).map_or(0, |last| last + 1),
        );
        cells.extend(result);
        let last_action = self.body.lines.iter().rposition(Line::acts).unwrap_or(0);
        let is_unrecorded = |(index, line): &(usize, &Line)| {
            line.word.role == Role::Check && self.pairs.iter().all(|(paired, _)| paired != index)
        };
        let unrecorded = || self.body.lines.iter().enumerate().filter(is_unrecorded);
        let after = unrecorded().filter(|(index, _)| *index > last_action);
        Some(Match {
            call: Step { action: self.action.signature.name.clone(), cells },
            unrecorded: unrecorded().count(),
            assumed: after
                .filter_map(|(_, line)| Some((self.step(line, &slots)?, line.scope.clone())))
                .collect(),
        })
    }

    /// Gives the parameters in the expression that have no value yet the one that makes it the recorded cell.
    fn bind(&self, equation: &Equation<'_>, slots: &mut [Option<Cell>]) {
        let open = |key: &str| {
            slot_of(key).filter(|slot| *slot < self.body.defaults.len() && slots[*slot].is_none())
        };
        let Some(pieces) = pieces(equation.expression, &open, &|part| self.value(part, slots)) else {
            return;
        };
        match (&pieces[..], equation.recorded) {
            ([Piece::Open(slot)], cell) => slots[*slot] = Some(cell.clone()),
            // Only text is cut up: no mask would know the parts of a password.
            (_, Cell::Text(text)) => {
                let is_address = equation.parameter.usage == Usage::Address;
                let parts = split(text, &pieces)
                    .or_else(|| split(text.strip_prefix('/').filter(|_| is_address)?, &pieces));
                parts
                    .into_iter()
                    .flatten()
                    .for_each(|(slot, part)| slots[slot] = Some(Cell::Text(part.into())));
            }
            _ => {}
        }
    }

    fn holds(&self, equation: &Equation<'_>, slots: &[Option<Cell>]) -> bool {
        let Equation { line, parameter, expression, recorded } = *equation;
        match (recorded.value(), expression) {
            (Some(recorded), _) => self
                .value(expression, slots)
                .is_some_and(|value| is_same_value(&value, recorded, parameter, &line.scope)),
            (None, Expr::Variable(key)) => {
                slot_of(key).is_some_and(|slot| slots[slot].as_ref() == Some(recorded))
            }
            (None, _) => false,
        }
    }

    fn value(&self, expression: &Expr, slots: &[Option<Cell>]) -> Option<String> {
        value_of(expression, &|key| match slot_of(key) {
            Some(slot) => slots[slot].as_ref()?.value().map(Into::into),
            None => (self.variables)(key),
        })
    }

    fn step(&self, line: &Line, slots: &[Option<Cell>]) -> Option<Step> {
        let cell = |cell: &Option<Expr>| {
            cell.as_ref().map_or(Some(Cell::blank()), |cell| self.value(cell, slots).map(Cell::Text))
        };
        Some(Step {
            action: line.word.name.clone(),
            cells: line.cells.iter().map(cell).collect::<Option<_>>()?,
        })
    }
}

fn is_same_word(line: &Line, row: &Item) -> bool {
    // A check that ends the case may stand for one that does not, but not the other way round.
    let is_weaker = !line.is_assertion && key(&row.step.action) != key(&row.signature.name);
    row.action.is_none()
        && row.signature.name == line.word.name
        && !is_weaker
        && !row.step.cells.iter().any(Cell::is_remark)
}

/// `None` if one of the two has a cell that the other lacks.
fn equations_of<'a>(line: &'a Line, row: &'a Item) -> Option<Vec<Equation<'a>>> {
    let recorded: Vec<&Cell> = row.step.arguments().collect();
    let mut equations = Vec::new();
    for index in 0..recorded.len().max(line.cells.len()) {
        let parameter = line.word.parameters.get(index).or(line.word.parameters.last())?;
        let recorded = recorded.get(index).copied().filter(|cell| **cell != Cell::blank());
        match (line.cells.get(index).and_then(Option::as_ref), recorded) {
            (Some(expression), Some(recorded)) => {
                equations.push(Equation { line, parameter, expression, recorded })
            }
            (None, None) => {}
            // A recording always has the text of a dialog, which the action is free to ignore.
            (None, Some(_)) if parameter.need == Need::Optional && parameter.usage == Usage::Shown => {}
            _ => return None,
        }
    }
    Some(equations)
}
