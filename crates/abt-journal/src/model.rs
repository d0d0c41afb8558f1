//! The action tables and games that cases were made from.

use serde::{Deserialize, Serialize};

use crate::Place;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub cluster: usize,
    /// Its cases have this as the first part of their `order`.
    pub block: usize,
    pub name: String,
    pub place: Place,
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    /// The cases made from this row have the same place.
    pub place: Place,
    pub cells: Vec<String>,
    /// Its cases hold every pair of its don't-care values, and not every combination.
    pub pairwise: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub cluster: usize,
    /// Its rounds have this as the first part of their `order`.
    pub block: usize,
    /// The `play game` row.
    pub place: Place,
    pub strategy: String,
    /// Of a `random` game.
    pub seed: Option<u64>,
    /// The first is the start.
    pub situations: Vec<Situation>,
    pub moves: Vec<Move>,
    /// Absent where the paths are too many to count.
    pub paths: Option<Paths>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Situation {
    pub name: String,
    pub place: Place,
    /// Its checks held at least once.
    pub reached: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub name: String,
    pub place: Place,
    pub from: usize,
    /// More than one where the application chooses.
    pub to: Vec<usize>,
    /// Those of `to` where it did arrive.
    pub arrived: Vec<usize>,
    pub guard: Option<String>,
    pub status: MoveStatus,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MoveStatus {
    #[default]
    Unmade,
    Made,
    /// In at least one round.
    Failed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Paths {
    /// Played to their end without a failure.
    pub played: u64,
    pub total: u64,
}
