//! The states, attributes and numbers of controls.

use abt::browser::{Expected, State};
use abt::{Control, Error, FromCell, Result, Value, action};
use regex::Regex;

use crate::cells::choice;

struct Condition(State, bool);

impl FromCell for Condition {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let conditions = [
            ("enabled", (State::Enabled, true)),
            ("disabled", (State::Enabled, false)),
            ("editable", (State::Editable, true)),
            ("read-only", (State::Editable, false)),
            ("checked", (State::Checked, true)),
            ("unchecked", (State::Checked, false)),
            ("focused", (State::Focused, true)),
            ("unfocused", (State::Focused, false)),
            ("required", (State::Required, true)),
            ("optional", (State::Required, false)),
            ("valid", (State::Valid, true)),
            ("invalid", (State::Valid, false)),
            ("expanded", (State::Expanded, true)),
            ("collapsed", (State::Expanded, false)),
            ("selected", (State::Selected, true)),
            ("unselected", (State::Selected, false)),
        ];
        choice(value, &conditions).map(|(state, is)| Self(state, is))
    }
}

/// Checks the state of a control.
///
/// The states are enabled, disabled, editable, read-only, checked, unchecked, focused, unfocused, required,
/// optional, valid, invalid, expanded, collapsed, selected and unselected.
///
/// ```abt
/// check state | Pay | disabled
/// ```
///
/// Group: Check what the page shows
/// Keywords: button disabled, button enabled, greyed out, checkbox ticked, ticked, read only, focused, required
#[action]
async fn check_state(control: Control, state: Condition) -> Result {
    control.check_state(state.0, state.1).await
}

/// Keeps the value of a control's HTML attribute, such as `href`, in a variable.
///
/// ```abt
/// get attribute | Help | href | >>address
/// navigate      | #address
/// ```
///
/// Group: Keep and compare values
/// Keywords: read link, href
#[action]
async fn get_attribute(control: Control, attribute: &str) -> Result<String> {
    let value = control.attribute(attribute).await?;
    value.ok_or_else(|| Error::new(format!("the control has no attribute `{attribute}`")).about("attribute"))
}

/// Checks the whole value of a control's HTML attribute.
///
/// ```abt
/// check attribute | Help | href | /help
/// ```
///
/// Group: Check what the page shows
/// Keywords: link target, link points, href, src, alt, class, placeholder
#[action]
async fn check_attribute(control: Control, attribute: &str, expected: String) -> Result {
    control.check_attribute(attribute, &Expected::Exactly(expected)).await
}

/// Checks a control's HTML attribute against a regular expression, which may match any part of it.
///
/// ```abt
/// check attribute matches | Help | href | help$
/// ```
///
/// Group: Check what the page shows
/// Keywords: regex
#[action]
async fn check_attribute_matches(control: Control, attribute: &str, pattern: Regex) -> Result {
    control.check_attribute(attribute, &Expected::Pattern(pattern)).await
}

/// Checks a CSS property as the browser has worked it out, such as `color` and `rgb(255, 0, 0)`.
///
/// ```abt
/// check style | id=total | font-weight | 700
/// ```
///
/// Group: Check what the page shows
/// Keywords: colour, font, background, css, bold, red
#[action]
async fn check_style(control: Control, property: &str, expected: String) -> Result {
    control.check_style(property, &Expected::Exactly(expected)).await
}

/// Keeps the number of visible controls that match in a variable. It may be 0.
///
/// ```abt
/// get count | css=.product | >>before
/// ```
///
/// Group: Keep and compare values
/// Keywords: count elements, how many
#[action(accepts_absence)]
async fn get_count(control: Control) -> Result<usize> {
    control.count().await
}

/// Checks how many visible controls match.
///
/// ```abt
/// check count | css=.product | 2
/// ```
///
/// Group: Check what the page shows
/// Keywords: how many elements, number of results, number of elements
#[action(accepts_absence)]
async fn check_count(control: Control, #[shown] expected: usize) -> Result {
    control.check_count(expected).await
}
