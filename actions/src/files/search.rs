//! Looks for a text as a person does, whatever the white space, the typography and the line ends.

use abt::browser::plain;
use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;

const SOFT_HYPHEN_AT_LINE_END: &str = "\u{ad}\n";

pub struct Search {
    sought: String,
    /// None for a text that is too long to be a pattern.
    over_lines: Option<Regex>,
}

impl Search {
    /// None if nothing of the text can be seen.
    pub fn new(text: &str) -> Option<Self> {
        let sought = spelled_out(text);
        (!sought.is_empty()).then(|| Self { over_lines: Regex::new(&over_lines(&sought)).ok(), sought })
    }

    /// In a text whose lines were ended by its author, so that each end stands for a space.
    pub fn is_in(&self, text: &str) -> bool {
        spelled_out(text).contains(&self.sought)
    }

    /// In a text whose lines may have been broken to fit a page, also within a word.
    pub fn is_in_wrapped(&self, text: &str) -> bool {
        let Some(pattern) = &self.over_lines else { return self.is_in(text) };
        let text = text.replace(SOFT_HYPHEN_AT_LINE_END, "-\n");
        let lines: Vec<String> = text.lines().map(spelled_out).filter(|line| !line.is_empty()).collect();
        pattern.is_match(&lines.join("\n"))
    }
}

/// Writes ligatures, and the shapes that fonts give for Arabic letters and Chinese characters, as they are typed.
/// Other compatibility forms stay, since `4²` is not `42`.
fn spelled_out(text: &str) -> String {
    let is_shape =
        |c| matches!(c, '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let normalizer = ComposingNormalizerBorrowed::new_nfkc();
    let mut letters = String::with_capacity(text.len());
    for character in text.chars() {
        if is_shape(character) {
            letters.extend(normalizer.normalize_iter([character].into_iter()));
        } else {
            letters.push(character);
        }
    }
    plain(&letters)
}

/// A line can end at a space, after a dash or a slash, in a script that has no spaces, or with an added hyphen.
fn over_lines(text: &str) -> String {
    let has_no_spaces =
        |c| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let mut pattern = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        pattern += &if character == ' ' { "[ \n]".into() } else { regex::escape(&character.to_string()) };
        pattern += match characters.peek() {
            Some(&next)
                if matches!(character, '-' | '/') || has_no_spaces(character) || has_no_spaces(next) =>
            {
                "\n?"
            }
            Some(next) if character.is_alphabetic() && next.is_alphabetic() => "(?:-\n)?",
            _ => "",
        };
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::Search;

    #[test]
    fn a_line_ends_only_where_a_typesetter_would_end_it() {
        let texts = [
            ("Total 42.00", "Total\n  42.00", true),
            ("international", "inter-\nnational", true),
            ("international", "inter\u{ad}\nnational", true),
            ("INV-2026", "INV-\n2026", true),
            ("請求書", "請求\n書", true),
            ("office", "o\u{fb03}ce", true),
            ("Ann's - 1", "Ann’s\u{a0}– 1", true),
            ("42.00", "4\n2.00", false),
            ("42.00", "4-\n2.00", false),
            ("42", "4²", false),
            ("notable", "not\nable", false),
            ("a.c", "abc", false),
        ];
        for (sought, text, is_found) in texts {
            assert_eq!(Search::new(sought).unwrap().is_in_wrapped(text), is_found, "{sought} in {text}");
        }
    }
}
