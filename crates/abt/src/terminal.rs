//! Writing to the terminal. A closed pipe, as after `| head`, is no reason to stop.

use std::fmt::Display;
use std::io::{self, Write};

use console::style;

use crate::Error;

pub fn say(text: impl Display) {
    writeln!(io::stdout(), "{text}").ok();
}

pub fn warn(text: impl Display) {
    writeln!(io::stderr(), "{text}").ok();
}

pub fn complain(error: &Error) {
    let lines: Vec<String> = error.to_string().lines().map(printable).collect();
    warn(format_args!("{}: {}", style("error").for_stderr().red().bold(), lines.join("\n")));
}

/// Text from a cell, in which nothing can move the cursor or turn the line around.
pub fn printable(text: &str) -> String {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() }).collect()
}
