//! How a row looks in a workbook that abt writes.

use abt_sheet::write::Style;

use crate::grammar_words;

/// Headings that start steps. The other headings define something.
const STARTS_STEPS: [&str; 13] = [
    "move",
    "run action table",
    "test case",
    "define action",
    "initial",
    "final",
    "before each",
    "after each",
    "scenario",
    "situation",
    "every situation",
    "reset",
    "play game",
];

pub fn style_of_word(word: &str) -> Style {
    if STARTS_STEPS.contains(&word) {
        Style::Heading
    } else if word == "end table"
        || grammar_words().any(|(known, is_heading)| is_heading && known.name == word)
    {
        Style::Definition
    } else if word == "comment" || word.starts_with("//") {
        Style::Comment
    } else {
        Style::Plain
    }
}
