//! HTML and CSS against their standards, by the Nu Html Checker.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use abt_browser::{Error, Result};
use serde::Deserialize;
use tokio::process::Command;

use super::Source;
use crate::secrets::private_folder;
use crate::tools::java;

const LIMIT: Duration = Duration::from_secs(120);

pub struct Complaint {
    /// The index of its source.
    pub source: usize,
    pub line: u32,
    pub message: String,
    pub is_css: bool,
}

#[derive(Deserialize)]
struct Output {
    messages: Vec<Message>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    r#type: String,
    url: String,
    message: String,
    last_line: u32,
    extract: String,
    hilite_start: usize,
    hilite_length: usize,
}

/// The first source is the page, and the others are its style sheets. The checker reads copies, and makes no request.
pub async fn check(checker: &Path, sources: &[Source]) -> Result<Vec<Complaint>> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::action(format!("The HTML checker could not run: {cause}"));
    let folder = private_folder().map_err(|error| failed(&error))?;
    let names: Vec<String> = (0..sources.len())
        .map(|index| format!("source-{index}.{}", if index == 0 { "html" } else { "css" }))
        .collect();
    let mut command = Command::new(java()?);
    // Its schemas need a deep stack, and a run this short is over before optimising pays.
    command
        .args(["-Xss4m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-jar"])
        .arg(checker);
    command.args([
        "--format",
        "json",
        "--stdout",
        "--errors-only",
        "--also-check-css",
        "--no-langdetect",
        "--exit-zero-always",
    ]);
    for (name, source) in names.iter().zip(sources) {
        // The mark says that the copy is UTF-8, whatever the server's header said of the original.
        let mark = if name.ends_with(".html") { "\u{feff}" } else { "" };
        let path = folder.path().join(name);
        tokio::fs::write(&path, format!("{mark}{}", source.text)).await.map_err(|error| failed(&error))?;
        command.arg(path);
    }
    let output = tokio::time::timeout(LIMIT, command.stdin(Stdio::null()).kill_on_drop(true).output()).await;
    let output = output.map_err(|_| failed(&"it took too long."))?.map_err(|error| failed(&error))?;
    let Output { messages } = serde_json::from_slice(&output.stdout).map_err(|_| {
        failed(&String::from_utf8_lossy(&output.stderr).lines().take(2).collect::<Vec<_>>().join(" "))
            .with_hint("It needs Java 17 or later.")
    })?;
    if let Some(trouble) = messages.iter().find(|message| message.r#type == "non-document-error") {
        return Err(failed(&trouble.message));
    }
    let complaint = |message: Message| {
        let source = names.iter().position(|name| message.url.ends_with(name))?;
        let line = line_of(&message, &sources[source].text);
        let text = message.message.strip_prefix("CSS: ");
        Some(Complaint {
            source,
            line,
            is_css: text.is_some(),
            message: text.unwrap_or(&message.message).trim().into(),
        })
    };
    let is_about_the_copy =
        |message: &Message| message.message.contains("disagrees with the actual encoding");
    Ok(messages.into_iter().filter(|message| !is_about_the_copy(message)).filter_map(complaint).collect())
}

/// The checker's count is sometimes a line short, so its extract is looked up near that line.
fn line_of(message: &Message, text: &str) -> u32 {
    let before =
        message.extract.encode_utf16().take((message.hilite_start + message.hilite_length).saturating_sub(1));
    let breaks = before.filter(|unit| *unit == u16::from(b'\n')).count();
    let has_extract_around = |line: &u32| {
        let mut lines = text.lines().skip((*line as usize).saturating_sub(breaks + 1));
        message.extract.lines().all(|part| lines.next().is_some_and(|line| line.contains(part)))
    };
    (message.last_line..=message.last_line + 1).find(has_extract_around).unwrap_or(message.last_line)
}
