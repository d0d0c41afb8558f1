//! A defined action, with its body as the plain list of words that a recording of it would have.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::{Expr, Role, Scope, Signature};

/// An action past these limits is not folded.
const MOST_LINES: usize = 500;
const MOST_PARTS: usize = 200;

pub struct Action {
    pub signature: Arc<Signature>,
    /// The workbook that defines it. `None` for one of the draft's own.
    pub file: Option<PathBuf>,
    /// `None` if it has a branch or a loop, so that no one list of rows is its body.
    pub body: Option<Arc<Body>>,
}

/// Its expressions read slots in place of the variables of the action and of those that it calls.
#[derive(Default)]
pub struct Body {
    pub lines: Vec<Line>,
    /// One for each parameter. The parameters are the first slots, and the results of its rows the others.
    pub defaults: Vec<Option<Expr>>,
    pub slots: usize,
    pub returned: Option<Expr>,
    /// The keys of the variables that it leaves to the case.
    pub needs: BTreeSet<String>,
}

#[derive(Clone)]
pub struct Line {
    pub word: Arc<Signature>,
    pub is_assertion: bool,
    /// `None` for a blank one.
    pub cells: Vec<Option<Expr>>,
    /// A slot.
    pub result: Option<usize>,
    /// Where its controls are looked up.
    pub scope: Scope,
}

/// What each variable of an action stands for, by key.
pub type Frame = HashMap<String, Expr>;

impl Line {
    /// Whether a tester has to do it for the recording to be this action.
    pub fn acts(&self) -> bool {
        self.word.role == Role::Action && !self.word.is_passive
    }
}

impl Action {
    pub fn checks(&self) -> bool {
        self.body.iter().flat_map(|body| &body.lines).any(|line| line.word.role == Role::Check)
    }
}

/// The key of a variable has no capitals, so that of a slot is never taken for one.
pub fn slot_of(key: &str) -> Option<usize> {
    key.strip_prefix('S')?.parse().ok()
}

impl Body {
    pub fn new_slot(&mut self) -> Expr {
        self.slots += 1;
        Expr::Variable(format!("S{}", self.slots - 1))
    }

    /// Gives the line's result a slot, under the variable that has the key `result`.
    pub fn add(&mut self, mut line: Line, result: Option<String>, frame: &mut Frame) {
        line.result = result.is_some().then_some(self.slots);
        frame.extend(
            result
                .into_iter()
                .chain(line.word.sets.iter().map(|name| key(name)))
                .map(|name| (name, self.new_slot())),
        );
        self.lines.push(line);
    }

    /// Adds the lines of an action that is called with these cells, and gives what it returns.
    pub fn inline(&mut self, called: &Body, mut cells: Vec<Option<Expr>>) -> Option<Option<Expr>> {
        if self.lines.len() + called.lines.len() > MOST_LINES || self.slots + called.slots > MOST_LINES {
            return None;
        }
        let first = self.slots;
        let mut frame: Frame = (0..called.slots).map(|slot| (format!("S{slot}"), self.new_slot())).collect();
        cells.resize(called.defaults.len(), None);
        for (slot, (cell, default)) in cells.into_iter().zip(&called.defaults).enumerate() {
            let value = cell.or_else(|| self.resolved(default.as_ref()?, &frame))?;
            frame.insert(format!("S{slot}"), value);
        }
        for line in &called.lines {
            let cells =
                line.cells.iter().map(|cell| self.cell(cell.as_ref(), &frame)).collect::<Option<_>>()?;
            self.lines.push(Line { cells, result: line.result.map(|slot| first + slot), ..line.clone() });
        }
        self.cell(called.returned.as_ref(), &frame)
    }

    /// As [`resolved`](Self::resolved), for a cell that may be blank.
    pub fn cell(&mut self, cell: Option<&Expr>, frame: &Frame) -> Option<Option<Expr>> {
        cell.map_or(Some(None), |cell| self.resolved(cell, frame).map(Some))
    }

    /// The expression with the frame's variables replaced. `None` if it grows too large.
    fn resolved(&mut self, expression: &Expr, frame: &Frame) -> Option<Expr> {
        let resolved = match expression {
            Expr::Constant(_) => expression.clone(),
            Expr::Variable(name) => match frame.get(name) {
                Some(meaning) => meaning.clone(),
                // A column of a row that the action has kept, which no recording tells.
                None if name.split_once('.').is_some_and(|(row, _)| frame.contains_key(row.trim())) => {
                    self.new_slot()
                }
                None => {
                    self.needs.insert(name.clone());
                    expression.clone()
                }
            },
            Expr::Binary(operator, left, right) => Expr::Binary(
                *operator,
                self.resolved(left, frame)?.into(),
                self.resolved(right, frame)?.into(),
            ),
            Expr::Call(function, arguments) => Expr::Call(
                function,
                arguments.iter().map(|each| self.resolved(each, frame)).collect::<Option<_>>()?,
            ),
        };
        (parts(&resolved) <= MOST_PARTS).then_some(resolved)
    }
}

fn parts(expression: &Expr) -> usize {
    match expression {
        Expr::Constant(_) | Expr::Variable(_) => 1,
        Expr::Binary(_, left, right) => parts(left) + parts(right),
        Expr::Call(_, arguments) => 1 + arguments.iter().map(parts).sum::<usize>(),
    }
}
