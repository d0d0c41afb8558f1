//! Lengths of time, sizes of windows and patterns, as people write them.

use std::time::Duration;

use abt_sheet::{Problem, parse_number};
use rust_decimal::prelude::ToPrimitive;

use crate::name::key;

const LONGEST_SECONDS: f64 = 7.0 * 24.0 * 3600.0;

/// `10` (seconds), `500 ms`, `2 min` or `1.5 h`.
pub fn parse_duration(text: &str) -> Result<Duration, Problem> {
    let spelled = key(text);
    let (number, unit) = spelled.split_at(spelled.find(char::is_alphabetic).unwrap_or(spelled.len()));
    let unit = match unit {
        "ms" | "millisecond" | "milliseconds" => Some(0.001),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3600.0),
        _ => None,
    };
    let seconds = parse_number(number).and_then(|number| Some(number.to_f64()? * unit?));
    seconds
        .filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| {
            Problem::new(
                format!("`{text}` is not a length of time of up to a week"),
                "write seconds, such as 30, or add a unit: 500 ms, 2 min, 1 h",
            )
        })
}

/// `1280x800`.
pub fn parse_viewport(text: &str) -> Result<(u32, u32), Problem> {
    let side = |side: &str| side.trim().parse().ok().filter(|pixels| (100..=10_000).contains(pixels));
    let sides = text.split_once(['x', 'X', '×', '*']);
    sides.and_then(|(width, height)| side(width).zip(side(height))).ok_or_else(|| {
        Problem::new(
            format!("`{text}` is not the size of a window"),
            "write the width and the height in pixels, from 100 to 10000: 1280x800",
        )
    })
}

pub fn parse_pattern(source: &str, ignore_case: bool) -> Result<regex::Regex, Problem> {
    regex::RegexBuilder::new(source).case_insensitive(ignore_case).build().map_err(|error| {
        let cause = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        Problem::new(format!("`{source}` is not a regular expression"), cause)
    })
}
