//! `abt actions`.

use console::style;

use crate::name::key;
use crate::project::Project;
use crate::terminal::{printable, say};
use crate::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Lists only the words that have this text in their name or help
    search: Option<String>,
    /// Writes a web page with every word, those of the language and of the project's workbooks too
    #[arg(long, value_name = "FILE", conflicts_with = "search")]
    html: Option<std::path::PathBuf>,
    /// Takes the libraries of this environment
    #[arg(long = "env", value_name = "NAME", conflicts_with = "html")]
    environment: Option<String>,
}

pub fn main(args: Args) -> Result<Exit> {
    if let Some(file) = &args.html {
        return crate::words::write_reference(file).map(|()| Exit::Passed);
    }
    let registry = crate::words::registry(&Project::find()?.settings(args.environment.as_deref())?)?;
    let search = key(&args.search.unwrap_or_default());
    let mut entries = Vec::new();
    for (signature, word) in registry.words() {
        if !key(&signature.name).contains(&search) && !key(&word.help).contains(&search) {
            continue;
        }
        let mut lines: Vec<String> =
            word.help.lines().filter(|line| !line.is_empty()).map(printable).collect();
        lines.extend(signature.sets.iter().map(|name| format!("Sets the variable `{name}`.")));
        lines.extend(signature.phrases.iter().map(|phrase| format!("As a phrase: {phrase}")));
        lines.extend((!word.is_built_in()).then(|| format!("Defined {}.", word.origin)));
        entries.push(format!("{}\n    {}", style(signature.usage()).bold(), lines.join("\n    ")));
    }
    if entries.is_empty() {
        return Err(Error::new(format!("no action word mentions `{search}`")));
    }
    say(entries.join("\n\n"));
    Ok(Exit::Passed)
}
