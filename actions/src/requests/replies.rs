//! The words that check a reply: its headers, and what an address gives when it is asked again and again.

use abt::browser::Expected;
use abt::{Context, Error, Result, Value, action};
use reqwest::Method;

use super::exchange::Request;
use super::headers::{Name, text_of};
use super::json::ensure_part;
use super::path::parse;
use super::reply::{LastReply, Reply};
use crate::checks::Sought;

/// There is at least one. A header that is missing is a failure.
async fn values_of(cx: &Context, Name(name): &Name) -> Result<Vec<String>> {
    let reply = cx.resource::<LastReply>().await?.get()?;
    let values: Vec<_> = reply.headers.get_all(name).iter().map(text_of).collect();
    values.iter().for_each(|value| cx.mask().add_header(name.as_str(), value));
    if values.is_empty() {
        let names: Vec<_> = reply.headers.keys().map(|name| name.as_str()).collect();
        let error = Error::failed(format!("the reply has no header `{name}`")).about("name");
        return Err(error.with_hint(format!("it has {}", names.join(", "))));
    }
    Ok(values)
}

/// Checks the whole value of a header of the reply to the last request. If it comes several times, one will do.
///
/// ```abt
/// send request | GET | /api/orders/17
/// check header | Cache-Control | no-store
/// ```
///
/// Group: Call an API
/// Keywords: content type
#[action]
async fn check_header(cx: &mut Context, name: Name, expected: &str) -> Result {
    let (values, wanted) = (values_of(cx, &name).await?, Expected::Exactly(expected.into()));
    let all = values.join(", ");
    if values.iter().chain([&all]).any(|value| wanted.matches(value)) {
        return Ok(());
    }
    Err(Error::mismatch(format!("the header `{}` has another value", name.0), expected, all))
}

/// Keeps a header of the reply to the last request in a variable.
///
/// ```abt
/// send request | GET | /api/orders/17
/// get header   | Content-Type | >>type
/// ```
///
/// Group: Call an API
/// Keywords: read
#[action]
async fn get_header(cx: &mut Context, name: Name) -> Result<String> {
    // Later rows need the value, so without it the case ends.
    Ok(values_of(cx, &name).await.map_err(|error| Error::new(error.to_string()))?.join(", "))
}

/// Only GET is offered, since any other request could change data each time.
async fn ask_until(cx: &Context, address: &str, judge: impl Fn(&Reply) -> Result + Sync) -> Result<String> {
    let attempt = || async {
        let reply = Request::new(cx, Method::GET, address)?.send(cx).await?;
        // What is not there yet often has the status 404.
        reply
            .ensure_status(None)
            .map_err(|error| error.about("address"))
            .and_then(|()| judge(&reply))
            .map_err(Error::into_failure)?;
        Ok(reply.text.clone())
    };
    cx.until(attempt).await
}

/// Asks for an address with GET until a part of its JSON is as expected, up to the timeout. Gives the text of that reply.
///
/// ```abt
/// check reply | /api/orders/17 | state | shipped
/// ```
///
/// Group: Call an API
/// Keywords: poll API, wait until, background job
#[action]
async fn check_reply(
    cx: &mut Context,
    #[address] address: &str,
    path: &str,
    expected: Value,
) -> Result<String> {
    ask_until(cx, address, |reply| {
        ensure_part(&parse(&reply.text).map_err(|error| error.about("address"))?, path, &expected)
    })
    .await
}

/// Asks for an address with GET until its reply contains a text, up to the timeout. Gives the text of that reply.
///
/// ```abt
/// check reply contains | /api/orders/17 | shipped
/// ```
///
/// Group: Call an API
/// Keywords: poll
#[action]
async fn check_reply_contains(cx: &mut Context, #[address] address: &str, text: Sought) -> Result<String> {
    let wanted = Expected::Containing(text.0);
    let judge = |reply: &Reply| {
        let lacking = || Error::mismatch("the reply does not contain the text", &wanted, reply.shown_text());
        wanted.matches(&reply.text).then_some(()).ok_or_else(lacking)
    };
    ask_until(cx, address, judge).await
}
