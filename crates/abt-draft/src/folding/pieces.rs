//! Cuts a recorded text along an expression such as `"Edit in row " & name`.

use abt_cluster::{Expr, Operator};

pub enum Piece {
    Fixed(String),
    /// The slot of a parameter whose value is sought.
    Open(usize),
}

/// What the expression joins. `None` if it does anything else with a parameter that is `open`.
pub fn pieces(
    expression: &Expr,
    open: &dyn Fn(&str) -> Option<usize>,
    value: &dyn Fn(&Expr) -> Option<String>,
) -> Option<Vec<Piece>> {
    let slot = if let Expr::Variable(key) = expression { open(key) } else { None };
    match (slot, expression) {
        (Some(slot), _) => Some(vec![Piece::Open(slot)]),
        (_, Expr::Binary(Operator::Join, left, right)) => {
            let mut all = pieces(left, open, value)?;
            for piece in pieces(right, open, value)? {
                match (all.last_mut(), piece) {
                    (Some(Piece::Fixed(before)), Piece::Fixed(text)) => *before += &text,
                    (_, piece) => all.push(piece),
                }
            }
            Some(all)
        }
        _ => Some(vec![Piece::Fixed(value(expression)?)]),
    }
}

/// The part of the text for each open slot. Each is as short as it can be, and not empty.
pub fn split<'a>(mut text: &'a str, mut pieces: &[Piece]) -> Option<Vec<(usize, &'a str)>> {
    let mut parts = Vec::new();
    while let Some((piece, rest)) = pieces.split_first() {
        let first = text.chars().next().map_or(0, char::len_utf8);
        let end = match (piece, rest) {
            (Piece::Fixed(fixed), _) => text.starts_with(fixed.as_str()).then_some(fixed.len())?,
            (Piece::Open(_), []) => text.len(),
            (Piece::Open(_), [Piece::Fixed(last)]) => text.strip_suffix(last.as_str())?.len(),
            (Piece::Open(_), [Piece::Fixed(next), ..]) => first + text[first..].find(next.as_str())?,
            // Nothing tells where the one ends and the other starts.
            (Piece::Open(_), [Piece::Open(_), ..]) => return None,
        };
        if let Piece::Open(slot) = piece {
            parts.push((*slot, Some(&text[..end]).filter(|part| !part.is_empty())?));
        }
        (text, pieces) = (&text[end..], rest);
    }
    text.is_empty().then_some(parts)
}
