//! HTTP requests beside the browser, to set up data and to check it.

use std::time::Duration;

use abt::browser::reqwest::header::{CONTENT_TYPE, COOKIE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use abt::browser::reqwest::{Method, Response, Url};
use abt::browser::{Expected, http_client_for};
use abt::{Context, Error, FromCell, Result, Value, action};
use serde_json::Value as Json;

use crate::cells::choice;
use crate::redirects::Sent;

const LEAST_TIME_LIMIT: Duration = Duration::from_secs(30);
const LARGEST_REPLY: usize = 20 << 20;
const SHOWN_OF_REPLY: usize = 2000;

struct Verb(&'static str);

impl FromCell for Verb {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let verbs = [
            ("get", "GET"),
            ("post", "POST"),
            ("put", "PUT"),
            ("patch", "PATCH"),
            ("delete", "DELETE"),
            ("head", "HEAD"),
        ];
        choice(value, &verbs).map(Self)
    }
}

struct Header(HeaderName, HeaderValue);

impl FromCell for Header {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let parts = value.as_str().split_once(':');
        let header =
            parts.and_then(|(name, value)| Some(Self(name.trim().parse().ok()?, value.trim().parse().ok()?)));
        header.ok_or_else(|| Error::new("this is not a header").with_hint("write it as `Name: value`"))
    }
}

/// Sends an HTTP request with the browser's cookies, and gives the text of the reply.
///
/// The reply must have the given status or, if none is given, one from 200 to 299. A body that starts with
/// `{` or `[` is sent as JSON, and any other as a form. Further cells are headers, as `Name: value`.
/// A redirect is followed, unless the status asks for one, it leads to a sign-in page, or it would drop the body.
#[action]
async fn send_request(
    cx: &mut Context,
    method: Verb,
    address: &str,
    body: Option<String>,
    status: Option<u16>,
    #[header] headers: Vec<Header>,
) -> Result<String> {
    for Header(name, value) in &headers {
        cx.mask().add_header(name.as_str(), &String::from_utf8_lossy(value.as_bytes()));
    }
    let is_json = body.as_ref().is_some_and(|body| body.trim_start().starts_with(['{', '[']));
    let hide_in_body = if is_json { abt::Mask::add_json } else { abt::Mask::add_form };
    body.iter().for_each(|body| hide_in_body(cx.mask(), body));
    let url = Url::parse(&cx.url(address).map_err(|error| error.about("address"))?)?;
    cx.mask().add_address(&url);
    let mut all = HeaderMap::new();
    let page = cx.page().await?;
    let cookies = page.cookie_header(url.as_str()).await?;
    if !cookies.is_empty() {
        cx.mask().add_header(COOKIE.as_str(), &cookies);
        all.insert(COOKIE, cookies.parse()?);
    }
    if body.is_some() {
        all.insert(
            CONTENT_TYPE,
            HeaderValue::from_static(if is_json {
                "application/json"
            } else {
                "application/x-www-form-urlencoded"
            }),
        );
    }
    all.extend(headers.into_iter().map(|Header(name, value)| (name, value)).collect::<HeaderMap>());

    let client = http_client_for(&url).tls_danger_accept_invalid_certs(page.accepts_any_certificate());
    let (verb, wants_redirect) = (Method::from_bytes(method.0.as_bytes())?, matches!(status, Some(300..400)));
    let sent = Sent { method: verb.clone(), url: url.clone(), is_json, wants_redirect };
    let request = client.redirect(sent.policy()).build()?.request(verb, url.clone());
    let request =
        request.headers(all).body(body.unwrap_or_default()).timeout(cx.timeout().max(LEAST_TIME_LIMIT));
    let reply = request.send().await.map_err(|error| match (error.is_timeout(), error.is_connect()) {
        (true, _) => Error::new(format!("the application did not answer {} {url} in time", method.0)),
        (_, true) => {
            Error::new(format!("the application is down, or cannot be reached: {}", Error::from(error)))
        }
        _ => error.into(),
    })?;
    let actual = reply.status();
    let next = reply.headers().get(LOCATION).filter(|_| actual.is_redirection()).cloned();
    let text = text_of(reply).await?;
    cx.mask().add_json(&text);
    let explained = |error: Error| {
        match &next {
        Some(next) => error.with_hint(format!(
            "it is sent on to {}: sign in first, or use that address; if the redirect is right, give the status {}",
            String::from_utf8_lossy(next.as_bytes()).split('?').next().unwrap_or_default(),
            actual.as_u16()
        )),
        None => error,
    }
    };
    let shown = format!("{actual} {}", if text.len() > SHOWN_OF_REPLY { "(a long reply)" } else { &text });
    match status {
        Some(expected) if actual != expected => {
            Err(explained(Error::mismatch("the reply has another status", expected, shown.trim())))
        }
        None if !actual.is_success() => {
            Err(explained(Error::new(format!("{} {url} was refused: {}", method.0, shown.trim()))))
        }
        _ => Ok(text),
    }
}

async fn text_of(mut reply: Response) -> Result<String> {
    let mut bytes = vec![];
    while let Some(chunk) = reply.chunk().await? {
        bytes.extend(chunk);
        if bytes.len() > LARGEST_REPLY {
            return Err(Error::new(format!("the reply is larger than {} MB", LARGEST_REPLY >> 20)));
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A text without its quotes, and anything else as JSON.
pub fn plain(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), String::from)
}

/// Follows a path such as `orders[0].total`. `length` counts a list.
fn follow(json: &str, path: &str) -> Result<Json> {
    let mut here: Json = serde_json::from_str(json)
        .map_err(|cause| Error::new(format!("the text is not JSON: {cause}")).about("json"))?;
    for part in path.trim().trim_start_matches('$').split(['.', '[', ']']).filter(|part| !part.is_empty()) {
        let (next, offered) = match &mut here {
            Json::Object(members) => {
                (members.remove(part), members.keys().cloned().collect::<Vec<_>>().join(", "))
            }
            Json::Array(items) if part == "length" => (Some(items.len().into()), String::new()),
            Json::Array(items) => {
                let item = part.parse().ok().and_then(|at: usize| items.get_mut(at)).map(Json::take);
                (item, format!("{} items, counted from 0", items.len()))
            }
            other => (None, format!("only the value {other}")),
        };
        let missing = || {
            Error::failed(format!("the JSON has no `{part}` in `{path}`"))
                .with_hint(format!("at that place it has {offered}"))
        };
        here = next.ok_or_else(|| missing().about("path"))?;
    }
    Ok(here)
}

/// Keeps a part of a JSON text in a variable. The path is like `orders[0].total` or `orders.length`.
#[action]
fn get_json(cx: &mut Context, json: &str, path: &str) -> Result<String> {
    cx.mask().add_json(json);
    // Later rows need the value, so without it the case ends.
    follow(json, path).map(|part| plain(&part)).map_err(|error| Error::new(error.to_string()))
}

/// Checks a part of a JSON text. The path is like `orders[0].total` or `orders.length`.
#[action]
fn check_json(json: &str, path: &str, expected: Value) -> Result {
    let actual = follow(json, path)?;
    let is_same = match &actual {
        Json::String(text) => Expected::Exactly(expected.to_string()).matches(text),
        Json::Number(number) => {
            expected.number().is_ok_and(|wanted| Ok(wanted) == number.to_string().parse())
                || expected.as_str() == number.to_string()
        }
        // A spreadsheet writes TRUE.
        Json::Bool(_) | Json::Null => expected.as_str().eq_ignore_ascii_case(&actual.to_string()),
        _ => serde_json::from_str::<Json>(expected.as_str()).is_ok_and(|wanted| wanted == actual),
    };
    if is_same {
        Ok(())
    } else {
        Err(Error::mismatch(format!("`{path}` is not as expected"), expected, plain(&actual)))
    }
}
