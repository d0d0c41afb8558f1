//! The quotation marks around a text in an expression.

pub const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// Between straight quotes, curly ones are text.
pub fn closes(opening: char, c: char) -> bool {
    if opening == '"' { c == '"' } else { QUOTES.contains(&c) }
}
