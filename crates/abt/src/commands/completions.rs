//! `abt completions`.

use clap::CommandFactory;

use crate::terminal::say;
use crate::{Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn main(args: Args) -> Result<Exit> {
    // A project's own program has a name of its own.
    let program = std::env::current_exe()?;
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), name, &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Passed)
}
