//! `abt import`.

use std::path::{Path, PathBuf};

use abt_import::Faults;

use crate::files::has_extension;
use crate::terminal::{count, say};
use crate::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    /// A .feature file
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The workbook to write
    #[arg(long, value_name = "BOOK.xlsx")]
    out: PathBuf,
    /// Replaces the workbook if it exists
    #[arg(long, alias = "force")]
    overwrite: bool,
}

pub fn main(Args { file, out, overwrite }: Args) -> Result<Exit> {
    if !has_extension(&out, "xlsx") {
        return Err(
            Error::new("abt writes only .xlsx workbooks").with_hint("end the name after --out in .xlsx")
        );
    }
    if out.exists() && !overwrite {
        let error = Error::new(format!("{} already exists", out.display()));
        return Err(error.with_hint("choose another name, or add --overwrite to replace it"));
    }
    let book = abt_import::read(&file).map_err(|faults| described(&file, faults))?;
    let marked = book.marked();
    book.write(&out, overwrite).map_err(|problem| Error::new(problem.message).with_hint(problem.hint))?;
    say(format_args!("Wrote {}, with {} marked `to do`.", out.display(), count(marked, "row")));
    if marked > 0 {
        say(format_args!("`abt check {}` lists them until they are dealt with.", out.display()));
    }
    Ok(Exit::Passed)
}

fn described(file: &Path, faults: Faults) -> Error {
    let lines = faults.0.iter().map(|fault| match fault.line {
        0 => format!("{}: {}", file.display(), fault.problem),
        line => format!("{}:{line}: {}", file.display(), fault.problem),
    });
    Error::new(lines.collect::<Vec<_>>().join("\n"))
}
