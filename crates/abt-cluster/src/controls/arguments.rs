//! Puts the arguments of a map entry into its recognition, so that they stay text.

use std::sync::LazyLock;

use abt_sheet::Problem;
use regex::{Captures, Regex};

use crate::name::key;

type Values<'a> = &'a [(&'a str, &'a str)];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([^{}]*)\}").expect("it is valid"));
static STRING_OR_PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|\{[^{}]*\}"#).expect("it is valid"));

pub fn fill_text(template: &str, values: Values<'_>) -> String {
    fill(template, values, str::to_owned)
}

pub fn fill_recognition(template: &str, values: Values<'_>) -> Result<String, Problem> {
    let lower = template.to_ascii_lowercase();
    let refused = |what: &str| {
        Problem::new(
            format!("the value would change the meaning of the recognition `{template}`"),
            format!("there it cannot hold {what}"),
        )
    };
    let any_value = |test: &dyn Fn(&str) -> bool| {
        let is_used = |name: &str| PLACEHOLDER.captures_iter(template).any(|found| key(&found[1]) == name);
        values.iter().any(|(name, value)| is_used(name) && test(value))
    };
    let is_selector = lower.starts_with("xpath=") || lower.starts_with("css=");
    if !is_selector && template.contains(';') && any_value(&|value| value.contains(';')) {
        return Err(refused("a semicolon"));
    }
    if !template.contains('=') && any_value(&|value| value.contains('=')) {
        return Err(refused("an equals sign; start the recognition with text="));
    }
    let is_xpath = lower.contains("xpath=");
    if values.is_empty() || !(is_xpath || lower.contains("css=")) {
        return Ok(fill_text(template, values));
    }
    let mut is_code = false;
    let filled = STRING_OR_PLACEHOLDER.replace_all(template, |found: &Captures<'_>| {
        let part = &found[0];
        match (is_xpath, part.starts_with('{')) {
            (true, false) => xpath_string(&fill_text(&part[1..part.len() - 1], values)),
            (true, true) => {
                let number = fill_text(part, values);
                is_code |= number != part && number.parse::<u32>().is_err();
                number
            }
            (false, _) => fill(part, values, css_escaped),
        }
    });
    if is_code {
        Err(refused("anything but a number, unless it stands between quotes"))
    } else {
        Ok(filled.into())
    }
}

fn fill(template: &str, values: Values<'_>, escape: fn(&str) -> String) -> String {
    let value = |found: &Captures<'_>| {
        let name = key(&found[1]);
        values
            .iter()
            .find(|(parameter, _)| *parameter == name)
            .map_or(found[0].into(), |(_, value)| escape(value))
    };
    PLACEHOLDER.replace_all(template, value).into()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text() {
        let filled =
            |template, value| fill_recognition(template, &[("who", value)]).map_err(|problem| problem.hint);
        let xpath = r#"xpath=//a[.=concat('Edit O', "'", 'Hara')]"#;
        assert_eq!(filled("xpath=//a[.='Edit {Who}']", "O'Hara").as_deref(), Ok(xpath));
        assert_eq!(filled("xpath=//tr[{who}]", "3").as_deref(), Ok("xpath=//tr[3]"));
        assert!(filled("xpath=//tr[{who}]", "1] | //a[1").is_err());
        assert_eq!(filled("css=[title='{who}']", "a'b").as_deref(), Ok(r"css=[title='a\000027b']"));
        assert_eq!(
            filled("Type=Window;Caption={Shop*};Text={who}", "x").as_deref(),
            Ok("Type=Window;Caption={Shop*};Text=x")
        );
        assert!(filled("Type=HTMLLink;Text={who}", "x;Index=2").is_err());
        assert!(filled("{who}", "css=a").is_err());
    }
}
