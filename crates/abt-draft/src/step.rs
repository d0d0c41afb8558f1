//! A row as it was done, before anything in it is escaped or hidden.

use std::fmt;

use abt_cluster::name::key;
use abt_cluster::{Need, Parameter, Signature, Source, grammar_words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub action: String,
    pub cells: Vec<Cell>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Cell {
    /// Literal text: a control's name, a value or an address.
    Text(String),
    /// What was typed into a password field.
    Password(String),
    /// The `>>` cell of a row that reads `value`. The variable is called `name`, or something like it.
    Read { name: String, value: String },
    /// As a tester writes it in a sheet, such as an expression. Empty for a blank cell.
    Written(String),
    /// A value that has become a parameter of an action, or a column of a table.
    Parameter { name: String, value: String },
}

impl Step {
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), cells: Vec::new() }
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.with(Cell::Text(text.into()))
    }

    pub fn password(self, value: impl Into<String>) -> Self {
        self.with(Cell::Password(value.into()))
    }

    pub fn read(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.with(Cell::Read { name: name.into(), value: value.into() })
    }

    pub fn written(self, cell: impl Into<String>) -> Self {
        self.with(Cell::Written(cell.into()))
    }

    fn with(mut self, cell: Cell) -> Self {
        self.cells.push(cell);
        self
    }

    /// The cells that go to parameters.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Cell> {
        self.cells
            .iter()
            .take_while(|cell| !cell.is_remark())
            .filter(|cell| !matches!(cell, Cell::Read { .. }))
    }

    pub(crate) fn result(&self) -> Option<&Cell> {
        self.cells.iter().find(|cell| matches!(cell, Cell::Read { .. }))
    }

    /// For each cell, the parameter that gets it.
    pub(crate) fn parameters<'a>(&self, signature: &'a Signature) -> Vec<Option<&'a Parameter>> {
        let rest = signature.parameters.last().filter(|last| last.need == Need::Rest);
        let mut parameters = signature.parameters.iter();
        let next = |cell: &Cell| match cell {
            Cell::Read { .. } => None,
            _ => parameters.next().or(rest),
        };
        self.cells.iter().map(next).collect()
    }
}

impl Cell {
    /// `None` where only a run can tell, and for a cell that is no argument.
    pub(crate) fn value(&self) -> Option<&str> {
        match self {
            Self::Text(value) | Self::Password(value) | Self::Parameter { value, .. } => Some(value),
            Self::Read { .. } | Self::Written(_) => None,
        }
    }

    pub(crate) fn blank() -> Self {
        Self::Written(String::new())
    }

    pub(crate) fn is_remark(&self) -> bool {
        matches!(self, Self::Written(text) if text.starts_with("// "))
    }

    /// Leaves only blanks, remarks and expressions as they were written.
    pub(crate) fn understood(self) -> Self {
        // No file and no expression can hold a NUL, and HTML replaces it likewise.
        let text = match self {
            Self::Text(text) => return Self::Text(text.replace('\0', "\u{fffd}")),
            Self::Written(ref text) => abt_sheet::trim(text),
            _ => return self,
        };
        if let Some(name) = text.strip_prefix(">>").filter(|name| name.contains(char::is_alphanumeric)) {
            return Self::Read { name: name.trim().into(), value: String::new() };
        }
        match Source::of_text(text) {
            Ok(Source::Literal(value)) if !text.is_empty() && !text.starts_with("// ") => {
                Self::Text(value.to_string()).understood()
            }
            _ => Self::Written(text.into()),
        }
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Password(_) => f.write_str(abt_secrets::MASKED),
            Self::Read { name, .. } => write!(f, ">>{name}"),
            Self::Written(text) => f.write_str(text),
            Self::Parameter { name, .. } => write!(f, "#{name}"),
        }
    }
}

pub(crate) fn is_heading(action: &str) -> bool {
    let name = key(action);
    grammar_words().any(|(word, heads)| heads && word.name == name)
}

/// Whether it takes only certain texts, such as `on` and `off`, or the names of keys.
pub(crate) fn is_choice(parameter: &Parameter) -> bool {
    !accepts(parameter, "any old text")
}

pub(crate) fn accepts(parameter: &Parameter, text: &str) -> bool {
    parameter.check.is_none_or(|check| check(&text.into(), None).is_ok())
}
