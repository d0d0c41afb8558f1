//! Going to pages.

use abt::{Context, Result, action};

/// Opens an address, and waits until its page has loaded. An address such as `/orders` is relative to the base URL.
///
/// ```abt
/// navigate    | /orders
/// check title | Orders
/// ```
///
/// Group: Go to pages and tabs
/// Keywords: go to, open page, visit, website, url, load, start, browse
#[action(phrase = "I open {address}", phrase = "I go to {address}")]
async fn navigate(cx: &mut Context, #[address] address: &str) -> Result {
    let url = cx.url(address).map_err(|error| error.about("address"))?;
    Ok(cx.page().await?.navigate(&url).await?)
}
