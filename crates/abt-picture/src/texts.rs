//! Finds secrets in texts that a page has cut into pieces.

use std::ops::Range;

use crate::Secrets;

/// A shorter one turns up by chance where spaces do not count, as `admin` does in `bad mind`.
const SHORTEST_ACROSS_SPACES: usize = 8;
/// They show nothing, and pages put them into long words so that these can wrap.
const INVISIBLE: [char; 7] =
    ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{2060}', '\u{feff}'];

/// How a piece follows the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// It is the same text.
    Within,
    Inline,
    Block,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    all: String,
    /// Where each piece starts.
    pieces: Vec<(usize, Joint)>,
}

/// The part of a secret that one piece holds.
#[derive(Debug, PartialEq)]
pub struct Stretch {
    pub piece: usize,
    pub bytes: Range<usize>,
    /// The secret began in an earlier piece.
    pub is_rest: bool,
}

/// The ways in which a person can read pieces that follow each other.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    AsLaidOut,
    /// Each element's text alone.
    Apart,
    /// A key may be shown in groups, in boxes or in lines.
    WithoutSpaces,
}

impl Texts {
    pub fn push(&mut self, text: &str, joint: Joint) {
        self.pieces.push((self.all.len(), joint));
        self.all += text;
    }

    /// In the order of the texts.
    pub fn secret_stretches(&self, secrets: &dyn Secrets) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        for span in self.secret_spans(secrets) {
            let first = self.piece_at(span.start);
            for piece in first..=self.piece_at(span.end - 1) {
                let own = self.bytes_of(piece);
                let bytes = span.start.max(own.start) - own.start..span.end.min(own.end) - own.start;
                stretches.push(Stretch { piece, bytes, is_rest: piece > first });
            }
        }
        stretches
    }

    /// As these texts spell them.
    pub(crate) fn secrets(&self, secrets: &dyn Secrets) -> Vec<&str> {
        self.secret_spans(secrets).into_iter().map(|span| &self.all[span]).collect()
    }

    /// Each piece's characters that are neither part of a secret nor spaces.
    pub(crate) fn without_secrets(&self, secrets: &dyn Secrets) -> Vec<String> {
        let spans = self.secret_spans(secrets);
        let is_secret = |at: usize| {
            spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.start <= at)
        };
        let rest = |piece: usize| {
            let bytes = self.bytes_of(piece);
            let characters = self.all[bytes.clone()].char_indices();
            characters
                .filter(|(at, each)| !each.is_whitespace() && !is_secret(bytes.start + at))
                .map(|(_, each)| each)
                .collect()
        };
        (0..self.pieces.len()).map(rest).collect()
    }

    fn piece_at(&self, byte: usize) -> usize {
        self.pieces.partition_point(|(start, _)| *start <= byte) - 1
    }

    fn bytes_of(&self, piece: usize) -> Range<usize> {
        self.pieces[piece].0..self.pieces.get(piece + 1).map_or(self.all.len(), |(start, _)| *start)
    }

    /// In order, and apart.
    fn secret_spans(&self, secrets: &dyn Secrets) -> Vec<Range<usize>> {
        let ways =
            [Way::AsLaidOut, Way::Apart, Way::WithoutSpaces].into_iter().filter(|_| secrets.count() > 0);
        let mut spans: Vec<_> = ways.flat_map(|way| self.spans_if_read(way, secrets)).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        spans
    }

    fn spans_if_read(&self, way: Way, secrets: &dyn Secrets) -> Vec<Range<usize>> {
        // For each byte of what is read, where it is in `all`. What parts two pieces is nowhere.
        let (mut read, mut sources) = (String::new(), Vec::new());
        for (piece, (start, joint)) in self.pieces.iter().enumerate() {
            if matches!(
                (way, joint),
                (Way::AsLaidOut | Way::Apart, Joint::Block) | (Way::Apart, Joint::Inline)
            ) {
                read.push('\n');
                sources.push(None);
            }
            for (at, character) in self.all[self.bytes_of(piece)].char_indices() {
                if way != Way::WithoutSpaces || !(character.is_whitespace() || INVISIBLE.contains(&character))
                {
                    read.push(character);
                    sources.extend((start + at..start + at + character.len_utf8()).map(Some));
                }
            }
        }
        let source = |span: Range<usize>| {
            let mut bytes = sources[span.clone()].iter().flatten();
            let first = *bytes.next()?;
            let source = first..bytes.last().unwrap_or(&first) + 1;
            let counts = way != Way::WithoutSpaces
                || span.len() >= SHORTEST_ACROSS_SPACES
                || self.is_whole_words(&source);
            counts.then_some(source)
        };
        secrets.spans(&read).into_iter().filter_map(source).collect()
    }

    fn is_whole_words(&self, span: &Range<usize>) -> bool {
        let is_edge = |at: usize, beyond: Option<char>| {
            let (start, joint) = self.pieces[self.piece_at(at)];
            beyond.is_none_or(|beyond| !beyond.is_alphanumeric()) || (start == at && joint != Joint::Within)
        };
        is_edge(span.start, self.all[..span.start].chars().last())
            && is_edge(span.end, self.all[span.end..].chars().next())
    }
}

#[cfg(test)]
mod tests {
    use super::Joint::*;
    use super::*;
    use crate::secrets::samples::Known;

    fn found(secret: &str, pieces: &[(&str, Joint)]) -> Vec<String> {
        let mut texts = Texts::default();
        pieces.iter().for_each(|(text, joint)| texts.push(text, *joint));
        let stretches = texts.secret_stretches(&Known::of(secret));
        stretches.into_iter().map(|each| pieces[each.piece].0[each.bytes].into()).collect()
    }

    #[test]
    fn a_secret_is_found_however_it_is_cut() {
        assert_eq!(found("sésame", &[("é sé", Block), ("sa", Inline), ("me!", Within)]), ["sé", "sa", "me"]);
        assert_eq!(found("open sesame", &[("open", Block), ("sesame", Block)]), ["open", "sesame"]);
        assert_eq!(found("4711", &[("Code", Block), ("47", Block), ("11", Block)]), ["47", "11"]);
        assert_eq!(found("ABCDEFGH", &[("xABCD \n EF\u{200b}GHx", Block)]), ["ABCD \n EF\u{200b}GH"]);
    }

    #[test]
    fn a_short_secret_is_not_made_of_the_ends_of_other_words() {
        assert!(found("admin", &[("bad ", Block), ("mind", Within)]).is_empty());
    }
}
