//! What the check hands to the run: rows whose names are resolved and whose arguments are bound.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use abt_journal::Place;

use crate::game::Game;
use crate::table::{Table, TableCase};
use crate::{Row, Scope, Signature, Source, Vocabulary};

#[derive(Debug, Default)]
pub struct Plan {
    pub clusters: Vec<Cluster>,
    pub routines: Vec<Routine>,
    /// The sheets that were taken for notes.
    pub notes_sheets: Vec<Place>,
    /// The rows whose `>>` variable a later row uses as a secret.
    pub secret_results: HashSet<Place>,
}

/// An index into [`Plan::routines`].
pub type RoutineId = usize;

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

#[derive(Debug, Default)]
pub struct Cluster {
    pub name: String,
    pub description: String,
    pub place: Place,
    pub tags: Vec<String>,
    pub hidden: bool,
    pub settings: Settings,
    pub scope: Scope,
    pub initial: Option<RoutineId>,
    pub finally: Option<RoutineId>,
    pub before_each: Option<RoutineId>,
    pub after_each: Option<RoutineId>,
    /// Never empty.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Default)]
pub struct Settings {
    pub independent: bool,
    pub timeout: Option<Duration>,
    /// For each case.
    pub time_limit: Option<Duration>,
    pub retries: Option<u32>,
    pub date_format: Option<String>,
    pub viewport: Option<(u32, u32)>,
    /// For a run that has none.
    pub base_url: Option<String>,
    /// Of several controls that match, the first is meant.
    pub takes_first_match: bool,
    /// The cluster runs once for each row.
    pub data: Option<Arc<Table>>,
    /// Calls that are made once on each distinct page of a run.
    pub every_page: Vec<Step>,
}

#[derive(Debug)]
pub enum Block {
    Case(TestCase),
    Table(TableRun),
    Game(Arc<Game>),
}

impl Cluster {
    /// The marks that apply to the cases of one of its blocks, outermost first.
    pub fn marks_of<'a>(&self, block: &'a Block, routines: &'a [Routine]) -> Vec<&'a Marks> {
        let of = |id: RoutineId| &routines[id].marks;
        let own = match block {
            Block::Case(case) => vec![of(case.routine)],
            Block::Table(run) => vec![&run.marks, of(run.scenario)],
            Block::Game(game) => vec![&game.marks],
        };
        self.before_each.map(of).into_iter().chain(own).collect()
    }
}

#[derive(Debug)]
pub struct TestCase {
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
    pub routine: RoutineId,
}

#[derive(Debug)]
pub struct TableRun {
    pub row: Arc<Row>,
    pub marks: Marks,
    pub table: Arc<Table>,
    pub scenario: RoutineId,
    /// For each row of an action table, its situation. Empty for plain data.
    pub outcomes: Vec<RoutineId>,
    /// The indexes of the rows whose don't-care values are combined in pairs only.
    pub pairwise_rows: Vec<usize>,
    pub cases: Vec<TableCase>,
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
