//! Selenium's locators as recognition strings.

use std::sync::LazyLock;

use regex::Regex;

use super::translator::{Outcome, Translator};
use crate::cells::{has_slot, joined, template, would_split};

const FRAME_BREAK: &str = r";\;";
const SPLIT: &str =
    "abt would read the `;` in its locator as the start of a further part; name the control by XPath";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

impl Translator<'_> {
    pub(super) fn control(&mut self, locator: &str) -> Outcome<String> {
        self.control_with(locator, "")
    }

    /// For the commands to which a hidden control is there.
    pub(super) fn any_control(&mut self, locator: &str) -> Outcome<String> {
        self.control_with(locator, ";including=hidden")
    }

    pub(super) fn control_with(&mut self, locator: &str, ending: &str) -> Outcome<String> {
        let is_variable = locator.starts_with("${") && locator.find('}') == Some(locator.len() - 1);
        let text = self.text(locator.trim());
        let frames: String = self.windows.frames.iter().flat_map(|frame| [frame, FRAME_BREAK]).collect();
        if !is_variable {
            return Ok(template(&format!("{frames}{}{ending}", recognition(&text, self.script.is_side)?)));
        }
        // Only the run knows which kind of locator the variable holds.
        let own = joined(&text);
        let chosen = format!(
            r#"IF(REGEXTEST({own}, "^\(?/"), "xpath=" & {own}, IF(REGEXTEST({own}, "^\w+="), SUBSTITUTE(SUBSTITUTE({own}, "partialLinkText=", "linkcontains="), "linkText=", "link="), "any=" & {own}))"#
        );
        let parts = [joined(&frames), chosen, joined(ending)];
        Ok(format!("#{}", parts.into_iter().filter(|part| part != "\"\"").collect::<Vec<_>>().join(" & ")))
    }
}

pub fn recognition(locator: &str, is_side: bool) -> Outcome<String> {
    let prefixed =
        locator.split_once('=').filter(|(prefix, _)| prefix.chars().all(|c| c.is_ascii_alphabetic()));
    let (prefix, rest) = match prefixed {
        Some((prefix, rest)) => (prefix.to_lowercase(), rest.trim()),
        None if locator.starts_with(['/', '(']) || locator.starts_with("./") => ("xpath".into(), locator),
        None if locator.starts_with("document.") => ("dom".into(), locator),
        None => ("identifier".into(), locator),
    };
    if rest.is_empty() {
        return Err("it names no control".into());
    }
    Ok(match prefix.as_str() {
        "id" | "class" | "alt" if rest.contains(';') => format!("css=[{prefix}={}]", css_text(rest)),
        "classname" | "name" | "link" | "linktext" | "partiallinktext" if would_split(rest) => {
            return Err(SPLIT.into());
        }
        "id" | "class" | "alt" | "xpath" => format!("{prefix}={rest}"),
        "classname" => format!("class={rest}"),
        "tagname" => format!("css={rest}"),
        "identifier" => format!("css={}, [name={}]", css_id(rest), css_text(rest)),
        "name" if is_side => format!("name={rest}"),
        "name" => named(rest),
        "css" => css(rest)?,
        "link" if !is_side || rest.starts_with("exact:") => link(rest)?,
        "link" | "linktext" => format!("link={rest}"),
        "partiallinktext" => format!("linkcontains={rest}"),
        "dom" => {
            format!("xpath={}", dom(rest).ok_or("its locator is a script; name the control by id or css")?)
        }
        _ => return Err(format!("abt has no locator `{prefix}=`")),
    })
}

fn css_text(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn css_id(id: &str) -> String {
    let is_plain =
        id.starts_with(char::is_alphabetic) && id.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    if is_plain { format!("#{id}") } else { format!("[id={}]", css_text(id)) }
}

/// The locator as a selector that can be a part of a longer one.
pub fn selector(locator: &str) -> Outcome<String> {
    match locator.split_once('=') {
        Some(("id", id)) => Ok(css_id(id)),
        Some(("name", name)) => Ok(format!("[name={}]", css_text(name))),
        Some(("css", selector)) => Ok(format!(":is({selector})")),
        None if !locator.starts_with(['/', '(']) => {
            Ok(format!(":is({}, [name={}])", css_id(locator), css_text(locator)))
        }
        _ => Err("it is translated only for controls that are named by id, name or css".into()),
    }
}

/// A name may be followed by filters: `name=size value=small`, `name=size index=2` or `name=size small`.
fn named(text: &str) -> String {
    let mut words = text.split_whitespace();
    let name = format!("name={}", words.next().unwrap_or_default());
    words.fold(name, |all, filter| {
        match filter.strip_prefix("index=").and_then(|at| at.parse::<u16>().ok()) {
            Some(index) => format!("{all};index={}", u32::from(index) + 1),
            None => format!("{all};value={}", filter.strip_prefix("value=").unwrap_or(filter)),
        }
    })
}

fn link(text: &str) -> Outcome<String> {
    if let Some(exact) = text.strip_prefix("exact:") {
        return Ok(format!("link={exact}"));
    }
    if text.starts_with("regexp") && text.contains(':') {
        return Err("a link cannot be named by a regular expression".into());
    }
    let text = text.strip_prefix("glob:").unwrap_or(text);
    Ok(if text.contains(['*', '?']) { format!("css=a;caption={{{text}}}") } else { format!("link={text}") })
}

/// The old IDE understood jQuery's additions to CSS.
fn css(selector: &str) -> Outcome<String> {
    static LAST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^(|.*?[^\\]):(?:contains\(["']?([^()]*?)["']?\)|(?:eq|nth)\((\d{1,4})\)|(first))$"#)
    });
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(^|[^\\]):(contains\(|eq\(|nth\(|(first|last|visible)([^\w-]|$))"));
    let (plain, filter) = match LAST.captures(selector) {
        Some(found) => {
            let filter = match (found.get(2), found.get(3)) {
                (Some(text), _) if would_split(text.as_str()) => return Err(SPLIT.into()),
                (Some(text), _) => format!(";propertycontains=textContent:{}", text.as_str()),
                (_, index) => {
                    format!(";index={}", index.and_then(|at| at.as_str().parse().ok()).unwrap_or(0) + 1)
                }
            };
            (found.get(1).map_or("", |plain| plain.as_str()), filter)
        }
        None => (selector, String::new()),
    };
    if ANY.is_match(plain) {
        return Err("its selector has a jQuery filter that is not at the end".into());
    }
    Ok(format!("css={plain}{}{filter}", if plain.is_empty() || plain.ends_with(' ') { "*" } else { "" }))
}

/// The XPath for a plain walk such as `document.forms[0].elements['user']`.
fn dom(script: &str) -> Option<String> {
    static PART: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^(?:\.(\w+)|\[(\d{1,6})\]|[\[(]["']([^"']+)["'][\])])"#));
    const FIELDS: &str = "*[self::input[not(@type='image')] or self::select or self::textarea or self::button \
                          or self::fieldset or self::object or self::output]";
    let (mut rest, mut path, mut is_list) =
        (script.strip_prefix("document").filter(|_| !has_slot(script))?, String::new(), false);
    while !rest.is_empty() {
        let found = PART.captures(rest)?;
        rest = &rest[found[0].len()..];
        let name = found.get(1).or(found.get(3)).map(|name| name.as_str());
        let list = match name {
            Some("forms") => Some("form"),
            Some("images") => Some("img"),
            Some("links") => Some("a[@href]"),
            Some("elements") => Some(FIELDS),
            Some("getElementById" | "getElementsByName") => Some("*"),
            Some("parentNode" | "firstChild" | "lastChild" | "children" | "childNodes" | "body" | "all") => {
                return None;
            }
            Some(_) if rest.starts_with('(') && found.get(1).is_some() => return None,
            _ => None,
        };
        path = match (list, name) {
            (Some(list), _) => format!("{path}//{list}"),
            (_, Some(name)) => {
                format!("{path}{}[@id='{name}' or @name='{name}']", if is_list { "" } else { "//*" })
            }
            _ if path.is_empty() => return None,
            _ => format!("({path})[{}]", found[2].parse::<u32>().ok()? + 1),
        };
        is_list = list.is_some();
    }
    Some(path).filter(|path| !path.is_empty())
}
