//! Comparing numbers, however they are written.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use abt::{Control, Decimal, Error, FromCell, Result, Value, action};

use crate::amounts::number_in;
use crate::cells::choice;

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

/// Compares the one number that a control shows, such as `Total: $1,250.00`, with another.
///
/// The comparison is equal to, not equal to, less than, at most, more than or at least, or its sign.
/// Numbers that differ by no more than the tolerance count as equal.
///
/// ```abt
/// check number | id=total | at least | 1000
/// ```
///
/// Group: Check what the page shows
/// Keywords: amount, price, total, greater than, less than, more than, at least, at most, approximately
#[action]
async fn check_number(
    control: Control,
    comparison: Comparison,
    expected: Decimal,
    #[default = "0"] tolerance: Decimal,
) -> Result {
    let described = comparison.describe(expected, tolerance);
    let holds =
        move |text: &str| number_in(text).is_ok_and(|actual| comparison.holds(actual, expected, tolerance));
    let checked = control.check_text_that(&described, holds).await;
    checked.map(drop).map_err(|error| match error.actual().map(number_in) {
        Some(Err(doubt)) => error.with_hint(format!("{doubt} Name a smaller control, or use `check text`.")),
        _ => error,
    })
}

/// Compares two numbers, as `check number` does.
///
/// ```abt
/// get count       | css=.product | >>products
/// compare numbers | #products | more than | 1
/// ```
///
/// Group: Keep and compare values
/// Keywords: greater than, less than, bigger, smaller, variable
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
