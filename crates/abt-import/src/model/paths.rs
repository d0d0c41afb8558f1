//! The paths that cover a model: the rounds that `all moves` would play.

use abt_cluster::game::Player;
use abt_cluster::{Block, Request, Vocabulary};

use super::Model;
use crate::Book;
use crate::book::Sheet;

impl Model {
    /// For each state, its moves.
    pub(super) fn moves_by_state(&self) -> Vec<Vec<usize>> {
        let mut moves = vec![Vec::new(); self.states.len()];
        self.moves.iter().enumerate().for_each(|(index, each)| moves[each.from].push(index));
        moves
    }

    /// For each state, whether some moves lead to it from the start.
    pub(super) fn reached(&self) -> Vec<bool> {
        let (moves, mut reached, mut pending) =
            (self.moves_by_state(), vec![false; self.states.len()], vec![0]);
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut reached[state], true) {
                pending.extend(moves[state].iter().map(|index| self.moves[*index].to));
            }
        }
        reached
    }

    /// Each path as its moves. The language's own planner finds them, in a game that has only numbers for names.
    pub(super) fn paths(&self) -> Vec<Vec<usize>> {
        let (mut sheet, reached) = (Sheet::new("tour"), self.reached());
        sheet.step(["play game", "0", "all moves"]);
        for (state, moves) in
            self.moves_by_state().into_iter().enumerate().filter(|(state, _)| reached[*state])
        {
            sheet.step(["situation", &state.to_string()]);
            for index in moves {
                let (to, weight) =
                    (self.moves[index].to, self.moves[index].weight.map(|weight| weight.to_string()));
                sheet.step(["move".into(), index.to_string(), to.to_string(), weight.unwrap_or_default()]);
            }
        }
        let grid = Book { sheets: vec![sheet], ..Book::default() }.into_grid();
        let checked = abt_cluster::check(&Request {
            paths: &["tour".into()],
            read: &|_| Ok(grid.clone()),
            vocabulary: &Vocabulary::new(Vec::new(), |_| Ok(())),
            variables: &[],
            check_row: None,
        });
        let Some(Block::Game(game)) =
            checked.plan.clusters.first().and_then(|cluster| cluster.blocks.first())
        else {
            unreachable!("a game of numbered situations and moves has no mistakes: {:?}", checked.mistakes);
        };
        let own =
            |(index, _): &(usize, usize)| game.moves[*index].name.parse().expect("it is named by its number");
        Player::new(game.clone(), 1)
            .forecast()
            .0
            .iter()
            .map(|round| round.iter().map(own).collect())
            .collect()
    }
}
