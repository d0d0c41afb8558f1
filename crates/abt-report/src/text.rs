//! How texts, times and counts are written in every report.

use std::fmt::{self, Display, Write};

use abt_journal::{Parameter, Status};
use chrono::{DateTime, Local};

/// Text in which characters that would steer a terminal, reorder a line or break XML are shown as symbols.
pub struct Visible<'a>(pub &'a str);

impl Display for Visible<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| write_visible(c, f))
    }
}

/// [`Visible`] text for HTML, SVG or XML, as content or in a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => write_visible(c, f),
        })
    }
}

fn write_visible(c: char, out: &mut impl Write) -> fmt::Result {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' | '\t' => out.write_char(c),
        '\0'..' ' => out.write_char(char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or('?')),
        '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            write!(out, "[U+{:04X}]", u32::from(c))
        }
        _ => out.write_char(c),
    }
}

/// At most `most` characters, with an ellipsis for the rest.
pub fn shorten(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(at, _)| format!("{}…", &text[..at]))
}

/// Of a path that any system wrote.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn duration(ms: u64) -> String {
    let seconds = ms / 1000;
    match seconds {
        0 => format!("{ms} ms"),
        1..60 => format!("{seconds}.{} s", ms % 1000 / 100),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

fn local(ms: u64, format: &str) -> String {
    let moment = i64::try_from(ms).ok().and_then(DateTime::from_timestamp_millis).unwrap_or_default();
    moment.with_timezone(&Local).format(format).to_string()
}

/// `31 Dec 2026, 09:08`
pub fn moment(ms: u64) -> String {
    local(ms, "%-d %b %Y, %H:%M")
}

/// `31 Dec 2026, 09:08:07`
pub fn moment_to_the_second(ms: u64) -> String {
    local(ms, "%-d %b %Y, %H:%M:%S")
}

/// `09:08:07`
pub fn clock(ms: u64) -> String {
    local(ms, "%H:%M:%S")
}

/// That in which moments are written: `UTC+01:00`.
pub fn zone(ms: u64) -> String {
    local(ms, "UTC%:z").replace("+00:00", "")
}

/// ISO 8601, to the millisecond.
pub fn exact_moment(ms: u64) -> String {
    local(ms, "%Y-%m-%dT%H:%M:%S%.3f%:z")
}

pub fn parameters(parameters: &[Parameter]) -> String {
    parameters.iter().map(|each| format!("{}={}", each.name, each.value)).collect::<Vec<_>>().join(", ")
}

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Error => "error",
        Status::Skipped => "skipped",
        Status::Flaky => "flaky",
        Status::KnownBug => "known bug",
    }
}

pub fn is_gherkin_keyword(cell: &str) -> bool {
    matches!(cell.trim(), "Given" | "When" | "Then" | "And" | "But")
}
