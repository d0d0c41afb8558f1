//! Requests and the user's browser have the same cookies, whether or not it is open yet.

use abt::browser::Cookie;
use abt::{Context, Result};
use reqwest::header::{HeaderMap, SET_COOKIE};
use url::Url;

pub async fn header_for(cx: &Context, url: &Url) -> Result<String> {
    let header = match cx.page_if_open() {
        Some(page) => page.cookie_header(url.as_str()).await?,
        None => cx.saved_state().cookie_header(url),
    };
    cx.mask().add_header("cookie", &header);
    Ok(header)
}

pub async fn keep(cx: &Context, url: &Url, headers: &HeaderMap) -> Result {
    let given = headers.get_all(SET_COOKIE).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
    let cookies: Vec<_> = given.filter_map(|header| Cookie::from_header(&header, url)).collect();
    if cookies.is_empty() {
        return Ok(());
    }
    cookies.iter().for_each(|cookie| cx.mask().add_cookie(&cookie.name, &cookie.value));
    match cx.page_if_open() {
        Some(page) => page.keep_cookies(url, &cookies).await?,
        None => cx.change_saved_state(|state| state.keep_cookies(url, &cookies)),
    }
    Ok(())
}
