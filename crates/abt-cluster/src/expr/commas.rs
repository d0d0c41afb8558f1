//! Tells a decimal comma from one that separates values, and refuses where it could be either.

use abt_sheet::Problem;

use super::quotes::{QUOTES, closes};

/// What an expression has shown of its way to write numbers.
#[derive(Default)]
pub struct Notation {
    /// As in Excel, a comma between digits is then a decimal comma.
    pub has_semicolons: bool,
    /// The first number with a decimal comma, as written.
    pub decimal_comma: Option<String>,
    /// It has a decimal point, or a comma that separates.
    pub is_english: bool,
}

impl Notation {
    pub fn of(expression: &str) -> Self {
        let mut rest = expression.chars();
        while let Some(c) = rest.next() {
            match c {
                ';' => return Self { has_semicolons: true, ..Self::default() },
                '[' => drop(rest.find(|c| *c == ']')),
                opening if QUOTES.contains(&opening) => drop(rest.find(|c| closes(opening, *c))),
                _ => {}
            }
        }
        Self::default()
    }

    /// The same number with a point. `written` is digits, commas and points, with a comma among them.
    pub fn with_point(&mut self, written: &str) -> Result<String, Problem> {
        let (whole, fraction) = written.split_once(',').unwrap_or((written, ""));
        let could_be_thousands = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
        if could_be_thousands || whole.contains('.') || fraction.contains([',', '.']) {
            return Err(doubt(written));
        }
        self.decimal_comma.get_or_insert_with(|| written.into());
        Ok(format!("{whole}.{fraction}"))
    }

    pub fn check_is_consistent(&self) -> Result<(), Problem> {
        self.decimal_comma.as_ref().filter(|_| self.is_english).map_or(Ok(()), |number| Err(doubt(number)))
    }
}

/// Of a function that takes any count of numbers, so that one too many would go unnoticed.
///
/// `commas` has the text before and after each comma between its values.
pub fn check_list(commas: &[(&str, &str)]) -> Result<(), Problem> {
    let is_digit = |c: char| c.is_ascii_digit();
    let has_spaced = commas.iter().any(|(_, after)| after.starts_with(char::is_whitespace));
    for (before, after) in commas {
        let whole = &before[before.trim_end_matches(is_digit).len()..];
        let fraction = &after[..after.len() - after.trim_start_matches(is_digit).len()];
        let ends_a_name =
            before[..before.len() - whole.len()].ends_with(|c: char| c.is_alphabetic() || c == '_');
        let is_padded = fraction.len() > 1 && fraction.starts_with('0');
        if !whole.is_empty() && !fraction.is_empty() && !ends_a_name && (has_spaced || is_padded) {
            return Err(doubt(&format!("{whole},{fraction}")));
        }
    }
    Ok(())
}

pub fn doubt(number: &str) -> Problem {
    Problem::new(
        format!(
            "a comma in `{number}` could be a decimal comma, or stand between thousands or between two values"
        ),
        "write decimals after a point and thousands with no mark, and put a space after a comma between values",
    )
}
