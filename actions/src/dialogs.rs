//! The browser's own alert, confirm and prompt dialogs.

use abt::{Context, Result, action};

/// Presses OK in the dialog that the row above opened, and checks its text if one is given.
///
/// The answer is typed into a dialog that asks for text.
///
/// ```abt
/// click         | Delete in row Bob
/// accept dialog | Delete Bob?
/// ```
///
/// Group: Answer dialogs
/// Keywords: OK, confirm, alert, prompt, yes, message box, popup
#[action(phrase = "I accept the dialog", phrase = "I accept the dialog {expected}")]
async fn accept_dialog(
    cx: &mut Context,
    #[shown] expected: Option<String>,
    answer: Option<String>,
) -> Result {
    Ok(cx.page().await?.accept_dialog(expected.as_deref(), answer.as_deref()).await?)
}

/// Presses Cancel in the dialog that the row above opened, and checks its text if one is given.
///
/// ```abt
/// click | Delete in row Bob
/// dismiss dialog
/// ```
///
/// Group: Answer dialogs
/// Keywords: cancel, close alert, close dialog, decline, confirm, message box
#[action(phrase = "I dismiss the dialog", phrase = "I dismiss the dialog {expected}")]
async fn dismiss_dialog(cx: &mut Context, #[shown] expected: Option<String>) -> Result {
    Ok(cx.page().await?.dismiss_dialog(expected.as_deref()).await?)
}
