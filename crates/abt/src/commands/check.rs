//! `abt check`.

use abt_report::count;

use super::arguments::Input;
use crate::project::Project;
use crate::running::Runner;
use crate::settings::Settings;
use crate::terminal::{printable, say};
use crate::{Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Also writes mistakes.xlsx, a copy of the sheets with each mistake marked
    #[arg(long)]
    mark: bool,
    /// The folder for mistakes.xlsx [default: reports]
    #[arg(long, value_name = "DIR", requires = "mark")]
    out: Option<std::path::PathBuf>,
}

pub fn main(args: Args) -> Result<Exit> {
    let project = Project::find()?;
    let request = args.input.request(&project, Settings::default())?;
    let mut runner = Runner::new(project)?;
    let prepared = runner.prepare(&request)?;
    let verdict = prepared.show_mistakes();
    if args.mark {
        let folder = args.out.or(prepared.settings.reports.clone()).unwrap_or_default();
        say(format_args!("Marked copy: {}", prepared.write_marks(&folder)?.display()));
    }
    verdict?;
    for sheet in prepared.parts.iter().flat_map(|part| &part.plan.notes_sheets) {
        say(format_args!("Taken for notes: {}", printable(&sheet.to_string())));
    }
    let warnings = match prepared.mistakes.len() {
        0 => String::new(),
        warnings => format!(", and {}", count(warnings, "warning")),
    };
    let schedule = abt_engine::run::Schedule::new(prepared.parts, 1);
    let (cases, clusters) = (count(schedule.cases(), "case"), count(schedule.clusters().count(), "cluster"));
    say(format_args!("No mistakes{warnings}: {cases} in {clusters}."));
    // The program ends here, and taking a large plan apart would be a sixth of its time.
    std::mem::forget(schedule);
    Ok(Exit::Passed)
}
