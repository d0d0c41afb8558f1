//! JSON whose parts know their lines.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Fault;
use crate::source::{self, Lines};

pub struct Json {
    text: String,
    lines: Lines,
    /// What the file should be, for messages.
    kind: &'static str,
}

impl Json {
    pub fn read(path: &Path, kind: &'static str) -> Result<Self, Fault> {
        let mut text = source::text(path)?;
        let mut rest = text.trim_start();
        while let Some((_, after)) = [("/*", "*/"), ("//", "\n")]
            .into_iter()
            .find_map(|(start, end)| rest.strip_prefix(start)?.split_once(end))
        {
            rest = after.trim_start();
        }
        let end = text.len() - rest.len();
        text.replace_range(..end, &"\n".repeat(text[..end].matches('\n').count()));
        Ok(Self { lines: Lines::of(&text), text, kind })
    }

    pub fn whole<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Fault> {
        self.parse(&self.text, 1)
    }

    /// Each of the parts that [`Self::whole`] left unread, with its line.
    pub fn each<'a, T: Deserialize<'a>>(&self, parts: &[&'a RawValue]) -> Result<Vec<(u32, T)>, Fault> {
        let one = |part: &&'a RawValue| {
            let line = self.lines.at(part.get().as_ptr().addr() - self.text.as_ptr().addr());
            Ok((line, self.parse(part.get(), line)?))
        };
        parts.iter().map(one).collect()
    }

    fn parse<'a, T: Deserialize<'a>>(&self, text: &'a str, first_line: u32) -> Result<T, Fault> {
        serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            let line = first_line + (error.line() as u32).saturating_sub(1);
            Fault::new(line, format!("this is not {}: {cause}", self.kind), "correct it, or save it again")
        })
    }
}
