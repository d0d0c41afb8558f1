//! The cookies of the current page's site.

use std::time::{Duration, Instant};

use abt::browser::Cookie;
use abt::{Context, Error, Result, action};

use crate::credentials::hide_cookie;

const PAUSE: Duration = Duration::from_millis(50);

async fn value_of(cx: &Context, name: &str) -> Result<Option<String>> {
    let page = cx.page().await?;
    let url = page.url().await?;
    let found =
        page.cookies().await?.into_iter().find(|cookie| cookie.name == name && cookie.belongs_to(&url));
    // A cookie that the page's own scripts may not read is, as a rule, a session key.
    match &found {
        Some(cookie) if cookie.http_only => cx.hide(&cookie.value),
        Some(cookie) => hide_cookie(cx, name, &cookie.value),
        None => {}
    }
    Ok(found.map(|cookie| cookie.value))
}

/// Sets a cookie for the site of the current page. It takes effect with the next request.
#[action]
async fn set_cookie(cx: &mut Context, name: String, value: String) -> Result {
    hide_cookie(cx, &name, &value);
    Ok(cx.page().await?.set_cookie(&Cookie { name, value, ..Cookie::default() }).await?)
}

/// Keeps a cookie's value in a variable.
#[action]
async fn get_cookie(cx: &mut Context, name: &str) -> Result<String> {
    value_of(cx, name).await?.ok_or_else(|| Error::new(format!("the site has no cookie `{name}`")))
}

/// Lets the page come to rest, then asks until `judge` is content with the cookie's value.
async fn wait_for(cx: &Context, name: &str, judge: impl Fn(Option<String>) -> Result) -> Result {
    cx.page().await?.settle().await?;
    let start = Instant::now();
    loop {
        match judge(value_of(cx, name).await?) {
            Err(_) if start.elapsed() < cx.timeout() => tokio::time::sleep(PAUSE).await,
            verdict => return verdict,
        }
    }
}

/// Checks that the site has a cookie and, if a value is given, that it has this value.
#[action]
async fn check_cookie(cx: &mut Context, name: &str, expected: Option<String>) -> Result {
    let judge = |actual: Option<String>| match (actual, &expected) {
        (None, _) => Err(Error::failed(format!("the site has no cookie `{name}`"))),
        (Some(actual), Some(expected)) if actual != *expected => {
            Err(Error::mismatch(format!("the cookie `{name}` has another value"), expected, actual))
        }
        _ => Ok(()),
    };
    wait_for(cx, name, judge).await
}

/// Checks that the site has no cookie of this name, once the page has come to rest.
#[action]
async fn check_cookie_absent(cx: &mut Context, name: &str) -> Result {
    let judge = |actual: Option<String>| match actual {
        Some(_) => Err(Error::failed(format!("the site has a cookie `{name}`"))),
        None => Ok(()),
    };
    wait_for(cx, name, judge).await
}

/// Deletes the cookies of this name.
#[action]
async fn delete_cookie(cx: &mut Context, name: &str) -> Result {
    Ok(cx.page().await?.delete_cookies(Some(name)).await?)
}

/// Deletes every cookie.
#[action]
async fn delete_all_cookies(cx: &mut Context) -> Result {
    Ok(cx.page().await?.delete_cookies(None).await?)
}
