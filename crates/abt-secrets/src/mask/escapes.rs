//! Undoes the escapes of JSON and scripts, of HTML, and of addresses.

use std::borrow::Cow;

use super::rewritten::Rewritten;

/// The character that opens each kind.
pub const MARKS: &[u8] = b"\\&%";
const LONGEST_ENTITY: usize = 34;

/// Undoes one level of the kinds that `marks` open.
pub fn unescaped(text: &str, marks: &[u8]) -> Option<Rewritten> {
    Rewritten::new(
        text,
        |byte| marks.contains(&byte),
        |at, out| {
            let rest = &text[at..];
            let (character, length) = match rest.as_bytes()[0] {
                b'&' => return entity(rest, out),
                b'%' => bytes(rest, "%").or_else(|| units(rest, "%u"))?,
                _ => backslash(rest)?,
            };
            out.push(character);
            Some(length)
        },
    )
}

fn entity(rest: &str, out: &mut String) -> Option<usize> {
    let length = rest.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')? + 1;
    let entity = Some(&rest[..length]).filter(|entity| !entity[1..].contains('&'))?;
    let Cow::Owned(decoded) = html_escape::decode_html_entities(entity) else { return None };
    *out += &decoded;
    Some(length)
}

fn backslash(rest: &str) -> Option<(char, usize)> {
    let character = match *rest.as_bytes().get(1)? {
        b'u' if rest[2..].starts_with('{') => {
            let digits = rest[3..].bytes().take(7).position(|byte| byte == b'}')?;
            return Some((char::from_u32(number(rest, "\\u{", digits)?)?, digits + 4));
        }
        b'u' => return units(rest, "\\u"),
        b'U' => return Some((char::from_u32(number(rest, "\\U", 8)?)?, 10)),
        b'x' => return bytes(rest, "\\x"),
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'f' => '\x0c',
        b'b' => '\x08',
        byte if byte.is_ascii_punctuation() || byte == b' ' => byte.into(),
        _ => return None,
    };
    Some((character, 2))
}

fn number(text: &str, prefix: &str, digits: usize) -> Option<u32> {
    let digits = text.strip_prefix(prefix)?.get(..digits)?;
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The numbers of escapes that follow each other.
fn numbers<'a>(rest: &'a str, prefix: &'a str, digits: usize) -> impl Iterator<Item = u32> + 'a {
    (0..).map_while(move |index| number(rest.get(index * (prefix.len() + digits)..)?, prefix, digits))
}

/// A character in UTF-16.
fn units(rest: &str, prefix: &str) -> Option<(char, usize)> {
    let character = char::decode_utf16(numbers(rest, prefix, 4).map(|unit| unit as u16)).next()?.ok()?;
    Some((character, character.len_utf16() * (prefix.len() + 4)))
}

/// A character in UTF-8, or else in Latin-1.
fn bytes(rest: &str, prefix: &str) -> Option<(char, usize)> {
    let bytes: Vec<u8> = numbers(rest, prefix, 2).take(4).map(|byte| byte as u8).collect();
    let first = bytes.utf8_chunks().next()?.valid().chars().next();
    let (character, count) = first.map_or((bytes[0].into(), 1), |first| (first, first.len_utf8()));
    Some((character, count * (prefix.len() + 2)))
}
