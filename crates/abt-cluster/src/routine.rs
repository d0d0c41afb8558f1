//! A block of rows whose names are resolved and whose arguments are bound.

use std::sync::Arc;

use crate::table::Table;
use crate::{RoutineId, Row, Scope, Signature, Source, Vocabulary};

/// A heading and the rows below it.
#[derive(Debug)]
pub struct Routine {
    pub row: Arc<Row>,
    pub signature: Signature,
    /// One for each parameter.
    pub defaults: Vec<Option<Argument>>,
    pub marks: Marks,
    pub steps: Vec<Step>,
    /// The rows of its steps as they stand in the sheet, with their captions.
    pub written: Vec<Arc<Row>>,
    pub scope: Scope,
}

/// What the first rows of a block say about it.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub skip: Option<String>,
    pub known_bug: Option<String>,
    pub claims: Vec<Claim>,
}

/// Something that no other case may have at the same time.
#[derive(Clone, Debug)]
pub enum Claim {
    /// Holds the name's key.
    Lock(String),
    /// Any one row of the table.
    Borrow { table: Arc<Table>, variable: String },
}

#[derive(Debug)]
pub struct Step {
    pub row: Arc<Row>,
    pub kind: StepKind,
}

#[derive(Debug)]
pub enum StepKind {
    Call(Call),
    If(Vec<Branch>),
    While {
        condition: Argument,
        body: Vec<Step>,
    },
    /// Without `record`, each column becomes a variable.
    ForEach {
        table: Argument,
        record: Option<String>,
        body: Vec<Step>,
    },
    Return(Option<Argument>),
}

#[derive(Debug)]
pub struct Branch {
    pub row: Arc<Row>,
    /// `None` for `else`.
    pub condition: Option<Argument>,
    pub body: Vec<Step>,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Callee,
    /// One for each parameter. A blank cell, and the parameter that takes the rest, have `None`.
    pub arguments: Vec<Option<Argument>>,
    pub rest: Vec<Argument>,
    /// The key of the variable in the `>>` cell.
    pub result: Option<String>,
    /// It is a check that is written with `assert`, so the case ends if it does not hold.
    pub is_assertion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// An index into the vocabulary.
    Word(usize),
    Defined(RoutineId),
    /// A situation that runs only where the table's row has it as its outcome.
    Outcome(RoutineId),
}

impl Callee {
    pub fn signature<'a>(self, vocabulary: &'a Vocabulary, routines: &'a [Routine]) -> &'a Signature {
        match self {
            Self::Word(word) => &vocabulary.words()[word],
            Self::Defined(id) | Self::Outcome(id) => &routines[id].signature,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub column: u32,
    pub source: Source,
}

impl Step {
    /// The steps of its branches or its loop.
    pub(crate) fn bodies(&self) -> Vec<&[Step]> {
        match &self.kind {
            StepKind::If(branches) => branches.iter().map(|branch| branch.body.as_slice()).collect(),
            StepKind::While { body, .. } | StepKind::ForEach { body, .. } => vec![body],
            StepKind::Call(_) | StepKind::Return(_) => Vec::new(),
        }
    }

    /// Visits these steps and those nested in them, without following calls.
    pub fn walk<'a>(steps: &'a [Step], visit: &mut dyn FnMut(&'a Step)) {
        for step in steps {
            visit(step);
            step.bodies().into_iter().for_each(|body| Self::walk(body, visit));
        }
    }
}
