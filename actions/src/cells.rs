//! What several families of words share.

use std::ops::Range;

use abt::browser::Expected;
use abt::{Error, Result, Value, name};

pub fn not(expected: Expected) -> Expected {
    Expected::Not(Box::new(expected))
}

/// Reads a cell that holds one of a few words.
pub fn choice<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T> {
    let key = name::key(value.as_str());
    choices.iter().find(|(word, _)| *word == key).map(|(_, chosen)| *chosen).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
        Error::new(format!("`{value}` is not one of the choices"))
            .with_hint(format!("write one of: {}", words.join(", ")))
    })
}

/// A row that has lost a blank cell would send its status as the body, and expect nothing.
pub fn refuse_status_as_body(body: Option<&str>, has_status: bool, statuses: Range<u16>) -> Result {
    match body.and_then(|body| body.trim().parse().ok()).filter(|status| statuses.contains(status)) {
        Some(status) if !has_status => Err(Error::new(format!("`{status}` stands in the cell for the body"))
            .with_hint("for a status, move it one cell to the right; for a body, give a status too")
            .about("body")),
        _ => Ok(()),
    }
}
