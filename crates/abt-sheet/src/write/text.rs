//! Makes any text fit to stand in an .xlsx file.

use std::collections::HashSet;

/// Both in UTF-16 units, as Excel counts.
pub const LONGEST_CELL: usize = 32_767;
const LONGEST_NAME: usize = 31;
const CUT_MARK: &str = "… (cut: a cell holds no more)";

/// What to give to umya's `set_value_string`, so that the cell shows `text`.
///
/// Control characters take the format's `_x0007_` escape, and text beyond a cell's size is cut with a mark.
pub fn cell(text: &str) -> String {
    let fits = start(text, LONGEST_CELL).len() == text.len();
    let kept = if fits { text } else { start(text, LONGEST_CELL - CUT_MARK.len()) };
    let mut escaped = String::with_capacity(kept.len());
    for (at, c) in kept.char_indices() {
        if (is_unwritable(c) && c != '\n' && c != '\t') || begins_with_escape(&kept[at..]) {
            escaped.push_str(&format!("_x{:04X}_", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    if !fits {
        escaped.push_str(CUT_MARK);
    }
    escaped
}

/// Legal sheet names that differ from each other in more than letter case.
pub fn sheet_names<'a>(wanted: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    // Excel keeps this name for itself.
    let mut taken = HashSet::from(["history".to_owned()]);
    let unique = |name: &str| {
        let legal = name.replace(|c| is_unwritable(c) || r"[]:*?/\".contains(c), " ");
        let legal = Some(trim(&legal)).filter(|name| !name.is_empty()).unwrap_or("Sheet");
        let mut name = trim(start(legal, LONGEST_NAME)).to_owned();
        let mut copy = 1;
        while !taken.insert(name.to_lowercase()) {
            copy += 1;
            let suffix = format!(" ({copy})");
            name = format!("{}{suffix}", trim(start(legal, LONGEST_NAME - suffix.len())));
        }
        name
    };
    wanted.into_iter().map(unique).collect()
}

fn trim(name: &str) -> &str {
    name.trim_matches(|c: char| c == '\'' || c.is_whitespace())
}

fn is_unwritable(c: char) -> bool {
    c < ' ' || c == '\u{fffe}' || c == '\u{ffff}'
}

fn begins_with_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [b'_', b'x', a, b, c, d, ..] if [a, b, c, d].iter().all(|h| h.is_ascii_hexdigit()))
}

fn start(text: &str, units: usize) -> &str {
    let mut used = 0;
    let end = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > units
    });
    end.map_or(text, |(at, _)| &text[..at])
}
