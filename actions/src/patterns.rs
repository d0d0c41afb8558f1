//! Checks that take a part of a text, wildcards or a regular expression.

use abt::browser::{Expected, fold};
use abt::{Context, Control, Error, FromCell, Result, Value, action};
use regex::Regex;

use crate::cells::not;
use crate::checks::Sought;

/// A whole text in which `*` stands for any characters and `?` for one.
pub struct Wildcards(pub Expected);

impl FromCell for Wildcards {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let text = fold(value.as_str());
        if !text.contains(['*', '?']) {
            return Ok(Self(Expected::Exactly(text)));
        }
        let pattern = regex::escape(&text).replace(r"\*", ".*").replace(r"\?", ".");
        Ok(Self(Expected::Pattern(Regex::new(&format!("^{pattern}$"))?)))
    }
}

/// Checks that a control's visible text contains a text.
///
/// ```abt
/// check text contains | id=total | 1,250
/// ```
///
/// Group: Check what the page shows
/// Keywords: part of text, substring, includes
#[action]
async fn check_text_contains(control: Control, #[shown] text: Sought) -> Result {
    control.check_text_is(&Expected::Containing(text.0)).await.map(drop)
}

/// Checks that a control is there and does not show a text, once the page has come to rest.
///
/// ```abt
/// check text lacks | id=total | NaN
/// ```
///
/// Group: Check what the page shows
/// Keywords: text not contain
#[action]
async fn check_text_lacks(control: Control, #[shown] text: Sought) -> Result {
    control.check_text_is(&not(Expected::Containing(text.0))).await.map(drop)
}

/// Checks that a control's whole text is not this one, once the page has come to rest.
///
/// ```abt
/// check text differs | id=total | Total: $0.00
/// ```
///
/// Group: Check what the page shows
/// Keywords: text changed, different
#[action]
async fn check_text_differs(control: Control, #[shown] text: String) -> Result {
    control.check_text_is(&not(Expected::Exactly(text))).await.map(drop)
}

/// Checks a control's whole text against wildcards: `*` is any characters and `?` is one, as in `Order * saved`.
///
/// ```abt
/// check text like | id=news | Order * is on its way
/// ```
///
/// Group: Check what the page shows
/// Keywords: wildcard, starts with, ends with, begins
#[action]
async fn check_text_like(control: Control, #[shown] pattern: Wildcards) -> Result {
    control.check_text_is(&pattern.0).await.map(drop)
}

/// Checks a control's text against a regular expression, which may match any part of it.
///
/// ```abt
/// check text matches | id=total | \$[\d,]+\.\d\d$
/// ```
///
/// Group: Check what the page shows
/// Keywords: regex, format
#[action]
async fn check_text_matches(control: Control, #[shown] pattern: Regex) -> Result {
    control.check_text_is(&Expected::Pattern(pattern)).await.map(drop)
}

/// Checks that a regular expression matches no part of a control's text, once the page has come to rest.
///
/// ```abt
/// check text does not match | id=total | -\$
/// ```
///
/// Group: Check what the page shows
/// Keywords: regex
#[action]
async fn check_text_does_not_match(control: Control, #[shown] pattern: Regex) -> Result {
    control.check_text_is(&not(Expected::Pattern(pattern))).await.map(drop)
}

/// Checks that a field does not hold this value, once the page has come to rest.
///
/// ```abt
/// check value differs | Coupon | <empty>
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: field changed, field not empty
#[action]
async fn check_value_differs(control: Control, value: Value) -> Result {
    control.check_does_not_hold(&value).await
}

/// Checks what a field holds against a regular expression, which may match any part of it.
///
/// ```abt
/// check value matches | Coupon | ^[A-Z]+\d\d$
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: regex, format
#[action]
async fn check_value_matches(control: Control, pattern: Regex) -> Result {
    control.check_value_is(&Expected::Pattern(pattern)).await.map(drop)
}

/// Checks that a regular expression matches some part of the page's visible text.
///
/// A variable gets that part or, if the pattern has brackets as in `Order (\d+)`, what the first pair has matched.
///
/// ```abt
/// check page matches | Order (\d+) is on its way | >>number
/// ```
///
/// Group: Check what the page shows
/// Keywords: regex, extract from page
#[action]
async fn check_page_matches(cx: &mut Context, #[shown] pattern: Regex) -> Result<String> {
    Ok(cx.page().await?.check_matches(&pattern).await?)
}

fn check(actual: &str, expected: Expected) -> Result {
    if expected.matches(actual) {
        Ok(())
    } else {
        Err(Error::mismatch("the value is not as expected", expected, actual))
    }
}

/// Checks that two values are not the same text.
///
/// ```abt
/// get text        | id=price | >>price
/// check not equal | #price | $0.00
/// ```
///
/// Group: Keep and compare values
/// Keywords: two values differ, different, variable
#[action]
fn check_not_equal(actual: &str, other: String) -> Result {
    check(actual, not(Expected::Exactly(other)))
}

/// Checks that a value contains a text.
///
/// ```abt
/// get url        | >>address
/// check contains | #address | http
/// ```
///
/// Group: Keep and compare values
/// Keywords: variable, substring
#[action]
fn check_contains(actual: &str, text: Sought) -> Result {
    check(actual, Expected::Containing(text.0))
}

/// Checks a value against a regular expression, which may match any part of it.
///
/// ```abt
/// get value     | Coupon | >>coupon
/// check matches | #coupon | \d\d$
/// ```
///
/// Group: Keep and compare values
/// Keywords: variable, regex
#[action]
fn check_matches(actual: &str, pattern: Regex) -> Result {
    check(actual, Expected::Pattern(pattern))
}
