//! The grammar of recognition strings. `id=user` is the shortest SAFS path: one segment with one qualifier.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::types::{FRAME, LINK, selector_of};
use super::{By, Documents, Filter, Mode, Step};
use crate::{Error, Result, fold};

const SEGMENT_BREAK: &str = r";\;";

/// The keys that mark a text as a recognition string when it starts with one. Later keys may be any attribute.
const OPENING_KEYS: &str = "type id name css xpath link text label role index caption htmlid htmltext htmltitle property \
                            frameid framename class title href src alt value placeholder tagname any";

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*([A-Za-z][A-Za-z0-9_.:-]*)=").expect("a valid pattern"));

fn key_of(text: &str) -> Option<String> {
    KEY.captures(text).map(|found| found[1].to_lowercase())
}

fn is_recognition(text: &str) -> bool {
    let is_known = |key: String| {
        let key = key.strip_suffix("contains").unwrap_or(&key);
        OPENING_KEYS.split_whitespace().any(|known| known == key)
            || key.starts_with("data-")
            || key.starts_with("aria-")
    };
    text.contains(SEGMENT_BREAK) || key_of(text).is_some_and(is_known)
}

/// The positions of a `key=value;...` text that are outside the quotes and brackets of a selector.
fn open_positions(text: &str) -> Vec<usize> {
    let is_selector = |rest: &str| matches!(key_of(rest).as_deref(), Some("css" | "xpath"));
    let (mut in_selector, mut quote, mut depth) = (is_selector(text), None, 0usize);
    let mut positions = vec![];
    for (at, character) in text.char_indices() {
        match (quote, character) {
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '\'' | '"') if in_selector => quote = Some(character),
            (None, '[' | '(') if in_selector => depth += 1,
            (None, ']' | ')') if in_selector => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ => {
                if character == ';' {
                    in_selector = is_selector(&text[at + 1..]);
                }
                positions.push(at);
            }
        }
    }
    positions
}

/// Splits `Edit in row Bob`.
pub fn split_row(text: &str) -> Option<(&str, &str)> {
    static IN_ROW: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s+(?i-u:in)\s+(?i-u:row)\s+").expect("a valid pattern"));
    let open = open_positions(text);
    let found = IN_ROW.find_iter(text).find(|found| open.binary_search(&found.start()).is_ok())?;
    Some((&text[..found.start()], &text[found.end()..]))
}

pub fn parse(text: &str, types: &BTreeMap<String, String>) -> Result<Vec<Step>> {
    if fold(text).is_empty() {
        return Err(Error::action("The control's name is empty."));
    }
    let path = without_prefixes(text);
    if !is_recognition(path) {
        return Ok(vec![Step::of(By::Seen, text)]);
    }
    let mut steps = vec![];
    for segment in path.split(SEGMENT_BREAK).filter(|segment| !segment.trim().is_empty()) {
        parse_segment(segment.trim(), types, &mut steps)?;
    }
    if steps.is_empty() {
        return Err(Error::action(format!("`{text}` names no control.")));
    }
    Ok(steps)
}

/// Drops the marks that SAFS tools put in front of a path, which say nothing about the control.
fn without_prefixes(mut text: &str) -> &str {
    for prefix in ["ISDYNAMIC;", "RECOGNITION=", r".\;", r"\;"] {
        if text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)) {
            text = &text[prefix.len()..];
        }
    }
    text
}

/// A `;` ends a qualifier only where another key follows, so a text may hold one.
fn qualifiers(segment: &str) -> Vec<&str> {
    let is_typed = key_of(segment).as_deref() == Some("type");
    let segment = if is_typed { segment.trim_end_matches(';') } else { segment };
    let mut parts = vec![];
    let mut start = 0;
    for at in open_positions(segment) {
        if segment[at..].starts_with(';') && KEY.is_match(&segment[at + 1..]) {
            parts.push(&segment[start..at]);
            start = at + 1;
        }
    }
    parts.push(&segment[start..]);
    parts
}

fn parse_segment(segment: &str, types: &BTreeMap<String, String>, steps: &mut Vec<Step>) -> Result<()> {
    let mut step = Step::default();
    for qualifier in qualifiers(segment) {
        let (Some(key), Some((_, value))) = (key_of(qualifier), qualifier.split_once('=')) else {
            return Err(Error::action(format!("`{qualifier}` is not of the form Key=value."))
                .with_hint(r"A path looks like `Type=HTMLFrame;Name=menu;\;Type=HTMLLink;Index=2`."));
        };
        let value = value.trim();
        if fold(value).is_empty() {
            return Err(Error::action(format!("`{}` has nothing after the `=`.", qualifier.trim())));
        }
        match (key.as_str(), value.to_lowercase().as_str()) {
            ("type", "window") => step.document = Some(Documents::Top),
            ("type", "htmldocument") => step.document = Some(Documents::Any),
            ("type", _)
                if step.filters.iter().any(|filter| filter.by == By::Css)
                    && selector_of(value, types).is_err() =>
            {
                step.filters.push(attribute("type", value));
            }
            ("type", _) => step.filters.insert(0, Filter::new(By::Css, selector_of(value, types)?)),
            ("frameid" | "framename", _) => {
                let filters = vec![Filter::new(By::Css, FRAME), attribute(&key["frame".len()..], value)];
                steps.push(Step { document: None, filters });
            }
            _ => step.filters.extend(filters_of(&key, value)?),
        }
    }
    if step != Step::default() {
        steps.push(step);
    }
    Ok(())
}

fn attribute(name: &str, value: &str) -> Filter {
    Filter { name: name.into(), ..Filter::new(By::Attribute, fold(value)) }
}

fn filters_of(key: &str, value: &str) -> Result<Vec<Filter>> {
    let (key, mode) = match key.strip_suffix("contains") {
        Some(key) if !key.is_empty() => (key, Mode::Contains),
        _ => (key, Mode::Exact),
    };
    let text = |by| Filter { mode, ..Filter::new(by, fold(value)) };
    Ok(match key {
        "css" | "tagname" => vec![Filter::new(By::Css, value)],
        "xpath" => vec![Filter::new(By::XPath, value)],
        "text" | "htmltext" => vec![text(By::Text)],
        "link" => vec![Filter::new(By::Css, LINK), text(By::Text)],
        "any" => vec![Filter { name: "attributes first".into(), ..text(By::Seen) }],
        "including" if value.eq_ignore_ascii_case("hidden") => vec![Filter::new(By::Hidden, "")],
        "label" => vec![text(By::Label)],
        "role" => role(value)?,
        "caption" => match value.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(wildcards) => {
                vec![Filter { mode: Mode::Pattern, ..Filter::new(By::Caption, pattern_of(wildcards)) }]
            }
            None => vec![text(By::Caption)],
        },
        "index" => match value.parse::<u32>() {
            Ok(1..) => vec![Filter::new(By::Index, value)],
            _ => return Err(Error::action(format!("`Index={value}` is not a whole number from 1 up."))),
        },
        "property" => match value.split_once(':') {
            Some((name, wanted)) => {
                vec![Filter { by: By::Property, name: name.trim().into(), value: fold(wanted), mode }]
            }
            None => {
                return Err(Error::action(format!(
                    "`Property={value}` is not of the form Property=name:value."
                )));
            }
        },
        "htmlid" | "htmltitle" => vec![Filter { mode, ..attribute(&key["html".len()..], value) }],
        _ => vec![Filter { mode, ..attribute(key, value) }],
    })
}

/// `button`, or `button[name="Save"]` as other tools write it.
fn role(value: &str) -> Result<Vec<Filter>> {
    let (role, name) = match value.strip_suffix(']').and_then(|rest| rest.split_once("[name=")) {
        Some((role, name)) => (role.trim(), Some(name.trim_matches(['"', '\'']))),
        None => (value, None),
    };
    if !role.chars().all(|character| character.is_ascii_alphabetic() || character == '-') {
        return Err(Error::action(format!("`{value}` is not a role."))
            .with_hint("Write `role=button`, or with its name `role=button;label=Save`."));
    }
    let name = name.map(|name| Filter::new(By::Label, fold(name)));
    Ok([Filter::new(By::Role, role.to_lowercase())].into_iter().chain(name).collect())
}

/// `*` and `?` as a JavaScript pattern for the whole text.
fn pattern_of(wildcards: &str) -> String {
    let part = |character| match character {
        '*' => ".*".into(),
        '?' => ".".into(),
        _ if r"\^$.+()[]{}|/".contains(character) => format!("\\{character}"),
        _ => String::from(character),
    };
    format!("^{}$", fold(wildcards).chars().map(part).collect::<String>())
}
