//! Everything that can stand in the action column, described for testers.

use std::path::Path;

use abt_cluster::name::key;
use abt_cluster::{Plan, Signature, grammar_words};
use serde::Serialize;

use crate::help::Help;

#[derive(Clone, Debug)]
pub struct Word {
    pub signature: Signature,
    /// Paragraphs with an empty line between them, and `code` in backticks.
    pub help: String,
    /// The group that it is listed in.
    pub family: String,
    /// Rows, each with its action first. A defined action has none.
    pub example: Vec<Vec<String>>,
    /// What else a tester may call it.
    pub keywords: Vec<String>,
}

/// A word as a page shows it.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub group: String,
    pub parameters: Vec<String>,
    /// The first of its paragraphs.
    pub summary: String,
    pub paragraphs: Vec<String>,
    pub example: Vec<Vec<String>>,
}

/// Each word is a heading, and its help follows.
const GRAMMAR_HELP: &str = include_str!("../templates/grammar.md");

impl Word {
    /// `help` may hold an example, keywords, and a group that takes the place of `family`.
    pub fn new(signature: Signature, help: &str, family: &str) -> Self {
        let Help { text, example, group, keywords } = Help::parse(help);
        Self { signature, help: text, family: group.unwrap_or_else(|| family.into()), example, keywords }
    }

    /// The headings and the other words of the language itself.
    pub fn of_grammar() -> Vec<Self> {
        let sections = format!("\n{}", GRAMMAR_HELP.replace('\r', ""));
        let describe = |(signature, _): (&Signature, bool)| {
            let heading = format!("\n# {}\n", signature.name);
            let at = sections.find(&heading);
            let help = at.and_then(|at| sections[at + heading.len()..].split("\n# ").next());
            (at, Self::new(signature.clone(), help.unwrap_or_default(), "The language"))
        };
        let mut words: Vec<_> = grammar_words().map(describe).collect();
        words.sort_by_key(|(at, _)| *at);
        words.into_iter().map(|(_, word)| word).collect()
    }

    /// The actions that the plan's workbooks define.
    pub fn defined_in(plan: &Plan) -> Vec<Self> {
        let definitions = plan.routines.iter().filter(|routine| key(&routine.row.action) == "define action");
        let describe = |routine: &abt_cluster::Routine| {
            let place = &routine.row.place;
            let file = Path::new(&*place.file).file_name().unwrap_or_default().to_string_lossy();
            let mut signature = routine.signature.clone();
            for parameter in &mut signature.parameters {
                if abt_secrets::suggests_secret(&parameter.name)
                    && parameter.need != abt_cluster::Need::Required
                {
                    parameter.need = abt_cluster::Need::Optional;
                }
            }
            let help =
                format!("Defined at {place}. Another workbook gets it with a `use` row that names {file}.");
            Self::new(signature, &help, &format!("From {file}"))
        };
        definitions.map(describe).collect()
    }

    pub fn entry(&self) -> Entry {
        let paragraphs = self.paragraphs();
        Entry {
            name: self.signature.name.clone(),
            group: self.family.clone(),
            parameters: self.parameters(),
            summary: paragraphs.first().cloned().unwrap_or_default(),
            paragraphs,
            example: self.example.clone(),
        }
    }

    /// The rows of its example as text, with their second cells in line.
    pub fn example_lines(&self) -> Vec<String> {
        let with_cells = self.example.iter().filter(|cells| cells.len() > 1);
        let width = with_cells.map(|cells| cells[0].chars().count()).max().unwrap_or(0);
        let line = |cells: &Vec<String>| match cells.split_first() {
            Some((action, rest)) if !rest.is_empty() => format!("{action:width$} | {}", rest.join(" | ")),
            _ => cells.concat(),
        };
        self.example.iter().map(line).collect()
    }

    /// The cells that follow the action.
    pub fn parameters(&self) -> Vec<String> {
        self.signature.usage().split(" | ").skip(1).map(str::to_owned).collect()
    }

    /// Its paragraphs, each on one line. Rows with `|` between their cells keep their own lines.
    pub fn paragraphs(&self) -> Vec<String> {
        let unwrap = |paragraph: &str| {
            let lines: Vec<&str> =
                paragraph.lines().map(str::trim).filter(|line| !line.starts_with("```")).collect();
            lines.join(if lines.iter().all(|line| line.contains(" | ")) { "\n" } else { " " })
        };
        self.help.split("\n\n").map(unwrap).filter(|paragraph| !paragraph.is_empty()).collect()
    }
}
