//! Hands out the rounds of a game, hears how they went, and plans again.

use std::sync::Arc;

use super::graph::UNREACHABLE;
use super::progress::{Aim, Progress, Round};
use super::tour::optimal_rounds;
use super::{Game, Made, PathCount, Strategy};

/// A new plan goes at least this many new moves ahead.
const SHORTEST_HORIZON: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It went as far as the player wanted.
    Whole,
    /// In the rows of its last move, or in the situation after it.
    Failed,
    /// Before its first move, or through the browser. Its moves can be planned again.
    FalseStart,
    /// By something that ends the game, such as the end of the run.
    CutShort,
}

#[derive(Clone)]
pub struct Player {
    game: Arc<Game>,
    progress: Progress,
    waves: usize,
    /// The count of moves that had been seen when the last wave was planned.
    seen_before_wave: usize,
    /// The application or a guard has a say, so each move is chosen when its turn comes.
    is_improvising: bool,
    /// A round ended in a way that planning cannot work around.
    was_cut_short: bool,
}

impl Player {
    pub fn new(game: Arc<Game>, seed: u64) -> Self {
        let progress = Progress::new(&game, seed);
        Self { game, progress, waves: 0, seen_before_wave: 0, is_improvising: false, was_cut_short: false }
    }

    /// Rounds that do not depend on each other. Ask again once they are finished, until there are none.
    pub fn next_rounds(&mut self) -> Vec<Round> {
        if self.was_cut_short {
            return Vec::new();
        }
        self.waves += 1;
        if !self.is_improvising {
            if self.waves > 1 && self.game.strategy == Strategy::AllPaths {
                return Vec::new();
            }
            let routes = self.foresee(self.horizon());
            self.seen_before_wave = self.progress.seen.len();
            self.is_improvising =
                routes.iter().flatten().any(|edge| !self.game.graph.edges[*edge].is_certain);
            if !self.is_improvising {
                return routes.into_iter().map(|route| Round::new(Aim::Route, route)).collect();
            }
        }
        self.progress.next_aim(&self.game, true).map(|aim| Round::new(aim, Vec::new())).into_iter().collect()
    }

    /// The rounds that are left, if everything goes as intended, and whether it surely can.
    pub fn forecast(&self) -> (Vec<Vec<Made>>, bool) {
        let (routes, graph) = (self.foresee(usize::MAX), &self.game.graph);
        let is_certain = routes.iter().flatten().all(|edge| graph.edges[*edge].is_certain);
        (
            routes.iter().map(|route| route.iter().map(|edge| graph.made(*edge)).collect()).collect(),
            is_certain,
        )
    }

    /// The next failure throws the rest of a plan away, so a new one goes only twice as far as the last one got.
    fn horizon(&self) -> usize {
        let gained = self.progress.seen.len() - self.seen_before_wave;
        if self.waves == 1 { usize::MAX } else { (2 * gained).max(SHORTEST_HORIZON) }
    }

    /// Rounds that make about `horizon` new moves, or all that are left.
    fn foresee(&self, horizon: usize) -> Vec<Vec<usize>> {
        let game = &*self.game;
        if game.strategy == Strategy::AllMoves
            && self.progress.rounds == 0
            && let Some(mut routes) = optimal_rounds(game)
        {
            let mut room = game.length.unwrap_or(usize::MAX);
            routes.retain_mut(|route| {
                let had_room = room > 0;
                route.truncate(room);
                room -= route.len();
                had_room
            });
            return routes;
        }
        let (mut progress, mut routes) = (self.progress.clone(), Vec::new());
        let is_far_enough = |progress: &Progress| progress.seen.len() - self.progress.seen.len() >= horizon;
        while !is_far_enough(&progress)
            && let Some(aim) = progress.next_aim(game, false)
        {
            let mut round = Round::new(aim, Vec::new());
            while let Some(edge) = progress.choose(game, &mut round, &|_| true) {
                progress.advance(game, &mut round, edge);
                // A path counts only if it is played to its end.
                if game.strategy == Strategy::AllMoves && is_far_enough(&progress) {
                    break;
                }
            }
            // After a failure, the search can run into a beginning whose every way on is broken.
            let is_new = !round.trail.is_empty() || progress.rounds == 0;
            routes.extend(is_new.then(|| round.trail.clone()));
            progress.finish(game, round, true);
        }
        routes
    }

    /// The moves of a round that was planned ahead, or `None` for one that is improvised.
    pub fn planned(&self, round: &Round) -> Option<Vec<Made>> {
        (round.aim == Aim::Route)
            .then(|| round.route.iter().map(|edge| self.game.graph.made(*edge)).collect())
    }

    /// A round through a move that has since failed is left to the next plan. `all paths` plays them all.
    pub fn is_outdated(&self, round: &Round) -> bool {
        let is_broken = |edge: &usize| self.progress.broken[self.game.graph.edges[*edge].step];
        self.game.strategy != Strategy::AllPaths && round.route.iter().any(is_broken)
    }

    /// The move to make next, or `None` to end the round. `is_allowed` says whether a move's guard holds.
    pub fn next_move(&mut self, round: &mut Round, is_allowed: &dyn Fn(usize) -> bool) -> Option<usize> {
        let edge = self.progress.choose(&self.game, round, is_allowed);
        // A guard did not do as foreseen, so something sets its variables unseen. Planning would not end.
        self.was_cut_short |= edge.is_none() && round.trail.len() < round.route.len();
        edge.map(|edge| self.game.graph.edges[edge].step)
    }

    pub fn arrive(&mut self, round: &mut Round, made: Made) {
        let graph = &self.game.graph;
        let out = &graph.nodes[round.node(&self.game)].out;
        if let Some(edge) = out.iter().copied().find(|edge| graph.made(*edge) == made) {
            self.progress.advance(&self.game, round, edge);
        }
    }

    pub fn finish(&mut self, round: Round, ending: Ending) {
        let step = round.intended.map(|edge| self.game.graph.edges[edge].step);
        match (ending, step) {
            (Ending::Failed, Some(step)) => self.progress.break_move(step),
            (Ending::CutShort, _) => self.was_cut_short = true,
            _ => {}
        }
        self.progress.finish(&self.game, round, ending == Ending::Whole);
    }

    /// The shortest way to make a move, around the other moves that are broken.
    pub fn shortest_way_to(&self, step: usize) -> Option<Vec<Made>> {
        let graph = &self.game.graph;
        let route = graph.shortest_route(
            |edge| graph.edges[edge].step == step,
            |edge| graph.edges[edge].step != step && self.progress.is_usable(&self.game, edge),
        )?;
        Some(route.into_iter().map(|edge| graph.made(edge)).collect())
    }

    /// From a situation, the moves that lead toward one that ends the game, the most direct first.
    pub fn ways_out(&self, situation: usize) -> Vec<usize> {
        let (game, graph) = (&*self.game, &self.game.graph);
        let ends = (0..graph.nodes.len())
            .filter(|node| game.situations[graph.nodes[*node].situation].moves.is_empty());
        let distances = graph.distances_to(ends, |edge| self.progress.is_usable(game, edge));
        let from_here = graph.edges.iter().filter(|edge| game.moves[edge.step].from == situation);
        let mut ways: Vec<(u32, usize)> = from_here.map(|edge| (distances[edge.to], edge.step)).collect();
        ways.retain(|(distance, step)| *distance != UNREACHABLE && !self.progress.broken[*step]);
        ways.sort_unstable();
        ways.into_iter().map(|(_, step)| step).collect()
    }

    pub fn has_kept_its_plan(&self) -> bool {
        !self.is_improvising && !self.was_cut_short
    }

    pub fn is_over(&self) -> bool {
        self.was_cut_short
    }

    pub fn is_at_limit(&self) -> bool {
        self.progress.is_at_limit(&self.game)
    }

    /// The moves that should have been made and were not, where no failure stands in their way.
    pub fn unexplained(&self) -> Vec<usize> {
        let (game, graph, Progress { made, broken, .. }) = (&*self.game, &self.game.graph, &self.progress);
        let mut is_due = vec![false; game.moves.len()];
        let (mut is_reached, mut pending) = (vec![false; graph.nodes.len()], vec![0]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_reached[node], true) {
                for edge in
                    graph.nodes[node].out.iter().map(|edge| graph.edges[*edge]).filter(|e| !broken[e.step])
                {
                    is_due[edge.step] = true;
                    pending.push(edge.to);
                }
            }
        }
        (0..game.moves.len()).filter(|step| is_due[*step] && !made[*step]).collect()
    }

    /// The paths that were played to their end without a failure, and how many there are.
    pub fn paths(&self) -> Option<(u64, u64)> {
        let is_known = self.game.strategy != Strategy::AllMoves
            && !self.game.graph.edges.iter().any(|edge| edge.may_be_barred && self.is_improvising);
        match self.game.paths {
            PathCount::Exactly(total) if is_known => Some((self.progress.paths_passed.min(total), total)),
            _ => None,
        }
    }
}
