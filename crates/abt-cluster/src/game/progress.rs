//! What has been played so far, and the choice of the next move that follows from it.

use std::collections::{HashMap, HashSet};

use super::graph::{START, UNREACHABLE};
use super::{Game, MOST_ROUNDS, Made, PathCount, Strategy};

/// A game ends here at the latest, whatever the application does.
const MOST_MOVES: usize = 2_000_000;

/// One round, while it is played.
#[derive(Clone, Debug)]
pub struct Round {
    pub(super) aim: Aim,
    /// The edges that were planned for it.
    pub(super) route: Vec<usize>,
    pub(super) trail: Vec<usize>,
    /// The edge that is being taken.
    pub(super) intended: Option<usize>,
    used: HashSet<usize>,
    /// Its way through the tree of paths, from the root.
    branch: Vec<usize>,
    /// Moves still to make at random, in the hope of opening a guard.
    wandering: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// Follow the route, and end.
    Route,
    /// Play a path that has not been played.
    NewPath,
    /// Get to what has not been made.
    NewMoves,
}

impl Round {
    pub(super) fn new(aim: Aim, route: Vec<usize>) -> Self {
        Self {
            aim,
            route,
            trail: Vec::new(),
            intended: None,
            used: HashSet::new(),
            branch: vec![0],
            wandering: 0,
        }
    }

    pub(super) fn node(&self, game: &Game) -> usize {
        self.trail.last().map_or(START, |edge| game.graph.edges[*edge].to)
    }
}

/// A beginning that played paths share.
#[derive(Clone, Default)]
struct Fork {
    /// By edge.
    next: Vec<(usize, usize)>,
    is_exhausted: bool,
}

#[derive(Clone)]
pub(super) struct Progress {
    pub made: Vec<bool>,
    pub seen: HashSet<Made>,
    /// Moves that ended a round with a failure.
    pub broken: Vec<bool>,
    pub given_up: HashSet<Made>,
    /// How often each was intended in vain since anything new happened.
    misses: HashMap<Made, u32>,
    forks: Vec<Fork>,
    /// From each node to the nearest edge that is still wanted.
    distances: Option<Vec<u32>>,
    pub rounds: u64,
    pub moves: usize,
    /// Paths that were played to their end or to a failure, and those without the failure.
    paths_tried: u64,
    pub paths_passed: u64,
    random: fastrand::Rng,
}

impl Progress {
    pub fn new(game: &Game, seed: u64) -> Self {
        Self {
            made: vec![false; game.moves.len()],
            seen: HashSet::new(),
            broken: vec![false; game.moves.len()],
            given_up: HashSet::new(),
            misses: HashMap::new(),
            forks: vec![Fork::default()],
            distances: None,
            rounds: 0,
            moves: 0,
            paths_tried: 0,
            paths_passed: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    pub fn is_at_limit(&self, game: &Game) -> bool {
        self.rounds >= MOST_ROUNDS || self.moves >= game.length.unwrap_or(usize::MAX).min(MOST_MOVES)
    }

    pub fn is_usable(&self, game: &Game, edge: usize) -> bool {
        let made = game.graph.made(edge);
        !self.broken[made.0] && (game.graph.edges[edge].is_certain || !self.given_up.contains(&made))
    }

    fn is_wanted(&self, game: &Game, edge: usize) -> bool {
        let made = game.graph.made(edge);
        let is_new = !self.made[made.0] || (game.moves[made.0].to.len() > 1 && !self.seen.contains(&made));
        is_new && self.is_usable(game, edge)
    }

    fn distances(&mut self, game: &Game) -> &[u32] {
        let graph = &game.graph;
        let distances = self.distances.take().unwrap_or_else(|| {
            let wanted = (0..graph.edges.len()).filter(|edge| self.is_wanted(game, *edge));
            graph.distances_to(wanted.map(|edge| graph.edges[edge].from), |edge| self.is_usable(game, edge))
        });
        self.distances.insert(distances)
    }

    /// What the next round is for, if one is needed. `tops_up` asks for the moves that no path has made.
    pub fn next_aim(&mut self, game: &Game, tops_up: bool) -> Option<Aim> {
        let wanted_paths = match (game.strategy, game.paths) {
            (Strategy::AllMoves, _) => 0.0,
            (Strategy::AllPaths, _) => f64::INFINITY,
            (Strategy::Random { percent, .. }, PathCount::Exactly(total)) => total as f64 * percent / 100.0,
            (Strategy::Random { percent, .. }, PathCount::About(power)) => {
                10_f64.powf(power.min(99.0)) * percent / 100.0
            }
        };
        if self.is_at_limit(game) {
            None
        } else if !self.forks[0].is_exhausted && (self.paths_tried as f64) < wanted_paths {
            Some(Aim::NewPath)
        } else if game.strategy == Strategy::AllPaths && !tops_up {
            None
        } else if self.distances(game)[START] != UNREACHABLE || self.rounds == 0 {
            let is_first_random = self.rounds == 0 && game.strategy != Strategy::AllMoves;
            Some(if is_first_random { Aim::NewPath } else { Aim::NewMoves })
        } else {
            None
        }
    }

    /// The edge to take next. `is_allowed` says whether a move's guard holds now.
    pub fn choose(
        &mut self,
        game: &Game,
        round: &mut Round,
        is_allowed: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let is_open = |edge: usize| is_allowed(game.graph.edges[edge].step);
        round.intended = match round.aim {
            Aim::Route => round.route.get(round.trail.len()).copied().filter(|edge| is_open(*edge)),
            _ if self.is_at_limit(game) => None,
            Aim::NewPath => self.along_new_path(game, round, &is_open),
            Aim::NewMoves => self.toward_new_move(game, round, &is_open),
        };
        round.intended
    }

    /// The edges that lead on from the end of a round, which stands at `fork`, to a path not yet played.
    fn unplayed(&self, game: &Game, round: &Round, fork: usize) -> Vec<usize> {
        let is_exhausted =
            |edge| self.forks[fork].next.iter().any(|(e, to)| *e == edge && self.forks[*to].is_exhausted);
        let is_unplayed = |edge: &usize| {
            !round.used.contains(&game.graph.edges[*edge].step)
                && self.is_usable(game, *edge)
                && !is_exhausted(*edge)
        };
        game.graph.nodes[round.node(game)].out.iter().copied().filter(is_unplayed).collect()
    }

    fn fork_after(&mut self, fork: usize, edge: usize) -> usize {
        self.forks[fork].next.iter().find(|(taken, _)| *taken == edge).map(|(_, to)| *to).unwrap_or_else(
            || {
                let new = self.forks.len();
                self.forks[fork].next.push((edge, new));
                self.forks.push(Fork::default());
                new
            },
        )
    }

    fn along_new_path(
        &mut self,
        game: &Game,
        round: &Round,
        is_open: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let fork = *round.branch.last()?;
        let (open, barred): (Vec<usize>, _) =
            self.unplayed(game, round, fork).into_iter().partition(|e| is_open(*e));
        for edge in barred {
            let closed = self.fork_after(fork, edge);
            self.forks[closed].is_exhausted = true;
        }
        if game.strategy == Strategy::AllPaths { open.first().copied() } else { self.by_weight(game, &open) }
    }

    fn by_weight(&mut self, game: &Game, edges: &[usize]) -> Option<usize> {
        let weight = |edge: &usize| u64::from(game.moves[game.graph.edges[*edge].step].weight);
        let mut lot = self.random.u64(0..edges.iter().map(weight).sum::<u64>().max(1));
        edges.iter().copied().find(|edge| lot.checked_sub(weight(edge)).map(|rest| lot = rest).is_none())
    }

    fn toward_new_move(
        &mut self,
        game: &Game,
        round: &mut Round,
        is_open: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let (graph, node) = (&game.graph, round.node(game));
        let out = || graph.nodes[node].out.iter().copied();
        let wanted: Vec<usize> = out().filter(|edge| self.is_wanted(game, *edge)).collect();
        if let Some(edge) = wanted.iter().copied().find(|edge| is_open(*edge)) {
            round.wandering = 0;
            return Some(edge);
        }
        let usable: Vec<usize> = out().filter(|edge| self.is_usable(game, *edge)).collect();
        let distances = self.distances(game);
        let (here, after) = (distances[node], |edge: &usize| distances[graph.edges[*edge].to]);
        let starting_over = distances[START].saturating_add(1);
        if here == UNREACHABLE || (starting_over < here && round.wandering == 0) {
            return None;
        }
        let nearer: Vec<usize> = usable.iter().copied().filter(|edge| after(edge) < here).collect();
        let hopeful: Vec<usize> =
            usable.into_iter().filter(|e| is_open(*e) && after(e) != UNREACHABLE).collect();
        if round.wandering == 0 {
            if let Some(edge) = nearer.iter().copied().find(|edge| is_open(*edge)) {
                return Some(edge);
            }
            let misses = self.miss(game, *wanted.first().or(nearer.first())?);
            round.wandering = self.random.u32(1..=misses);
        }
        round.wandering -= 1;
        self.by_weight(game, &hopeful)
    }

    /// Counts an edge that was intended in vain, and gives it up after enough tries.
    fn miss(&mut self, game: &Game, edge: usize) -> u32 {
        let made = game.graph.made(edge);
        let misses = *self.misses.entry(made).and_modify(|misses| *misses += 1).or_insert(1);
        // Where only a warning is at stake, and no verdict, fewer tries will do.
        let graph = &game.graph;
        let leads_to_unmade = || {
            let unmade = graph.edges.iter().filter(|each| !self.made[each.step] && !self.broken[each.step]);
            let distances =
                graph.distances_to(unmade.map(|each| each.from), |each| self.is_usable(game, each));
            !self.made[made.0] || distances[graph.edges[edge].to] != UNREACHABLE
        };
        if misses >= game.tries || (misses >= game.tries / 3 && !leads_to_unmade()) {
            self.given_up.insert(made);
            self.distances = None;
        }
        misses
    }

    /// The intended move was made, and led along `edge`.
    pub fn advance(&mut self, game: &Game, round: &mut Round, edge: usize) {
        let (made, was_wanted) = (game.graph.made(edge), self.is_wanted(game, edge));
        self.made[made.0] = true;
        self.moves += 1;
        if self.seen.insert(made) {
            self.misses.clear();
            // The distances stand as long as the node has another edge that is wanted, and no other node has this move.
            let (graph, from) = (&game.graph, game.graph.edges[edge].from);
            let is_still_a_goal = graph.nodes[from].out.iter().any(|edge| self.is_wanted(game, *edge));
            self.distances.take_if(|_| !is_still_a_goal || graph.has_several_states);
        }
        if let Some(intended) = round.intended.take().filter(|intended| *intended != edge) {
            self.miss(game, intended);
            round.route.clear();
        }
        round.trail.push(edge);
        round.used.insert(made.0);
        if game.strategy != Strategy::AllMoves {
            let fork = self.fork_after(round.branch[round.branch.len() - 1], edge);
            round.branch.push(fork);
            // A random round that was steered to a new move is a new path, and goes on as any other.
            if round.aim == Aim::NewMoves && was_wanted {
                round.aim = Aim::NewPath;
            }
        }
    }

    pub fn break_move(&mut self, step: usize) {
        self.broken[step] = true;
        self.distances = None;
    }

    /// `is_whole` says that the round was not cut short by a failure or a limit.
    pub fn finish(&mut self, game: &Game, mut round: Round, is_whole: bool) {
        self.rounds += 1;
        if game.strategy == Strategy::AllMoves {
            return;
        }
        let last = round.branch[round.branch.len() - 1];
        let is_repeat = self.forks[last].is_exhausted || round.used.len() < round.trail.len();
        if !is_repeat && self.forks[last].next.iter().all(|(_, fork)| self.forks[*fork].next.is_empty()) {
            let goes_on = !self.unplayed(game, &round, last).is_empty();
            self.paths_tried += u64::from(!goes_on || !is_whole);
            self.paths_passed += u64::from(!goes_on && is_whole);
            if !goes_on {
                self.misses.clear();
            }
        }
        while let Some(fork) = round.branch.pop().filter(|fork| self.unplayed(game, &round, *fork).is_empty())
        {
            self.forks[fork].is_exhausted = true;
            if let Some(edge) = round.trail.pop() {
                round.used.remove(&game.graph.edges[edge].step);
            }
        }
    }
}
