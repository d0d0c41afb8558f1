//! Cuts SQL into words, quoted texts and signs, by the rules of its database.

use std::ops::Range;
use std::sync::LazyLock;

use abt::{Error, Result};
use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
    MySql,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    QuotedName,
    Literal,
    Sign,
    Placeholder,
    /// `??`, which stands for PostgreSQL's operator `?`.
    QuestionMark,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub class: Class,
    /// A name is without its quotes.
    pub text: &'a str,
    pub span: Range<usize>,
    /// How many brackets are open around it.
    pub depth: usize,
}

impl Token<'_> {
    /// Whether it is one of these keywords or signs, which have spaces between them.
    pub fn is(&self, choices: &str) -> bool {
        matches!(self.class, Class::Word | Class::Sign)
            && choices.split(' ').any(|choice| choice.eq_ignore_ascii_case(self.text))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.class, Class::Word | Class::QuotedName)
    }
}

pub fn tokens(sql: &str, dialect: Dialect) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    while start < sql.len() {
        let (class, length) = next(&sql[start..], dialect)?;
        let span = start..start + length;
        start = span.end;
        let Some(class) = class else { continue };
        let text = &sql[span.clone()];
        depth = depth.saturating_sub(usize::from(text == ")"));
        let name = if class == Class::QuotedName { &text[1..length - 1] } else { text };
        tokens.push(Token { class, text: name, span, depth });
        depth += usize::from(text == "(");
    }
    Ok(tokens)
}

/// The class and the length of what `rest` starts with. Space and comments have no class.
fn next(rest: &str, dialect: Dialect) -> Result<(Option<Class>, usize)> {
    use Dialect::{MySql, Postgres, Sqlite};
    static DOLLAR_QUOTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\$(?:[\p{L}_]\w*)?\$").expect("it is valid"));
    let run = |belongs: fn(char) -> bool| {
        rest.char_indices().skip(1).find(|(_, c)| !belongs(*c)).map_or(rest.len(), |(end, _)| end)
    };
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut chars = rest.chars();
    let (first, second) = (chars.next().unwrap_or(' '), chars.next().unwrap_or(' '));
    let (class, length) = match (first, second, dialect) {
        _ if first.is_whitespace() => return Ok((None, run(char::is_whitespace))),
        ('-', '-', _) if dialect != MySql || chars.next().is_none_or(char::is_whitespace) => {
            return Ok((None, run(|c| c != '\n')));
        }
        ('#', _, MySql) => return Ok((None, run(|c| c != '\n'))),
        // MySQL runs what is in such a comment.
        ('/', '*', MySql) if rest.starts_with("/*!") => (Class::Literal, comment(rest, false)?),
        ('/', '*', _) => return Ok((None, comment(rest, dialect == Postgres)?)),
        ('\'' | '"', _, MySql) => (Class::Literal, quoted(rest, first, true)?),
        ('\'', ..) => (Class::Literal, quoted(rest, first, false)?),
        ('e' | 'E', '\'', Postgres) => (Class::Literal, 1 + quoted(&rest[1..], second, true)?),
        ('"', ..) | ('`', _, Sqlite | MySql) => (Class::QuotedName, quoted(rest, first, false)?),
        ('[', _, Sqlite) => (Class::QuotedName, 1 + rest.find(']').ok_or_else(|| unclosed("["))?),
        ('$', _, Postgres) if DOLLAR_QUOTE.is_match(rest) => {
            let quote = DOLLAR_QUOTE.find(rest).map_or("$$", |quote| quote.as_str());
            (
                Class::Literal,
                2 * quote.len() + rest[quote.len()..].find(quote).ok_or_else(|| unclosed(quote))?,
            )
        }
        ('?', '?', Postgres) => (Class::QuestionMark, 2),
        // SQLite would take NULL for these.
        ('?', '0'..='9', _) | ('$', '0'..='9', Postgres) | (':' | '@' | '$', _, Sqlite) => {
            return Err(Error::new(format!(
                "`{}` is no placeholder that abt fills",
                &rest[..run(is_in_word)]
            ))
            .with_hint("write a plain ? for each value"));
        }
        ('?', ..) => (Class::Placeholder, 1),
        ('‘' | '’' | '“' | '”' | '„', ..) => {
            return Err(Error::new(format!("SQL does not know the quotation mark {first}"))
                .with_hint("a spreadsheet program may have put it in; type a straight one"));
        }
        ('0'..='9', ..) => (Class::Literal, run(|c| c.is_alphanumeric() || c == '.' || c == '_')),
        _ if is_in_word(first) => (Class::Word, run(is_in_word)),
        ('<' | '>' | '=' | '!' | '|', ..) => (Class::Sign, run(|c| "<>=|".contains(c))),
        _ => (Class::Sign, first.len_utf8()),
    };
    Ok((Some(class), length))
}

fn quoted(rest: &str, quote: char, has_escapes: bool) -> Result<usize> {
    let mut chars = rest.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if c == '\\' && has_escapes {
            chars.next();
        } else if c == quote && chars.next_if(|(_, next)| *next == quote).is_none() {
            return Ok(at + 1);
        }
    }
    Err(unclosed(&quote.to_string()))
}

fn comment(rest: &str, nests: bool) -> Result<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match rest.as_bytes().get(at..at + 2).ok_or_else(|| unclosed("/*"))? {
            b"*/" => (at, depth) = (at + 2, depth - 1),
            b"/*" if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    Ok(at)
}

fn unclosed(opening: &str) -> Error {
    Error::new(format!("the statement has a {opening} that is never closed"))
        .with_hint("close it; text with an apostrophe is best given as a value for a ?")
}
