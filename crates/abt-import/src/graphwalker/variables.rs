//! Guards and actions, which are JavaScript. Each model has variables of its own, and `global.x` is shared.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::file::Element;
use crate::book::Sheet;
use crate::cells::{Names, variable};
use crate::javascript;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?s)^(?:(?:var|let|const)\s+)?(?:(\+\+|--)\s*)?([\w.]+)\s*(?:(\+\+|--)|([-+*/]?)=([^=].*))?$",
    )
    .expect("a valid pattern")
});

#[derive(Default)]
pub struct Variables {
    names: Names,
    known: HashMap<(Option<usize>, String), String>,
}

impl Variables {
    fn name(&mut self, model: usize, theirs: &str) -> Option<String> {
        let (scope, own) = theirs.strip_prefix("global.").map_or((Some(model), theirs), |own| (None, own));
        let is_name = own.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && own.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_name.then(|| {
            self.known.entry((scope, own.into())).or_insert_with(|| self.names.unique(own, "")).clone()
        })
    }

    /// A cell.
    pub fn expression(&mut self, model: usize, source: &str) -> Option<String> {
        javascript::translate(source, true, &mut |name| Some(variable(&self.name(model, name)?)))
            .map(|own| javascript::cell(&own))
    }

    pub fn write_actions(&mut self, element: &Element, sheet: &mut Sheet) {
        let statements = element.actions.iter().flatten().flat_map(|action| action.split([';', '\n']));
        for statement in statements.map(str::trim).filter(|statement| !statement.is_empty()) {
            match self.assignment(element.model, statement) {
                Some([name, value]) => sheet.step(["set variable", &name, &value]),
                None => sheet.mark(&format!(
                    "the action `{statement}` is not translated: write it with `set variable`"
                )),
            }
        }
    }

    fn assignment(&mut self, model: usize, statement: &str) -> Option<[String; 2]> {
        let found = ASSIGNMENT.captures(statement)?;
        let name = &found[2];
        let value = match (found.get(1).or(found.get(3)), found.get(4).map(|sign| sign.as_str())) {
            (Some(step), None) => format!("{name} {} 1", &step.as_str()[1..]),
            (None, Some("")) => found[5].into(),
            (None, Some(sign)) => format!("{name} {sign} ({})", &found[5]),
            _ => return None,
        };
        Some([self.name(model, name)?, self.expression(model, &value)?])
    }
}
