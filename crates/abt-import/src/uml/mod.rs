//! UML in XMI. An activity diagram is a game: its actions are pages, and its guards name the controls between them.

mod classes;
mod elements;
mod graph;
mod use_cases;

use std::collections::{HashMap, HashSet};

use abt_cluster::name::key;
use roxmltree::NodeId;

use self::elements::{Node, Uml, kind};
use self::graph::{Graph, Role, Way};
use self::use_cases::UseCases;
use crate::Fault;
use crate::book::Sheet;
use crate::cells::{literal, web_address};
use crate::model::{FieldKind, Model, Models, Move, State, Steps, control};
use crate::xml::{Xml, attribute};

struct Builder<'a> {
    uml: &'a Uml<'a>,
    graph: Graph<'a>,
    classes: HashMap<NodeId, Vec<Node<'a>>>,
    use_cases: UseCases<'a>,
    models: Models,
    /// For each class in use, the rows that fill it in and their columns.
    forms: HashMap<NodeId, (Sheet, Vec<usize>)>,
    /// The use cases that have a diagram, the pages that a game reaches, and their classes.
    used: HashSet<NodeId>,
}

pub fn read(xml: &Xml) -> Result<Models, Fault> {
    let document = xml.parse()?;
    let root = document.root_element();
    if attribute(root, "xmi.version").is_some() {
        return Err(Fault::new(
            xml.line(root),
            "this is XMI 1, and abt reads 2.0 and later",
            "export it as XMI 2.1",
        ));
    }
    let uml = Uml::new(xml, root);
    let mut graph = Graph::new(&uml)?;
    let classes = classes::of_pages(&uml, &graph);
    graph.unfork()?;
    let (forms, used) = Default::default();
    let use_cases = UseCases::new(&uml);
    let mut builder =
        Builder { uml: &uml, graph, classes, use_cases, models: Models::default(), forms, used };
    let mut activities = HashMap::new();
    for initial in builder.with_role(Role::Initial) {
        let (node, ways) = (builder.graph.vertices[initial].node, builder.graph.ways(initial)?);
        activities.entry(activity(node).id()).or_insert(builder.models.models.len());
        builder.add_model(node, ways)?;
    }
    builder.add_leftovers(&mut activities)?;
    builder.add_bare_use_cases();
    let unused = classes::all(&uml).filter(|class| !builder.used.contains(&class.id()));
    let unused: Vec<String> = unused.map(|class| uml.name(class)).collect();
    let Some(first) = builder.models.models.first_mut() else {
        return Err(Fault::new(
            0,
            "this file has no use case and no activity diagram",
            "export the package that holds them",
        ));
    };
    if !unused.is_empty() {
        first.head.comment(&format!(
            "These classes belong to no action, so they give no data: {}",
            unused.join(", ")
        ));
    }
    Ok(builder.models)
}

fn activity(node: Node<'_>) -> Node<'_> {
    node.ancestors()
        .skip(1)
        .find(|owner| kind(*owner) == "Activity")
        .unwrap_or(node.document().root_element())
}

impl<'a> Builder<'a> {
    fn with_role(&self, role: Role) -> Vec<usize> {
        (0..self.graph.vertices.len()).filter(|index| self.graph.vertices[*index].role == role).collect()
    }

    /// A game that starts with these ways, named after the diagram of `node`.
    fn add_model(&mut self, node: Node<'a>, mut first_ways: Vec<Way>) -> Result<(), Fault> {
        let (owners, line) = (self.uml.owners(node), self.uml.line(node));
        let use_case = self.use_cases.of(&owners);
        self.used.extend(use_case.map(|own| own.id()));
        let mut names = use_case.iter().chain(&owners).map(|owner| self.uml.name(*owner));
        let name =
            names.find(|name| !name.is_empty() && !name.starts_with("EA_Activity")).unwrap_or_default();
        let mut model = Model { name, line, ..Model::default() };
        let is_address = |guard: &String| {
            web_address(guard).is_some() || guard.starts_with('/') && !guard.starts_with("//")
        };
        model.open(&match &mut first_ways[..] {
            [only] if only.guards.first().is_some_and(is_address) => only.guards.remove(0),
            _ => "/".into(),
        });
        let activity = owners.iter().copied().find(|owner| kind(*owner) == "Activity");
        use_case
            .into_iter()
            .chain(activity)
            .for_each(|whole| use_cases::mark_open(self.uml, whole, &mut model.head));

        // For each state, its vertex.
        let (mut vertices, mut states) = (Vec::new(), HashMap::new());
        match &first_ways[..] {
            [only] if only.guards.is_empty() => {
                vertices.push(Some(only.to));
                states.insert(only.to, 0);
            }
            _ => vertices.push(None),
        }
        while let Some(&vertex) = vertices.get(model.states.len()) {
            let from = model.states.len();
            let ways = match vertex {
                Some(vertex) => self.graph.ways(vertex)?,
                None => std::mem::take(&mut first_ways),
            };
            model.states.push(self.state(vertex, line)?);
            for way in ways {
                if self.graph.vertices[way.to].role == Role::Final && way.guards.is_empty() {
                    continue;
                }
                let to = *states.entry(way.to).or_insert(vertices.len());
                vertices.extend((to == vertices.len()).then_some(Some(way.to)));
                let steps = self.way_steps(vertex, &model.states[from].name, &way)?;
                let name = way.guards.join(", ");
                model.moves.push(Move { name, line: way.line, from, to, steps, ..Move::default() });
            }
        }
        if !vertices.iter().flatten().any(|own| self.graph.vertices[*own].role == Role::Page) {
            model
                .head
                .at(line)
                .mark("no action follows this initial node: write the steps, or delete the sheet");
        }
        self.models.models.push(model);
        Ok(())
    }

    fn page_name(&self, vertex: usize) -> String {
        let own = &self.graph.vertices[vertex];
        let called = self.uml.linked(own.node, "behavior").map(|behavior| self.uml.name(behavior));
        let name = [self.uml.name(own.node)].into_iter().chain(called).find(|name| !name.is_empty());
        name.unwrap_or_else(|| if own.role == Role::Final { "end" } else { "unnamed" }.into())
    }

    fn classes_of(&self, vertex: Option<usize>) -> Vec<Node<'a>> {
        vertex
            .and_then(|own| self.classes.get(&self.graph.vertices[own].node.id()))
            .cloned()
            .unwrap_or_default()
    }

    fn state(&mut self, vertex: Option<usize>, start_line: u32) -> Result<State, Fault> {
        let Some(own) = vertex else {
            return Ok(State { name: "start".into(), line: start_line, steps: Steps::default() });
        };
        let (node, name) = (self.graph.vertices[own].node, self.page_name(own));
        let (line, mut body) = (self.uml.line(node), Sheet::default());
        self.used.insert(node.id());
        body.at(line);
        self.uml
            .postconditions(node)
            .iter()
            .for_each(|text| body.step(["check page contains", &literal(text)]));
        for class in self.classes_of(vertex) {
            for field in
                classes::fields(self.uml, class).iter().filter(|field| field.kind != FieldKind::Hidden)
            {
                body.at(field.line).step(["check exists", &literal(&control(&field.locator))]);
            }
            self.form(class);
            self.used.extend(classes::lineage(self.uml, class).iter().map(Node::id));
        }
        if let Some(called) = self.uml.linked(node, "behavior").find(|called| kind(*called) == "Activity") {
            body.at(line).mark(&format!(
                "`{name}` stands for the whole activity `{}`: write the steps that it needs here",
                self.uml.name(called)
            ));
        } else if body.rows.is_empty() && self.graph.vertices[own].role == Role::Page {
            body.mark(&format!("write a check that holds only at `{name}`"));
        }
        self.models.count(&body.rows, line)?;
        Ok(State {
            steps: self.models.define(&format!("check at {name}"), line, body, Vec::new()),
            name,
            line,
        })
    }

    fn form(&mut self, class: Node<'a>) -> &(Sheet, Vec<usize>) {
        self.forms.entry(class.id()).or_insert_with(|| {
            let (mut rows, mut columns) = (Sheet::default(), Vec::new());
            for field in classes::fields(self.uml, class) {
                let (own, column) = self.models.field(&field, &field.locator);
                rows.rows.extend(own.rows);
                columns.extend(column);
            }
            (rows, columns)
        })
    }

    fn way_steps(&mut self, from: Option<usize>, from_name: &str, way: &Way) -> Result<Steps, Fault> {
        let (mut body, mut columns, to_name) = (Sheet::default(), Vec::new(), self.page_name(way.to));
        for class in self.classes_of(from) {
            let (rows, own) = self.form(class);
            body.rows.extend_from_slice(&rows.rows);
            columns.extend(own);
        }
        body.at(way.line);
        let is_condition = |guard: &str| {
            matches!(&*key(guard), "else" | "false")
                || ["==", "!=", " = ", "<>", " < ", " > ", "<=", ">="]
                    .iter()
                    .any(|sign| guard.contains(sign) && !guard.starts_with(['/', '(']))
        };
        for guard in &way.guards {
            match is_condition(guard) {
                true => body.mark(&format!(
                    "`{guard}` names no control: write what leads from `{from_name}` to `{to_name}`"
                )),
                false => body.step(["click", &literal(&control(guard))]),
            }
        }
        if way.guards.is_empty() {
            body.mark(&format!(
                "no guard names a control: write what leads from `{from_name}` to `{to_name}`"
            ));
        }
        self.models.count(&body.rows, way.line)?;
        Ok(self.models.define(&format!("go from {from_name} to {to_name}"), way.line, body, columns))
    }

    /// Marks the pages that no game reaches. A diagram with no initial node starts at those that nothing leads to.
    fn add_leftovers(&mut self, activities: &mut HashMap<NodeId, usize>) -> Result<(), Fault> {
        let pages = self.with_role(Role::Page);
        for &page in &pages {
            let (node, own) = (self.graph.vertices[page].node, activity(self.graph.vertices[page].node));
            if !self.used.contains(&node.id()) && !activities.contains_key(&own.id()) {
                let is_start = |at: &&usize| {
                    self.graph.vertices[**at].ways_in == 0 && activity(self.graph.vertices[**at].node) == own
                };
                let mut starts: Vec<usize> = pages.iter().filter(is_start).copied().collect();
                starts.extend(starts.is_empty().then_some(page));
                activities.insert(own.id(), self.models.models.len());
                let line = self.uml.line(node);
                self.add_model(
                    node,
                    starts.into_iter().map(|to| Way { line, to, guards: Vec::new() }).collect(),
                )?;
                self.models.models[activities[&own.id()]]
                    .head
                    .mark("the diagram has no initial node: see that the game starts where it should");
            }
            if !self.used.contains(&node.id()) {
                let note = format!(
                    "no way leads to the action `{}` from the start, so it is left out",
                    self.page_name(page)
                );
                self.models.models[activities[&own.id()]].head.at(self.uml.line(node)).mark(&note);
            }
        }
        Ok(())
    }

    fn add_bare_use_cases(&mut self) {
        for node in self.use_cases.all.iter().filter(|node| !self.used.contains(&node.id())) {
            let mut model =
                Model { name: self.uml.name(*node), line: self.uml.line(*node), ..Model::default() };
            model.head.at(model.line).heading(["test case", "main scenario"]);
            model
                .head
                .mark(&format!("the use case `{}` has no activity diagram: write its steps", model.name));
            self.models.models.push(model);
        }
    }
}
