//! A name with wildcards, or a regular expression for names.

use std::fmt;

use abt_cluster::name::{fold, key};
use abt_secrets::MASKED;
use regex::{Regex, RegexBuilder};

/// A name with wildcards. Letter case does not matter.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// The keys of the pieces between the wildcards.
    Pieces(Vec<String>),
    Expression(Regex),
}

impl Pattern {
    /// A masked secret in a name from a report stands for any text too.
    pub fn new(text: &str) -> Self {
        Self::Pieces(fold(text).to_lowercase().replace(MASKED, "*").split('*').map(String::from).collect())
    }

    pub fn of_expression(expression: &str) -> Result<Self, regex::Error> {
        RegexBuilder::new(&format!("^(?:{expression})$")).case_insensitive(true).build().map(Self::Expression)
    }

    pub fn fits(&self, name: &str) -> bool {
        let name = key(name);
        match self {
            Self::Expression(expression) => expression.is_match(&name),
            Self::Pieces(pieces) => match &pieces[..] {
                [first, middle @ .., last] => {
                    let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
                    inner
                        .and_then(|inner| {
                            middle.iter().try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))
                        })
                        .is_some()
                }
                whole => whole == [name],
            },
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pieces(pieces) => f.write_str(&pieces.join("*")),
            Self::Expression(expression) => write!(f, "/{expression}/"),
        }
    }
}
