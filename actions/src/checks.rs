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
///
/// ```abt
/// check text | id=total | Total: $1,250.00
/// ```
///
/// Group: Check what the page shows
/// Keywords: label, heading, exact text, says, element
#[action(phrase = "the text of {control} is {expected}")]
async fn check_text(control: Control, #[shown] expected: &str) -> Result {
    control.check_text(expected).await
}

/// Checks what a field holds.
///
/// ```abt
/// enter       | Name | Ann Lee
/// check value | Name | Ann Lee
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: field contains, field holds, input, field empty, selected option, prefilled
#[action(phrase = "the value of {control} is {expected}")]
async fn check_value(control: Control, #[typed] expected: Value) -> Result {
    control.check_holds(&expected).await
}

/// Checks that a control is visible.
///
/// ```abt
/// check exists | Edit in row Bob
/// ```
///
/// Group: Check what the page shows
/// Keywords: visible, present, displayed, shown, appears, wait for element, element
#[action(phrase = "{control} is visible")]
async fn check_exists(control: Control) -> Result {
    control.check_exists().await
}

/// Checks that a control is not visible, once the page has come to rest.
///
/// ```abt
/// click        | Delete in row Bob
/// accept dialog
/// check absent | Edit in row Bob
/// ```
///
/// Group: Check what the page shows
/// Keywords: wait until gone, loading indicator
/// Keywords: not visible, not exist, not present, not shown, hidden, gone, disappears, missing, invisible
/// Keywords: spinner, element
#[action(accepts_absence, phrase = "{control} is not visible")]
async fn check_absent(control: Control) -> Result {
    control.check_absent().await
}

/// Checks that the page shows this text somewhere.
///
/// ```abt
/// click               | Save
/// check page contains | Your changes were saved
/// ```
///
/// Group: Check what the page shows
/// Keywords: see text, text appears, message shown, error message, text on page, wait for text
#[action(phrase = "I see {text}", phrase = "I should see {text}")]
async fn check_page_contains(cx: &mut Context, #[shown] text: Sought) -> Result {
    Ok(cx.page().await?.check_contains(&text.0).await?)
}

/// Checks that the page shows this text nowhere, once it has come to rest.
///
/// ```abt
/// click            | Save
/// check page lacks | Something went wrong
/// ```
///
/// Group: Check what the page shows
/// Keywords: not appear, text not shown, text gone, no error message, not see, not contain, text disappears
#[action(phrase = "I do not see {text}", phrase = "I should not see {text}")]
async fn check_page_lacks(cx: &mut Context, #[shown] text: Sought) -> Result {
    Ok(cx.page().await?.check_lacks(&text.0).await?)
}

/// Checks the page's whole title.
///
/// ```abt
/// check title | Shop
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: page name, right page
#[action(phrase = "the title is {expected}")]
async fn check_title(cx: &mut Context, #[shown] expected: String) -> Result {
    Ok(cx.page().await?.check_title(&Expected::Exactly(expected)).await?)
}

/// Checks that a control's text is in a column of a table, and keeps that row.
///
/// After `>>q1`, the row's other columns are `#q1.answer` and so on.
///
/// ```abt
/// table      | stock
///            | name | price
///            | Desk lamp | $17.50
///            | Chair | $40.00
/// end table
/// test case  | The offer of the day has its price
/// navigate   | /
/// match row  | id=offer | stock | name | >>item
/// check text | id=price | #item.price
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: look up, one of several, random question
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
