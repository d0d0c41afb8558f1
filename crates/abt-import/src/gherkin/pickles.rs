//! Works out the cases of a feature: backgrounds put in front, and outlines filled in.

use abt_secrets::suggests_secret;

use super::tree::{Argument, Feature, Heading, Rule, Scenario, Step};

/// One case, which Cucumber calls a pickle.
#[derive(Debug)]
pub struct Pickle {
    /// Of the scenario, or of its row of examples.
    pub line: u32,
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
    pub steps: Vec<Step>,
    /// The name, followed by the values that it does not hold. Not every place that shows it masks passwords.
    pub case_name: String,
}

impl Feature {
    pub fn pickles(&self) -> impl Iterator<Item = Pickle> {
        self.scenarios().flat_map(|(rule, scenario)| self.pickles_of(rule, scenario))
    }

    pub(super) fn scenarios(&self) -> impl Iterator<Item = (&Rule, &Scenario)> {
        self.rules.iter().flat_map(|rule| rule.scenarios.iter().map(move |scenario| (rule, scenario)))
    }

    pub(super) fn pickles_of(&self, rule: &Rule, scenario: &Scenario) -> impl Iterator<Item = Pickle> {
        let plain = scenario.examples.is_empty().then(|| self.pickle(rule, scenario, None, &[]));
        let filled = scenario.examples.iter().flat_map(move |examples| {
            examples.table.iter().skip(1).map(move |(line, cells)| {
                let values: Vec<_> = examples.table[0].1.iter().zip(cells).collect();
                Pickle { line: *line, ..self.pickle(rule, scenario, Some(&examples.heading), &values) }
            })
        });
        plain.into_iter().chain(filled)
    }

    pub(super) fn pickle(
        &self,
        rule: &Rule,
        scenario: &Scenario,
        examples: Option<&Heading>,
        values: &[(&String, &String)],
    ) -> Pickle {
        let own = &scenario.heading;
        let outer = (!std::ptr::eq(rule, &self.rules[0])).then_some(&self.rules[0]);
        let backgrounds = outer.into_iter().chain([rule]).flat_map(|rule| &rule.background);
        let before =
            backgrounds.flat_map(|background| &background.steps).filter(|_| !scenario.steps.is_empty());
        let headings = [&self.heading, &rule.heading, own].into_iter().chain(examples);
        let rule_name = (!rule.heading.name.is_empty()).then(|| format!("Rule: {}.", rule.heading.name));
        Pickle {
            line: own.line,
            name: fill(&own.name, values),
            description: rule_name.iter().chain(&own.description).cloned().collect::<Vec<_>>().join(" "),
            tags: headings.flat_map(|heading| &heading.tags).cloned().collect(),
            steps: before.cloned().chain(scenario.steps.iter().map(|step| fill_step(step, values))).collect(),
            case_name: case_name(&own.name, values),
        }
    }
}

fn case_name(name: &str, values: &[(&String, &String)]) -> String {
    let is_secret = |column: &str| suggests_secret(column) || abt_secrets::mentions_secret(column);
    let shown: Vec<_> = values.iter().copied().filter(|(column, _)| !is_secret(column)).collect();
    let unnamed = shown.iter().filter(|(column, _)| !name.contains(&format!("<{column}>")));
    let unnamed: Vec<String> = unnamed.map(|(column, value)| format!("{column}={value}")).collect();
    let name = fill(name, &shown);
    if unnamed.is_empty() { name } else { format!("{name} ({})", unnamed.join(", ")) }
}

fn fill_step(step: &Step, values: &[(&String, &String)]) -> Step {
    let mut step = step.clone();
    step.text = fill(&step.text, values);
    for argument in &mut step.arguments {
        match argument {
            Argument::Text(text) => *text = fill(text, values),
            Argument::Table(rows) => {
                rows.iter_mut().flat_map(|(_, cells)| cells).for_each(|cell| *cell = fill(cell, values));
            }
        }
    }
    step
}

/// In one pass, so that a value that looks like `<column>` stays what it is.
fn fill(text: &str, values: &[(&String, &String)]) -> String {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('<') {
        let found = values.iter().find_map(|(column, value)| {
            Some((value.as_str(), after.strip_prefix(column.as_str())?.strip_prefix('>')?))
        });
        let (value, after) = found.unwrap_or(("<", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled + rest
}
