//! What the network does to a page, and what the page sends.

use std::ops::Range;
use std::time::Duration;

use abt::browser::{AddressPattern, Body};
use abt::{Context, Draft, Error, FromCell, Result, Value, action};
use url::Url;

use crate::cells::refuse_status_as_body;

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// A lower number is more likely a body.
const TROUBLE: Range<u16> = 400..600;

struct Status(u16);

impl FromCell for Status {
    fn from_cell(value: &Value, format: Option<&str>) -> Result<Self> {
        let status = u16::from_cell(value, format).ok().filter(|status| (200..600).contains(status));
        status.map(Self).ok_or_else(|| {
            Error::new(format!("`{value}` is not the status of a reply"))
                .with_hint("write a number from 200 to 599")
        })
    }
}

struct Method(String);

impl FromCell for Method {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let method = value.as_str().trim().to_uppercase();
        if method.is_empty() || !method.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-') {
            let hint = format!("write one such as {}, and then the address", METHODS.join(", "));
            return Err(Error::new(format!("`{value}` is not the method of a request")).with_hint(hint));
        }
        Ok(Self(method))
    }
}

fn pattern(cx: &Context, address: &str) -> Result<AddressPattern> {
    let address = address.trim();
    // A `*` in the scheme, the host or the port leaves nothing to resolve.
    let is_any_origin = || address.split('/').take(3).any(|part| part.contains('*'));
    let is_whole = address.starts_with('*')
        || (address.starts_with("http") && address.contains("://") && is_any_origin());
    let whole = if is_whole { Ok(address.into()) } else { cx.url(address) };
    whole.and_then(|whole| Ok(AddressPattern::parse(&whole)?)).map_err(|error| error.about("address"))
}

/// Answers the page's requests to an address in the server's place, until the case ends. `*` is any text.
///
/// Put it before the row that causes the request. The case fails if no request meets it. A blank status is 200.
///
/// ```abt
/// fake reply          | /api/save | {"error": "down"} | 503
/// click               | Save
/// check page contains | Something went wrong
/// ```
///
/// Group: Fake the network
/// Keywords: mock, stub, intercept, simulate server error, 500, API
#[action(check = check_body)]
async fn fake_reply(cx: &mut Context, address: &str, body: Option<String>, status: Option<Status>) -> Result {
    refuse_status_as_body(body.as_deref(), status.is_some(), TROUBLE)?;
    let status = status.unwrap_or(Status(200));
    let (address, body) = (pattern(cx, address)?, body.unwrap_or_default());
    if matches!(status.0, 204 | 205 | 304) && !body.is_empty() {
        let error = Error::new(format!("a reply with the status {} has no body", status.0));
        return Err(error.with_hint("leave this cell blank").about("body"));
    }
    Ok(cx.page().await?.fake_reply(address, &body, status.0).await?)
}

fn check_body(row: &Draft) -> Result {
    refuse_status_as_body(row.value("body").map(Value::as_str), row.count("status") > 0, TROUBLE)
}

/// Holds each reply from an address back for a time, until the case ends. `*` is any text.
///
/// Meanwhile checks see the page as it waits, such as its spinner. Follow those with a check of the outcome.
/// The case fails if no request meets it.
///
/// ```abt
/// delay reply         | /api/save | 2 s
/// click               | Save
/// check page contains | Saving...
/// check page contains | Your changes were saved
/// ```
///
/// Group: Fake the network
/// Keywords: slow network, slow server, latency, loading, throttle
#[action]
async fn delay_reply(cx: &mut Context, address: &str, time: Duration) -> Result {
    let address = pattern(cx, address)?;
    Ok(cx.page().await?.delay_reply(address, time).await?)
}

/// Cuts the browser off from the network, until `go online` or the end of the case.
///
/// ```abt
/// go offline
/// click               | Save
/// check page contains | Something went wrong
/// ```
///
/// Group: Fake the network
/// Keywords: no internet, no connection, disconnect, lose network
#[action]
async fn go_offline(cx: &mut Context) -> Result {
    Ok(cx.page().await?.set_offline(true).await?)
}

/// Gives the browser its network back, after `go offline`.
///
/// ```abt
/// go offline
/// go online
/// click               | Save
/// check page contains | Your changes were saved
/// ```
///
/// Group: Fake the network
/// Keywords: reconnect, restore connection
#[action]
async fn go_online(cx: &mut Context) -> Result {
    Ok(cx.page().await?.set_offline(false).await?)
}

/// Checks that a page has sent a request in this case, perhaps with a text in its body. In the address `*` is any text.
///
/// ```abt
/// enter              | Name | Ann
/// click              | Save
/// check request sent | POST | /api/save | Ann
/// ```
///
/// Group: Fake the network
/// Keywords: API was called, page calls, ajax, analytics
#[action]
async fn check_request_sent(cx: &mut Context, method: Method, address: &str, text: Option<String>) -> Result {
    let (address, page) = (pattern(cx, address)?, cx.page().await?);
    let Err(error) = page.check_request_sent(&method.0, &address, text.as_deref()).await else {
        return Ok(());
    };
    // The failure lists what was sent, with tokens that no row has shown.
    for request in page.sent_requests() {
        Url::parse(&request.url).iter().for_each(|url| cx.mask().add_address(url));
        if let (Body::Text(body), true) = (&request.body, address.matches(&request.url)) {
            cx.mask().add_json(body);
            cx.mask().add_form(body);
        }
    }
    Err(error.into())
}
