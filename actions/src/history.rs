//! The browser's history, and the page's address and title.

use abt::browser::Expected;
use abt::{Context, Result, action};
use regex::Regex;

use crate::checks::Sought;

/// Presses the browser's Back button.
///
/// ```abt
/// click       | Orders
/// go back
/// check title | Shop
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: previous page, history, return
#[action]
async fn go_back(cx: &mut Context) -> Result {
    Ok(cx.page().await?.back().await?)
}

/// Presses the browser's Forward button.
///
/// ```abt
/// click       | Orders
/// go back
/// go forward
/// check title | Orders
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: next page, history
#[action]
async fn go_forward(cx: &mut Context) -> Result {
    Ok(cx.page().await?.forward().await?)
}

/// Loads the page again.
///
/// ```abt
/// refresh
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: reload page, F5
#[action]
async fn refresh(cx: &mut Context) -> Result {
    Ok(cx.page().await?.refresh().await?)
}

/// Keeps the page's whole address in a variable.
///
/// ```abt
/// get url | >>address
/// ```
///
/// Group: Keep and compare values
/// Keywords: read address, remember, current address
#[action]
async fn get_url(cx: &mut Context) -> Result<String> {
    Ok(cx.page().await?.url().await?)
}

/// Checks the page's whole address. One such as `/orders` is relative to the base URL.
///
/// ```abt
/// click     | Orders
/// check url | /orders
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: address, redirected, location
#[action]
async fn check_url(cx: &mut Context, expected: String) -> Result {
    let whole = cx.url(&expected).unwrap_or(expected);
    Ok(cx.page().await?.check_url(&Expected::Exactly(whole)).await?)
}

/// Checks that the page's address contains a text.
///
/// ```abt
/// click              | Orders
/// check url contains | orders
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: part of address
#[action]
async fn check_url_contains(cx: &mut Context, text: Sought) -> Result {
    Ok(cx.page().await?.check_url(&Expected::Containing(text.0)).await?)
}

/// Checks the page's address against a regular expression, which may match any part of it.
///
/// ```abt
/// navigate          | /orders/17
/// check url matches | /orders/\d+$
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: regex, address
#[action]
async fn check_url_matches(cx: &mut Context, pattern: Regex) -> Result {
    Ok(cx.page().await?.check_url(&Expected::Pattern(pattern)).await?)
}

/// Keeps the page's title in a variable.
///
/// ```abt
/// get title | >>title
/// ```
///
/// Group: Keep and compare values
/// Keywords: read, remember
#[action]
async fn get_title(cx: &mut Context) -> Result<String> {
    Ok(cx.page().await?.title().await?)
}

/// Checks that the page's title contains a text.
///
/// ```abt
/// navigate             | /orders/17
/// check title contains | Order 17
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: part of title
#[action]
async fn check_title_contains(cx: &mut Context, #[shown] text: Sought) -> Result {
    Ok(cx.page().await?.check_title(&Expected::Containing(text.0)).await?)
}

/// Checks the page's title against a regular expression, which may match any part of it.
///
/// ```abt
/// check title matches | ^(Shop|Store)$
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: regex
#[action]
async fn check_title_matches(cx: &mut Context, #[shown] pattern: Regex) -> Result {
    Ok(cx.page().await?.check_title(&Expected::Pattern(pattern)).await?)
}
