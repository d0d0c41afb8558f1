//! Tabs and pop-up windows.

use abt::{Context, Result, action};

/// Waits for a tab or pop-up, and goes on in it.
///
/// Name it by its title, by a part of its title or address, or by its number from 1. With no name, it is
/// the newest one. When it closes, the rows go on in the tab that they came from.
///
/// ```abt
/// click               | Help
/// switch to tab       | Help
/// check page contains | How can we help?
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: other window, popup, change tab
#[action]
async fn switch_to_tab(cx: &mut Context, tab: Option<String>) -> Result {
    Ok(cx.page().await?.switch_tab(tab.as_deref()).await?)
}

/// Opens an address in a new tab, which shares the cookies of the others, and goes on in it.
///
/// ```abt
/// open tab    | /help
/// check title | Help
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: new window, second tab
#[action]
async fn open_tab(cx: &mut Context, address: &str) -> Result {
    let url = cx.url(address).map_err(|error| error.about("address"))?;
    let page = cx.page().await?;
    page.open_tab().await?;
    Ok(page.navigate(&url).await?)
}

/// Closes the current tab, and goes on in the one before it.
///
/// ```abt
/// open tab    | /help
/// close tab
/// check title | Shop
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: close window, close popup, close pop-up
#[action]
async fn close_tab(cx: &mut Context) -> Result {
    Ok(cx.page().await?.close_tab().await?)
}

/// Checks how many tabs and pop-ups are open.
///
/// ```abt
/// click           | Help
/// check tab count | 2
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: number of windows, new tab opened, popup opened
#[action]
async fn check_tab_count(cx: &mut Context, expected: usize) -> Result {
    Ok(cx.page().await?.check_tab_count(expected).await?)
}
