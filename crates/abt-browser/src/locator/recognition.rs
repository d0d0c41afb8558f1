//! The grammar of recognition strings. `id=user` is the shortest SAFS path: one segment with one qualifier.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::arguments::Arguments;
use super::types::{FRAME, LINK, is_role, selector_of};
use super::{By, Documents, Filter, Mode, Step};
use crate::{Error, Result, fold};

const SEGMENT_BREAK: &str = r";\;";

/// The keys that mark a text as a recognition string when it starts with one. Later keys may be any attribute.
pub const OPENING_KEYS: &str = "type id name css xpath link text label role index caption htmlid htmltext htmltitle property \
                            frameid framename class title href src alt value placeholder tagname any";

/// The keys of SAFS's engines that work with places on the screen and with pictures.
const SCREEN_KEYS: &str = "coords image imagerect imagetext imagew imageh imager imageb hotspot searchrect";

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*([A-Za-z][A-Za-z0-9_.:-]*)=").expect("a valid pattern"));

fn key_of(text: &str) -> Option<String> {
    KEY.captures(text).map(|found| found[1].to_lowercase())
}

fn is_opening(key: &str) -> bool {
    let key = key.strip_suffix("contains").unwrap_or(key);
    OPENING_KEYS.split_whitespace().any(|known| known == key)
        || key.starts_with("data-")
        || key.starts_with("aria-")
}

fn is_recognition(text: &str) -> bool {
    text.contains(SEGMENT_BREAK) || key_of(text).is_some_and(|key| is_opening(&key))
}

/// The proper spelling of what may be a recognition string: `//a[2]`, `id = x`, `formcontrolname=email`.
fn respelled(text: &str) -> Option<String> {
    static XPATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\(*(\.?//[\w*-]+|/html/body)(//?[\w*-]+)*($|[\[)]|/text\(\))").expect("a valid pattern")
    });
    static SPACED_KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|;)\s*([A-Za-z][A-Za-z0-9_.:-]*)\s+=").expect("a valid pattern"));
    if XPATH.is_match(text) {
        return Some(format!("xpath={text}"));
    }
    Some(SPACED_KEY.replace_all(text, "$1$2=").into_owned()).filter(|text| KEY.is_match(text))
}

/// A text that is read as what a person sees, as the recognition string that it may be too.
pub fn second_reading(text: &str, types: &BTreeMap<String, String>, values: Arguments<'_>) -> Option<Step> {
    if is_recognition(text) || without_prefixes(text) != text {
        return None;
    }
    let [step] = parse_path(&respelled(text)?, types, values).ok()?.try_into().ok()?;
    Some(step)
}

/// Whether a text with two readings is more likely the recognition: `ng-model=user`, but not `Total = 5`.
pub fn looks_like_code(text: &str) -> bool {
    let is_code = |key: &str| key.len() > 1 && key.starts_with(|first: char| first.is_ascii_lowercase());
    let key = text.split('=').next().unwrap_or_default();
    text.starts_with(['/', '(', '.'])
        || (is_code(key) && (key == key.trim_end() || is_opening(key.trim_end())))
        || ["css", "xpath", "type"].contains(&&*key.trim_end().to_lowercase())
}

/// The positions of a `key=value;...` text that are outside the quotes and brackets of a selector.
fn open_positions(text: &str) -> Vec<usize> {
    let is_selector =
        |rest: &str| rest.starts_with("//") || matches!(key_of(rest).as_deref(), Some("css" | "xpath"));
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

/// Where a word joins two parts of a name, outside the quotes and brackets of a selector.
fn joints<'a>(text: &'a str, joint: &'a Regex) -> impl Iterator<Item = regex::Match<'a>> {
    let path = without_prefixes(text);
    let (start, open) = (text.len() - path.len(), open_positions(path));
    let is_open = move |at: usize| at.checked_sub(start).is_some_and(|at| open.binary_search(&at).is_ok());
    joint.find_iter(text).filter(move |found| is_open(found.start()))
}

/// Splits `Edit in row Bob`.
pub fn split_row(text: &str) -> Option<(&str, &str)> {
    static IN_ROW: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s+(?i-u:in)\s+(?i-u:row)\s+").expect("a valid pattern"));
    let found = joints(text, &IN_ROW).next()?;
    Some((&text[..found.start()], &text[found.end()..]))
}

/// The ways to split `Update under Advanced Settings` into a name and its headings, the longest name first.
pub fn splits_under(text: &str) -> Vec<(&str, Vec<&str>)> {
    const MOST_JOINTS: usize = 3;
    static UNDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s+(?i-u:under)\s+").expect("a valid pattern"));
    let found: Vec<_> = joints(text, &UNDER).take(MOST_JOINTS).collect();
    let mut splits: Vec<_> =
        found.iter().rev().map(|joint| (&text[..joint.start()], vec![&text[joint.end()..]])).collect();
    if let [first, _, ..] = &found[..] {
        splits.push((&text[..first.start()], UNDER.splitn(&text[first.end()..], MOST_JOINTS).collect()));
    }
    splits
}

pub fn parse(text: &str, types: &BTreeMap<String, String>, values: Arguments<'_>) -> Result<Vec<Step>> {
    if fold(&values.text(text)).is_empty() {
        return Err(Error::action("The control's name is empty."));
    }
    let path = without_prefixes(text);
    if is_recognition(path) {
        return parse_path(path, types, values);
    } else if path == text {
        return Ok(vec![super::step_of(By::Seen, &values.text(text))]);
    }
    let is_for_the_screen = |key: String| SCREEN_KEYS.split(' ').any(|known| known == key);
    match respelled(path).filter(|path| !key_of(path).is_some_and(is_for_the_screen)) {
        Some(path) => parse_path(&path, types, values),
        None => Err(Error::action(format!("`{path}` does not describe a control of a web page."))
            .with_hint("Give it a recognition such as `Type=PushButton;Name=save`.")),
    }
}

fn parse_path(path: &str, types: &BTreeMap<String, String>, values: Arguments<'_>) -> Result<Vec<Step>> {
    let mut steps = vec![];
    for segment in path.split(SEGMENT_BREAK).filter(|segment| !segment.trim().is_empty()) {
        parse_segment(segment.trim(), types, values, &mut steps)?;
    }
    if steps.is_empty() {
        return Err(Error::action(format!("`{path}` names no control.")));
    }
    Ok(steps)
}

/// Drops the marks that SAFS tools put in front of a path. They only say that a recognition string follows.
fn without_prefixes(text: &str) -> &str {
    static PREFIXES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?i-u:ISDYNAMIC;|RECOGNITION=|:(?:FPSM|MCSM|RFSM|PASM):|\.?\\;)*")
            .expect("a valid pattern")
    });
    &text[PREFIXES.find(text).map_or(0, |found| found.end())..]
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

fn parse_segment(
    segment: &str,
    types: &BTreeMap<String, String>,
    values: Arguments<'_>,
    steps: &mut Vec<Step>,
) -> Result<()> {
    let (mut step, qualifiers) = (Step::default(), qualifiers(segment));
    let is_frame = qualifiers.iter().any(|qualifier| qualifier.trim().eq_ignore_ascii_case("Type=HTMLFrame"));
    for qualifier in qualifiers {
        let (Some(key), Some((_, template))) = (key_of(qualifier), qualifier.split_once('=')) else {
            return Err(Error::action(format!("`{qualifier}` is not of the form Key=value."))
                .with_hint(r"A path looks like `Type=HTMLFrame;Name=menu;\;Type=HTMLLink;Index=2`."));
        };
        let value = values.text(template);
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
            ("frameid" | "framename", _) if is_frame => {
                step.filters.push(attribute(&key["frame".len()..], value))
            }
            ("frameid" | "framename", _) => {
                let filters = vec![Filter::new(By::Css, FRAME), attribute(&key["frame".len()..], value)];
                steps.push(Step { document: None, filters });
            }
            _ => step.filters.extend(filters_of(&key, template.trim(), values)?),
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

fn filters_of(key: &str, template: &str, values: Arguments<'_>) -> Result<Vec<Filter>> {
    let value = &*values.text(template);
    let (key, mode) = match key.strip_suffix("contains") {
        Some(key) if !key.is_empty() => (key, Mode::Contains),
        _ => (key, Mode::Exact),
    };
    let text = |by| Filter { mode, ..Filter::new(by, fold(value)) };
    Ok(match key {
        "css" | "tagname" => vec![Filter::new(By::Css, values.css(template))],
        "xpath" => vec![Filter::new(By::XPath, to_elements(values.xpath(template)?)?)],
        "text" | "htmltext" => vec![text(By::Text)],
        "link" => vec![Filter::new(By::Css, LINK), text(By::Text)],
        "any" => vec![Filter { name: "attributes first".into(), ..text(By::Seen) }],
        "including" if value.eq_ignore_ascii_case("hidden") => vec![Filter::new(By::Hidden, "")],
        "label" => vec![text(By::Label)],
        "role" => role(value)?,
        "caption" => match values.pattern(template) {
            Some(pattern) => vec![Filter { mode: Mode::Pattern, ..Filter::new(By::Caption, pattern) }],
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
    if !is_role(&role.to_lowercase()) {
        return Err(Error::action(format!("`{value}` is not a role.")).with_hint(
            "Write an ARIA role, as in `role=button` or `role=button;label=Save`. For a role that the page made up, write `css=[role=...]`."));
    }
    let name = name.map(|name| Filter::new(By::Label, fold(name)));
    Ok([Filter::new(By::Role, role.to_lowercase())].into_iter().chain(name).collect())
}

/// An XPath that ends at a text means the element that holds it.
fn to_elements(xpath: String) -> Result<String> {
    static END: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/(?:text\(\)(?:\[.*\])?|(@[\w:*-]+))(?:\)\[\d+\])?$").expect("a valid pattern")
    });
    match END.captures(&xpath).map(|end| end.get(1)) {
        None => Ok(xpath),
        Some(None) => Ok(format!("({xpath})/ancestor-or-self::*[1]")),
        Some(Some(attribute)) => {
            Err(Error::action(format!("`{xpath}` leads to an attribute, and not to a control.")).with_hint(
                format!("For the control that has it, write `[{0}]` in place of `/{0}`.", attribute.as_str()),
            ))
        }
    }
}
