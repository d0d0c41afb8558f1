//! The cheapest rounds that make every move, where a move costs 1 and so does each round.

use std::collections::{HashMap, VecDeque};

use super::Game;
use super::flow::{Link, cheapest};
use super::graph::START;

/// Weights only decide between tours of the same cost, so all of them together weigh less than one move.
const MOVE_COST: i64 = 1 << 36;
/// The most pairs of a node and a set of made moves that the search under guards looks at.
const MOST_SEARCHED: usize = 300_000;

/// Each round as its edges. `None` where the optimum is out of reach, or the application has a say in it.
pub fn optimal_rounds(game: &Game) -> Option<Vec<Vec<usize>>> {
    let graph = &game.graph;
    let mut has_edge = vec![false; game.moves.len()];
    if graph.edges.iter().all(|edge| edge.is_certain && !std::mem::replace(&mut has_edge[edge.step], true)) {
        return Some(postman(game));
    }
    search(game)
}

/// The directed Chinese Postman's tour. One more node stands for the break between two rounds.
fn postman(game: &Game) -> Vec<Vec<usize>> {
    let (graph, pause) = (&game.graph, game.graph.nodes.len());
    let heaviest = game.moves.iter().map(|each| i64::from(each.weight)).max().unwrap_or(0);
    let cost = |step: usize| MOVE_COST + heaviest - i64::from(game.moves[step].weight);
    let mut links: Vec<Link> =
        graph.edges.iter().map(|edge| Link { from: edge.from, to: edge.to, cost: cost(edge.step) }).collect();
    links.push(Link { from: pause, to: START, cost: MOVE_COST + heaviest + 1 });
    let required = links.len();
    let mut surplus = vec![0; pause + 1];
    for link in &links {
        surplus[link.to] += 1;
        surplus[link.from] -= 1;
    }
    links.extend((0..pause).map(|from| Link { from, to: pause, cost: 0 }));
    let mut left = cheapest(&links, surplus);
    left[..required].iter_mut().for_each(|times| *times += 1);

    // Hierholzer's walk. Trying links in order of weight gives the tour that puts heavy moves first.
    let mut ways: Vec<VecDeque<usize>> = graph.nodes.iter().map(|node| node.out.clone().into()).collect();
    ways.push(VecDeque::new());
    (graph.edges.len()..links.len()).for_each(|link| ways[links[link].from].push_back(link));
    let (mut stack, mut backwards): (Vec<usize>, Vec<usize>) = Default::default();
    loop {
        let node = stack.last().map_or(pause, |link| links[*link].to);
        match ways[node].front().copied() {
            Some(link) if left[link] == 0 => drop(ways[node].pop_front()),
            Some(link) => {
                left[link] -= 1;
                stack.push(link);
            }
            None if stack.is_empty() => break,
            None => backwards.extend(stack.pop()),
        }
    }
    backwards.reverse();
    let rounds = backwards.split(|link| *link == graph.edges.len()).skip(1);
    rounds.map(|round| round.iter().copied().filter(|link| *link < graph.edges.len()).collect()).collect()
}

/// Under guards any one of a move's edges will do, which makes the problem NP-hard. Small games are searched.
fn search(game: &Game) -> Option<Vec<Vec<usize>>> {
    let graph = &game.graph;
    if game.moves.len() > 32 || game.moves.iter().any(|each| each.to.len() > 1) {
        return None;
    }
    let all = graph.edges.iter().fold(0_u32, |all, edge| all | 1 << edge.step);
    // For each state, the one before it and the edge between them, where `None` is a new round.
    let mut came_from = HashMap::from([((START, 0), None)]);
    let mut queue = VecDeque::from([(START, 0_u32)]);
    let mut state = loop {
        let (node, made) = queue.pop_front().filter(|_| came_from.len() < MOST_SEARCHED)?;
        if made == all {
            break (node, made);
        }
        let certain = graph.nodes[node].out.iter().filter(|edge| graph.edges[**edge].is_certain);
        for edge in certain.copied().map(Some).chain([None]) {
            let next =
                edge.map_or((START, made), |edge| (graph.edges[edge].to, made | 1 << graph.edges[edge].step));
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                Some(((node, made), edge))
            });
        }
    };
    let mut steps = Vec::new();
    while let Some((before, edge)) = came_from[&state] {
        steps.push(edge);
        state = before;
    }
    steps.reverse();
    Some(steps.split(Option::is_none).map(|round| round.iter().flatten().copied().collect()).collect())
}
