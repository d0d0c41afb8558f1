//! Tag expressions: `smoke and not (slow or flaky)`.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use abt_cluster::name::key;

use super::pattern::Pattern;

const MOST_WORDS: usize = 500;

#[derive(Clone, Debug)]
pub enum Tags {
    Tag(Pattern),
    Not(Box<Tags>),
    All(Vec<Tags>),
    Any(Vec<Tags>),
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: &Self| match part {
            Self::All(parts) | Self::Any(parts) if parts.len() > 1 => format!("({part})"),
            _ => part.to_string(),
        };
        let joined = |parts: &[Self], word| match parts {
            [only] => part(only),
            _ => parts.iter().map(part).collect::<Vec<_>>().join(word),
        };
        match self {
            Self::Tag(pattern) => write!(f, "{pattern}"),
            Self::Not(inner) => write!(f, "not {}", part(inner)),
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
        }
    }
}

impl Tags {
    /// The one tag, or those that fit it where it holds a `*`.
    pub fn named(tag: &str) -> Self {
        Self::Tag(Pattern::new(tag.trim_start_matches('@')))
    }

    /// The tags that a regular expression matches as a whole.
    pub fn matching(expression: &str) -> Result<Self, regex::Error> {
        Pattern::of_expression(expression).map(Self::Tag)
    }

    pub fn hold_for(&self, tags: &[String]) -> bool {
        match self {
            Self::Tag(pattern) => tags.iter().any(|tag| pattern.fits(tag)),
            Self::Not(inner) => !inner.hold_for(tags),
            Self::All(parts) => parts.iter().all(|part| part.hold_for(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.hold_for(tags)),
        }
    }
}

impl FromStr for Tags {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spaced = key(text).replace('(', " ( ").replace(')', " ) ").replace(',', " or ");
        let mut words: VecDeque<&str> = spaced.split_whitespace().collect();
        let parsed =
            (words.len() <= MOST_WORDS).then(|| any(&mut words)).flatten().filter(|_| words.is_empty());
        parsed.ok_or_else(|| {
            format!("`{text}` is not a tag expression such as `smoke and not (slow or flaky)`")
        })
    }
}

type Words<'a> = VecDeque<&'a str>;

fn eat(words: &mut Words<'_>, word: &str) -> bool {
    words.front() == Some(&word) && words.pop_front().is_some()
}

fn joined(words: &mut Words<'_>, by: &str, part: fn(&mut Words<'_>) -> Option<Tags>) -> Option<Vec<Tags>> {
    let mut parts = vec![part(words)?];
    while eat(words, by) {
        parts.push(part(words)?);
    }
    Some(parts)
}

fn any(words: &mut Words<'_>) -> Option<Tags> {
    joined(words, "or", |words| joined(words, "and", one).map(Tags::All)).map(Tags::Any)
}

fn one(words: &mut Words<'_>) -> Option<Tags> {
    if eat(words, "not") {
        return Some(Tags::Not(one(words)?.into()));
    }
    if eat(words, "(") {
        return any(words).filter(|_| eat(words, ")"));
    }
    // A tag may have several words.
    let length = words.iter().take_while(|word| !["and", "or", "not", "(", ")"].contains(word)).count();
    (length > 0).then(|| Tags::named(&words.drain(..length).collect::<Vec<_>>().join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn not_binds_tighter_than_and_and_that_than_or() {
        let tags = ["Smoke".to_owned(), "car insurance".into()];
        for (expression, holds) in [
            ("@smoke", true),
            ("slow, car  Insurance", true),
            ("smoke or slow and flaky", true),
            ("(smoke or slow) and flaky", false),
            ("not smoke and slow", false),
            ("not (slow) AND car*", true),
            ("car", false),
        ] {
            assert_eq!(expression.parse::<Tags>().unwrap().hold_for(&tags), holds, "{expression}");
        }
        assert!(["", "a and", "(a", "a not b", "a)"].iter().all(|bad| bad.parse::<Tags>().is_err()));
    }
}
