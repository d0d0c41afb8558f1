//! What the check hands to the run: clusters, their cases and their routines.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use abt_journal::Place;

use crate::game::Game;
use crate::table::{Table, TableCase};
use crate::{Marks, Routine, RoutineId, Row, Scope, Step};

#[derive(Debug, Default)]
pub struct Plan {
    pub clusters: Vec<Cluster>,
    pub routines: Vec<Routine>,
    /// What each workbook can name, also one that has no cluster.
    pub scopes: Vec<Scope>,
    /// The sheets that were taken for notes.
    pub notes_sheets: Vec<Place>,
    /// The rows whose `>>` variable a later row uses as a secret.
    pub secret_results: HashSet<Place>,
    /// The routines that reach a word with an exclusive parameter.
    pub turn_takers: HashSet<RoutineId>,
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
    pub time_zone: Option<String>,
    pub language: Option<String>,
    /// Latitude and longitude.
    pub location: Option<(f64, f64)>,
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
