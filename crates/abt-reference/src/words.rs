//! Everything that can stand in the action column, described for testers.

use std::path::Path;

use abt_cluster::name::key;
use abt_cluster::{Plan, Signature, grammar_words};

#[derive(Clone, Debug)]
pub struct Word {
    pub signature: Signature,
    /// Paragraphs with an empty line between them, and `code` in backticks.
    pub help: String,
    /// The group that it is listed in.
    pub family: String,
}

/// One word and its help on each line.
const GRAMMAR_HELP: &str = include_str!("../templates/grammar.txt");

impl Word {
    /// The headings and the other words of the language itself.
    pub fn of_grammar() -> Vec<Self> {
        let describe = |(signature, is_heading): (&Signature, bool)| {
            let help =
                GRAMMAR_HELP.lines().find_map(|line| line.strip_prefix(&signature.name)?.strip_prefix(": "));
            let family = if is_heading { "Headings" } else { "Other words of the language" };
            Self {
                signature: signature.clone(),
                help: help.unwrap_or_default().into(),
                family: family.into(),
            }
        };
        grammar_words().map(describe).collect()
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
            Self { signature, help, family: format!("From {file}") }
        };
        definitions.map(describe).collect()
    }

    /// The cells that follow the action.
    pub fn parameters(&self) -> Vec<String> {
        self.signature.usage().split(" | ").skip(1).map(str::to_owned).collect()
    }

    /// Its paragraphs, each on one line. The rows of an example keep their own lines.
    pub fn paragraphs(&self) -> Vec<String> {
        let unwrap = |paragraph: &str| {
            let lines: Vec<&str> =
                paragraph.lines().map(str::trim).filter(|line| !line.starts_with("```")).collect();
            lines.join(if lines.iter().all(|line| line.contains(" | ")) { "\n" } else { " " })
        };
        self.help.split("\n\n").map(unwrap).filter(|paragraph| !paragraph.is_empty()).collect()
    }
}
