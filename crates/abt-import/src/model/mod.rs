//! What every kind of model comes to: situations and moves, the actions behind them, and columns of data.

mod fields;
mod paths;
mod sheets;

use abt_secrets::suggests_secret;
use url::Position;

pub use fields::{Field, FieldKind, control};

use crate::Fault;
use crate::book::{BYTES_OF_A_ROW, MOST_BYTES, Row, Sheet, too_large};
use crate::cells::{Names, host, literal, variable_name, web_address};
use crate::data::Stereotype;

/// All that one file holds.
#[derive(Default)]
pub struct Models {
    pub models: Vec<Model>,
    pub columns: Vec<Column>,
    actions: Sheet,
    action_names: Names,
    column_names: Names,
    /// Of the rows so far.
    bytes: usize,
}

#[derive(Default)]
pub struct Model {
    pub name: String,
    pub line: u32,
    /// Settings, comments and marks, which stand below the cluster's name.
    pub head: Sheet,
    pub reset: Vec<Row>,
    /// The first is the start. A model with none is only a place for its marks.
    pub states: Vec<State>,
    pub moves: Vec<Move>,
    /// The cells after the start in `play game`. None mean `all moves`.
    pub strategy: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Steps {
    pub rows: Vec<Row>,
    /// Those that the rows read, as indexes into [`Models::columns`].
    pub columns: Vec<usize>,
}

pub struct State {
    pub name: String,
    pub line: u32,
    pub steps: Steps,
}

#[derive(Default)]
pub struct Move {
    pub name: String,
    pub line: u32,
    pub from: usize,
    pub to: usize,
    pub weight: Option<u32>,
    /// A cell.
    pub guard: Option<String>,
    pub steps: Steps,
}

/// A column of the data sheets, and a variable of the same name.
pub struct Column {
    pub name: String,
    /// Cells. Never empty for an oracle.
    pub values: Vec<String>,
    /// A field's stereotype, and whether it is required. `None` for an oracle.
    pub field: Option<(Option<Stereotype>, bool)>,
}

impl Model {
    /// Starts each round at the address. Its host is a setting, so that `--base-url` can take its place.
    pub fn open(&mut self, address: &str) {
        let (url, mut reset) = (web_address(address), Sheet::default());
        self.head.at(self.line);
        url.iter().for_each(|url| self.head.step(["setting", "base url", host(url)]));
        self.head.step(["setting", "several matches", "first"]);
        let address = url.as_ref().map_or(address, |url| &url[Position::BeforePath..]);
        reset.at(self.line).step(["navigate", &literal(address)]);
        self.reset = reset.rows;
    }
}

impl Models {
    /// Refuses a model whose rows have grown past the limit.
    pub fn count(&mut self, rows: &[Row], line: u32) -> Result<(), Fault> {
        self.bytes += BYTES_OF_A_ROW + rows.iter().map(Row::bytes).sum::<usize>();
        if self.bytes > MOST_BYTES { Err(too_large(line)) } else { Ok(()) }
    }

    /// Defines an action, and gives the steps that call it. No rows need no action.
    pub fn define(&mut self, wanted: &str, line: u32, body: Sheet, columns: Vec<usize>) -> Steps {
        if body.rows.iter().all(Row::is_comment) {
            return Steps { rows: body.rows, columns };
        }
        let (name, mut call) = (self.action_names.unique(wanted, ""), Sheet::default());
        self.actions.at(line).heading(["define action", &name]);
        self.actions.rows.extend(body.rows);
        call.at(line).step([name]);
        Steps { rows: call.rows, columns }
    }

    /// A name for a new column. That of a password says so, which keeps its values out of reports.
    pub fn column_name(&mut self, wanted: &str, is_password: bool) -> String {
        let words: String =
            wanted.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { ' ' }).take(60).collect();
        let name = match variable_name(&words) {
            name if is_password && !suggests_secret(&name) => format!("{name} password"),
            name if name.eq_ignore_ascii_case("outcome") => format!("{name} field"),
            name => name,
        };
        self.column_names.unique(&name, "field")
    }
}
