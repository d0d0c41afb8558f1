//! Text in which some stretches were replaced, with the way back to its source.

use std::ops::Range;

pub struct Rewritten {
    pub text: String,
    /// Each replacement's place in the text and in the source, in order.
    edits: Vec<(Range<usize>, Range<usize>)>,
}

impl Rewritten {
    /// Asks `replace` at the offset of each character whose first byte `may_start`. It either writes a replacement
    /// and returns how many bytes that stands for, or writes nothing. `None` if nothing was replaced.
    pub fn new(
        source: &str,
        may_start: impl Fn(u8) -> bool,
        mut replace: impl FnMut(usize, &mut String) -> Option<usize>,
    ) -> Option<Self> {
        let (mut text, mut edits, mut replacement) = (String::new(), Vec::new(), String::new());
        let mut copied = 0;
        for (at, byte) in source.bytes().enumerate() {
            if at < copied || !may_start(byte) || !source.is_char_boundary(at) {
                continue;
            }
            let Some(length) = replace(at, &mut replacement) else { continue };
            text += &source[copied..at];
            edits.push((text.len()..text.len() + replacement.len(), at..at + length));
            text += &replacement;
            replacement.clear();
            copied = at + length;
        }
        (!edits.is_empty()).then(|| Self { text: text + &source[copied..], edits })
    }

    /// For a span that is not empty.
    pub fn source_of(&self, span: Range<usize>) -> Range<usize> {
        self.source_of_byte(span.start).start..self.source_of_byte(span.end - 1).end
    }

    fn source_of_byte(&self, at: usize) -> Range<usize> {
        let at = match self.edits[..self.edits.partition_point(|(own, _)| own.start <= at)].last() {
            Some((own, source)) if at < own.end => return source.clone(),
            Some((own, source)) => source.end + at - own.end,
            None => at,
        };
        at..at + 1
    }
}
