//! A project: the folder of the nearest abt.toml, and the settings in it.

use std::path::{Path, PathBuf};

use abt_engine::{Registry, WordSettings};
use serde_json::Value as Json;
use toml_edit::{Document, Item, TableLike};

use crate::name::{key, listed, suggest};
use crate::settings::Settings;
use crate::{Error, Result};

pub const FILE_NAME: &str = "abt.toml";

#[derive(Default)]
pub struct Project {
    /// From the current folder. Empty where that is the project's, or there is none.
    pub root: PathBuf,
    settings: Settings,
}

impl Project {
    /// The folder of the abt.toml in the current folder or above it, as a path from here.
    pub fn find_root() -> Result<Option<PathBuf>> {
        let depth = std::env::current_dir()?.ancestors().position(|folder| folder.join(FILE_NAME).is_file());
        Ok(depth.map(|depth| std::iter::repeat_n("..", depth).collect()))
    }

    pub fn find() -> Result<Self> {
        let Some(root) = Self::find_root()? else { return Ok(Self::default()) };
        let file = root.join(FILE_NAME);
        let mut settings = parse(&read(&file)?, &file)?;
        settings.relative_to(&root);
        Ok(Self { root, settings })
    }

    /// The settings of a named environment, over those of the whole project.
    pub fn settings(&self, environment: Option<&str>) -> Result<Settings> {
        let (environments, mut settings) = (&self.settings.environments, self.settings.clone());
        if let Some(name) = environment {
            let (_, own) = environments.iter().find(|(own, _)| key(own) == key(name)).ok_or_else(|| {
                let hint = match environments.len() {
                    0 => format!("add a section [environments.{name}] to {FILE_NAME}"),
                    _ => format!("{FILE_NAME} has {}", listed(environments.keys().map(String::as_str))),
                };
                Error::new(format!("there is no environment `{name}`")).with_hint(hint)
            })?;
            settings = own.clone().over(&settings);
        }
        settings.reports.get_or_insert_with(|| self.root.join("reports"));
        if settings.paths.is_empty() && self.root.join("clusters").is_dir() {
            settings.paths.push(self.root.join("clusters"));
        }
        Ok(settings)
    }
}

pub fn read(file: &Path) -> Result<String> {
    std::fs::read_to_string(file)
        .map_err(|error| Error::new(format!("cannot read {}: {error}", file.display())))
}

/// Whether the project has action words in Rust, and this is not the program that holds them.
pub fn lacks_own_words(root: &Path) -> bool {
    root.join("actions/src/main.rs").is_file() && !Registry::has_project_words()
}

pub fn parse(text: &str, file: &Path) -> Result<Settings> {
    let source = Source { text, file };
    // The usual message quotes the line, which may hold a password.
    let wrong = |span, message: &str| Error::new(format!("{}: {}", source.place(span), message.trim()));
    let document = Document::parse(text).map_err(|error| wrong(error.span(), error.message()))?;
    let unfit = |error: toml_edit::de::Error| wrong(error.span(), error.message());
    let mut settings: Settings = toml_edit::de::from_str(text).map_err(unfit)?;
    let values: Json = toml_edit::de::from_str(text).map_err(unfit)?;
    settings.words = source.word_settings(document.as_table(), &values)?;
    settings.words.check()?;
    for (name, environment) in &mut settings.environments {
        if !environment.environments.is_empty() {
            let message = format!("{}: an environment cannot have environments of its own", file.display());
            return Err(Error::new(message));
        }
        if let Some(table) = document["environments"][name].as_table_like() {
            environment.words = source.word_settings(table, &values["environments"][name])?;
            environment.words.clone().over(&settings.words).check()?;
        }
    }
    Ok(settings)
}

struct Source<'a> {
    text: &'a str,
    file: &'a Path,
}

impl Source<'_> {
    fn place(&self, span: Option<std::ops::Range<usize>>) -> String {
        let before = &self.text.as_bytes()[..span.map_or(0, |span| span.start)];
        format!("{}:{}", self.file.display(), before.iter().filter(|byte| **byte == b'\n').count() + 1)
    }

    /// The entries of a table that are not abt's own. `values` holds the same table.
    fn word_settings(&self, table: &dyn TableLike, values: &Json) -> Result<WordSettings> {
        let (own, declared) = (Settings::own(), Settings::of_words());
        let own = own.iter().map(|(name, _)| name.trim_end_matches(".NAME")).chain(["environments"]);
        let declared = declared.iter().map(|(name, _)| name.as_str());
        let place = |table: &dyn TableLike, name| self.place(table.key(name).and_then(toml_edit::Key::span));
        let mut settings = WordSettings::default();
        for (name, item) in table.iter().filter(|(name, _)| own.clone().all(|own| own != *name)) {
            let may_be_for_other_words = || lacks_own_words(self.file.parent().unwrap_or(Path::new("")));
            if declared.clone().all(|declared| declared != name) && !may_be_for_other_words() {
                let error = Error::new(format!("{}: there is no setting `{name}`", place(table, name)));
                return Err(error.with_hint(suggest(name, own.chain(declared), "`abt config` lists them")));
            }
            settings.set(name, values[name].clone());
            settings.set_place(name, None, place(table, name));
            if let Some(inner) = Item::as_table_like(item) {
                inner.iter().for_each(|(key, _)| settings.set_place(name, Some(key), place(inner, key)));
            }
        }
        Ok(settings)
    }
}
