//! The words that read and check a JSON text.

use abt::{Context, Error, Result, Value, action};
use serde_json::Value as Json;

use super::path::{follow, is_same, parse};

const MOST_SHOWN: usize = 2000;

/// A text without its quotes, and anything else as JSON.
pub fn plain(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), String::from)
}

/// Keeps a part of a JSON text in a variable. The path is like `orders[0].total`, `orders.length` or
/// `orders[customer=Bob].id`.
///
/// ```abt
/// send request | GET | /api/orders/17 | >>reply
/// get json     | #reply | state | >>state
/// ```
///
/// Group: Call an API
/// Keywords: read, extract from reply, id
#[action]
fn get_json(cx: &mut Context, json: &str, path: &str) -> Result<String> {
    cx.mask().add_json(json);
    // Later rows need the value, so without it the case ends.
    let part = parse(json).and_then(|json| follow(&json, path));
    part.map(|part| plain(&part)).map_err(|error| Error::new(error.to_string()))
}

/// Checks a part of a JSON text. The path is like `orders[0].total`, `orders.length` or
/// `orders[customer=Bob].total`.
///
/// ```abt
/// send request | GET | /api/orders/17 | >>reply
/// check json   | #reply | lines[0].name | Desk lamp
/// ```
///
/// Group: Call an API
/// Keywords: field in reply, property
#[action]
fn check_json(json: &str, path: &str, expected: Value) -> Result {
    ensure_part(&parse(json)?, path, &expected)
}

pub fn ensure_part(json: &Json, path: &str, expected: &Value) -> Result {
    let actual = follow(json, path)?;
    if is_same(&actual, expected) {
        return Ok(());
    }
    Err(Error::mismatch(format!("`{path}` is not as expected"), expected, plain(&actual)))
}

/// Checks that a list in a JSON text has an item. The path is like `tags`, or `orders[*].id` for a member of each item.
///
/// ```abt
/// send request        | GET | /api/orders/17 | >>reply
/// check json has item | #reply | lines[*].name | Desk lamp
/// ```
///
/// Group: Call an API
/// Keywords: array contains
#[action]
fn check_json_has_item(json: &str, path: &str, item: Value) -> Result {
    let items = list(json, path)?;
    if items.iter().any(|actual| is_same(actual, &item)) {
        return Ok(());
    }
    let all = Json::from(items).to_string();
    let shown = if all.len() > MOST_SHOWN { "(a long list)" } else { &all };
    Err(Error::mismatch(format!("`{path}` has no such item"), item, shown))
}

/// Checks that a list in a JSON text has no such item. The path is like `tags` or `orders[*].id`.
///
/// ```abt
/// send request          | GET | /api/orders/17 | >>reply
/// check json lacks item | #reply | lines[*].name | Chair
/// ```
///
/// Group: Call an API
/// Keywords: not in array
#[action]
fn check_json_lacks_item(json: &str, path: &str, item: Value) -> Result {
    let items = list(json, path)?;
    if items.iter().any(|actual| is_same(actual, &item)) {
        return Err(Error::failed(format!("`{path}` has the item `{item}`")));
    }
    // No item of a list of records equals a plain value, so the check could not fail.
    let is_whole = |json: &Json| json.is_object() || json.is_array();
    if items.iter().any(is_whole) && !parse(item.as_str()).is_ok_and(|item| is_whole(&item)) {
        let error = Error::new(format!("the items of `{path}` have parts of their own")).about("path");
        return Err(error.with_hint(format!("name the part to compare, as in {path}[*].id")));
    }
    Ok(())
}

fn list(json: &str, path: &str) -> Result<Vec<Json>> {
    match follow(&parse(json)?, path)? {
        Json::Array(items) => Ok(items),
        _ => Err(Error::failed(format!("`{path}` is not a list")).about("path")),
    }
}
