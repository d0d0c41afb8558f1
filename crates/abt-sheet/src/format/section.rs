//! The parts of a format between its semicolons, and which of them shows a value.

use std::sync::LazyLock;

use regex::Regex;
use ssfmt::NumberFormat;
use ssfmt::ast::{Condition, DatePart, FormatPart};

/// Stands for `General` in a section, as a literal that no format holds.
const GENERAL: &str = "\"\u{1}\"";

#[derive(Clone)]
pub(crate) struct Section {
    pub format: NumberFormat,
    /// What follows the dash in `[$-407]` or `[$-de-DE]`.
    pub language: Option<String>,
}

/// Padding, currency and `General` are settled here, because ssfmt renders them differently from place to place.
pub fn parse(code: &str) -> Option<Vec<Section>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)|."#).expect("the pattern is valid")
    });
    let mut sections = vec![(String::new(), None)];
    for (token, rest) in TOKEN.find_iter(code).map(|token| (token.as_str(), &code[token.end()..])) {
        let (plain, language) = sections.last_mut()?;
        let lower = token.to_lowercase();
        if token == ";" {
            sections.push((String::new(), None));
        } else if let Some(locale) = token.strip_prefix("[$") {
            let locale = locale.trim_end_matches(']');
            let (currency, tag) = locale.split_once('-').unwrap_or((locale, ""));
            plain.extend(currency.chars().flat_map(|c| ['\\', c]));
            *language = Some(tag.to_lowercase()).filter(|tag| !tag.is_empty());
        } else if ["[dbnum", "[natnum", "[~"].iter().any(|start| lower.starts_with(start))
            || ["\"", "[", "g", "b"].contains(&lower.as_str())
        {
            // Other numerals, eras and calendars, or an unclosed quote or bracket.
            return None;
        } else if lower == "general" {
            plain.push_str(GENERAL);
        } else if token == "." && plain.ends_with(['h', 'H', 's', 'S']) && !rest.starts_with('0') {
            // ssfmt drops the point of `hh.mm`, because it expects a fraction there.
            plain.push_str("\\.");
        } else if token.starts_with('_') {
            plain.push_str("\\ ");
        } else if !token.starts_with('*') {
            plain.push_str(token);
        }
    }
    let parse = |(plain, language): (String, Option<String>)| {
        // The system's long date. No program shows the code that is saved with it.
        let (code, language) = match language.as_deref() {
            Some("f800" | "x-sysdate") => ("dddd, mmmm d, yyyy", None),
            _ => (if plain.is_empty() { "\"\"" } else { &plain }, language),
        };
        Some(Section { format: NumberFormat::parse(code).ok()?, language })
    };
    sections.into_iter().map(parse).collect::<Option<Vec<_>>>().filter(|sections| sections.len() <= 4)
}

/// The section for a number, and whether a minus sign goes before it.
pub fn for_number(sections: &[Section], value: f64) -> Option<(&Section, bool)> {
    let for_text = usize::from(sections.len() > 1 && for_text(sections).is_some());
    let sections = &sections[..sections.len() - for_text];
    if sections.iter().all(|section| section.condition().is_none()) {
        return Some(match sections {
            [_, negative, ..] if value < 0.0 => (negative, false),
            [_, _, zero] if value == 0.0 => (zero, false),
            _ => (sections.first()?, value < 0.0),
        });
    }
    let applies = |(index, section): &(usize, &Section)| match section.condition() {
        Some(condition) => condition.evaluate(value),
        None => *index != 1 || sections.len() == 2 || value < 0.0,
    };
    let (index, section) = sections.iter().enumerate().find(applies)?;
    let only_negatives = match section.condition() {
        Some(Condition::LessThan(limit)) => limit <= 0.0,
        Some(Condition::LessOrEqual(limit) | Condition::Equal(limit)) => limit < 0.0,
        Some(_) => false,
        None => index == 1 && sections.len() == 3,
    };
    Some((section, value < 0.0 && !only_negatives))
}

pub fn for_text(sections: &[Section]) -> Option<&Section> {
    sections
        .last()
        .filter(|last| sections.len() == 4 || last.has(|part| *part == FormatPart::TextPlaceholder))
}

impl Section {
    pub fn parts(&self) -> &[FormatPart] {
        self.format.sections().first().map_or(&[], |section| &section.parts)
    }

    fn condition(&self) -> Option<Condition> {
        self.format.sections().first()?.condition
    }

    pub fn has(&self, test: impl Fn(&FormatPart) -> bool) -> bool {
        self.parts().iter().any(test)
    }

    pub fn shows_date(&self) -> bool {
        self.has(FormatPart::is_date_part)
    }

    pub fn shows_elapsed(&self) -> bool {
        self.has(|part| matches!(part, FormatPart::Elapsed(_)))
    }

    pub fn shows_day(&self) -> bool {
        self.has(|part| matches!(part, FormatPart::DatePart(part) if !is_time(*part)))
    }

    pub fn shows_value_as_it_is(&self) -> bool {
        self.has(is_value)
    }

    /// The section's literal text, with `value` in the place of `@` or `General`.
    pub fn around(&self, value: &str) -> String {
        let text = |part| if is_value(part) { value } else { literal(part) };
        self.parts().iter().map(text).collect()
    }
}

fn is_value(part: &FormatPart) -> bool {
    *part == FormatPart::TextPlaceholder || literal(part) == GENERAL.trim_matches('"')
}

pub fn is_time(part: DatePart) -> bool {
    use DatePart::{Hour, Hour2, Minute, Minute2, Second, Second2, SubSecond};
    matches!(part, Hour | Hour2 | Minute | Minute2 | Second | Second2 | SubSecond(_))
}

pub fn literal(part: &FormatPart) -> &str {
    match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => text,
        FormatPart::DecimalPoint => ".",
        FormatPart::ThousandsSeparator => ",",
        FormatPart::Percent => "%",
        _ => "",
    }
}
