//! The browser's history, and the page's address and title.

use abt::browser::Expected;
use abt::{Context, Result, action};
use regex::Regex;

use crate::checks::Sought;

/// Presses the browser's Back button.
#[action]
async fn go_back(cx: &mut Context) -> Result {
    Ok(cx.page().await?.back().await?)
}

/// Presses the browser's Forward button.
#[action]
async fn go_forward(cx: &mut Context) -> Result {
    Ok(cx.page().await?.forward().await?)
}

/// Loads the page again.
#[action]
async fn refresh(cx: &mut Context) -> Result {
    Ok(cx.page().await?.refresh().await?)
}

/// Keeps the page's whole address in a variable.
#[action]
async fn get_url(cx: &mut Context) -> Result<String> {
    Ok(cx.page().await?.url().await?)
}

/// Checks the page's whole address. One such as `/orders` is relative to the base URL.
#[action]
async fn check_url(cx: &mut Context, expected: String) -> Result {
    let whole = cx.url(&expected).unwrap_or(expected);
    Ok(cx.page().await?.check_url(&Expected::Exactly(whole)).await?)
}

/// Checks that the page's address contains a text.
#[action]
async fn check_url_contains(cx: &mut Context, text: Sought) -> Result {
    Ok(cx.page().await?.check_url(&Expected::Containing(text.0)).await?)
}

/// Checks the page's address against a regular expression, which may match any part of it.
#[action]
async fn check_url_matches(cx: &mut Context, pattern: Regex) -> Result {
    Ok(cx.page().await?.check_url(&Expected::Pattern(pattern)).await?)
}

/// Keeps the page's title in a variable.
#[action]
async fn get_title(cx: &mut Context) -> Result<String> {
    Ok(cx.page().await?.title().await?)
}

/// Checks that the page's title contains a text.
#[action]
async fn check_title_contains(cx: &mut Context, #[shown] text: Sought) -> Result {
    Ok(cx.page().await?.check_title(&Expected::Containing(text.0)).await?)
}

/// Checks the page's title against a regular expression, which may match any part of it.
#[action]
async fn check_title_matches(cx: &mut Context, #[shown] pattern: Regex) -> Result {
    Ok(cx.page().await?.check_title(&Expected::Pattern(pattern)).await?)
}
