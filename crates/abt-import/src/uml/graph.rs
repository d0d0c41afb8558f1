//! The nodes and edges of all activity diagrams, and the ways from one page to the next.

use std::collections::{HashMap, HashSet};

use super::elements::{Node, Uml, ids, kind, meta};
use crate::Fault;
use crate::xml::attribute;

const MOST_STEPS: usize = 1_000_000;
const MOST_CONTROLS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Initial,
    Final,
    /// An action: something that the user sees.
    Page,
    /// A fork or a join. Enterprise Architect has one bar for both.
    Bar,
    /// A decision, a merge or an object, which a way only passes through.
    Passage,
}

pub struct Vertex<'a> {
    pub node: Node<'a>,
    pub role: Role,
    pub out: Vec<Edge>,
    pub ways_in: usize,
}

#[derive(Clone)]
pub struct Edge {
    pub line: u32,
    pub to: usize,
    pub guard: Option<String>,
}

/// From a page to a page or an end.
pub struct Way {
    pub line: u32,
    pub to: usize,
    pub guards: Vec<String>,
}

pub struct Graph<'a> {
    pub vertices: Vec<Vertex<'a>>,
    /// Of the searches so far. Decisions in a row multiply the ways.
    steps: usize,
}

fn role(kind: &str) -> Role {
    match kind {
        "InitialNode" => Role::Initial,
        "ActivityFinalNode" | "FlowFinalNode" | "FinalNode" => Role::Final,
        "ForkNode" | "JoinNode" => Role::Bar,
        "DecisionNode"
        | "MergeNode"
        | "ObjectNode"
        | "CentralBufferNode"
        | "DataStoreNode"
        | "ActivityParameterNode"
        | "InstanceSpecification"
        | "ExpansionNode"
        | "Class" => Role::Passage,
        _ => Role::Page,
    }
}

fn is_reference(node: Node<'_>) -> bool {
    meta(node, "idref").or(attribute(node, "href")).is_some()
}

fn guard(uml: &Uml<'_>, edge: Node<'_>) -> Option<String> {
    // A name such as `ControlFlow12` is the tool's own.
    let name = Some(uml.name(edge)).filter(|name| name.trim_end_matches(char::is_numeric) != kind(edge));
    let text = uml.value(edge, "guard").filter(|text| text != "true").or(name)?;
    let text = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&text).trim();
    Some(text.to_owned()).filter(|text| !text.is_empty())
}

impl<'a> Graph<'a> {
    pub fn new(uml: &Uml<'a>) -> Result<Self, Fault> {
        let (mut graph, mut known) = (Self { vertices: Vec::new(), steps: 0 }, HashMap::new());
        let mut vertex = |graph: &mut Self, node: Node<'a>| {
            let node = if kind(node).ends_with("Pin") { node.parent_element().unwrap_or(node) } else { node };
            *known.entry(node.id()).or_insert_with(|| {
                graph.vertices.push(Vertex { node, role: role(kind(node)), out: Vec::new(), ways_in: 0 });
                graph.vertices.len() - 1
            })
        };
        let real = || uml.elements.iter().copied().filter(|node| !is_reference(*node));
        let mut ends = HashMap::new();
        for node in real().filter(|node| kind(*node).ends_with("Action") || kind(*node) == "InitialNode") {
            vertex(&mut graph, node);
        }
        for (node, (list, end)) in
            real().flat_map(|node| [(node, ("outgoing", "source")), (node, ("incoming", "target"))])
        {
            ends.extend(ids(node, list).map(|edge| ((edge, end), node)));
        }
        for edge in real().filter(|node| matches!(kind(*node), "ControlFlow" | "ObjectFlow" | "edge")) {
            let end = |name: &'static str| {
                let found =
                    uml.linked(edge, name).next().or_else(|| ends.get(&(meta(edge, "id")?, name)).copied());
                let message = format!("this edge's {name} is no node of the file");
                found.ok_or_else(|| {
                    Fault::new(uml.line(edge), message, "export the whole package, with all its diagrams")
                })
            };
            let (from, to) = (vertex(&mut graph, end("source")?), vertex(&mut graph, end("target")?));
            graph.vertices[from].out.push(Edge { line: uml.line(edge), to, guard: guard(uml, edge) });
            graph.vertices[to].ways_in += 1;
        }
        // The way into a loose end is still a way.
        let is_loose = |own: &&mut Vertex<'_>| {
            own.out.is_empty()
                && (own.role == Role::Bar || matches!(kind(own.node), "DecisionNode" | "MergeNode"))
        };
        graph.vertices.iter_mut().filter(is_loose).for_each(|own| own.role = Role::Final);
        Ok(graph)
    }

    fn count_steps(&mut self, steps: usize, line: u32) -> Result<(), Fault> {
        self.steps += steps;
        if self.steps > MOST_STEPS {
            let message = "the diagram has too many ways through its decisions and forks";
            return Err(Fault::new(line, message, "put actions between them, or divide it"));
        }
        Ok(())
    }

    /// The vertices that edges lead to from `start`, nearest first, without going on from those in `stops`.
    fn reach(&self, start: usize, stops: &[usize]) -> Vec<usize> {
        let (mut found, mut seen, mut next) = (vec![start], HashSet::from([start]), 0);
        while let Some(&at) = found.get(next) {
            let out = self.vertices[at].out.iter().filter(|_| !stops.contains(&at));
            found.extend(out.map(|edge| edge.to).filter(|to| seen.insert(*to)));
            next += 1;
        }
        found
    }

    /// One browser does one thing at a time, so the branches between a fork and its join are put in a row.
    /// Those that never meet stay choices.
    pub fn unfork(&mut self) -> Result<(), Fault> {
        for fork in 0..self.vertices.len() {
            let branches = self.vertices[fork].out.clone();
            if self.vertices[fork].role != Role::Bar || branches.len() < 2 {
                continue;
            }
            let mut reached: Vec<Vec<usize>> = Vec::new();
            for edge in &branches {
                reached.push(self.reach(edge.to, &[fork]));
                self.count_steps(reached[reached.len() - 1].len(), edge.line)?;
            }
            let is_shared = |at: &&usize| {
                let Vertex { node, ways_in, .. } = self.vertices[**at];
                let is_join = **at != fork && role(kind(node)) == Role::Bar && ways_in > 1;
                is_join && reached.iter().all(|own| own.contains(at))
            };
            let Some(&join) = reached[0].iter().find(is_shared) else { continue };
            let inside = |edge: &Edge| {
                self.reach(edge.to, &[fork, join]).into_iter().filter(|at| ![fork, join].contains(at))
            };
            let parts: Vec<Vec<usize>> = branches.iter().map(|edge| inside(edge).collect()).collect();
            let mut seen = HashSet::new();
            if !parts.iter().flatten().all(|at| seen.insert(*at) || self.vertices[*at].role == Role::Final) {
                continue;
            }
            let mut next = join;
            for (mut edge, part) in branches.into_iter().zip(parts).rev() {
                let redirect = |edge: &mut Edge| edge.to = if edge.to == join { next } else { edge.to };
                part.into_iter().for_each(|at| self.vertices[at].out.iter_mut().for_each(redirect));
                redirect(&mut edge);
                let node = self.vertices[fork].node;
                self.vertices.push(Vertex { node, role: Role::Passage, out: vec![edge], ways_in: 1 });
                next = self.vertices.len() - 1;
            }
            self.vertices[fork].out = std::mem::take(&mut self.vertices[next].out);
        }
        Ok(())
    }

    pub fn ways(&mut self, from: usize) -> Result<Vec<Way>, Fault> {
        let start = |edge: &Edge| (edge.clone(), Vec::new(), Vec::new());
        let mut pending: Vec<(Edge, Vec<String>, Vec<usize>)> =
            self.vertices[from].out.iter().rev().map(start).collect();
        let mut ways = Vec::new();
        while let Some((Edge { line, to, guard }, mut guards, mut passed)) = pending.pop() {
            self.count_steps(
                1 + passed.len() + if passed.len() > MOST_CONTROLS { MOST_STEPS } else { 0 },
                line,
            )?;
            guards.extend(guard);
            if matches!(self.vertices[to].role, Role::Page | Role::Final) {
                ways.push(Way { line, to, guards });
            } else if !passed.contains(&to) {
                passed.push(to);
                pending.extend(
                    self.vertices[to]
                        .out
                        .iter()
                        .rev()
                        .map(|edge| (edge.clone(), guards.clone(), passed.clone())),
                );
            }
        }
        Ok(ways)
    }
}
