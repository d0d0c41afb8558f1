//! Selenium IDE's recordings: HTML scripts and suites, and .side projects.

mod commands;
mod dialogs;
mod flow;
mod html;
mod keys;
mod locators;
mod merge;
mod queries;
mod scripts;
mod sheets;
mod side;
mod tidy;
mod translator;
mod windows;

use std::path::Path;

use crate::{Book, Fault, source};

#[derive(Default)]
pub struct Project {
    scripts: Vec<Script>,
    suites: Vec<Suite>,
    /// Its scripts come from several files.
    is_scattered: bool,
}

struct Suite {
    name: String,
    is_parallel: bool,
    /// Indexes into [`Project::scripts`].
    scripts: Vec<usize>,
}

#[derive(Default)]
struct Script {
    name: String,
    line: u32,
    base_url: String,
    /// It is from a .side project, where `${x}` in a script is a variable and texts are no patterns.
    is_side: bool,
    commands: Vec<Command>,
    /// Why it could not be read.
    fault: Option<String>,
}

#[derive(Clone, Default)]
struct Command {
    line: u32,
    /// As it is written. A comment has none, and has its text as the target.
    name: String,
    target: String,
    value: String,
    /// The name under which a .side command keeps the window that it opens.
    opens: Option<String>,
    /// Why it needs no row, where that depends on the commands around it.
    is_idle: Option<&'static str>,
    /// For a command that reads or closes a dialog.
    reply: Option<dialogs::Reply>,
}

impl Command {
    fn comment(line: u32, text: &str) -> Self {
        Self { line, target: text.into(), ..Self::default() }
    }

    /// Every action waits for the page that it opens, so `AndWait` changes nothing.
    fn key(&self) -> String {
        let key = self.name.to_lowercase();
        key.strip_suffix("andwait").unwrap_or(&key).into()
    }
}

impl Project {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        if source::extension(path) == "side" { side::read(path) } else { html::read(path) }
    }

    pub fn append(&mut self, other: Self) {
        self.is_scattered |= other.is_scattered || !self.scripts.is_empty();
        for mut suite in other.suites {
            suite.scripts.iter_mut().for_each(|index| *index += self.scripts.len());
            self.suites.push(suite);
        }
        self.scripts.extend(other.scripts);
    }

    /// `game` is the name of the game that all recordings are to be merged into.
    pub fn into_book(mut self, game: Option<&str>) -> Result<Book, Fault> {
        self.scripts.iter_mut().for_each(|script| tidy::tidy(&mut script.commands));
        sheets::book(&self, game)
    }
}
