//! Paths into JSON, such as `orders[0].total`, `orders[*].id` and `orders[customer=Bob].total`.

use std::sync::LazyLock;

use abt::browser::Expected;
use abt::{Error, Result, Value};
use regex::Regex;
use serde_json::Value as Json;

pub struct Step<'a> {
    pub text: &'a str,
    /// It stands between brackets, with no quotes.
    is_bracketed: bool,
}

impl Step<'_> {
    pub fn is_index(&self) -> bool {
        self.is_bracketed && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub fn steps(path: &str) -> Vec<Step<'_>> {
    static STEP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\["([^"]*)"\]|\['([^']*)'\]|\[([^\]]*)\]|([^.\[\]]+)"#).expect("a valid pattern")
    });
    let path = path.trim();
    let below_root = path.strip_prefix('$').filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
    let step = |found: regex::Captures<'_>| {
        let range = found.iter().skip(1).flatten().next().map_or(0..0, |part| part.range());
        Step { text: &below_root.unwrap_or(path)[range], is_bracketed: found.get(3).is_some() }
    };
    STEP.captures_iter(below_root.unwrap_or(path)).map(step).collect()
}

pub fn parse(json: &str) -> Result<Json> {
    let parsed = serde_json::from_str(json.trim_start_matches('\u{feff}'));
    parsed.map_err(|cause| Error::new(format!("the text is not JSON: {cause}")).about("json"))
}

/// A part that is not there is a failure.
pub fn follow(json: &Json, path: &str) -> Result<Json> {
    let mut steps = steps(path);
    steps.retain(|step| !(step.is_bracketed && step.text.is_empty()));
    walk(json, &steps).map_err(|(part, offered)| {
        let error = Error::failed(format!("the JSON has no `{part}` in `{path}`")).about("path");
        error.with_hint(format!("at that place it has {offered}"))
    })
}

/// The error holds the step that leads nowhere, and what there is instead.
fn walk<'a>(here: &Json, steps: &[Step<'a>]) -> Result<Json, (&'a str, String)> {
    let Some((step, rest)) = steps.split_first() else { return Ok(here.clone()) };
    let part = step.text;
    let next = match here {
        // In `$id`, the `$` may stand for the root.
        Json::Object(members) => members
            .get(part)
            .or_else(|| members.get(part.strip_prefix('$')?))
            .ok_or_else(|| members.keys().map(String::as_str).collect::<Vec<_>>().join(", ")),
        Json::Array(items) if part == "length" => return walk(&items.len().into(), rest),
        Json::Array(items) if part == "*" => return walk_each(items.iter(), rest),
        Json::Array(items) => match part.split_once('=') {
            Some((name, value)) => {
                let chosen = choose(items, name, value).map_err(|offered| (part, offered))?;
                match (&chosen[..], rest) {
                    (_, [step]) if step.text == "length" => return Ok(chosen.len().into()),
                    (_, [step, rest @ ..]) if step.text == "*" => return walk_each(chosen.into_iter(), rest),
                    ([only], _) => Ok(*only),
                    _ => Err(format!(
                        "{} such items among {}, and needs exactly one",
                        chosen.len(),
                        items.len()
                    )),
                }
            }
            None => item_at(items, part).ok_or_else(|| format!("{} items, counted from 0", items.len())),
        },
        other => Err(format!("only the value {other}")),
    };
    walk(next.map_err(|offered| (part, offered))?, rest)
}

/// A member that no item has is a slip, which must not pass for a count of 0.
fn choose<'j>(items: &'j [Json], name: &str, value: &str) -> Result<Vec<&'j Json>, String> {
    let (steps, value) = (steps(name), Value::from(value.trim().trim_matches(['"', '\''])));
    let members: Vec<_> = items.iter().filter_map(|item| Some((item, walk(item, &steps).ok()?))).collect();
    if members.is_empty() && !items.is_empty() {
        return Err(format!("a list in which no item has `{name}`"));
    }
    Ok(members.into_iter().filter(|(_, member)| is_same(member, &value)).map(|(item, _)| item).collect())
}

/// A further `[*]` adds its items to the same list.
fn walk_each<'a, 'j>(
    items: impl Iterator<Item = &'j Json>,
    steps: &[Step<'a>],
) -> Result<Json, (&'a str, String)> {
    let is_nested = steps.iter().any(|step| step.text == "*");
    let mut all = Vec::new();
    for item in items {
        match walk(item, steps)? {
            Json::Array(inner) if is_nested => all.extend(inner),
            found => all.push(found),
        }
    }
    Ok(all.into())
}

/// -1 is the last.
fn item_at<'j>(items: &'j [Json], index: &str) -> Option<&'j Json> {
    let index: isize = index.trim().parse().ok()?;
    items.get(if index < 0 { items.len().checked_add_signed(index)? } else { index.unsigned_abs() })
}

pub fn is_same(actual: &Json, expected: &Value) -> bool {
    match actual {
        Json::String(text) => Expected::Exactly(expected.to_string()).matches(text),
        Json::Number(number) => {
            expected.number().is_ok_and(|wanted| Ok(wanted) == number.to_string().parse())
                || expected.as_str() == number.to_string()
        }
        // A spreadsheet writes TRUE.
        Json::Bool(_) | Json::Null => expected.as_str().eq_ignore_ascii_case(&actual.to_string()),
        _ => serde_json::from_str::<Json>(expected.as_str()).is_ok_and(|wanted| wanted == *actual),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reaches_into_lists() {
        let json = parse(
            "\u{feff}{\"a.b\": 1, \"$ref\": 2, \"orders\": [{\"id\": 7, \"by\": {\"mail\": \"a@x.test\"}, \"tags\": [1, 2]},
            {\"id\": 8, \"by\": {\"mail\": \"b@x.test\"}, \"tags\": [3]}, {\"id\": 8, \"by\": null, \"tags\": []}]}",
        );
        let at = |path| {
            follow(json.as_ref().unwrap(), path)
                .map_or_else(|error| error.to_string(), |part| part.to_string())
        };
        for (path, expected) in [
            ("$.orders[0].id", "7"),
            ("orders.1.tags.length", "1"),
            ("orders[-3].id", "7"),
            ("[\"a.b\"]", "1"),
            ("$ref", "2"),
            ("orders[*].id", "[7,8,8]"),
            ("orders[*].tags[*]", "[1,2,3]"),
            ("orders[by.mail=b@x.test].id", "8"),
            ("orders[id=8].length", "2"),
            ("orders[id=9].length", "0"),
            ("orders[id=8][*].tags", "[[3],[]]"),
        ] {
            assert_eq!(at(path), expected, "{path}");
        }
        assert!(at("orders[id=8].tags").contains("2 such items"));
        assert!(at("orders[-4]").contains("3 items"));
        assert!(at("orders[*].total").contains("has no `total`"));
        assert!(at("orders[di=8].length").contains("no item has `di`"));
    }
}
