//! Counts the paths of a game: those from the start that can go no further without making a move twice.

use super::graph::{Graph, START};

/// No game plays more rounds than this.
pub const MOST_ROUNDS: u64 = 10_000;
/// The moves that counting one by one may try before it turns to an estimate.
const MOST_WORK: u64 = 20_000_000;
const MOST_COUNTED: u64 = 1_000_000;
const PROBES: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathCount {
    Exactly(u64),
    /// Holds the number's logarithm to base ten.
    About(f64),
}

impl std::fmt::Display for PathCount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "{count}"),
            Self::About(power) => write!(f, "about 10^{power:.0}"),
        }
    }
}

/// The count, and for each move whether a path makes it. That is only known for certain of a small game.
pub fn count_paths(graph: &Graph, moves: usize) -> (PathCount, Vec<bool>) {
    let everywhere = || vec![true; moves];
    if let Some(count) = count_without_circles(graph, moves) {
        return (PathCount::Exactly(count), everywhere());
    }
    let estimate = estimate(graph, moves);
    let counted = (estimate < 7.0).then(|| count_one_by_one(graph, moves)).flatten();
    counted.unwrap_or_else(|| (PathCount::About(estimate.max(5.0)), everywhere()))
}

fn count_without_circles(graph: &Graph, moves: usize) -> Option<u64> {
    // A move that has several edges could come twice even where no node does.
    let mut source = vec![None; moves];
    if graph.edges.iter().any(|edge| *source[edge.step].get_or_insert(edge.from) != edge.from) {
        return None;
    }
    let mut open: Vec<usize> = graph.nodes.iter().map(|node| node.out.len()).collect();
    let mut counts: Vec<u64> = open.iter().map(|open| u64::from(*open == 0)).collect();
    let mut done: Vec<usize> = (0..open.len()).filter(|node| open[*node] == 0).collect();
    while let Some(node) = done.pop() {
        for from in graph.nodes[node].into.iter().map(|edge| graph.edges[*edge].from) {
            counts[from] = counts[from].checked_add(counts[node])?;
            open[from] -= 1;
            done.extend((open[from] == 0).then_some(from));
        }
    }
    (open[START] == 0).then_some(counts[START])
}

fn count_one_by_one(graph: &Graph, moves: usize) -> Option<(PathCount, Vec<bool>)> {
    let (mut is_used, mut is_on_a_path) = (vec![false; moves], vec![false; moves]);
    // Each entry: the move that led here, the edges still to try, and whether one of them could be taken.
    let mut stack = vec![(None, graph.nodes[START].out.iter(), false)];
    let (mut count, mut work) = (0, 0);
    while let Some((step, edges, went_on)) = stack.last_mut() {
        work += 1;
        if work > MOST_WORK || count > MOST_COUNTED {
            return None;
        }
        match edges.next().map(|edge| graph.edges[*edge]) {
            Some(edge) if is_used[edge.step] => {}
            Some(edge) => {
                (*went_on, is_used[edge.step], is_on_a_path[edge.step]) = (true, true, true);
                stack.push((Some(edge.step), graph.nodes[edge.to].out.iter(), false));
            }
            None => {
                count += u64::from(!*went_on);
                step.iter().for_each(|step: &usize| is_used[*step] = false);
                stack.pop();
            }
        }
    }
    Some((PathCount::Exactly(count), is_on_a_path))
}

/// Knuth's estimate: the mean, over random paths, of the product of the choices along each.
fn estimate(graph: &Graph, moves: usize) -> f64 {
    let mut random = fastrand::Rng::with_seed(0);
    let mut probe = |_| {
        let (mut is_used, mut node, mut power) = (vec![false; moves], START, 0.0);
        loop {
            let out = graph.nodes[node].out.iter().map(|edge| graph.edges[*edge]);
            let open: Vec<_> = out.filter(|edge| !is_used[edge.step]).collect();
            let Some(edge) = random.choice(&open) else { return power };
            power += (open.len() as f64).log10();
            (is_used[edge.step], node) = (true, edge.to);
        }
    };
    let powers: Vec<f64> = (0..PROBES).map(&mut probe).collect();
    let highest = powers.iter().copied().fold(0.0, f64::max);
    highest
        + (powers.iter().map(|power| 10_f64.powf(power - highest)).sum::<f64>() / f64::from(PROBES)).log10()
}
