//! Binds a sentence after Given, When or Then to the action that declares it as a phrase.

use abt_sheet::{Cell, CellKind, Problem};
use regex::{Regex, RegexBuilder};

use super::Checker;
use super::steps::Site;
use crate::name::{fold, key};
use crate::syntax::{Bound, Line};
use crate::{Call, Callee, Need, RoutineId, Signature, Vocabulary};

pub const KEYWORDS: [&str; 6] = ["given", "when", "then", "and", "but", "*"];

pub struct Phrases(Vec<Phrase>);

struct Phrase {
    sentence: String,
    pattern: Regex,
    /// For each placeholder, the index of its parameter.
    parameters: Vec<usize>,
    callee: Callee,
}

impl Phrases {
    pub fn of_words(vocabulary: &Vocabulary) -> Self {
        let words = vocabulary.words().iter().enumerate();
        let sentences =
            words.flat_map(|(word, signature)| signature.phrases.iter().map(move |s| (word, signature, s)));
        // The attribute that declares a word refuses a placeholder that names no parameter.
        Self(
            sentences
                .flat_map(|(word, signature, text)| Phrase::new(text, signature, Callee::Word(word)))
                .collect(),
        )
    }
}

impl Phrase {
    /// In `I sign in as {user}`, the placeholder stands for any text, with or without quotes around it.
    fn new(sentence: &str, signature: &Signature, callee: Callee) -> Result<Self, Problem> {
        let sentence = fold(sentence);
        let (mut pattern, mut parameters, mut rest) = (String::from("^"), Vec::new(), sentence.as_str());
        while let Some((before, (name, after))) =
            rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            let index = signature.parameters.iter().position(|parameter| key(&parameter.name) == key(name));
            parameters.push(index.filter(|index| !parameters.contains(index)).ok_or_else(|| {
                let message = format!("`{{{name}}}` must name a parameter of `{}`, once", signature.name);
                Problem::new(message, format!("the action is written: {}", signature.usage()))
            })?);
            pattern += &regex::escape(before.strip_suffix('"').unwrap_or(before)).replace(' ', r"\s+");
            pattern += r#"("[^"]*"|[^"]+?)"#;
            rest = after.strip_prefix('"').unwrap_or(after);
        }
        pattern += &(regex::escape(rest).replace(' ', r"\s+") + "$");
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let pattern = pattern.map_err(|_| Problem::new("this phrase is too long", "shorten it"))?;
        Ok(Self { sentence, pattern, parameters, callee })
    }
}

impl Checker<'_> {
    pub(super) fn add_phrases(&mut self, id: RoutineId) {
        let is_keyword = !self.is_action(&self.routines[id].scope, "phrase");
        for line in self.blocks[id].body.iter().filter(|line| is_keyword && line.key == "phrase") {
            let Some(cell) = line.row.cells.first() else { continue };
            let phrase = Phrase::new(&cell.text, &self.routines[id].signature, Callee::Defined(id));
            self.phrases.0.extend(self.mistakes.take(&line.row, cell.column, phrase));
        }
    }

    /// The cells after the sentence go to the parameters that the phrase leaves out, in order.
    pub(super) fn call_by_phrase(&mut self, line: &Line, site: &Site<'_>) -> Option<Call> {
        let row = &line.row;
        let Some((sentence, further)) = row.cells.split_first().filter(|_| line.captions.is_none()) else {
            let message = format!("`{}` needs a sentence, and takes no captions", row.action);
            self.mistakes.at_row(row, message, "write one that an action declares with `phrase`");
            return None;
        };
        let found = self.phrase_for(&sentence.text, site);
        let (callee, values) = self.lookup(site.scope, row, sentence.column, found)?;
        let cell = |text: String| Cell { column: sentence.column, text, kind: CellKind::Text };
        let values: Vec<(usize, Cell)> =
            values.into_iter().map(|(index, text)| (index, cell(text))).collect();
        let signature = self.signature(callee);
        let mut bound =
            Bound { cells: vec![None; signature.parameters.len()], rest: Vec::new(), result: None };
        let (mut further, mut is_short) = (further.iter(), false);
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let own = values.iter().find(|(named, _)| *named == index).map(|(_, cell)| cell);
            if parameter.need == Need::Rest {
                bound.rest.extend(own.into_iter().chain(&mut further));
            } else {
                bound.cells[index] = own.or_else(|| further.next());
                is_short |= parameter.need == Need::Required && bound.cells[index].is_none();
            }
        }
        if is_short || further.next().is_some() {
            let message = format!(
                "this step has too {} values for `{}`",
                if is_short { "few" } else { "many" },
                signature.name
            );
            let hint = format!(
                "a table or a text below the step counts as one; the action is: {}",
                signature.usage()
            );
            self.mistakes.at_row(row, message, hint);
        }
        Some(self.bound_call(callee, bound, row, site.scope))
    }

    /// The action, and the cell for each parameter that the sentence fills.
    fn phrase_for(&self, sentence: &str, site: &Site<'_>) -> Result<(Callee, Vec<(usize, String)>), Problem> {
        let is_visible = |phrase: &&Phrase| {
            let own = site.scope.defined_action(&key(&self.signature(phrase.callee).name));
            own.map_or(matches!(phrase.callee, Callee::Word(_)), |own| phrase.callee == Callee::Defined(own))
        };
        let visible = || self.phrases.0.iter().filter(is_visible);
        let mut found: Vec<_> =
            visible().filter_map(|phrase| Some((phrase, phrase.pattern.captures(sentence)?))).collect();
        if found.iter().any(|(phrase, _)| matches!(phrase.callee, Callee::Defined(_))) {
            found.retain(|(phrase, _)| matches!(phrase.callee, Callee::Defined(_)));
        }
        found.dedup_by_key(|(phrase, _)| phrase.callee);
        match &found[..] {
            [] => {
                let advice = "add a `phrase` row with it below a `define action`, with {name} for each value";
                let hint =
                    self.mistakes.suggest(sentence, visible().map(|phrase| phrase.sentence.as_str()), advice);
                Err(Problem::new(format!("no action has a phrase for `{sentence}`"), hint))
            }
            [(phrase, groups)] => {
                let cells =
                    groups.iter().skip(1).map(|group| literal_cell(group.map_or("", |group| group.as_str())));
                Ok((phrase.callee, phrase.parameters.iter().copied().zip(cells).collect()))
            }
            several => {
                let described = several.iter().map(|(phrase, _)| match phrase.callee {
                    Callee::Defined(id) => {
                        format!("`{}` at {}", phrase.sentence, self.routines[id].row.place)
                    }
                    word => format!("`{}` of `{}`", phrase.sentence, self.signature(word).name),
                });
                let message = format!("this step fits {}", described.collect::<Vec<_>>().join(" and "));
                Err(Problem::new(message, "reword one of the phrases"))
            }
        }
    }
}

/// A value in a sentence is always text, so what would be special in a cell is escaped.
fn literal_cell(found: &str) -> String {
    match found.trim_matches('"') {
        "" => "<empty>".into(),
        text if text.starts_with('#') || text.eq_ignore_ascii_case("<empty>") => format!("\\{text}"),
        text => text.into(),
    }
}
