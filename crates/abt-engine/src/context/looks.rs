//! Where a word finds an approved picture, and how it puts a look in the report. Only `abt approve` writes such a picture.

use std::path::{Path, PathBuf};

use abt_journal::{Look, approve_command};

use super::Context;
use crate::error::{Error, Result};
use crate::job::looks;

/// The PNG files of a look that is not the approved one.
pub struct LookPictures {
    /// This is what `abt approve` takes.
    pub actual: Vec<u8>,
    pub approved: Option<Vec<u8>>,
    pub difference: Option<Vec<u8>>,
    /// Then `abt approve` refuses it.
    pub kept_changing: bool,
}

impl Context {
    /// The file of a look's approved picture, which need not exist. `variant` is that of the page's look.
    ///
    /// Mark the parameter that gives `name` with `#[look]`, so that the picture counts as used when its row does not run.
    pub fn approved_look(&self, name: &str, variant: &str) -> Result<PathBuf> {
        self.mask().add_title(name);
        if self.mask().masked(name) != name {
            let error = Error::new(
                "the name of this look holds a secret, and would give it away as the name of a file",
            );
            return Err(error.with_hint("give the look another name"));
        }
        let file = looks::file(Path::new(&*self.log.place().file), name, variant);
        let file =
            file.ok_or_else(|| Error::new(format!("`{variant}` is no browser, system and viewport")))?;
        self.job.run.looks.note_file(&file);
        Ok(file)
    }

    /// Tells the report and `abt approve` of the step's look. One that passed has no pictures.
    pub fn report_look(&mut self, name: &str, variant: &str, pictures: Option<LookPictures>) -> Result {
        let mut look = Look {
            name: name.into(),
            variant: variant.into(),
            workbook: self.workbook_in_project(),
            ..Look::default()
        };
        if let Some(LookPictures { actual, approved, difference, kept_changing }) = pictures {
            look.kept_changing = kept_changing;
            let save = |png: Option<Vec<u8>>| {
                png.map(|png| self.job.run.attachments.save("look.png", &png)).transpose()
            };
            (look.actual, look.approved, look.difference) =
                (save(Some(actual))?, save(approved)?, save(difference)?);
        }
        self.log.current().look = Some(Box::new(look));
        Ok(())
    }

    /// The command that approves the looks of this case.
    pub fn approve_command(&self) -> String {
        approve_command(&self.job.run.options.out.display().to_string(), None, &self.name)
    }

    /// A path that also holds in another copy of the project.
    fn workbook_in_project(&self) -> String {
        let given = PathBuf::from(&*self.log.place().file);
        let inside = || {
            let root = Path::new(".").join(&self.job.part.settings.folder).canonicalize().ok()?;
            let folder = Path::new(".").join(given.parent()?).canonicalize().ok()?;
            Some(folder.strip_prefix(root).ok()?.join(given.file_name()?))
        };
        inside()
            .unwrap_or_else(|| given.clone())
            .display()
            .to_string()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}
