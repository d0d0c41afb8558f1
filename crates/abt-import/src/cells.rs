//! Writes foreign text so that a cell means just that text.

use std::collections::{HashMap, HashSet};

use abt_cluster::name::{fold, key};

/// A cell whose value is `text`.
pub fn literal(text: &str) -> String {
    let is_special = |text: &str| {
        ["#", ">>", "//"].iter().any(|start| text.starts_with(start)) || text.eq_ignore_ascii_case("<empty>")
    };
    if text.is_empty() {
        "<empty>".into()
    } else if text.trim() != text || text.strip_prefix('\\').is_some_and(is_special) {
        format!("#{}", quoted(text))
    } else if is_special(text) {
        format!("\\{text}")
    } else {
        text.into()
    }
}

/// The text as a part of an expression.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A name or a description: a cell that is taken as it is written, unless it looks like a comment or a result.
pub fn label(text: &str) -> String {
    fold(text.trim_start_matches(|c: char| c.is_whitespace() || "/>#".contains(c)))
}

/// Gives out names that differ from each other as the language compares them.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    copies: HashMap<String, usize>,
}

impl Names {
    pub fn unique(&mut self, wanted: &str, otherwise: &str) -> String {
        let wanted = Some(label(wanted)).filter(|name| !name.is_empty()).unwrap_or(otherwise.into());
        let (mut name, copy) = (wanted.clone(), self.copies.entry(key(&wanted)).or_insert(1));
        while !self.taken.insert(key(&name)) {
            *copy += 1;
            name = format!("{wanted} {copy}");
        }
        name
    }
}
