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
#[action]
async fn check_text_contains(control: Control, #[shown] text: Sought) -> Result {
    control.check_text_is(&Expected::Containing(text.0)).await.map(drop)
}

/// Checks that a control is there and does not show a text, once the page has come to rest.
#[action]
async fn check_text_lacks(control: Control, #[shown] text: Sought) -> Result {
    control.check_text_is(&not(Expected::Containing(text.0))).await.map(drop)
}

/// Checks that a control's whole text is not this one, once the page has come to rest.
#[action]
async fn check_text_differs(control: Control, #[shown] text: String) -> Result {
    control.check_text_is(&not(Expected::Exactly(text))).await.map(drop)
}

/// Checks a control's whole text against wildcards: `*` is any characters and `?` is one, as in `Order * saved`.
#[action]
async fn check_text_like(control: Control, #[shown] pattern: Wildcards) -> Result {
    control.check_text_is(&pattern.0).await.map(drop)
}

/// Checks a control's text against a regular expression, which may match any part of it.
#[action]
async fn check_text_matches(control: Control, #[shown] pattern: Regex) -> Result {
    control.check_text_is(&Expected::Pattern(pattern)).await.map(drop)
}

/// Checks that a regular expression matches no part of a control's text, once the page has come to rest.
#[action]
async fn check_text_does_not_match(control: Control, #[shown] pattern: Regex) -> Result {
    control.check_text_is(&not(Expected::Pattern(pattern))).await.map(drop)
}

/// Checks that a field does not hold this value, once the page has come to rest.
#[action]
async fn check_value_differs(control: Control, value: Value) -> Result {
    control.check_does_not_hold(&value).await
}

/// Checks what a field holds against a regular expression, which may match any part of it.
#[action]
async fn check_value_matches(control: Control, pattern: Regex) -> Result {
    control.check_value_is(&Expected::Pattern(pattern)).await.map(drop)
}

/// Checks that a regular expression matches some part of the page's visible text.
///
/// A variable gets that part or, if the pattern has brackets as in `Order (\d+)`, what the first pair has matched.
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
#[action]
fn check_not_equal(actual: &str, other: String) -> Result {
    check(actual, not(Expected::Exactly(other)))
}

/// Checks that a value contains a text.
#[action]
fn check_contains(actual: &str, text: Sought) -> Result {
    check(actual, Expected::Containing(text.0))
}

/// Checks a value against a regular expression, which may match any part of it.
#[action]
fn check_matches(actual: &str, pattern: Regex) -> Result {
    check(actual, Expected::Pattern(pattern))
}
