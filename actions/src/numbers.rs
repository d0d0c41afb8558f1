//! Comparing numbers, however they are written.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::sync::LazyLock;

use abt::{Control, Decimal, Error, FromCell, Result, Value, action};
use regex::Regex;

use crate::cells::{choice, judged};

/// Spreadsheets take a cell that starts with `=` for a formula, so each sign has words too.
const COMPARISONS: &[(&str, &[Ordering])] = &[
    ("equal to", &[Equal]),
    ("not equal to", &[Less, Greater]),
    ("less than", &[Less]),
    ("at most", &[Less, Equal]),
    ("more than", &[Greater]),
    ("at least", &[Greater, Equal]),
    ("=", &[Equal]),
    ("<>", &[Less, Greater]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];

struct Comparison(&'static [Ordering]);

impl FromCell for Comparison {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        choice(value, COMPARISONS).map(Self)
    }
}

impl Comparison {
    fn holds(&self, actual: Decimal, expected: Decimal, tolerance: Decimal) -> bool {
        let is_near = actual.checked_sub(expected).is_some_and(|difference| difference.abs() <= tolerance);
        self.0.contains(&if is_near { Equal } else { actual.cmp(&expected) })
    }

    fn describe(&self, expected: Decimal, tolerance: Decimal) -> String {
        let words = COMPARISONS.iter().find(|(_, orders)| *orders == self.0).map_or("", |(words, _)| words);
        let margin = if tolerance.is_zero() { String::new() } else { format!(", give or take {tolerance}") };
        format!("a number {words} {expected}{margin}")
    }
}

/// The text's number if it is one, or holds just one: `Total: $1,250.00`.
fn number_in(text: &str) -> Option<Decimal> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\B[-−])?\p{Sc}?(\B\.)?\d+([.,']\d+| \d{3}\b)*%?").expect("a valid pattern")
    });
    Value::from(text).number().ok().or_else(|| match NUMBER.find_iter(text).collect::<Vec<_>>()[..] {
        [only] => Value::from(only.as_str().replace('−', "-")).number().ok(),
        _ => None,
    })
}

/// Compares the one number that a control shows, such as `Total: $1,250.00`, with another.
///
/// The comparison is equal to, not equal to, less than, at most, more than or at least, or its sign.
/// Numbers that differ by no more than the tolerance count as equal.
#[action]
async fn check_number(
    control: Control,
    comparison: Comparison,
    expected: Decimal,
    #[default = "0"] tolerance: Decimal,
) -> Result {
    let holds =
        |text: &str| number_in(text).is_some_and(|actual| comparison.holds(actual, expected, tolerance));
    let checked =
        control.on_page().await?.check_text_that(&comparison.describe(expected, tolerance), holds).await;
    judged(checked.map_err(|error| match error.actual.as_deref().map(number_in) {
        Some(None) => {
            error.with_hint("The text does not hold exactly one number that can be read in only one way.")
        }
        _ => error,
    }))
}

/// Compares two numbers, as `check number` does.
#[action]
fn compare_numbers(
    actual: Decimal,
    comparison: Comparison,
    expected: Decimal,
    #[default = "0"] tolerance: Decimal,
) -> Result {
    if comparison.holds(actual, expected, tolerance) {
        return Ok(());
    }
    Err(Error::mismatch("the number is not as expected", comparison.describe(expected, tolerance), actual))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_one_number_of_a_text() {
        let found = |text| number_in(text).map(|number| number.normalize().to_string());
        assert_eq!(found("Total: $1,250.00.").as_deref(), Some("1250"));
        assert_eq!(found("Balance -$5 today").as_deref(), Some("-5"));
        assert_eq!(found("Order A-17").as_deref(), Some("17"));
        assert_eq!(found("3 of 10"), None);
        assert_eq!(found("none"), None);
    }
}
