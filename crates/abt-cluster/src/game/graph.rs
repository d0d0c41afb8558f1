//! What the strategies walk on. A node is a situation together with the values that guards depend on.

use std::collections::VecDeque;

use super::Made;

pub const START: usize = 0;
pub const UNREACHABLE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// A situation has more than one node.
    pub has_several_states: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub situation: usize,
    /// Edges, the highest weight first.
    pub out: Vec<usize>,
    pub into: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The index of its move.
    pub step: usize,
    pub from: usize,
    pub to: usize,
    /// Its guard depends on something that only the run knows.
    pub may_be_barred: bool,
    /// Nothing but a failure keeps it from being taken.
    pub is_certain: bool,
}

impl Graph {
    pub fn made(&self, edge: usize) -> Made {
        (self.edges[edge].step, self.nodes[self.edges[edge].to].situation)
    }

    /// For each node, the fewest usable edges that lead from it to one of `goals`.
    pub fn distances_to(
        &self,
        goals: impl Iterator<Item = usize>,
        is_usable: impl Fn(usize) -> bool,
    ) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.nodes.len()];
        let mut queue = VecDeque::new();
        for goal in goals {
            if std::mem::replace(&mut distances[goal], 0) != 0 {
                queue.push_back(goal);
            }
        }
        while let Some(node) = queue.pop_front() {
            for &edge in &self.nodes[node].into {
                let from = self.edges[edge].from;
                if distances[from] == UNREACHABLE && is_usable(edge) {
                    distances[from] = distances[node] + 1;
                    queue.push_back(from);
                }
            }
        }
        distances
    }

    /// The shortest way from the start that ends with an edge that `is_goal`.
    pub fn shortest_route(
        &self,
        is_goal: impl Fn(usize) -> bool,
        is_usable: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let goals = (0..self.edges.len()).filter(|edge| is_goal(*edge)).map(|edge| self.edges[edge].from);
        let distances = self.distances_to(goals, &is_usable);
        let (mut node, mut route) = (START, Vec::new());
        loop {
            let is_nearer =
                |edge: &usize| is_usable(*edge) && distances[self.edges[*edge].to] < distances[node];
            let mut out = self.nodes[node].out.iter().copied();
            if distances[node] == 0 {
                route.extend(out.find(|edge| is_goal(*edge)));
                return Some(route);
            }
            let edge = out.find(is_nearer)?;
            route.push(edge);
            node = self.edges[edge].to;
        }
    }
}
