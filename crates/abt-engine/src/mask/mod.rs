//! Keeps secrets out of everything that a run writes, by their values.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use abt_cluster::name::LOGIN_IN_ADDRESS;
use abt_journal::MASKED;
use aho_corasick::AhoCorasick;
use regex::Regex;

/// A shorter secret is masked only where it stands alone, or a password `a` would garble every word.
const SHORTEST_INSIDE_WORDS: usize = 4;
const LONGEST_WORD: usize = 9;
/// A short secret turns up in an embedded picture by chance, and its mask would break the picture.
static PICTURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("data:image/png;base64,[A-Za-z0-9+/]+").expect("it is valid"));

/// Its clones share their secrets.
#[derive(Clone, Default)]
pub struct Mask(Arc<Mutex<Secrets>>);

#[derive(Default)]
struct Secrets {
    spellings: BTreeSet<String>,
    finder: Option<AhoCorasick>,
    titles: HashSet<String>,
}

impl Mask {
    fn secrets(&self) -> MutexGuard<'_, Secrets> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, secret: &str) {
        let (secret, mut secrets) = (secret.trim(), self.secrets());
        if secret.is_empty() || MASKED.contains(secret) || secrets.spellings.contains(secret) {
            return;
        }
        let json = serde_json::Value::from(secret).to_string();
        let html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        secrets.spellings.extend([
            secret.into(),
            abt_cluster::name::fold(secret),
            json[1..json.len() - 1].into(),
            // As in a cell that holds an expression.
            secret.replace('"', "\"\""),
            html.replace('"', "&quot;"),
            html,
        ]);
        secrets.finder = None;
    }

    /// In a name that a tester gave, a password such as `wrong` or `admin` is just a word. To mask it there
    /// would give it away, and change the name.
    pub(crate) fn add_title(&self, title: &str) {
        self.secrets().titles.insert(title.into());
    }

    /// Grows whenever a secret is added.
    pub(crate) fn size(&self) -> usize {
        self.secrets().spellings.len()
    }

    pub fn masked(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.apply(&mut text);
        text
    }

    pub fn apply(&self, text: &mut String) {
        if text.contains('@') {
            *text = LOGIN_IN_ADDRESS.replace_all(text, format!("${{1}}{MASKED}@")).into();
        }
        let Some(finder) = self.finder() else { return };
        let mut spans = find(&finder, text.as_bytes());
        if text.contains(['%', '+']) {
            for plus_is_space in [false, true] {
                // An address inside an address is encoded twice.
                let once = Decoded::new(text.as_bytes(), plus_is_space);
                let twice = Decoded::new(&once.bytes, plus_is_space);
                let in_twice = find(&finder, &twice.bytes).into_iter().map(|span| twice.source_of(span));
                spans.extend(
                    find(&finder, &once.bytes).into_iter().chain(in_twice).map(|span| once.source_of(span)),
                );
            }
        }
        for picture in PICTURE.find_iter(text) {
            spans.retain(|span| span.start < picture.start() || span.end > picture.end());
        }
        if !spans.is_empty() && self.secrets().titles.contains(text) {
            let is_word =
                |part: &str| part.len() <= LONGEST_WORD && part.bytes().all(|byte| byte.is_ascii_lowercase());
            spans.retain(|span| span.len() == text.len() || !is_word(&text[span.clone()]));
        }
        if spans.is_empty() {
            return;
        }
        spans.sort_by_key(|span| span.start);
        let (mut masked, mut done) = (String::new(), 0);
        for span in spans {
            if span.start >= done {
                masked += &text[done..span.start];
                masked += MASKED;
            }
            done = done.max(span.end);
        }
        *text = masked + &text[done..];
    }

    fn finder(&self) -> Option<AhoCorasick> {
        let mut secrets = self.secrets();
        if secrets.finder.is_none() && !secrets.spellings.is_empty() {
            secrets.finder =
                Some(AhoCorasick::new(&secrets.spellings).expect("secrets are far below its limits"));
        }
        secrets.finder.clone()
    }
}

fn find(finder: &AhoCorasick, text: &[u8]) -> Vec<Range<usize>> {
    let is_edge =
        |at: Option<usize>| at.and_then(|at| text.get(at)).is_none_or(|byte| !byte.is_ascii_alphanumeric());
    let counts = |span: &Range<usize>| {
        span.len() >= SHORTEST_INSIDE_WORDS || (is_edge(span.start.checked_sub(1)) && is_edge(Some(span.end)))
    };
    finder.find_overlapping_iter(text).map(|found| found.range()).filter(counts).collect()
}

/// Text without its URL encoding, which each browser and server applies to other characters.
struct Decoded {
    bytes: Vec<u8>,
    /// Where each byte, and then the end, stands in the source.
    offsets: Vec<usize>,
}

impl Decoded {
    fn new(source: &[u8], plus_is_space: bool) -> Self {
        let (mut decoded, mut at) = (Self { bytes: Vec::new(), offsets: Vec::new() }, 0);
        while let Some(&byte) = source.get(at) {
            let digit = |ahead: usize| char::from(*source.get(at + ahead)?).to_digit(16);
            let (byte, length) = match (byte, digit(1).zip(digit(2))) {
                (b'%', Some((high, low))) => ((high * 16 + low) as u8, 3),
                (b'+', _) if plus_is_space => (b' ', 1),
                _ => (byte, 1),
            };
            decoded.bytes.push(byte);
            decoded.offsets.push(at);
            at += length;
        }
        decoded.offsets.push(at);
        decoded
    }

    fn source_of(&self, span: Range<usize>) -> Range<usize> {
        self.offsets[span.start]..self.offsets[span.end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_in_every_spelling() {
        let mask = Mask::default();
        ["p@ss wörd&\"1", "ab", "abcd", "cdef"].iter().for_each(|secret| mask.add(secret));
        for spelling in [
            "p@ss wörd&\"1",
            "p%40ss+w%C3%B6rd%26%221",
            "p@ss%20w%c3%b6rd&%221",
            "p%2540ss%2Bw%25C3%25B6rd%2526%25221",
            "p@ss wörd&\\\"1",
            "p@ss wörd&amp;&quot;1",
            "abcdef",
            "ab",
        ] {
            assert_eq!(mask.masked(&format!("é?x={spelling}&100%")), "é?x=•••••&100%", "{spelling}");
        }
        for plain in [
            "a table",
            "http://host:80/?to=me@example.com",
            "http://host:80?to=me@example.com",
            "ssh://git@example.com:22",
            "data:image/png;base64,xabcd/ab+",
        ] {
            assert_eq!(mask.masked(plain), plain);
        }
        assert_eq!(mask.masked("at https://me:x:y@z@host:1/."), "at https://me:•••••@host:1/.");
        assert_eq!(mask.masked("https://me:x#1?@host"), "https://me:•••••@host");
        ["abcd", "an abcd case with p@ss wörd&\"1"].iter().for_each(|title| mask.add_title(title));
        assert_eq!(mask.masked("abcd"), MASKED);
        assert_eq!(mask.masked("an abcd case with p@ss wörd&\"1"), "an abcd case with •••••");
    }
}
