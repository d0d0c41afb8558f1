//! Finds words by what a tester wants to do.
//!
//! All that is known of language, and every weight, goes into the [`Index`]. A search only looks its words up and
//! adds their scores, so the page of the reference does the same with the same index.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use crate::Word;

/// Each line has a term and the words that count as it. The first has those that count for nothing.
const SYNONYMS: &str = include_str!("../templates/synonyms.txt");

/// What a term weighs by where it stands. Two that follow each other there weigh as much again.
const IN_NAME: f64 = 100.0;
const AS_KEYWORD: f64 = 95.0;
const IN_KEYWORD: f64 = 70.0;
const IN_SUMMARY: f64 = 35.0;
const ELSEWHERE: f64 = 12.0;
const WHOLE_NAME: u32 = 10_000;
/// A word that fits only a part of the need must have this score, and any word this share of the best.
const LEAST_SCORE: u32 = 150;
const LEAST_PERCENT: u32 = 25;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Index {
    count: usize,
    /// What may be typed, each with its term. A word that is still being typed is the first that starts so.
    forms: Vec<(String, String)>,
    /// The words and their scores, for a term, two terms with a space between them, or `=` and a whole name.
    scores: BTreeMap<String, BTreeMap<usize, u32>>,
    least_score: u32,
    least_percent: u32,
}

impl Index {
    pub fn new(words: &[Word]) -> Self {
        let texts: Vec<Vec<(Vec<String>, f64)>> = words.iter().map(weighted_texts).collect();
        let terms = terms(texts.iter().flatten().flat_map(|(tokens, _)| tokens.iter().cloned()).collect());
        let mut weights: BTreeMap<String, BTreeMap<usize, f64>> = BTreeMap::new();
        for (word, texts) in texts.iter().enumerate() {
            for (tokens, weight) in texts {
                let own: Vec<&str> = tokens
                    .iter()
                    .map(|token| terms[token].as_str())
                    .filter(|term| !term.is_empty())
                    .collect();
                for key in keys(&own) {
                    let best = weights.entry(key).or_default().entry(word).or_default();
                    *best = best.max(*weight);
                }
            }
        }
        let score = |(key, weights): (String, BTreeMap<usize, f64>)| {
            // A term that many words have in their names or keywords tells little.
            let spread = weights.values().sum::<f64>() / IN_NAME;
            let rarity =
                (1.0 + words.len() as f64 / (1.0 + spread)).ln() * if key.contains(' ') { 0.7 } else { 1.0 };
            (key, weights.into_iter().map(|(word, weight)| (word, (weight * rarity) as u32)).collect())
        };
        let mut scores: BTreeMap<String, BTreeMap<usize, u32>> = weights.into_iter().map(score).collect();
        for (index, word) in words.iter().enumerate() {
            let name = format!("={}", tokens(&word.signature.name).join(" "));
            scores.entry(name).or_default().insert(index, WHOLE_NAME);
        }
        let names: BTreeSet<String> = words.iter().flat_map(|word| tokens(&word.signature.name)).collect();
        let best = |term: &String| scores.get(term).and_then(|all| all.values().max().copied());
        let mut forms: Vec<(String, String)> = terms.into_iter().collect();
        forms.sort_by_cached_key(|(form, term)| {
            (!names.contains(form), std::cmp::Reverse(best(term)), form.len())
        });
        Self { count: words.len(), forms, scores, least_score: LEAST_SCORE, least_percent: LEAST_PERCENT }
    }

    /// The positions of the words that fit, the best first. With no need, those of all.
    pub fn find(&self, need: &str) -> Vec<usize> {
        let typed = tokens(need);
        if typed.is_empty() {
            return (0..self.count).collect();
        }
        let term = |token: &String| {
            let exact = self.forms.iter().find(|(form, _)| form == token);
            let found = exact.or_else(|| self.forms.iter().find(|(form, _)| form.starts_with(token)));
            found.map_or(token.clone(), |(_, term)| term.clone())
        };
        let terms: Vec<String> = typed.iter().map(term).filter(|term| !term.is_empty()).collect();
        let mut totals = vec![0; self.count];
        keys(&terms).iter().for_each(|key| self.add_scores(key, &mut totals));
        let least = totals.iter().max().map_or(0, |best| best * self.least_percent / 100);
        self.add_scores(&format!("={}", typed.join(" ")), &mut totals);
        let has_all = |word: usize| {
            terms.iter().all(|term| self.scores.get(term).is_some_and(|all| all.contains_key(&word)))
        };
        let fits =
            |word: &usize| totals[*word] > least && (totals[*word] >= self.least_score || has_all(*word));
        let mut found: Vec<usize> = (0..self.count).filter(fits).collect();
        found.sort_by_key(|word| std::cmp::Reverse(totals[*word]));
        found
    }

    fn add_scores(&self, key: &str, totals: &mut [u32]) {
        self.scores.get(key).into_iter().flatten().for_each(|(word, score)| totals[*word] += score);
    }
}

fn tokens(text: &str) -> Vec<String> {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|token| !token.is_empty())
        .map(Into::into)
        .collect()
}

/// Each term, and each two that follow each other, once.
fn keys(terms: &[impl AsRef<str>]) -> BTreeSet<String> {
    let pairs = terms.windows(2).map(|pair| format!("{} {}", pair[0].as_ref(), pair[1].as_ref()));
    terms.iter().map(|term| term.as_ref().to_owned()).chain(pairs).collect()
}

fn weighted_texts(word: &Word) -> Vec<(Vec<String>, f64)> {
    let name = tokens(&word.signature.name);
    // Of `click` and `click at`, the plainer one comes first.
    let share = 1.0 / (1.0 + 0.12 * name.len().saturating_sub(1) as f64);
    let mut texts = vec![(name, IN_NAME)];
    for keyword in word.keywords.iter().chain(&word.signature.phrases) {
        // A phrase has its parameters between braces.
        let keyword = tokens(&keyword.split(['{', '}']).step_by(2).collect::<String>());
        texts.push((keyword.clone(), if keyword.len() == 1 { AS_KEYWORD } else { IN_KEYWORD }));
    }
    let paragraphs = word.paragraphs().into_iter().enumerate();
    texts.extend(
        paragraphs.map(|(index, text)| (tokens(&text), if index == 0 { IN_SUMMARY } else { ELSEWHERE })),
    );
    texts.extend(
        word.signature
            .parameters
            .iter()
            .map(|each| &each.name)
            .chain([&word.family])
            .map(|text| (tokens(text), ELSEWHERE)),
    );
    texts.into_iter().map(|(tokens, weight)| (tokens, weight * share)).collect()
}

/// The term for each of these tokens, for their synonyms, and for the other forms of both.
fn terms(mut tokens: BTreeSet<String>) -> BTreeMap<String, String> {
    let mut synonyms = HashMap::new();
    for (term, others) in SYNONYMS.lines().filter_map(|line| line.split_once(':')) {
        synonyms.extend(others.split_whitespace().map(|other| (other, term)));
        tokens.extend(
            others.split_whitespace().chain([term]).filter(|each| !each.is_empty()).map(String::from),
        );
    }
    let is_telling = |token: &&String| token.len() > 2 && synonyms.get(token.as_str()) != Some(&"");
    let bases: BTreeMap<String, &String> = tokens
        .iter()
        .filter(is_telling)
        .flat_map(|base| inflections(base).into_iter().map(move |form| (form, base)))
        .collect();
    let term = |form: &String| {
        let chain = std::iter::successors(Some(form), |form| bases.get(*form).copied());
        let synonym =
            chain.clone().find_map(|form| synonyms.get(form.as_str()).map(|term| (*term).to_owned()));
        (form.clone(), synonym.or_else(|| chain.last().cloned()).unwrap_or_default())
    };
    tokens.iter().chain(bases.keys()).map(term).collect()
}

/// Those of English, where `base` has none yet. Each is longer than `base`.
fn inflections(base: &str) -> Vec<String> {
    let is_inflected = ["ing", "ed", "s"].iter().any(|end| base.ends_with(end)) && !base.ends_with("ss");
    let Some(last) = base.chars().next_back().filter(|last| last.is_ascii_alphabetic() && !is_inflected)
    else {
        return Vec::new();
    };
    let stem = &base[..base.len() - 1];
    let plural = if ["s", "x", "ch", "sh"].iter().any(|end| base.ends_with(end)) { "es" } else { "s" };
    let mut forms = match last {
        'e' => vec![format!("{base}d"), format!("{stem}ing")],
        'y' if !stem.ends_with(['a', 'e', 'o']) => {
            vec![format!("{stem}ies"), format!("{stem}ied"), format!("{base}ing")]
        }
        _ => vec![format!("{base}ed"), format!("{base}ing")],
    };
    if base.len() <= 4 && stem.ends_with(['a', 'i', 'o', 'u']) && "bgnpt".contains(last) {
        forms.extend([format!("{base}{last}ed"), format!("{base}{last}ing")]);
    }
    forms.push(format!("{base}{plural}"));
    forms
}
