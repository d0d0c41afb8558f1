//! What a GraphWalker file holds, with its models' vertices and edges in one list each.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Fault;
use crate::json::Json;

#[derive(Deserialize)]
struct Whole<'a> {
    #[serde(borrow)]
    models: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Parts<'a> {
    #[serde(default, borrow)]
    vertices: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    edges: Vec<&'a RawValue>,
}

/// A model, a vertex or an edge.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Element {
    #[serde(skip)]
    pub line: u32,
    #[serde(skip)]
    pub model: usize,
    pub id: Option<String>,
    pub name: Option<String>,
    pub actions: Option<Vec<String>>,
    pub requirements: Option<Vec<String>>,
    pub properties: Value,
    pub generator: Option<String>,
    pub start_element_id: Option<String>,
    pub shared_state: Option<String>,
    pub guard: Option<String>,
    pub weight: Option<f64>,
    pub dependency: Value,
    source_vertex_id: Option<String>,
    target_vertex_id: Option<String>,
}

pub struct Edge {
    pub own: Element,
    pub from: Option<usize>,
    pub to: usize,
}

#[derive(Clone, Copy)]
pub enum Start {
    Vertex(usize),
    Edge(usize),
}

#[derive(Default)]
pub struct File {
    pub models: Vec<Element>,
    pub vertices: Vec<Element>,
    pub edges: Vec<Edge>,
    /// Those that models name come first. Each has its model.
    pub starts: Vec<(usize, Start)>,
}

impl Element {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default().trim()
    }

    pub fn is_blocked(&self) -> bool {
        self.properties["blocked"] == true || self.properties["blocked"] == "true"
    }
}

impl File {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let json = Json::read(path, "a GraphWalker model")?;
        let (whole, mut file): (Whole<'_>, _) = (json.whole()?, Self::default());
        for ((line, own), (_, parts)) in
            json.each::<Element>(&whole.models)?.into_iter().zip(json.each::<Parts<'_>>(&whole.models)?)
        {
            let (model, mut known) = (file.models.len(), HashMap::new());
            for (line, vertex) in json.each::<Element>(&parts.vertices)? {
                if let Some(id) = &vertex.id
                    && known.insert(id.clone(), Start::Vertex(file.vertices.len())).is_some()
                {
                    return Err(Fault::new(
                        line,
                        format!("there is already a vertex with the id `{id}`"),
                        "change one",
                    ));
                }
                file.vertices.push(Element { line, model, ..vertex });
            }
            for (line, edge) in json.each::<Element>(&parts.edges)? {
                let vertex = |id: &str| match known.get(id) {
                    Some(Start::Vertex(index)) => Ok(*index),
                    _ => Err(Fault::new(
                        line,
                        format!("this edge's model has no vertex `{id}`"),
                        "name one by its id",
                    )),
                };
                let from =
                    edge.source_vertex_id.as_deref().filter(|id| !id.is_empty()).map(vertex).transpose()?;
                let to = vertex(edge.target_vertex_id.as_deref().unwrap_or_default())?;
                known.entry(edge.id.clone().unwrap_or_default()).or_insert(Start::Edge(file.edges.len()));
                file.edges.push(Edge { own: Element { line, model, ..edge }, from, to });
            }
            if let Some(id) = own.start_element_id.as_ref().filter(|id| !id.is_empty()) {
                let unknown = || {
                    Fault::new(
                        line,
                        format!("the model has no element `{id}` to start at"),
                        "name one by its id",
                    )
                };
                file.starts.push((model, *known.get(id).ok_or_else(unknown)?));
            }
            file.models.push(Element { line, model, ..own });
        }
        let loose =
            file.edges.iter().enumerate().filter(|(_, edge)| edge.from.is_none() && !edge.own.is_blocked());
        file.starts.extend(loose.map(|(index, edge)| (edge.own.model, Start::Edge(index))));
        if file.starts.is_empty() {
            return Err(Fault::new(0, "no model says where it starts", "give one a startElementId"));
        }
        Ok(file)
    }
}
