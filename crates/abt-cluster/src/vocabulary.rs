//! What the check knows of action words. The same description serves the run and the help.

use std::collections::HashMap;

use abt_sheet::Problem;

use crate::name::key;
use crate::{Target, Value};

/// Says whether a parameter can take a value. The second argument is the cluster's `date format`.
pub type LiteralCheck = fn(&Value, Option<&str>) -> Result<(), Problem>;
type RecognitionCheck = Box<dyn Fn(&Target) -> Result<(), Problem> + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Returns,
    pub role: Role,
    /// It can pass where its control is not found, so a wrong name does not show by itself.
    pub accepts_absence: bool,
    /// The variables that it sets.
    pub sets: Vec<String>,
    /// All it does is to give the variable in its first argument the value of its second.
    pub assigns: bool,
    /// It only waits, scrolls or writes in the report, so a recording has no row for it.
    pub is_passive: bool,
    /// Sentences that stand for it after Given, When or Then.
    pub phrases: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub need: Need,
    pub check: Option<LiteralCheck>,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Action,
    /// A control that is not found fails it, and the case goes on.
    Check,
    /// It only gets something, so it is pointless without a `>>` cell.
    Getter,
}

/// What becomes of a value, as far as that tells whether it can be a secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Usage {
    #[default]
    Unknown,
    /// It goes into the control or the variable that the row names, or is compared with what that holds.
    Typed,
    /// It is something that a page shows, or a choice, and is never typed into a field.
    Shown,
    /// A web address, which may hold a password or a key.
    Address,
    /// An HTTP header, as `Name: value`.
    Header,
    /// Cases that give the same value to a parameter of this name take turns.
    Exclusive,
    /// The cell before it gives its name. A list of these holds names and values in turn.
    Named,
    /// The name of a look, whose approved picture is in use as long as a row gives it.
    Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    Secret,
    Control,
    Table,
    /// A column of the table that an earlier argument names.
    Column,
    /// The name of a variable that the action sets.
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// The cell that stands in for a blank one.
    Default(String),
    /// Takes all the cells that are left, even none.
    Rest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Returns {
    #[default]
    Nothing,
    Value,
    /// A row of the table that an argument names.
    Row,
}

impl Parameter {
    /// One that is called `value` is typed.
    pub fn new(name: &str, need: Need) -> Self {
        let usage = if name == "value" { Usage::Typed } else { Usage::Unknown };
        Self { name: name.into(), kind: Kind::Value, need, check: None, usage }
    }
}

impl Signature {
    /// Testers know a word's role by its first word, whatever language it is written in.
    pub fn new(name: &str) -> Self {
        let role = match key(name).split_once(' ') {
            Some(("check", _)) => Role::Check,
            Some(("get", _)) => Role::Getter,
            _ => Role::Action,
        };
        Self { name: name.into(), role, ..Self::default() }
    }

    /// From `name, description?, tag...`.
    pub(crate) fn of_grammar(name: &str, parameters: &str) -> Self {
        let parameter = |spec: &str| match (spec.strip_suffix('?'), spec.strip_suffix("...")) {
            (Some(name), _) => Parameter::new(name, Need::Optional),
            (_, Some(name)) => Parameter::new(name, Need::Rest),
            _ => Parameter::new(spec, Need::Required),
        };
        let parameters = parameters.split(", ").filter(|spec| !spec.is_empty()).map(parameter).collect();
        Self { name: name.into(), parameters, ..Self::default() }
    }

    pub fn needs_result(&self) -> bool {
        self.returns != Returns::Nothing && self.role == Role::Getter
    }

    /// `enter | control | value`, with what may be left out in brackets.
    pub fn usage(&self) -> String {
        let parameters = self.parameters.iter().map(|Parameter { name, need, .. }| match need {
            Need::Required => name.clone(),
            Need::Optional => format!("[{name}]"),
            Need::Default(value) => format!("[{name}={value}]"),
            Need::Rest => format!("{name}..."),
        });
        let result = (self.returns != Returns::Nothing).then(|| ">>variable".to_owned());
        [self.name.clone()].into_iter().chain(parameters).chain(result).collect::<Vec<_>>().join(" | ")
    }
}

/// The action words that are not written in rows.
pub struct Vocabulary {
    words: Vec<Signature>,
    by_key: HashMap<String, usize>,
    pub(crate) check_recognition: RecognitionCheck,
}

impl Vocabulary {
    /// A plan names each word by its index in `words`.
    pub fn new(
        words: Vec<Signature>,
        check_recognition: impl Fn(&Target) -> Result<(), Problem> + Send + Sync + 'static,
    ) -> Self {
        let by_key = words.iter().enumerate().map(|(index, word)| (key(&word.name), index)).collect();
        Self { words, by_key, check_recognition: Box::new(check_recognition) }
    }

    pub fn words(&self) -> &[Signature] {
        &self.words
    }

    pub fn index_of(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }
}
