//! GraphWalker's JSON models. A name stands for code that the tester has yet to write, so each becomes an action.

mod file;
mod variables;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use self::file::{Edge, Element, File, Start};
use self::variables::Variables;
use crate::book::{BYTES_OF_A_ROW, MOST_BYTES, Row, Sheet, too_large};
use crate::model::{Model, Models, Move, State, Steps};
use crate::{Fault, source};

struct Builder<'a> {
    file: &'a File,
    models: Models,
    variables: Variables,
    /// The row that calls the action for each name.
    calls: HashMap<String, Vec<Row>>,
    /// For each vertex, the first one with its shared state. That one stands for all of them.
    leaders: Vec<usize>,
    /// For each leader, the vertices that it stands for, and their edges that are not blocked.
    members: Vec<Vec<usize>>,
    out: Vec<Vec<usize>>,
    placed: HashSet<usize>,
}

pub fn read(path: &Path) -> Result<Models, Fault> {
    let file = File::read(path)?;
    let mut builder = Builder::new(&file);
    let (mut games, mut start_edges, mut size) = (Vec::new(), HashSet::new(), 0);
    for &(model, start) in &file.starts {
        let (first, edge) = match start {
            Start::Vertex(index) => (builder.leaders[index], None),
            Start::Edge(index) => (builder.leaders[file.edges[index].to], Some(index)),
        };
        if !builder.placed.contains(&first) {
            start_edges.extend(edge);
            let states = builder.reach(first, &mut HashSet::new());
            let parts = states.iter().map(|at| builder.members[*at].len() + builder.out[*at].len());
            size += parts.sum::<usize>() * BYTES_OF_A_ROW * 2;
            if size > MOST_BYTES {
                return Err(too_large(file.models[model].line));
            }
            games.push((model, edge, states));
        }
    }
    // The vertex that a start edge leaves is often there only because the editor needs one.
    let is_stub = |at: &usize| {
        file.vertices[*at].name().is_empty() && builder.out[*at].iter().all(|edge| start_edges.contains(edge))
    };
    let is_left = |at: &usize| {
        builder.leaders[*at] == *at && !builder.placed.contains(at) && !file.vertices[*at].is_blocked()
    };
    let left: Vec<usize> = (0..file.vertices.len()).filter(|at| is_left(at) && !is_stub(at)).collect();
    let mut in_first_game = games[0].2.iter().copied().collect();
    for at in left {
        games[0].2.extend(builder.reach(at, &mut in_first_game));
    }
    for (model, edge, states) in games {
        let model = builder.model(
            &file.models[model],
            edge.map(|index| &file.edges[index]),
            &states,
            &source::stem(path),
        );
        builder.models.models.push(model);
    }
    let head = &mut builder.models.models[0].head;
    for own in
        file.vertices.iter().chain(file.edges.iter().map(|edge| &edge.own)).filter(|own| own.is_blocked())
    {
        head.at(own.line).comment(&format!(
            "`{}` is blocked in the model, so it is left out, with the edges that need it",
            own.name()
        ));
    }
    for (_, edge) in
        file.edges.iter().enumerate().filter(|(at, edge)| edge.from.is_none() && !start_edges.contains(at))
    {
        head.at(edge.own.line)
            .comment(&format!("`{}` is another way to start, which the game does not take", edge.own.name()));
    }
    Ok(builder.models)
}

impl<'a> Builder<'a> {
    fn new(file: &'a File) -> Self {
        let (mut shared, count) = (HashMap::new(), file.vertices.len());
        let leader = |(index, vertex): (usize, &'a Element)| match vertex.shared_state.as_deref() {
            Some(name) if !name.is_empty() && !vertex.is_blocked() => *shared.entry(name).or_insert(index),
            _ => index,
        };
        let leaders: Vec<usize> = file.vertices.iter().enumerate().map(leader).collect();
        let (mut members, mut out) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        leaders.iter().enumerate().for_each(|(index, leader)| members[*leader].push(index));
        for (index, edge) in file.edges.iter().enumerate() {
            let is_open = |from: &usize| {
                ![&edge.own, &file.vertices[*from], &file.vertices[edge.to]]
                    .iter()
                    .any(|own| own.is_blocked())
            };
            edge.from.filter(is_open).into_iter().for_each(|from| out[leaders[from]].push(index));
        }
        let (models, variables, calls, placed) = Default::default();
        Self { file, models, variables, calls, leaders, members, out, placed }
    }

    /// The leaders that edges lead to from `first`, nearest first, apart from those that were `seen`.
    fn reach(&mut self, first: usize, seen: &mut HashSet<usize>) -> Vec<usize> {
        let (mut found, mut next) = (Vec::from_iter(seen.insert(first).then_some(first)), 0);
        while let Some(&at) = found.get(next) {
            found.extend(
                self.out[at]
                    .iter()
                    .map(|edge| self.leaders[self.file.edges[*edge].to])
                    .filter(|to| seen.insert(*to)),
            );
            next += 1;
        }
        self.placed.extend(&found);
        found
    }

    fn model(&mut self, own: &Element, start: Option<&Edge>, states: &[usize], file_name: &str) -> Model {
        let name = Some(own.name()).filter(|name| !name.is_empty()).unwrap_or(file_name).into();
        let (file, mut model, mut reset) =
            (self.file, Model { name, line: own.line, ..Model::default() }, Sheet::default());
        let mut parts: Vec<usize> =
            states.iter().flat_map(|at| &self.members[*at]).map(|at| file.vertices[*at].model).collect();
        parts.sort_unstable();
        parts.dedup();
        for part in parts.into_iter().map(|index| &file.models[index]) {
            self.variables.write_actions(part, reset.at(part.line));
            let generator =
                part.generator.as_deref().unwrap_or_default().to_lowercase().replace([' ', '_'], "");
            let length = generator.strip_prefix("random(length(").and_then(|rest| rest.strip_suffix("))"));
            let length = length.and_then(|length| length.parse::<u32>().ok());
            if let Some(length) = length.filter(|_| part.model == own.model) {
                model.strategy = vec!["random".into(), format!("length={length}")];
            } else if let Some(theirs) = part
                .generator
                .as_ref()
                .filter(|_| !generator.ends_with("(edgecoverage(100))") || generator.matches('(').count() > 2)
            {
                model.head.at(part.line).comment(&format!(
                    "The model's generator is {theirs}. `all moves` makes every move instead."
                ));
            }
        }
        start.into_iter().for_each(|edge| self.write_element(&edge.own, "do", &mut reset));
        model.reset = reset.rows;
        let indexes: HashMap<usize, usize> =
            states.iter().enumerate().map(|(index, at)| (*at, index)).collect();
        for (from, &at) in states.iter().enumerate() {
            let (mut body, mut seen) = (Sheet::default(), HashSet::new());
            self.members[at]
                .clone()
                .into_iter()
                .for_each(|member| self.write_element(&file.vertices[member], "check at", &mut body));
            body.rows
                .retain(|row| !row.cells[0].starts_with("check at") || seen.insert(row.cells[0].clone()));
            let (vertex, steps) = (&file.vertices[at], Steps { rows: body.rows, columns: Vec::new() });
            model.states.push(State { name: vertex.name().into(), line: vertex.line, steps });
            let edges: Vec<&Edge> = self.out[at].iter().map(|index| &file.edges[*index]).collect();
            for (edge, weight) in edges.iter().zip(weights(&edges)) {
                model.moves.push(Move {
                    from,
                    to: indexes[&self.leaders[edge.to]],
                    weight,
                    ..self.edge(&edge.own)
                });
            }
        }
        model
    }

    fn edge(&mut self, edge: &Element) -> Move {
        let (mut body, source) =
            (Sheet::default(), edge.guard.as_deref().map(str::trim).filter(|guard| !guard.is_empty()));
        let guard = source.and_then(|source| self.variables.expression(edge.model, source));
        if let Some(source) = source.filter(|_| guard.is_none()) {
            body.at(edge.line)
                .mark(&format!("the guard `{source}` is not translated: write it in the row above"));
        }
        self.write_element(edge, "do", &mut body);
        let steps = Steps { rows: body.rows, columns: Vec::new() };
        Move { name: edge.name().into(), line: edge.line, guard, steps, ..Move::default() }
    }

    fn write_element(&mut self, element: &Element, verb: &str, sheet: &mut Sheet) {
        sheet.at(element.line).comment(element.properties["description"].as_str().unwrap_or_default());
        element.requirements.iter().flatten().for_each(|name| sheet.comment(&format!("Requirement: {name}")));
        if !element.dependency.is_null() && element.dependency != 0 {
            sheet.comment(&format!("Dependency: {}", element.dependency.to_string().trim_matches('"')));
        }
        if !element.name().is_empty() {
            let call = self.calls.entry(format!("{verb} {}", element.name())).or_insert_with_key(|action| {
                let (mut body, what) = (Sheet::default(), if verb == "do" { "steps" } else { "checks" });
                body.at(element.line).mark(&format!("write the {what} of `{}`", element.name()));
                self.models.define(action, element.line, body, Vec::new()).rows
            });
            call.iter().for_each(|row| sheet.step(&row.cells));
        }
        self.variables.write_actions(element, sheet);
    }
}

/// A weight is a chance from 0 to 1, and the edges with none share what is left.
fn weights(edges: &[&Edge]) -> Vec<Option<u32>> {
    let given = |edge: &&Edge| edge.own.weight.filter(|weight| *weight > 0.0);
    let (sum, others) = (
        edges.iter().filter_map(given).sum::<f64>(),
        edges.iter().filter(|edge| given(edge).is_none()).count(),
    );
    let percent = |edge| {
        (given(edge).unwrap_or((1.0 - sum) / others as f64) * 100.0).round().clamp(1.0, 10_000.0) as u32
    };
    edges.iter().map(|edge| (sum > 0.0).then(|| percent(edge))).collect()
}
