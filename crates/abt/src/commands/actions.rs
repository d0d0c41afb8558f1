//! `abt actions`.

use abt_engine::Registry;
use abt_reference::{Index, Word};
use console::style;

use crate::name::key;
use crate::project::Project;
use crate::terminal::{printable, say};
use crate::{Error, Exit, Result, words};

/// The words that have the very text in their name or help follow these.
const MOST_BY_NEED: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// What you want to do, such as "pick from a list". Lists the words that fit, with examples
    #[arg(value_name = "TEXT")]
    need: Vec<String>,
    /// Writes a web page with every word, those of the language and of the project's workbooks too
    #[arg(long, value_name = "FILE", conflicts_with = "need")]
    html: Option<std::path::PathBuf>,
    /// Takes the libraries of this environment
    #[arg(long = "env", value_name = "NAME", conflicts_with = "html")]
    environment: Option<String>,
}

pub fn main(args: Args) -> Result<Exit> {
    if let Some(file) = &args.html {
        return words::write_reference(file).map(|()| Exit::Passed);
    }
    let settings = Project::find()?.settings(args.environment.as_deref())?;
    let registry = words::registry(&settings)?;
    let need = key(&args.need.join(" "));
    if need.is_empty() {
        let words = registry.words().map(|(signature, word)| Word::new(signature.clone(), &word.help, ""));
        say(words.map(|word| entry(&word, &registry)).collect::<Vec<_>>().join("\n\n"));
        return Ok(Exit::Passed);
    }
    let words = words::of(&registry, &words::plan(&settings, &registry));
    let mut found = Index::new(&words).find(&need);
    found.truncate(MOST_BY_NEED);
    let mentions = |word: &Word| key(&word.signature.name).contains(&need) || key(&word.help).contains(&need);
    found.extend(
        (0..words.len())
            .filter(|index| mentions(&words[*index]) && !found.contains(index))
            .collect::<Vec<_>>(),
    );
    if found.is_empty() {
        let error = Error::new(format!("no action word fits `{}`", printable(&need)));
        return Err(
            error.with_hint("say it in other words, or look through `abt actions --html actions.html`")
        );
    }
    let with_example = |word: &Word| {
        let rows = word.example_lines().into_iter().map(|row| format!("\n        {}", printable(&row)));
        let heading = if word.example.is_empty() { "" } else { "\n    Example:" };
        format!("{}{heading}{}", entry(word, &registry), rows.collect::<String>())
    };
    say(found.into_iter().map(|index| with_example(&words[index])).collect::<Vec<_>>().join("\n\n"));
    Ok(Exit::Passed)
}

fn entry(Word { signature, help, .. }: &Word, registry: &Registry) -> String {
    let mut lines: Vec<String> = help.lines().filter(|line| !line.is_empty()).map(Into::into).collect();
    lines.extend(signature.sets.iter().map(|name| format!("Sets the variable `{name}`.")));
    lines.extend(signature.phrases.iter().map(|phrase| format!("As a phrase: {phrase}")));
    let own = registry.words().find(|(other, word)| other.name == signature.name && !word.is_built_in());
    lines.extend(own.map(|(_, word)| format!("Defined {}.", word.origin)));
    let lines: Vec<String> = lines.iter().map(|line| printable(line)).collect();
    format!("{}\n    {}", style(printable(&signature.usage())).bold(), lines.join("\n    "))
}
