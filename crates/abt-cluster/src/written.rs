//! Writes text so that a cell means just that text.

use std::collections::{HashMap, HashSet};

use crate::name::{fold, key};

/// A cell whose value is `text`.
pub fn literal(text: &str) -> String {
    let is_special = |text: &str| {
        ["#", ">>", "//"].iter().any(|start| text.starts_with(start)) || text.eq_ignore_ascii_case("<empty>")
    };
    let would_change = abt_sheet::trim(text) != text
        || text.contains(is_lost_in_files)
        || text.strip_prefix('\\').is_some_and(is_special);
    if text.is_empty() {
        "<empty>".into()
    } else if would_change {
        format!("#{}", quoted(text))
    } else if is_special(text) {
        format!("\\{text}")
    } else {
        text.into()
    }
}

/// The text as a part of an expression.
pub fn quoted(text: &str) -> String {
    quoted_without(text, |_, _| false)
}

/// The same, with each character that `is_awkward` given by its number. That gets the character before it too.
pub fn quoted_without(text: &str, is_awkward: impl Fn(Option<char>, char) -> bool) -> String {
    // With a stand-in for each, the expression has few parts however many lines the text has.
    let mut free = ['¶', '¤', '§'].into_iter().chain('\u{2460}'..).filter(|sign| !text.contains(*sign));
    let (mut stand_ins, mut shown, mut before) = (Vec::new(), String::new(), None);
    for c in text.chars() {
        let is_awkward = is_lost_in_files(c) || is_awkward(before.replace(c), c);
        if is_awkward && stand_ins.iter().all(|(own, _)| *own != c) {
            stand_ins.extend(free.next().map(|sign| (c, sign)));
        }
        shown.push(stand_ins.iter().find(|(own, _)| is_awkward && *own == c).map_or(c, |(_, sign)| *sign));
    }
    stand_ins.into_iter().fold(format!("\"{}\"", shown.replace('"', "\"\"")), |inner, (c, sign)| {
        format!("SUBSTITUTE({inner}, \"{sign}\", UNICHAR({}))", u32::from(c))
    })
}

/// Some format cannot hold it, or a spreadsheet program drops it.
fn is_lost_in_files(c: char) -> bool {
    matches!(c, '\u{1}'..='\t' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')
}

/// A name or a description: a cell that is taken as it is written, unless it looks like a comment or a result.
pub fn label(text: &str) -> String {
    fold(text.trim_start_matches(|c: char| c.is_whitespace() || "/>#".contains(c)))
}

/// Gives out names that differ from each other as the language compares them.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    copies: HashMap<String, usize>,
}

impl Names {
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(key(name));
    }

    pub fn unique(&mut self, wanted: &str, otherwise: &str) -> String {
        let wanted = Some(label(wanted)).filter(|name| !name.is_empty()).unwrap_or(otherwise.into());
        let (mut name, copy) = (wanted.clone(), self.copies.entry(key(&wanted)).or_insert(1));
        while !self.taken.insert(key(&name)) {
            *copy += 1;
            name = format!("{wanted} {copy}");
        }
        name
    }
}

/// A variable's name as a part of an expression.
pub fn variable(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == ' ')
        && !["true", "false"].contains(&key(name).as_str());
    if is_plain { name.into() } else { format!("[{name}]") }
}

/// A name that [`variable`] can write.
pub fn variable_name(wanted: &str) -> String {
    label(&wanted.replace(['[', ']'], " "))
}
