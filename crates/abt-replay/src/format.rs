//! A replay as its file has it. The report's viewer reads the same shape.

use std::collections::BTreeMap;

use abt_journal::{Comparison, StepStatus};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A later abt makes the report of an earlier run anew, and must then read that run's replays.
pub const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Replay {
    pub(crate) format: u32,
    pub(crate) rows: Vec<Row>,
    /// Steps of a long case that are not among the rows.
    pub(crate) left_out: usize,
    pub(crate) moments: Vec<Moment>,
    /// The name of each asset's file, by its key.
    pub(crate) assets: BTreeMap<String, String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Row {
    pub depth: u32,
    pub place: String,
    pub number: u32,
    pub cells: Vec<String>,
    pub values: Vec<String>,
    pub user: Option<String>,
    pub status: StepStatus,
    pub ms: u64,
    pub problem: Option<Problem>,
    pub notes: Vec<String>,
    /// Indexes of moments.
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// Its document, and the numbers of its nodes.
    pub control: Option<(String, Vec<u32>)>,
    /// None where they are those of the row before.
    pub variables: Option<Vec<(String, String)>>,
    pub waits: Vec<Wait>,
    pub requests: Vec<Request>,
    /// Each has its level and its text.
    pub console: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub comparison: Option<Comparison>,
    pub hint: Option<String>,
    pub candidates: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Wait {
    pub what: String,
    pub ms: u64,
    pub why: String,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub method: String,
    pub address: String,
    pub is_for_file: bool,
    pub status: Option<u16>,
    pub error: Option<String>,
    pub ms: Option<u64>,
    pub body: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Moment {
    pub tabs: Vec<String>,
    pub tab: String,
    pub document: String,
    pub dialog: Option<String>,
    pub copies: Vec<DocumentCopy>,
}

#[derive(Serialize, Deserialize)]
pub struct DocumentCopy {
    pub document: String,
    pub holder: Option<String>,
    /// Otherwise its nodes replace or add to those of the document's earlier copies.
    pub is_whole: bool,
    pub nodes: Vec<Node>,
}

/// Its number, name, attributes, children and state. `NodeState` in the player's view.js says what a state can hold.
#[derive(Serialize, Deserialize)]
pub struct Node(pub u32, pub String, pub Map<String, Value>, pub Vec<Value>, pub Map<String, Value>);

impl Node {
    pub fn holds_css(&self) -> bool {
        matches!(self.1.as_str(), "style" | "svg style" | "#rule")
    }

    /// Those of its children that are no nodes.
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        self.3.iter_mut().filter_map(text_of)
    }
}

pub fn text_of(value: &mut Value) -> Option<&mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

/// The file of a style sheet, a picture or a font.
#[derive(Serialize, Deserialize)]
pub struct Asset {
    #[serde(rename = "type")]
    pub content_type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
}
