//! A project: the folder of the nearest abt.toml, and the settings in it.

use std::path::{Path, PathBuf};

use crate::name::{key, listed};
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

pub fn parse(text: &str, file: &Path) -> Result<Settings> {
    let settings: Settings = toml_edit::de::from_str(text).map_err(|error| {
        // The usual message quotes the line, which may hold a password.
        let line = error
            .span()
            .map_or(0, |span| text.as_bytes()[..span.start].iter().filter(|byte| **byte == b'\n').count());
        Error::new(format!("{}:{}: {}", file.display(), line + 1, error.message().trim()))
    })?;
    if settings.environments.values().any(|environment| !environment.environments.is_empty()) {
        return Err(Error::new(format!(
            "{}: an environment cannot have environments of its own",
            file.display()
        )));
    }
    Ok(settings)
}
