//! Checks of what a page shows. Each waits until it holds, up to the timeout.

use abt::browser::Expected;
use abt::name::fold;
use abt::{Column, Context, Control, Error, FromCell, Result, Row, Table, Value, action};

/// Text to look for, which would be found anywhere if it were empty.
pub struct Sought(pub String);

impl FromCell for Sought {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        if value.as_str().trim().is_empty() {
            return Err(
                Error::new("empty text cannot be searched for").with_hint("give the text to look for")
            );
        }
        Ok(Self(value.to_string()))
    }
}

/// Checks the whole visible text of a control.
#[action(phrase = "the text of {control} is {expected}")]
async fn check_text(control: Control, #[shown] expected: &str) -> Result {
    control.check_text(expected).await
}

/// Checks what a field holds.
#[action(phrase = "the value of {control} is {expected}")]
async fn check_value(control: Control, #[typed] expected: Value) -> Result {
    control.check_holds(&expected).await
}

/// Checks that a control is visible.
#[action(phrase = "{control} is visible")]
async fn check_exists(control: Control) -> Result {
    control.check_exists().await
}

/// Checks that a control is not visible, once the page has come to rest.
#[action(accepts_absence, phrase = "{control} is not visible")]
async fn check_absent(control: Control) -> Result {
    control.check_absent().await
}

/// Checks that the page shows this text somewhere.
#[action(phrase = "I see {text}", phrase = "I should see {text}")]
async fn check_page_contains(cx: &mut Context, #[shown] text: Sought) -> Result {
    Ok(cx.page().await?.check_contains(&text.0).await?)
}

/// Checks that the page shows this text nowhere, once it has come to rest.
#[action(phrase = "I do not see {text}", phrase = "I should not see {text}")]
async fn check_page_lacks(cx: &mut Context, #[shown] text: Sought) -> Result {
    Ok(cx.page().await?.check_lacks(&text.0).await?)
}

/// Checks the page's whole title.
#[action(phrase = "the title is {expected}")]
async fn check_title(cx: &mut Context, #[shown] expected: String) -> Result {
    Ok(cx.page().await?.check_title(&Expected::Exactly(expected)).await?)
}

/// Checks that a control's text is in a column of a table, and keeps that row.
///
/// After `>>q1`, the row's other columns are `#q1.answer` and so on.
#[action]
async fn match_row(control: Control, table: Table, column: Column) -> Result<Row> {
    let texts: Vec<String> = table.column(&column.0)?.iter().map(|value| fold(value.as_str())).collect();
    let shown = fold(&control.check_text_is(&Expected::OneOf(texts.clone())).await?);
    // The browser also accepts the capitals that only a style sheet adds.
    let same = |text: &String| *text == shown;
    let index = texts
        .iter()
        .position(same)
        .or(texts.iter().position(|text| text.to_lowercase() == shown.to_lowercase()));
    let index =
        index.ok_or_else(|| Error::failed(format!("`{shown}` is in no row of `{}`", table.name())))?;
    Ok(table.row(index, &texts[index]))
}
