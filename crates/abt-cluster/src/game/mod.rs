//! Games: situations and moves, and the strategies that choose rounds through them.

mod flow;
mod graph;
mod paths;
mod player;
mod progress;
mod states;
mod tour;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use graph::Graph;
pub(crate) use paths::{MOST_ROUNDS, PathCount, count_paths};
pub use player::{Ending, Player};
pub use progress::Round;
pub(crate) use states::unfold;

use crate::name::stable_hash;
use crate::{Argument, Marks, Routine, RoutineId, Row, Value, Vocabulary};

#[derive(Clone, Debug)]
pub struct Game {
    /// Its `play game` row.
    pub row: Arc<Row>,
    pub marks: Marks,
    pub strategy: Strategy,
    /// The most moves to make in all.
    pub length: Option<usize>,
    pub time: Option<Duration>,
    /// How often to try for a move that the application or a guard keeps from being made.
    pub tries: u32,
    /// The application cannot be reset from just anywhere, so every round is played on to an end.
    pub plays_on: bool,
    /// The first is the start.
    pub situations: Vec<Situation>,
    pub moves: Vec<Move>,
    pub reset: Option<RoutineId>,
    pub every_situation: Option<RoutineId>,
    pub(crate) graph: Graph,
    pub(crate) paths: PathCount,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    AllPaths,
    AllMoves,
    Random { percent: f64, seed: Option<u64> },
}

#[derive(Clone, Debug)]
pub struct Situation {
    pub name: String,
    pub routine: RoutineId,
    /// The highest weight first.
    pub moves: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: String,
    pub row: Arc<Row>,
    pub routine: RoutineId,
    pub from: usize,
    /// More than one where the application chooses.
    pub to: Vec<usize>,
    pub weight: u32,
    pub guard: Option<Argument>,
}

/// A move, and the situation that it led to.
pub type Made = (usize, usize);

impl Strategy {
    pub fn name(self) -> &'static str {
        match self {
            Self::AllPaths => "all paths",
            Self::AllMoves => "all moves",
            Self::Random { .. } => "random",
        }
    }
}

impl Game {
    /// The game planned anew with the variables that `initial` left, if a guard depends on what was not known before.
    pub fn with_values(
        &self,
        values: &HashMap<String, Value>,
        before_each: Option<RoutineId>,
        routines: &[Routine],
        vocabulary: &Vocabulary,
    ) -> Option<Self> {
        self.graph.edges.iter().find(|edge| edge.may_be_barred)?;
        let given: Vec<(String, Value)> = values.clone().into_iter().collect();
        let before: Vec<RoutineId> = before_each.into_iter().chain(self.reset).collect();
        let graph = unfold(self, &before, &given, routines, vocabulary);
        let paths = if self.strategy == Strategy::AllMoves {
            self.paths
        } else {
            count_paths(&graph, self.moves.len()).0
        };
        Some(Self { graph, paths, ..self.clone() })
    }

    /// The moves whose situation can be reached, and whose guard never holds there.
    pub fn barred_moves(&self) -> impl Iterator<Item = usize> {
        let (mut is_reached, mut is_possible) =
            (vec![false; self.situations.len()], vec![false; self.moves.len()]);
        self.graph.nodes.iter().for_each(|node| is_reached[node.situation] = true);
        self.graph.edges.iter().for_each(|edge| is_possible[edge.step] = true);
        (0..self.moves.len()).filter(move |index| is_reached[self.moves[*index].from] && !is_possible[*index])
    }

    /// What the name of each of its cases starts with.
    pub fn name_prefix(&self) -> String {
        format!("{}: ", self.situations[0].name)
    }

    /// The name of the round that makes these moves. A long one is cut, and told apart by a hash.
    pub fn round_name(&self, moves: &[Made]) -> String {
        const LONGEST: usize = 160;
        let whole = self.move_names(moves).join(" > ");
        let shown = match whole.char_indices().nth(LONGEST) {
            _ if moves.is_empty() => "no moves".into(),
            Some((cut, _)) => {
                format!("{}… ({} moves, {:08x})", &whole[..cut], moves.len(), stable_hash(&whole) >> 32)
            }
            None => whole,
        };
        self.name_prefix() + &shown
    }

    pub fn move_names(&self, moves: &[Made]) -> Vec<String> {
        let name = |&(index, to): &Made| match &self.moves[index] {
            Move { name, to: choices, .. } if choices.len() > 1 => {
                format!("{name} ({})", self.situations[to].name)
            }
            Move { name, .. } => name.clone(),
        };
        moves.iter().map(name).collect()
    }
}

#[cfg(test)]
mod tests;
