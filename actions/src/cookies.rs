//! The cookies of the current page's site.

use abt::browser::{self, Cookie};
use abt::{Context, Error, Result, action};

async fn value_of(cx: &Context, name: &str) -> Result<Option<String>> {
    let page = cx.page().await?;
    let url = page.url().await?;
    let found =
        page.cookies().await?.into_iter().find(|cookie| cookie.name == name && cookie.belongs_to(&url));
    // A cookie that the page's own scripts may not read is, as a rule, a session key.
    match &found {
        Some(cookie) if cookie.http_only => cx.hide(&cookie.value),
        Some(cookie) => cx.mask().add_cookie(name, &cookie.value),
        None => {}
    }
    Ok(found.map(|cookie| cookie.value))
}

/// Sets a cookie for the site of the current page. It takes effect with the next request.
///
/// ```abt
/// set cookie | consent | yes
/// refresh
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: add cookie, create
#[action]
async fn set_cookie(cx: &mut Context, name: String, value: String) -> Result {
    cx.mask().add_cookie(&name, &value);
    Ok(cx.page().await?.set_cookie(&Cookie { name, value, ..Cookie::default() }).await?)
}

/// Keeps a cookie's value in a variable.
///
/// ```abt
/// get cookie | basket | >>basket
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: read
#[action]
async fn get_cookie(cx: &mut Context, name: &str) -> Result<String> {
    value_of(cx, name).await?.ok_or_else(|| Error::new(format!("the site has no cookie `{name}`")))
}

async fn check(
    cx: &Context,
    name: &str,
    judge: impl Fn(Option<&Cookie>) -> browser::Result<()> + Send + Sync + 'static,
) -> Result {
    let verdict = cx.page().await?.check_cookie(name, judge).await;
    // To read it is to mask it, if it is a key.
    let read = value_of(cx, name).await;
    verdict?;
    read.map(drop)
}

/// Checks that the site has a cookie and, if a value is given, that it has this value.
///
/// ```abt
/// check cookie | basket | 2
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: cookie exists
#[action]
async fn check_cookie(cx: &mut Context, name: &str, expected: Option<String>) -> Result {
    let (missing, other) =
        (format!("the site has no cookie `{name}`"), format!("the cookie `{name}` has another value"));
    check(cx, name, move |actual| match (actual, &expected) {
        (None, _) => Err(browser::Error::new(browser::ErrorKind::Mismatch, &missing)),
        (Some(actual), Some(expected)) if actual.value != *expected => {
            Err(browser::Error::mismatch(&other, expected, &actual.value))
        }
        _ => Ok(()),
    })
    .await
}

/// Checks that the site has no cookie of this name, once the page has come to rest.
///
/// ```abt
/// check cookie absent | tracking
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: no cookie, cookie gone
#[action]
async fn check_cookie_absent(cx: &mut Context, name: &str) -> Result {
    let present =
        browser::Error::new(browser::ErrorKind::Mismatch, format!("the site has a cookie `{name}`"));
    check(cx, name, move |actual| actual.map_or(Ok(()), |_| Err(present.clone()))).await
}

/// Deletes the cookies of this name.
///
/// ```abt
/// delete cookie | basket
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: remove
#[action]
async fn delete_cookie(cx: &mut Context, name: &str) -> Result {
    Ok(cx.page().await?.delete_cookies(Some(name)).await?)
}

/// Deletes every cookie.
///
/// ```abt
/// delete all cookies
/// refresh
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: clear cookies, sign out, log out
#[action]
async fn delete_all_cookies(cx: &mut Context) -> Result {
    Ok(cx.page().await?.delete_cookies(None).await?)
}
