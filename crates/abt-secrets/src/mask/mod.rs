//! Keeps secrets out of everything that a run writes, by their values.

mod encoded;
mod escapes;
mod files;
mod finder;
mod rewritten;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use abt_journal::MASKED;
use finder::Finder;
use regex::Regex;

use crate::names::LOGIN_IN_ADDRESS;

/// A shorter secret is masked only where it stands alone, or a password `a` would garble every word.
const SHORTEST_INSIDE_WORDS: usize = 4;
const LONGEST_WORD: usize = 9;
/// A short secret turns up in an embedded picture by chance, and its mask would break the picture.
static PICTURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("data:image/png;base64,iVBORw0KGg[A-Za-z0-9+/]+").expect("it is valid"));

/// Its clones share their secrets.
#[derive(Clone, Default)]
pub struct Mask(Arc<Mutex<Secrets>>);

#[derive(Default)]
struct Secrets {
    spellings: BTreeSet<String>,
    /// The last one that was used, and the spellings that it does not know yet.
    finder: Option<Arc<Finder>>,
    recent: Vec<String>,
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
        finder::spellings(secret).into_iter().for_each(|spelling| secrets.learn(spelling));
        // Where it holds an earlier secret, the lines that are written have only the rest of it.
        let earlier = secrets.finder.as_ref().map(|finder| finder.find(secret)).unwrap_or_default();
        let rest = with_masks(secret, &merged(earlier));
        if rest.replace(MASKED, "").len() >= SHORTEST_INSIDE_WORDS {
            secrets.learn(rest);
        }
    }

    /// The secrets that a text holds, as it spells them.
    pub fn found_in<'a>(&self, text: &'a str) -> Vec<&'a str> {
        self.spans(text).into_iter().map(|span| &text[span]).collect()
    }

    /// In a name that a tester gave, a password such as `wrong` or `admin` is just a word. To mask it there
    /// would give it away, and change the name.
    pub fn add_title(&self, title: &str) {
        self.secrets().titles.insert(title.into());
    }

    /// Grows whenever a secret is added.
    pub fn size(&self) -> usize {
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
        let spans = self.spans(text);
        if !spans.is_empty() {
            *text = with_masks(text, &spans);
        }
    }

    /// Where a text holds secrets: in order, and apart.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let Some(finder) = self.finder() else { return Vec::new() };
        let (mut spans, mut start) = (Vec::new(), 0);
        let pictures = PICTURE.find_iter(text).map(|picture| picture.range());
        for gap in pictures.chain(std::iter::once(text.len()..text.len())) {
            let found = finder.find(&text[start..gap.start]);
            spans.extend(found.into_iter().map(|span| start + span.start..start + span.end));
            start = gap.end;
        }
        if !spans.is_empty() {
            let secrets = self.secrets();
            if secrets.titles.contains(text) {
                spans.retain(|span| span.len() == text.len() || !secrets.is_just_a_word(&text[span.clone()]));
            }
        }
        merged(spans)
    }

    fn finder(&self) -> Option<Arc<Finder>> {
        let mut secrets = self.secrets();
        let recent = std::mem::take(&mut secrets.recent);
        if !recent.is_empty() {
            Arc::make_mut(secrets.finder.get_or_insert_default()).add(recent);
        }
        secrets.finder.clone()
    }
}

impl Secrets {
    fn learn(&mut self, spelling: String) {
        if self.spellings.insert(spelling.clone()) {
            self.recent.push(spelling);
        }
    }

    fn is_just_a_word(&self, part: &str) -> bool {
        let is_in_capitals =
            || part.bytes().all(|byte| byte.is_ascii_uppercase()) && !self.spellings.contains(part);
        part.len() <= LONGEST_WORD && (part.bytes().all(|byte| byte.is_ascii_lowercase()) || is_in_capitals())
    }
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}

fn with_masks(text: &str, spans: &[Range<usize>]) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for span in spans {
        masked += &text[done..span.start];
        masked += MASKED;
        done = span.end;
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests;
