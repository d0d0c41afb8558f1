//! Reads a feature line by line, and goes on after a fault so that all are found at once.

use std::path::Path;

use abt_sheet::is_workbook;

use super::keywords::{Language, Section};
use super::tree::{Argument, Examples, Feature, Heading, Rule, Scenario, Step, Table};
use crate::{Fault, Faults};

const MOST_FAULTS: usize = 20;
const LOOSE_STEP: &str = "this step is in no scenario, and would never run";

pub fn parse(text: &str) -> Result<Feature, Faults> {
    let mut parser = Parser {
        language: Language::named("en").expect("English is in the table"),
        feature: Feature { rules: vec![Rule::default()], ..Feature::default() },
        section: None,
        is_describing: false,
        tags: Vec::new(),
        loose_step: None,
        faults: Vec::new(),
    };
    let mut lines = text.lines().zip(1..);
    while let Some((line, number)) = lines.next().filter(|_| parser.faults.len() < MOST_FAULTS) {
        let taken = match parser.opens_text(line.trim()) {
            Some(fence) => doc_string(line, number, fence, &mut lines).map(|text| parser.add_text(text)),
            None => parser.take(line.trim(), number),
        };
        parser.faults.extend(taken.err());
    }
    if let Some((line, _)) = parser.tags.first() {
        parser.faults.push(Fault::new(*line, "nothing follows these tags", "put them above a scenario"));
    }
    if let Some(line) = parser.loose_step.filter(|_| parser.feature.scenarios().next().is_none()) {
        let hint = format!("put `{}:` and a name above it", parser.language.word_for(Section::Scenario));
        parser.faults.extend(parser.faults.is_empty().then(|| Fault::new(line, LOOSE_STEP, hint)));
    }
    if parser.faults.is_empty() { Ok(parser.feature) } else { Err(Faults(parser.faults)) }
}

struct Parser {
    language: Language,
    feature: Feature,
    /// Of the last heading.
    section: Option<Section>,
    /// Only free text has followed that heading so far.
    is_describing: bool,
    /// Those that wait for their heading, each with its line.
    tags: Vec<(u32, String)>,
    /// The first line of a description that reads as a step.
    loose_step: Option<u32>,
    faults: Vec<Fault>,
}

impl Parser {
    fn take(&mut self, line: &str, number: u32) -> Result<(), Fault> {
        if line.is_empty() {
            return Ok(());
        }
        if let Some(comment) = line.strip_prefix('#') {
            return self.comment(comment, number);
        }
        if line.starts_with('@') {
            return self.add_tags(line, number);
        }
        let heading = self.language.sections(line).find(|(section, _)| self.may_start(*section));
        if let Some((section, name)) = heading {
            self.start(section, name, number);
            return Ok(());
        }
        if !self.tags.is_empty() {
            let message = format!("`{line}` cannot have tags");
            return Err(Fault::new(
                number,
                message,
                "tags stand above a feature, a rule, a scenario or examples",
            ));
        }
        if let Some(((keyword, text), scenario)) = self.language.step(line).zip(self.open_scenario()) {
            scenario.steps.push(Step { line: number, keyword, text: text.into(), arguments: Vec::new() });
            self.is_describing = false;
            return Ok(());
        }
        if let Some(table) = line.starts_with('|').then(|| self.open_table()).flatten() {
            let added = add_row(table, line, number);
            self.is_describing = false;
            return added;
        }
        if self.is_describing { self.describe(line, number) } else { Err(self.misplaced(line, number)) }
    }

    fn comment(&mut self, comment: &str, number: u32) -> Result<(), Fault> {
        let Some((name, value)) = comment.split_once(':') else { return Ok(()) };
        match (name.trim().to_lowercase().as_str(), value.trim()) {
            ("use", path) if is_workbook(Path::new(path)) || path.to_lowercase().ends_with(".map") => {
                self.feature.uses.push((number, path.into()));
            }
            ("language", code) if self.section.is_none() && !code.contains(' ') => {
                self.language = Language::named(code).ok_or_else(|| {
                    let message = format!("Gherkin has no language `{code}`");
                    Fault::new(number, message, "write its code, such as en, fr or de")
                })?;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_tags(&mut self, line: &str, number: u32) -> Result<(), Fault> {
        let is_comment = |(at, _): &(usize, &str)| line[..*at].ends_with(char::is_whitespace);
        let end = line.match_indices('#').find(is_comment).map_or(line.len(), |(at, _)| at);
        for tag in line[..end].split('@').map(str::trim).filter(|tag| !tag.is_empty()) {
            if tag.contains(char::is_whitespace) {
                let message = format!("the tag `@{tag}` has a space in it");
                return Err(Fault::new(number, message, "join its words with -, or start each with @"));
            }
            self.tags.push((number, tag.into()));
        }
        Ok(())
    }

    fn may_start(&self, section: Section) -> bool {
        match section {
            Section::Feature => self.section.is_none(),
            Section::Rule | Section::Scenario => self.section.is_some(),
            Section::Background => {
                self.tags.is_empty() && matches!(self.section, Some(Section::Feature | Section::Rule))
            }
            Section::Examples => matches!(self.section, Some(Section::Scenario | Section::Examples)),
        }
    }

    fn start(&mut self, section: Section, name: &str, line: u32) {
        let tags = self.tags.drain(..).map(|(_, tag)| tag).collect();
        let heading = Heading { line, name: name.into(), tags, description: Vec::new() };
        (self.section, self.is_describing) = (Some(section), true);
        match section {
            Section::Feature => self.feature.heading = heading,
            Section::Rule => self.feature.rules.push(Rule { heading, ..Rule::default() }),
            Section::Background => self.rule().background = Some(Scenario { heading, ..Scenario::default() }),
            Section::Scenario => self.rule().scenarios.push(Scenario { heading, ..Scenario::default() }),
            Section::Examples => {
                let scenario = self.rule().scenarios.last_mut().expect("examples follow a scenario");
                scenario.examples.push(Examples { heading, table: Vec::new() });
            }
        }
    }

    fn rule(&mut self) -> &mut Rule {
        self.feature.rules.last_mut().expect("there is one from the start")
    }

    /// The scenario or the background that takes steps now.
    fn open_scenario(&mut self) -> Option<&mut Scenario> {
        match self.section? {
            Section::Background => self.rule().background.as_mut(),
            Section::Scenario => self.rule().scenarios.last_mut(),
            _ => None,
        }
    }

    fn open_arguments(&mut self) -> Option<&mut Vec<Argument>> {
        Some(&mut self.open_scenario()?.steps.last_mut()?.arguments)
    }

    fn open_table(&mut self) -> Option<&mut Table> {
        if self.section? == Section::Examples {
            return Some(&mut self.rule().scenarios.last_mut()?.examples.last_mut()?.table);
        }
        let arguments = self.open_arguments()?;
        if !arguments.iter().any(|argument| matches!(argument, Argument::Table(_))) {
            arguments.push(Argument::Table(Vec::new()));
        }
        if let Argument::Table(table) = arguments.last_mut()? { Some(table) } else { None }
    }

    /// The fence of the doc string that the line opens.
    fn opens_text(&mut self, line: &str) -> Option<&'static str> {
        let fence = ["\"\"\"", "```"].into_iter().find(|fence| line.starts_with(fence));
        let fence = fence.filter(|_| self.tags.is_empty())?;
        self.open_arguments()?.iter().all(|argument| matches!(argument, Argument::Table(_))).then_some(fence)
    }

    fn add_text(&mut self, text: String) {
        self.open_arguments().expect("a step opened it").push(Argument::Text(text));
    }

    /// Gherkin takes any line below a heading for its description, and so would pass over a mistyped step.
    fn describe(&mut self, line: &str, number: u32) -> Result<(), Fault> {
        let slip = |number, text: &str, word: &str| {
            let message = format!("`{text}` would be taken for a description, and would never run");
            Err(Fault::new(number, message, format!("start it with `{word}`, or reword it if it is one")))
        };
        let is_step = self.language.step(line).is_some_and(|(keyword, _)| keyword != "*");
        self.loose_step = self.loose_step.or(is_step.then_some(number));
        // Gherkin reads `Example:` as a new scenario, and would run the outline above with nothing filled in.
        if self.section == Some(Section::Scenario) && line.starts_with('|') && self.follows_outline() {
            self.heading().description.push(line.into());
            let word = self.language.word_for(Section::Examples);
            let message = "this table would be taken for a description, and would never run";
            return Err(Fault::new(
                number,
                message,
                format!("if it holds examples, write `{word}:` above it"),
            ));
        }
        if self.open_scenario().is_some() {
            if let Some(word) = self.language.mistyped_step(line) {
                return slip(number, line, word);
            }
        } else if is_step && let Some(above) = self.heading().description.pop() {
            if let Some(word) = self.language.mistyped_heading(&above) {
                self.heading().description.push(String::new());
                return slip(number - 1, &above, &format!("{word}:"));
            }
            self.heading().description.push(above);
        }
        self.heading().description.push(line.into());
        Ok(())
    }

    /// Whether the open scenario has only its heading so far, and the one above it has `<values>`.
    fn follows_outline(&mut self) -> bool {
        let [.., above, own] = &self.rule().scenarios[..] else { return false };
        own.heading.description.is_empty() && above.steps.iter().any(|step| step.text.contains('<'))
    }

    /// The heading that a description belongs to. That of examples goes to their scenario.
    fn heading(&mut self) -> &mut Heading {
        if self.section == Some(Section::Feature) {
            return &mut self.feature.heading;
        }
        let Rule { heading, background, scenarios } = self.rule();
        scenarios.last_mut().or(background.as_mut()).map_or(heading, |scenario| &mut scenario.heading)
    }

    fn misplaced(&self, line: &str, number: u32) -> Fault {
        let hint = if self.section.is_none() {
            format!("a feature starts with `{}:` and its name", self.language.word_for(Section::Feature))
        } else if let Some(word) = self.language.mistyped_step(line) {
            format!("a step starts with `{word}` and a space, and stands in a scenario, above its examples")
        } else if self.language.sections(line).next().is_some() {
            "a file has one feature; a background comes before the scenarios, and examples after the steps"
                .into()
        } else if let Some(word) = self.language.mistyped_heading(line) {
            format!("did you mean `{word}:`?")
        } else {
            "start a step with its keyword and a comment with #; a step has at most one table and one text"
                .into()
        };
        Fault::new(number, format!("`{line}` cannot stand here"), hint)
    }
}

fn doc_string<'a>(
    opening: &str,
    number: u32,
    fence: &str,
    lines: &mut impl Iterator<Item = (&'a str, u32)>,
) -> Result<String, Fault> {
    let indent = opening.chars().take_while(|c| c.is_whitespace()).count();
    let escaped: String = fence.chars().flat_map(|c| ['\\', c]).collect();
    let mut content = Vec::new();
    for (line, _) in lines {
        if line.trim_start().starts_with(fence) {
            return Ok(content.join("\n"));
        }
        let margin: usize =
            line.chars().take(indent).take_while(|c| c.is_whitespace()).map(char::len_utf8).sum();
        content.push(line[margin..].replace(&escaped, fence));
    }
    Err(Fault::new(number, "this text is never closed", format!("end it with a line that holds {fence}")))
}

fn add_row(table: &mut Table, line: &str, number: u32) -> Result<(), Fault> {
    let (mut cells, mut cell, mut chars) = (Vec::new(), String::new(), line[1..].chars());
    while let Some(c) = chars.next() {
        match c {
            '|' => cells.push(
                std::mem::take(&mut cell).trim_matches(|c: char| c != '\n' && c.is_whitespace()).into(),
            ),
            '\\' => match chars.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            _ => cell.push(c),
        }
    }
    if let Some((_, first)) = table.first().filter(|(_, first)| first.len() != cells.len()) {
        let message = format!(
            "the number of cells is {} here, and {} in the table's first row",
            cells.len(),
            first.len()
        );
        return Err(Fault::new(number, message, "end every cell with |, and write \\| for a | in a cell"));
    }
    table.push((number, cells));
    Ok(())
}
