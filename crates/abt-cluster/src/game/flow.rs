//! The cheapest way to balance a graph: a minimum-cost flow, by successive shortest paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An arc that can be taken any number of times.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub cost: i64,
}

/// How often to take each link so that every node sends on its `surplus`, at the least cost.
///
/// Every node must be able to reach every other.
pub fn cheapest(links: &[Link], mut surplus: Vec<i64>) -> Vec<i64> {
    let count = surplus.len();
    // Each link can be taken forward, and undone as far as it has been taken.
    let mut ways: Vec<Vec<(usize, bool)>> = vec![Vec::new(); count];
    for (index, link) in links.iter().enumerate().filter(|(_, link)| link.from != link.to) {
        ways[link.from].push((index, true));
        ways[link.to].push((index, false));
    }
    let mut flow = vec![0; links.len()];
    // With these added, no way has a negative cost, so Dijkstra's search applies.
    let mut potential = vec![0; count];
    for source in 0..count {
        while surplus[source] > 0 {
            let (mut distance, mut came_by) = (vec![i64::MAX; count], vec![None; count]);
            let mut queue = BinaryHeap::from([Reverse((0, source))]);
            distance[source] = 0;
            let sink = loop {
                let Reverse((so_far, node)) = queue.pop().expect("a node that lacks flow can be reached");
                if surplus[node] < 0 {
                    break node;
                }
                for &(index, is_forward) in if so_far == distance[node] { &ways[node][..] } else { &[] } {
                    let Link { from, to, cost } = links[index];
                    let (next, cost) = if is_forward { (to, cost) } else { (from, -cost) };
                    let total = so_far + cost + potential[node] - potential[next];
                    if (is_forward || flow[index] > 0) && total < distance[next] {
                        (distance[next], came_by[next]) = (total, Some((node, index, is_forward)));
                        queue.push(Reverse((total, next)));
                    }
                }
            };
            potential
                .iter_mut()
                .zip(&distance)
                .for_each(|(potential, own)| *potential += own.min(&distance[sink]));
            let path: Vec<_> = std::iter::successors(came_by[sink], |(node, _, _)| came_by[*node]).collect();
            let undone =
                path.iter().filter(|(_, _, is_forward)| !is_forward).map(|(_, index, _)| flow[*index]);
            let amount = undone.fold(surplus[source].min(-surplus[sink]), i64::min);
            for (_, index, is_forward) in path {
                flow[index] += if is_forward { amount } else { -amount };
            }
            surplus[source] -= amount;
            surplus[sink] += amount;
        }
    }
    flow
}
