//! `abt run`.

use std::path::PathBuf;

use super::arguments::{Capabilities, Choice, Input};
use crate::project::Project;
use crate::running::{Request, Runner, has_screen};
use crate::settings::{Count, Settings, Text};
use crate::{Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The folder for the results [default: a new one under reports]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also shows the cases that pass, and every step
    #[arg(long, short)]
    verbose: bool,
    /// Runs again each time that a workbook is saved, on a browser that stays warm
    #[arg(long)]
    watch: bool,
    /// Shows the browser, runs one case at a time, and waits for Enter at each failure
    #[arg(long)]
    pause: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    capabilities: Capabilities,
}

pub fn main(mut args: Args) -> Result<Exit> {
    args.settings = args.capabilities.added_to(args.settings);
    if args.pause {
        args.settings.workers = Some(Text(Count(1)));
        args.settings.headed = args.settings.headed.or(has_screen().then_some(true));
    }
    let project = Project::find()?;
    let request = args.choice.apply(args.input.request(&project, args.settings)?)?;
    let request = Request { out: args.out, verbose: args.verbose, pauses: args.pause, ..request };
    if args.watch {
        return Runner::new(project)?.watch(&request);
    }
    Ok(Runner::new(project)?.check_and_run(&request)?.exit)
}
