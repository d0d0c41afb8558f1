//! Finds secrets in all that a text decodes to. Each decoding is one pass, and their number is bounded.

use std::ops::Range;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::SHORTEST_INSIDE_WORDS;
use super::encoded::Encoded;
use super::escapes::{MARKS, unescaped};
use super::rewritten::Rewritten;
use crate::names::{is_everyday_word, suggests_secret};

/// Shorter words in capitals, such as `TEST` and `ADMIN`, are on many pages.
const SHORTEST_WORD_IN_CAPITALS: usize = 6;
const DEEPEST_ESCAPES: usize = 5;
const DEEPEST_BASE64: usize = 2;

type Spans = Vec<Range<usize>>;

/// Each group is less than half as large as the one before it, so there are few, and a new secret seldom makes a
/// large one be built again. A run can learn a secret in each of thousands of cases.
#[derive(Clone, Default)]
pub struct Finder(Vec<Arc<Group>>);

struct Group {
    spellings: Vec<String>,
    automaton: AhoCorasick,
    patterns: Vec<Pattern>,
}

/// Where a match, which takes no heed of letter case, counts.
enum Pattern {
    Anywhere,
    Short(String),
    /// To mask `Admin` for the password `admin` would garble the report, and give the password away.
    Word(String),
}

/// How far a text has been decoded.
#[derive(Clone, Copy, Default)]
struct Depth {
    escapes: usize,
    base64: usize,
}

/// What no decoding gives back, because only the secret tells how to read it: a `+` may be a space or a plus.
pub fn spellings(secret: &str) -> Vec<String> {
    let mut spellings = vec![
        secret.into(),
        secret.replace(' ', "+"),
        // As in an expression or a CSV file, and in SQL.
        secret.replace('"', "\"\""),
        secret.replace('\'', "''"),
        // UTF-8 that was read as Latin-1.
        secret.bytes().map(char::from).collect(),
    ];
    // What looks like an escape in the secret itself is undone with those around it.
    let levels = std::iter::successors(unescaped(secret, MARKS), |outer| unescaped(&outer.text, MARKS));
    let levels = levels.take(DEEPEST_ESCAPES).map(|level| level.text.trim().to_owned());
    spellings.extend(levels.filter(|text| text.len() >= SHORTEST_INSIDE_WORDS));
    spellings
}

impl Group {
    fn new(spellings: Vec<String>) -> Self {
        let keys =
            spellings.iter().map(|text| folded(text).map_or_else(|| text.clone(), |folded| folded.text));
        let automaton = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .ascii_case_insensitive(true)
            .build(keys)
            .expect("secrets are far below its limits");
        Self { automaton, patterns: spellings.iter().map(|text| Pattern::of(text)).collect(), spellings }
    }
}

impl Finder {
    pub fn add(&mut self, mut spellings: Vec<String>) {
        while let Some(group) = self.0.pop_if(|last| last.spellings.len() <= 2 * spellings.len()) {
            spellings.extend_from_slice(&group.spellings);
        }
        self.0.push(Arc::new(Group::new(spellings)));
    }

    /// In no order, and they may overlap.
    pub fn find(&self, text: &str) -> Spans {
        self.find_decoded(text, Depth::default())
    }

    fn find_decoded(&self, text: &str, depth: Depth) -> Spans {
        let mut spans = self.find_plain(text, depth);
        let inner = (depth.escapes < DEEPEST_ESCAPES).then(|| unescaped(text, MARKS)).flatten();
        if let Some(inner) = &inner {
            let found = self.find_decoded(&inner.text, Depth { escapes: depth.escapes + 1, ..depth });
            spans.extend(found.into_iter().map(|span| inner.source_of(span)));
            // A secret that ends in `\` or `%` can make an escape of another kind with what follows it.
            for alone in MARKS.iter().filter_map(|mark| unescaped(text, &[*mark])) {
                if alone.text != inner.text {
                    spans.extend(
                        self.find_plain(&alone.text, depth).into_iter().map(|span| alone.source_of(span)),
                    );
                }
            }
        }
        if depth.base64 < DEEPEST_BASE64 && (depth.escapes == 0 || inner.is_none()) {
            let encoded = Encoded::in_text(text);
            if !encoded.text.is_empty() {
                let found = self.find_decoded(&encoded.text, Depth { escapes: 0, base64: depth.base64 + 1 });
                spans.extend(found.into_iter().filter_map(|span| encoded.source_of(span)));
            }
        }
        spans
    }

    fn find_plain(&self, text: &str, depth: Depth) -> Spans {
        let folded = folded(text);
        let searched = folded.as_ref().map_or(text, |folded| &folded.text);
        let found = self.0.iter().flat_map(|group| {
            group
                .automaton
                .find_overlapping_iter(searched)
                .map(|found| (&group.patterns[found.pattern()], found.range()))
        });
        let counted = found.filter_map(|(pattern, range)| {
            let span = folded.as_ref().map_or(range.clone(), |folded| folded.source_of(range));
            pattern.counts(text, &span, depth).then_some(span)
        });
        counted.collect()
    }
}

impl Pattern {
    fn of(secret: &str) -> Self {
        if secret.len() < SHORTEST_INSIDE_WORDS {
            Self::Short(fold(secret))
        } else if is_everyday_word(secret)
            || (secret == secret.to_uppercase() && is_everyday_word(&secret.to_lowercase()))
        {
            Self::Word(secret.into())
        } else {
            Self::Anywhere
        }
    }

    fn counts(&self, text: &str, span: &Range<usize>, depth: Depth) -> bool {
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| !byte.is_ascii_alphanumeric());
        let stands_alone =
            is_edge(text.as_bytes()[..span.start].last()) && is_edge(text.as_bytes().get(span.end));
        let found = || fold(&text[span.clone()]);
        match self {
            Self::Anywhere => true,
            // Any word, read as base64, gives a few characters by chance.
            Self::Short(secret) => stands_alone && depth.base64 == 0 && found() == *secret,
            Self::Word(word) => {
                let is_telling = || word.len() >= SHORTEST_WORD_IN_CAPITALS && !suggests_secret(word);
                found() == *word || (stands_alone && found() == word.to_uppercase() && is_telling())
            }
        }
    }
}

fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// With each run of white space as one space, and in lower case beyond ASCII, which the automaton sees to.
fn folded(text: &str) -> Option<Rewritten> {
    Rewritten::new(
        text,
        |byte| !byte.is_ascii_graphic(),
        |at, out| {
            let rest = &text[at..];
            let blank = rest.len() - rest.trim_start().len();
            if blank > 0 {
                return (&rest[..blank] != " ").then(|| out.push(' ')).map(|()| blank);
            }
            // By way of the capital, so that `ß` and `SS` meet.
            let character = rest.chars().next()?;
            let lower = || character.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase);
            (!lower().eq([character])).then(|| out.extend(lower())).map(|()| character.len_utf8())
        },
    )
}
