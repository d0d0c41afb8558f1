//! What several families of words share.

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
