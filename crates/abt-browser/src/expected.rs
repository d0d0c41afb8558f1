//! What a check expects of a text.

use std::fmt;

use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub enum Expected {
    Exactly(String),
    Containing(String),
    /// Found anywhere in the text, unless the pattern is anchored.
    Pattern(Regex),
    OneOf(Vec<String>),
    /// Holds when the inner one does not, and is waited for as a negative check.
    Not(Box<Expected>),
}

/// Trims a text, makes each run of white space one space, drops the marks that cannot be seen, and joins
/// accents to their letters.
pub fn fold(text: &str) -> String {
    let is_unseen = |mark| matches!(mark, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let spaced = text.replace(is_unseen, "").split_whitespace().collect::<Vec<_>>().join(" ");
    ComposingNormalizerBorrowed::new_nfc().normalize(&spaced).into_owned()
}

/// Folds a text, and writes its typographic quotes, dashes and dots as a keyboard has them.
pub fn plain(text: &str) -> String {
    let on_keyboard = |character| match character {
        '‘' | '’' | '‚' | '‛' | '‹' | '›' | 'ʼ' | '′' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' => '"',
        '\u{2010}'..='\u{2015}' | '−' => '-',
        other => other,
    };
    fold(text).replace('…', "...").chars().map(on_keyboard).collect()
}

/// Folds a text that is searched for. Every text contains the empty one, so that is refused.
pub(crate) fn search_text(text: &str) -> Result<String> {
    let text = plain(text);
    if text.is_empty() {
        return Err(Error::action("The text to search for is empty, so the check would prove nothing."));
    }
    Ok(text)
}

impl Expected {
    pub fn matches(&self, text: &str) -> bool {
        let text = fold(text);
        match self {
            Self::Exactly(wanted) => text == fold(wanted),
            Self::Containing(wanted) => text.contains(&fold(wanted)),
            Self::Pattern(pattern) => pattern.is_match(&text),
            Self::OneOf(choices) => choices.iter().any(|choice| text == fold(choice)),
            Self::Not(inner) => !inner.matches(&text),
        }
    }

    /// Of the spellings of one text, such as with and without the style sheet's capitals, the one that matches.
    pub fn find_in<'a>(&self, spellings: &'a [String]) -> Option<&'a String> {
        match self {
            Self::Not(inner) => spellings.first().filter(|_| inner.find_in(spellings).is_none()),
            _ => spellings.iter().find(|text| self.matches(text)),
        }
    }

    /// As [`find_in`](Self::find_in), for the text of a page, in which typography makes no difference.
    pub(crate) fn find_on_page<'a>(&self, spellings: &'a [String]) -> Option<&'a String> {
        let plainly = match self {
            Self::Not(inner) => return spellings.first().filter(|_| inner.find_on_page(spellings).is_none()),
            Self::Exactly(text) => Self::Exactly(plain(text)),
            Self::Containing(text) => Self::Containing(plain(text)),
            Self::OneOf(choices) => Self::OneOf(choices.iter().map(|choice| plain(choice)).collect()),
            Self::Pattern(_) => self.clone(),
        };
        self.find_in(spellings).or_else(|| spellings.iter().find(|text| plainly.matches(&plain(text))))
    }

    /// Whether an application that has not reacted yet is likely to satisfy it.
    pub(crate) fn is_negative(&self) -> bool {
        matches!(self, Self::Not(_)) || self.matches("")
    }

    /// The text that it names, if it names just one.
    pub(crate) fn literal(&self) -> Option<String> {
        match self {
            Self::Exactly(text) | Self::Containing(text) => Some(plain(text)),
            Self::Not(inner) => inner.literal(),
            Self::Pattern(_) | Self::OneOf(_) => None,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Containing(text) => search_text(text).map(drop),
            Self::Pattern(pattern) => search_text(pattern.as_str()).map(drop),
            Self::Not(inner) => inner.validate(),
            Self::Exactly(_) | Self::OneOf(_) => Ok(()),
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exactly(text) => f.write_str(&fold(text)),
            Self::Containing(text) => write!(f, "text that contains \"{}\"", fold(text)),
            Self::Pattern(pattern) => write!(f, "text that matches {pattern}"),
            Self::OneOf(choices) => write!(f, "one of: {}", choices.join("; ")),
            Self::Not(inner) => write!(f, "anything but {inner}"),
        }
    }
}
