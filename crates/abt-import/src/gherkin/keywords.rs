//! The keywords of each spoken language.

use abt_cluster::name::closest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

/// In the order of the columns of keywords.tsv.
const SECTIONS: [Section; 6] = [
    Section::Feature,
    Section::Rule,
    Section::Background,
    Section::Scenario,
    Section::Scenario,
    Section::Examples,
];
const STEPS: [&str; 5] = ["Given", "When", "Then", "And", "But"];

pub struct Language {
    sections: Vec<(&'static str, Section)>,
    /// Each spelling with its English keyword. The longest come first, since one may begin with another.
    steps: Vec<(&'static str, &'static str)>,
}

impl Language {
    pub fn named(code: &str) -> Option<Self> {
        let columns = include_str!("keywords.tsv").lines().find_map(|line| {
            line.split_once('\t').filter(|(own, _)| own.eq_ignore_ascii_case(code)).map(|(_, rest)| rest)
        })?;
        let mut columns = columns.split('\t').map(|column| column.split_terminator('|'));
        let sections = SECTIONS.into_iter().zip(&mut columns);
        let sections = sections.flat_map(|(section, words)| words.map(move |word| (word, section))).collect();
        let steps =
            STEPS.into_iter().zip(columns).flat_map(|(step, words)| words.map(move |word| (word, step)));
        let mut steps: Vec<_> = steps.filter(|(word, _)| !word.is_empty()).chain([("* ", "*")]).collect();
        steps.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        Some(Self { sections, steps })
    }

    /// What the line can start, with the name after the colon. Some languages have one word for two things.
    pub fn sections<'a>(&self, line: &'a str) -> impl Iterator<Item = (Section, &'a str)> {
        self.sections.iter().filter_map(move |(word, section)| {
            Some((*section, line.strip_prefix(word)?.strip_prefix(':')?.trim()))
        })
    }

    /// The English keyword and the sentence.
    pub fn step<'a>(&self, line: &'a str) -> Option<(&'static str, &'a str)> {
        self.steps.iter().find_map(|(word, step)| Some((*step, line.strip_prefix(word)?.trim())))
    }

    pub fn word_for(&self, section: Section) -> &'static str {
        self.sections.iter().find(|(_, own)| *own == section).map_or("", |(word, _)| word)
    }

    /// The Given, When or Then that the line's first word has the letters of.
    pub fn mistyped_step(&self, line: &str) -> Option<&'static str> {
        let letters = |word: &str| {
            let mut letters: Vec<char> = word.trim_end_matches([' ', ':']).to_lowercase().chars().collect();
            letters.sort_unstable();
            letters
        };
        let first = letters(line.split_whitespace().next()?);
        let mut openers = self.steps.iter().filter(|(_, step)| STEPS[..3].contains(step));
        openers.find(|(word, _)| letters(word) == first).map(|(word, _)| word.trim())
    }

    /// The heading with steps that the line may have been meant for.
    pub fn mistyped_heading(&self, line: &str) -> Option<&'static str> {
        let with_steps = |section: &Section| matches!(section, Section::Scenario | Section::Background);
        let words = self.sections.iter().filter(|(_, section)| with_steps(section)).map(|(word, _)| *word);
        closest(line.split(':').next()?, words)
    }
}
