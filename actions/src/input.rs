//! What a person does with the mouse and the keyboard.

use abt::browser::Keys;
use abt::{Context, Control, Result, Value, action};

/// Types a value into a field, in place of what is there. `<empty>` clears the field.
#[action(
    phrase = "I enter {value} in {control}",
    phrase = "I enter {value} into {control}",
    phrase = "I fill in {control} with {value}"
)]
async fn enter(control: Control, value: Value) -> Result {
    control.enter(value).await
}

/// Types a text where the focus is, and replaces nothing.
#[action(phrase = "I type {text}")]
async fn r#type(cx: &mut Context, text: &str) -> Result {
    Ok(cx.page().await?.type_text(text).await?)
}

/// Chooses an option of a list by its text.
#[action(phrase = "I select {option} from {control}")]
async fn select(control: Control, #[shown] option: &str) -> Result {
    control.select(option).await
}

/// Turns a checkbox or a radio button `on` or `off`.
#[action(phrase = "I set {control} to {state}")]
async fn set(control: Control, #[shown] state: bool) -> Result {
    control.set(state).await
}

/// Clicks a control, once it is visible, enabled and not covered.
#[action(phrase = "I click {control}")]
async fn click(control: Control) -> Result {
    control.click().await
}

/// Presses keys, such as `Enter` or `Shift+Tab`, where the focus is.
#[action(phrase = "I press {keys}")]
async fn press(cx: &mut Context, #[shown] keys: Keys) -> Result {
    Ok(cx.page().await?.press(&keys).await?)
}
