//! Puts the glyphs of a page together into words and lines.
//!
//! The order in which they are drawn keeps a column or a wrapped cell together. Their position joins a label and
//! its value, whenever each was drawn. A person reads either way.

use super::canvas::Run;

/// These are parts of the font's size.
const WORD_GAP: f64 = 0.13;
const LINE_GAP: f64 = 0.5;
const OVERPRINT: f64 = 0.1;

pub fn as_drawn(runs: &[Run]) -> String {
    let continues = |last: &Run, next: &Run| {
        is_parallel(last, next) && (height(last) - height(next)).abs() < LINE_GAP * last.size.max(next.size)
    };
    runs.chunk_by(continues).map(|runs| line(runs.iter().collect())).collect()
}

pub fn by_position(runs: &[Run]) -> String {
    let mut runs: Vec<&Run> = runs.iter().collect();
    runs.sort_by(|one, other| degrees(one).cmp(&degrees(other)).then(height(other).total_cmp(&height(one))));
    let mut text = String::new();
    let mut rest = &runs[..];
    while let Some(first) = rest.first() {
        let is_beside = |run: &&&Run| {
            is_parallel(first, run) && height(first) - height(run) <= LINE_GAP * first.size.min(run.size)
        };
        let (beside, below) = rest.split_at(rest.iter().take_while(is_beside).count().max(1));
        text += &line(beside.into());
        rest = below;
    }
    text
}

fn degrees(run: &Run) -> u32 {
    (run.direction.1.atan2(run.direction.0).to_degrees().round() + 360.0) as u32 % 360
}

fn is_parallel(one: &Run, other: &Run) -> bool {
    degrees(one) == degrees(other)
}

/// How far up its baseline is, for someone who holds the page so as to read it.
fn height(run: &Run) -> f64 {
    run.start.1 * run.direction.0 - run.start.0 * run.direction.1
}

/// Where it begins and ends along its line.
fn span(run: &Run) -> (f64, f64) {
    let [start, end] = [run.start, run.end].map(|(x, y)| x * run.direction.0 + y * run.direction.1);
    (start.min(end), start.max(end))
}

fn line(mut runs: Vec<&Run>) -> String {
    // Stretches that were drawn in one go stay whole, so that texts which overlap are not shuffled together.
    runs.sort_by_key(|run| std::ptr::from_ref(*run));
    let goes_on = |last: &&Run, next: &&Run| {
        (span(next).0 - span(last).1).abs() < last.size && span(next).1 > span(last).0
    };
    let mut stretches: Vec<&[&Run]> = runs.chunk_by(goes_on).collect();
    stretches.sort_by(|one, other| span(one[0]).0.total_cmp(&span(other[0]).0));
    // A shadow or a bold face can be the same text once more.
    stretches.dedup_by(|later, earlier| {
        let is_same = later.iter().map(|run| &run.text).eq(earlier.iter().map(|run| &run.text));
        is_same && span(later[0]).0 - span(earlier[0]).0 < OVERPRINT * later[0].size
    });

    let mut pieces: Vec<&str> = Vec::new();
    let mut reached: Option<f64> = None;
    let with_spacing = stretches.into_iter().flat_map(|stretch| {
        let spacing = letter_spacing(stretch);
        stretch.iter().map(move |run| (run, spacing))
    });
    for (run, spacing) in with_spacing {
        let (start, end) = span(run);
        // An accent has no width, and may be drawn back over its letter.
        let is_accent = end - start < OVERPRINT * run.size && !run.text.trim().is_empty();
        if reached.is_some_and(|reached| {
            start - reached - spacing > WORD_GAP * run.size || reached - start > run.size
        }) {
            pieces.push(" ");
        }
        pieces.push(&run.text);
        reached = Some(reached.filter(|_| is_accent).map_or(end, |reached| reached.max(end)));
    }
    into_typed_order(&mut pieces);
    pieces.concat() + "\n"
}

/// The usual gap between letters, which is wide in a spaced heading. Digits tell nothing: each may be a cell.
fn letter_spacing(stretch: &[&Run]) -> f64 {
    let pairs =
        stretch.windows(2).filter(|pair| pair.iter().all(|run| run.text.contains(char::is_alphabetic)));
    let mut gaps: Vec<f64> = pairs.map(|pair| span(pair[1]).0 - span(pair[0]).1).collect();
    gaps.sort_by(f64::total_cmp);
    if gaps.len() < 3 { 0.0 } else { gaps[(gaps.len() - 1) / 2].max(0.0) }
}

/// Hebrew and Arabic are drawn from the left like the rest, but are typed from the right. Numbers are not.
fn into_typed_order(pieces: &mut [&str]) {
    let is_from_right = |piece: &&str| {
        piece.contains(|c: char| {
            !c.is_numeric() && matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}')
        })
    };
    let is_from_left = |piece: &&str| piece.contains(char::is_alphanumeric) && !is_from_right(piece);
    let (Some(first), Some(last)) =
        (pieces.iter().position(is_from_right), pieces.iter().rposition(is_from_right))
    else {
        return;
    };
    let other_letters =
        pieces.iter().filter(|piece| is_from_left(piece) && piece.contains(char::is_alphabetic));
    let runs_from_right = other_letters.count() < pieces.iter().filter(|piece| is_from_right(piece)).count();
    let turned = if runs_from_right { pieces } else { &mut pieces[first..=last] };
    turned.reverse();
    for between in turned.split_mut(is_from_right) {
        if let (Some(first), Some(last)) =
            (between.iter().position(is_from_left), between.iter().rposition(is_from_left))
        {
            between[first..=last].reverse();
        }
    }
}
