//! What a script's commands have in common while they become rows: variables, and marks for what cannot.

use std::collections::HashMap;

use url::Url;

use super::open_windows::Windows;
use super::{Command, Project, Script};
use crate::book::Sheet;
use crate::cells::{Names, fill_in, literal, slot, template, variable, variable_name};

/// The error says why a command has no translation.
pub type Outcome<T = ()> = Result<T, String>;

#[derive(Default)]
pub struct Variables {
    names: Names,
    /// By Selenium's name, in which letter case matters.
    known: HashMap<String, Variable>,
    /// Those that only the translation uses.
    helpers: HashMap<String, String>,
}

struct Variable {
    name: String,
    /// A script gets it as the number, list or object that its text stands for.
    is_typed: bool,
}

pub struct Translator<'a> {
    pub project: &'a Project,
    pub script: &'a Script,
    pub sheet: Sheet,
    pub variables: Variables,
    /// The cluster's.
    pub base_url: Option<Url>,
    pub windows: Windows,
    /// The longest wait that a command asks for, in milliseconds.
    pub timeout: u64,
    /// The scripts whose commands are being written, outermost first.
    pub running: Vec<usize>,
    /// The action for each script that is defined as one.
    pub actions: &'a HashMap<usize, String>,
    /// Of loops, so that each has variables of its own.
    pub depth: usize,
    /// About how many bytes the commands so far have become.
    pub bytes: usize,
    pub commands: usize,
    pub untranslated: usize,
}

impl Variables {
    fn entry(&mut self, theirs: &str) -> &mut Variable {
        let new =
            || Variable { name: self.names.unique(&variable_name(theirs), "variable"), is_typed: false };
        self.known.entry(theirs.into()).or_insert_with(new)
    }

    pub fn read(&mut self, theirs: &str) -> String {
        self.entry(theirs).name.clone()
    }

    pub fn set(&mut self, theirs: &str, is_typed: bool) -> Outcome<String> {
        if theirs.trim().is_empty() || theirs.contains("${") {
            return Err("it needs the plain name of a variable".into());
        }
        self.entry(theirs.trim()).is_typed = is_typed;
        Ok(self.read(theirs.trim()))
    }

    pub fn is_typed(&self, theirs: &str) -> bool {
        self.known.get(theirs).is_some_and(|variable| variable.is_typed)
    }

    /// Splits `order.lines[0]` into a variable that holds an object or a list, and a path in it.
    pub fn split<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let (name, path) = text.split_at(text.find(['.', '['])?);
        (self.is_typed(name) && !self.known.contains_key(text))
            .then_some((name, path.trim_start_matches('.')))
    }

    pub fn helper(&mut self, wanted: &str) -> String {
        let new = || self.names.unique(&variable_name(wanted), "value");
        self.helpers.entry(wanted.into()).or_insert_with(new).clone()
    }
}

impl<'a> Translator<'a> {
    pub fn new(project: &'a Project, actions: &'a HashMap<usize, String>) -> Self {
        Self {
            project,
            script: &project.scripts[0],
            sheet: Sheet::new(""),
            variables: Variables::default(),
            base_url: None,
            windows: Windows::default(),
            timeout: 0,
            running: Vec::new(),
            actions,
            depth: 0,
            bytes: 0,
            commands: 0,
            untranslated: 0,
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.sheet.step(cells);
    }

    /// The text with a slot for each variable. A part of an object is fetched by a row of its own first.
    pub fn text(&mut self, source: &str) -> String {
        if let Some(script) = source.strip_prefix("javascript{").and_then(|rest| rest.strip_suffix('}')) {
            let name = self.variables.helper(&format!("result {}", self.sheet.rows.len()));
            if let Err(why) = self.evaluate(script, Some(&name)) {
                self.sheet.mark(&format!("a `javascript{{…}}` value is not translated: {why}"));
                self.sheet.switched_off("", [source]);
            }
            return slot(&name);
        }
        fill_in(source, |name| match self.variables.split(name) {
            Some((whole, path)) => {
                let (whole, part) =
                    (self.variables.read(whole), self.variables.helper(&name.replace('.', " ")));
                self.row([
                    "get json",
                    &format!("#{}", variable(&whole)),
                    &literal(path),
                    &format!(">>{part}"),
                ]);
                slot(&part)
            }
            None if name == "nbsp" => "\u{a0}".into(),
            None if name == "space" => " ".into(),
            None => slot(&self.variables.read(name)),
        })
    }

    pub fn cell(&mut self, source: &str) -> String {
        template(&self.text(source))
    }

    /// Writes the rows that `write` makes of a command, or else a mark.
    pub fn attempt<T>(
        &mut self,
        command: &Command,
        write: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Option<T> {
        let first_row = self.sheet.at(command.line).rows.len();
        self.commands += 1;
        let outcome = write(self).inspect_err(|why| {
            self.sheet.rows.truncate(first_row);
            self.untranslated += 1;
            // The check prints the mark, and a command's value may be a password.
            self.sheet.at(command.line).mark(&format!("`{}` is not translated: {why}", command.name));
            self.keep_as_comment(command, "");
        });
        outcome.ok()
    }

    pub fn keep_as_comment(&mut self, command: &Command, why: &str) {
        if command.name.is_empty() && command.disabled.is_none() {
            return self.sheet.comment(&command.target);
        }
        let why = if why.is_empty() { String::new() } else { format!("// {why}") };
        let name = command.disabled.as_ref().unwrap_or(&command.name);
        self.sheet.switched_off(name, [&command.target, &command.value, &why]);
    }
}
