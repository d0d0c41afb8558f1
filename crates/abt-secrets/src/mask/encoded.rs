//! The texts that may be hidden in base64, wherever it starts.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::SHORTEST_INSIDE_WORDS;
use super::rewritten::Rewritten;

const DECODER: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
const SHORTEST_RUN: usize = (SHORTEST_INSIDE_WORDS * 4).div_ceil(3);
/// Mail and PEM break base64 into lines that are no shorter.
const SHORTEST_LINE: usize = 60;

fn is_digit(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

pub struct Encoded {
    /// The stretches that decode to text, each followed by a NUL.
    pub text: String,
    stretches: Vec<Stretch>,
    unwrapped: Option<Rewritten>,
}

struct Stretch {
    start: usize,
    /// Where the decoding began in the source.
    source: usize,
    /// How many bytes it gave before this stretch.
    skipped: usize,
}

impl Encoded {
    pub fn in_text(source: &str) -> Self {
        let unwrapped = unwrapped(source);
        let source = unwrapped.as_ref().map_or(source, |unwrapped| &unwrapped.text);
        let mut encoded = Self { text: String::new(), stretches: Vec::new(), unwrapped: None };
        let mut start = 0;
        for run in source.as_bytes().split(|byte| !is_digit(byte)) {
            if run.len() >= SHORTEST_RUN {
                encoded.add_run(run, start);
            }
            start += run.len() + 1;
        }
        Self { unwrapped, ..encoded }
    }

    fn add_run(&mut self, run: &[u8], start: usize) {
        let standard = |digit: &u8| match digit {
            b'-' => b'+',
            b'_' => b'/',
            _ => *digit,
        };
        let run: Vec<u8> = run.iter().map(standard).collect();
        // What stands before it, such as a path, may be made of the same characters.
        for shift in 0..4 {
            let digits = &run[shift..];
            let bytes = DECODER.decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)]);
            let mut skipped = 0;
            for chunk in bytes.unwrap_or_default().utf8_chunks() {
                if chunk.valid().len() >= SHORTEST_INSIDE_WORDS {
                    self.stretches.push(Stretch { start: self.text.len(), source: start + shift, skipped });
                    self.text += chunk.valid();
                    self.text.push('\0');
                }
                skipped += chunk.valid().len() + chunk.invalid().len();
            }
        }
    }

    /// All the digits that hold a bit of the span. `None` if it is not within one stretch.
    pub fn source_of(&self, span: Range<usize>) -> Option<Range<usize>> {
        let next = self.stretches.partition_point(|stretch| stretch.start <= span.start);
        let Stretch { start, source, skipped } = self.stretches[..next].last()?;
        let end = self.stretches.get(next).map_or(self.text.len(), |next| next.start);
        let digits = |at: usize| (at - start + skipped) * 4;
        let found = source + digits(span.start) / 3..source + digits(span.end).div_ceil(3);
        (span.end < end).then(|| match &self.unwrapped {
            Some(unwrapped) => unwrapped.source_of(found),
            None => found,
        })
    }
}

fn unwrapped(source: &str) -> Option<Rewritten> {
    let bytes = source.as_bytes();
    Rewritten::new(
        source,
        |byte| byte.is_ascii_whitespace(),
        |at, _| {
            let ends_line = bytes[at.checked_sub(SHORTEST_LINE)?..at].iter().rev().all(is_digit);
            ends_line.then(|| bytes[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count())
        },
    )
}
