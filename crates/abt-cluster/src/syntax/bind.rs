//! Gives each cell of a row to its parameter, by position or by caption.

use abt_sheet::{Cell, CellKind, Problem};

use super::Line;
use crate::mistake::Mistakes;
use crate::name::{key, listed};
use crate::{Need, Returns, Signature};

pub struct Bound<'a> {
    /// One for each parameter, and `None` for the one that takes the rest.
    pub cells: Vec<Option<&'a Cell>>,
    pub rest: Vec<&'a Cell>,
    /// The key of the variable in the `>>` cell.
    pub result: Option<String>,
}

impl<'a> Bound<'a> {
    pub fn text(&self, index: usize) -> &'a str {
        self.cells[index].map_or("", |cell| &cell.text)
    }
}

/// `>>` alone is text, as on the link to the next page.
pub fn result_name(cell: &Cell) -> Option<&str> {
    cell.text.strip_prefix(">>").filter(|name| name.contains(char::is_alphanumeric))
}

/// Records each mistake. A cell that is missing or cannot be read is `None` in the result.
pub fn bind<'a>(line: &'a Line, signature: &Signature, mistakes: &mut Mistakes) -> Bound<'a> {
    let (row, name, parameters) = (&line.row, &signature.name, &signature.parameters);
    let usage = || format!("the row is written: {}", signature.usage());
    let rest_index = parameters.iter().position(|parameter| parameter.need == Need::Rest);
    let mut bound = Bound { cells: vec![None; parameters.len()], rest: Vec::new(), result: None };
    let Some(captions) = captioned(line, signature, mistakes) else { return bound };
    let before = mistakes.count();
    let mut results = 0;
    for cell in &row.cells {
        let position = (cell.column - row.place.column - 1) as usize - results;
        let caption = captions.iter().find(|(column, _)| *column == cell.column).map(|(_, index)| *index);
        let index = caption.unwrap_or(position.min(rest_index.unwrap_or(usize::MAX)));
        let problem = if let CellKind::Unreadable(problem) = &cell.kind {
            (**problem).clone()
        } else if let Some(variable) = result_name(cell).filter(|_| !takes_name(signature, index)) {
            results += 1;
            match (signature.returns, bound.result.replace(key(variable))) {
                (Returns::Nothing, _) => Problem::new(
                    format!("`{name}` gives no result to keep in `{}`", variable.trim()),
                    format!("for text that starts with >>, write \\{}", cell.text),
                ),
                (_, Some(_)) => Problem::new(format!("`{name}` gives only one result"), usage()),
                _ => continue,
            }
        } else if Some(index) == rest_index {
            bound.rest.push(cell);
            continue;
        } else if index >= parameters.len() {
            let hint = if signature.returns != Returns::Nothing && index == parameters.len() {
                format!("to keep the result in a variable, write >>{}", cell.text.trim_start_matches('#'))
            } else {
                format!("{}; a remark starts with // and a space", usage())
            };
            Problem::new(format!("`{name}` has no use for this cell"), hint)
        } else if bound.cells[index].replace(cell).is_some() {
            let message = format!("`{}` is given twice", parameters[index].name);
            Problem::new(message, "put a caption above each cell of the row")
        } else {
            continue;
        };
        mistakes.at_cell(row, cell.column, problem);
    }
    // A misplaced cell explains the gap that it leaves.
    if mistakes.count() > before || line.key.starts_with("//") {
        return bound;
    }
    let column_of = |index: usize| {
        let caption = captions.iter().find(|(_, captioned)| *captioned == index);
        caption.map_or(row.place.column + 1 + index as u32, |(column, _)| *column)
    };
    for (index, parameter) in parameters.iter().enumerate() {
        if parameter.need == Need::Required && bound.cells[index].is_none() {
            let is_text = parameter.kind == crate::Kind::Value && super::Grammar::of(&line.key).is_none();
            let hint = if is_text { usage() + "; for empty text, write <empty>" } else { usage() };
            let problem = Problem::new(format!("`{name}` needs its `{}`", parameter.name), hint);
            mistakes.at_cell(row, column_of(index), problem);
        }
    }
    if signature.needs_result() && bound.result.is_none() {
        let problem = Problem::new(format!("`{name}` needs a variable for its result"), usage());
        mistakes.at_cell(row, column_of(parameters.len()), problem);
    }
    bound
}

fn takes_name(signature: &Signature, index: usize) -> bool {
    signature.parameters.get(index).is_some_and(|parameter| parameter.kind == crate::Kind::Variable)
}

/// The column and parameter index of each caption. The result comes after the last parameter.
fn captioned(line: &Line, signature: &Signature, mistakes: &mut Mistakes) -> Option<Vec<(u32, usize)>> {
    let Some(captions) = &line.captions else { return Some(Vec::new()) };
    let names = || signature.parameters.iter().map(|parameter| parameter.name.as_str());
    let mut found = Vec::new();
    for cell in &captions.cells {
        let caption = key(&cell.text);
        let index = signature.parameters.iter().position(|parameter| {
            let name = key(&parameter.name);
            name == caption || (parameter.need == Need::Rest && caption.strip_suffix('s') == Some(&name))
        });
        let names_result = matches!(caption.trim_start_matches('>'), "variable" | "result");
        let result =
            (signature.returns != Returns::Nothing && names_result).then_some(signature.parameters.len());
        let Some(index) = index.or(result) else {
            let has = if names().count() == 0 { "none".into() } else { listed(names()) };
            let advice =
                format!("if this row is a step, its action is missing; `{}` has {has}", signature.name);
            let message = format!(
                "this row has no action, so it holds captions, and `{}` is not a parameter of `{}` below",
                cell.text, signature.name
            );
            let problem = Problem::new(message, mistakes.suggest(&caption, names(), &advice));
            mistakes.at_cell(captions, cell.column, problem);
            return None;
        };
        found.push((cell.column, index));
    }
    Some(found)
}
