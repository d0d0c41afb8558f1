//! What can be wrong with an outline, though Gherkin accepts it.

use std::collections::HashSet;

use abt_cluster::name::closest;

use super::tree::{Argument, Scenario};
use crate::Fault;
use crate::book::{MOST_BYTES, too_large};

/// Of the names that match nothing, so many are searched for a slip.
const MOST_COMPARED: usize = 50;

pub fn check(scenario: &Scenario) -> Result<(), Fault> {
    let holes = holes(scenario);
    let names: HashSet<&str> = holes.iter().map(|(_, name)| *name).collect();
    for examples in &scenario.examples {
        let Some(((line, columns), rows)) = examples.table.split_first() else { continue };
        let longest = rows.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(0);
        if holes.len().saturating_mul(longest) > MOST_BYTES {
            return Err(too_large(*line));
        }
        // Left as it is, `I do not see <nmae>` would always hold.
        let unused = columns.iter().map(String::as_str).filter(|column| !names.contains(column));
        let unused: Vec<&str> = unused.take(MOST_COMPARED).collect();
        let unknown = holes.iter().filter(|(_, name)| !columns.iter().any(|column| column == name));
        for (own_line, name) in unknown.take(MOST_COMPARED) {
            if let Some(column) = closest(name, unused.iter().copied()) {
                let message = format!("the examples in line {line} have no column `{name}`");
                return Err(Fault::new(*own_line, message, format!("did you mean `<{column}>`?")));
            }
        }
    }
    Ok(())
}

/// Each name between `<` and `>`, with its line.
fn holes(scenario: &Scenario) -> Vec<(u32, &str)> {
    let mut texts = vec![(scenario.heading.line, &scenario.heading.name)];
    for step in &scenario.steps {
        texts.push((step.line, &step.text));
        for argument in &step.arguments {
            match argument {
                Argument::Text(text) => texts.push((step.line, text)),
                Argument::Table(rows) => {
                    texts
                        .extend(rows.iter().flat_map(|(line, cells)| cells.iter().map(|cell| (*line, cell))));
                }
            }
        }
    }
    let parts =
        texts.into_iter().flat_map(|(line, text)| text.split('<').skip(1).map(move |part| (line, part)));
    parts.filter_map(|(line, part)| Some((line, part.split_once('>')?.0))).collect()
}
