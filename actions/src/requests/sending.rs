//! The words that send a request once.

use std::ops::Range;

use abt::{Context, Draft, Error, FromCell, Result, Value, action};
use reqwest::Method;
use reqwest::header::HeaderMap;

use super::exchange::{Body, Request};
use super::fields::{self, Field};
use super::headers::{Header, text_of};
use crate::cells::{choice, refuse_status_as_body};

const STATUSES: Range<u16> = 200..600;

struct Verb(Method);

impl FromCell for Verb {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let verbs = ["get", "post", "put", "patch", "delete", "head", "options"].map(|verb| (verb, verb));
        Ok(Self(choice(value, &verbs)?.to_uppercase().parse()?))
    }
}

struct Status(u16);

impl FromCell for Status {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let status = u16::from_cell(value, None).ok().filter(|status| (100..1000).contains(status));
        status.map(Self).ok_or_else(|| {
            Error::new(format!("`{value}` is not a status"))
                .with_hint("write one such as 201, or leave this cell blank for any from 200 to 299")
        })
    }
}

fn masked(cx: &Context, headers: Vec<Header>) -> HeaderMap {
    headers.iter().for_each(|Header(name, value)| cx.mask().add_header(name.as_str(), &text_of(value)));
    headers.into_iter().map(|Header(name, value)| (name, value)).collect()
}

async fn send(cx: &Context, request: Request, status: Option<Status>) -> Result<String> {
    let status = status.map(|status| status.0);
    cx.settle().await?;
    let reply = Request { wants_redirect: matches!(status, Some(300..400)), ..request }.send(cx).await?;
    reply.ensure_status(status).map(|()| reply.text.clone())
}

/// Sends an HTTP request, and gives the text of the reply. It shares its cookies with the browser, and starts none.
///
/// The reply must have the given status or, if none is given, one from 200 to 299. A body that starts with
/// `{` or `[` is sent as JSON, and any other as a form. Further cells are headers, as `Name: value`.
/// A redirect is followed, unless the status asks for one, it leads to a sign-in page, or it would drop the body.
///
/// ```abt
/// send request | GET | /api/orders/17 | | 200 | >>reply
/// ```
///
/// Group: Call an API
/// Keywords: call API, REST, HTTP, endpoint, status code, backend
#[action(check = check_body)]
async fn send_request(
    cx: &mut Context,
    #[shown] method: Verb,
    #[address] address: &str,
    body: Option<String>,
    #[shown] status: Option<Status>,
    #[header] headers: Vec<Header>,
) -> Result<String> {
    let headers = masked(cx, headers);
    refuse_status_as_body(body.as_deref(), status.is_some(), STATUSES)?;
    if let Some(Ok(header)) = body.as_deref().map(|body| Header::from_cell(&body.into(), None)) {
        let name = header.0.to_string();
        masked(cx, vec![header]);
        if method.0.is_safe() {
            let error = Error::new(format!("the header `{name}` stands in the cell for the body"));
            return Err(error.with_hint("move it two cells to the right").about("body"));
        }
    }
    let body = match body {
        Some(json) if json.trim_start().starts_with(['{', '[']) => {
            cx.mask().add_json(&json);
            Body::Json(json)
        }
        Some(form) => {
            cx.mask().add_form(&form);
            Body::Form(form)
        }
        None => Body::None,
    };
    send(cx, Request { body, headers, ..Request::new(cx, method.0, address)? }, status).await
}

/// Sends JSON that is made of the cells after the status, a name and a value in turn, and gives the text of the reply.
///
/// A value is text, unless its name ends with `as number`, `as boolean` or `as json`. A name such as
/// `customer.name`, `items[0].sku` or `tags[]` makes nested members and lists. All else is as in `send request`.
///
/// ```abt
/// send json | POST | /api/orders | | customer | Bob | total as number | 12.5
/// ```
///
/// Group: Call an API
/// Keywords: post, create through API, test data
#[action(check = check_json_fields)]
async fn send_json(
    cx: &mut Context,
    #[shown] method: Verb,
    #[address] address: &str,
    #[shown] status: Option<Status>,
    #[named] fields: Vec<Value>,
) -> Result<String> {
    let json = fields::json(&Field::all(cx, &fields)?)?;
    cx.mask().add_json(&json);
    send(cx, Request { body: Body::Json(json), ..Request::new(cx, method.0, address)? }, status).await
}

/// Sends a form that is made of the cells after the status, a name and a value in turn, and gives the text of the reply.
///
/// A name that ends with `as file` uploads the file that its value names. With GET, the fields go into the address.
/// All else is as in `send request`.
///
/// ```abt
/// send form | POST | /api/sign-in | | user | ann | remember | yes
/// ```
///
/// Group: Call an API
/// Keywords: post form data, multipart
#[action(check = check_form_fields)]
async fn send_form(
    cx: &mut Context,
    #[shown] method: Verb,
    #[address] address: &str,
    #[shown] status: Option<Status>,
    #[named] fields: Vec<Value>,
) -> Result<String> {
    let body = fields::form(cx, &Field::all(cx, &fields)?).await?;
    let mut request = Request::new(cx, method.0, address)?;
    match body {
        Body::Form(form) if request.method.is_safe() => {
            let query = request.url.query().map_or(form.clone(), |own| format!("{own}&{form}"));
            request.url.set_query(Some(&query));
        }
        _ if request.method.is_safe() => {
            return Err(Error::new(format!("{} cannot upload a file", request.method))
                .with_hint("use POST")
                .about("method"));
        }
        body => request.body = body,
    }
    send(cx, request, status).await
}

/// Sends a file as the whole body, and gives the text of the reply. The path is relative to the workbook.
///
/// All else is as in `send request`.
///
/// ```abt
/// send file | PUT | /api/photos/ann | files/ann.png
/// ```
///
/// Group: Call an API
/// Keywords: upload through API
#[action]
async fn send_file(
    cx: &mut Context,
    #[shown] method: Verb,
    #[address] address: &str,
    file: &str,
    #[shown] status: Option<Status>,
    #[header] headers: Vec<Header>,
) -> Result<String> {
    let headers = masked(cx, headers);
    let body = Body::File(fields::upload(cx, file).await.map_err(|error| error.about("file"))?);
    send(cx, Request { body, headers, ..Request::new(cx, method.0, address)? }, status).await
}

/// The fields up to the first whose name only the run will tell.
fn known_fields<'a>(row: &'a Draft) -> Result<Vec<Field<'a>>> {
    let cells = row.values("fields");
    cells.chunks_exact(2).map_while(|pair| Some(Field::new(pair[0]?, pair[1]))).collect()
}

fn check_body(row: &Draft) -> Result {
    refuse_status_as_body(row.value("body").map(Value::as_str), row.count("status") > 0, STATUSES)
}

fn check_json_fields(row: &Draft) -> Result {
    fields::json(&known_fields(row)?).map(drop)
}

fn check_form_fields(row: &Draft) -> Result {
    fields::encoded(&known_fields(row)?).map(drop)
}
