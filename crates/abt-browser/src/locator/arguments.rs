//! The values for a map entry's parameters. They go in after its recognition is parsed, so they stay text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::{Error, Result, fold};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([^{}]*)\}").expect("a valid pattern"));

/// Each parameter's name, in small letters, and its value.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [(String, String)]);

impl<'a> Arguments<'a> {
    fn get(self, name: &str) -> Option<&'a str> {
        let name = fold(name).to_lowercase();
        self.0.iter().find(|(parameter, _)| *parameter == name).map(|(_, value)| value.as_str())
    }

    fn fill(self, template: &str, escape: fn(&str) -> String) -> String {
        let value = |found: &Captures<'_>| self.get(&found[1]).map_or(found[0].into(), escape);
        PLACEHOLDER.replace_all(template, value).into()
    }

    pub fn text(self, template: &str) -> String {
        self.fill(template, str::to_owned)
    }

    pub fn css(self, template: &str) -> String {
        self.fill(template, css_escaped)
    }

    pub fn xpath(self, template: &str) -> Result<String> {
        static STRING_OR_PLACEHOLDER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|\{[^{}]*\}"#).expect("a valid pattern"));
        let mut is_code = false;
        let filled = STRING_OR_PLACEHOLDER.replace_all(template, |found: &Captures<'_>| {
            let filled = self.text(&found[0]);
            if filled == found[0] {
                filled
            } else if found[0].starts_with('{') {
                is_code |= filled.parse::<u32>().is_err();
                filled
            } else {
                xpath_string(&filled[1..filled.len() - 1])
            }
        });
        if is_code {
            return Err(Error::action(format!(
                "The value would change the meaning of the XPath `{template}`."
            ))
            .with_hint("There it can only be a number, unless it stands between quotes."));
        }
        Ok(filled.into())
    }

    /// For `{Shop*}`, a JavaScript pattern for the whole text. `None` for a text without wildcards.
    pub fn pattern(self, template: &str) -> Option<String> {
        static PART: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\{([^{}]*)\}|.").expect("a valid pattern"));
        let inside = template.strip_prefix('{')?.strip_suffix('}')?;
        let first = PLACEHOLDER.captures(template).filter(|found| template.starts_with(&found[0]));
        if first.is_some_and(|found| self.get(&found[1]).is_some()) {
            return None;
        }
        let part = |found: &Captures<'_>| -> String {
            match found.get(1).and_then(|name| self.get(name.as_str())) {
                Some(value) => fold(value).chars().map(literal).collect(),
                None => found[0].chars().map(wildcard).collect(),
            }
        };
        Some(format!("^{}$", PART.replace_all(&fold(inside), part)))
    }
}

fn wildcard(character: char) -> String {
    match character {
        '*' => ".*".into(),
        '?' => ".".into(),
        _ => literal(character),
    }
}

fn literal(character: char) -> String {
    if r"\^$.*?+()[]{}|/".contains(character) { format!("\\{character}") } else { character.into() }
}

/// XPath 1.0 has no escapes.
fn xpath_string(text: &str) -> String {
    if text.contains('\'') {
        format!("concat('{}')", text.replace('\'', "', \"'\", '"))
    } else {
        format!("'{text}'")
    }
}

/// Six hex digits are valid in names and strings alike, and need no space after them.
fn css_escaped(text: &str) -> String {
    let escaped = |c: char| if c.is_alphanumeric() { c.into() } else { format!("\\{:06x}", u32::from(c)) };
    text.chars().map(escaped).collect()
}
