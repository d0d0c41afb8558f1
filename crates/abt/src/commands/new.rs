//! `abt new`.

use std::path::PathBuf;

use abt_author::template;

use crate::files::has_extension;
use crate::project::Project;
use crate::terminal::say;
use crate::{Error, Exit, Result, words};

#[derive(clap::Args)]
pub struct Args {
    /// An .xlsx file, or just a name for one in the project's clusters folder
    #[arg(value_name = "NAME")]
    path: PathBuf,
}

pub fn main(Args { mut path }: Args) -> Result<Exit> {
    let project = Project::find()?;
    if !has_extension(&path, "xlsx") {
        if abt_sheet::is_workbook(&path) {
            let error = Error::new("only an .xlsx workbook can have the list of actions and the colours");
            return Err(error.with_hint("end its name in .xlsx"));
        }
        if path.components().count() == 1 && project.root.join("clusters").is_dir() {
            path = project.root.join("clusters").join(path);
        }
        path.as_mut_os_string().push(".xlsx");
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    template::write(&path, &name, &template::starter_rows(), &words::all(&project)?)?;
    say(format_args!("Made {}.", path.display()));
    Ok(Exit::Passed)
}
