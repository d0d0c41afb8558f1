//! SAFS application maps: INI files whose sections are windows.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use abt_journal::Place;
use abt_sheet::Problem;
use regex::Regex;

use super::{Entry, Window};
use crate::Unreadable;
use crate::mistake::Mistakes;
use crate::name::key;

const CONSTANTS: &str = "applicationconstants";
/// These bound what constants that name each other can cost.
const MOST_REPLACEMENTS: usize = 100;
const LONGEST_RECOGNITION: usize = 100_000;

/// A section's name, and the name, value and place of each of its items.
type Section = (String, Vec<(String, Written, Place)>);
/// A value that cannot be read is a mistake only where a row uses it.
type Written = Result<String, Problem>;

pub struct MapFile {
    sections: Vec<Section>,
}

impl MapFile {
    pub fn read(path: &Path, file: &Place, mistakes: &mut Mistakes) -> Result<Self, Unreadable> {
        let bytes = std::fs::read(path).map_err(|error| {
            Problem::new(format!("the map cannot be read: {error}"), "it must be a text file")
        })?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        if text.contains('\0') {
            return Err(not_unicode("the map").into());
        }
        Self::parse(&text, file, mistakes)
    }

    fn parse(text: &str, file: &Place, mistakes: &mut Mistakes) -> Result<Self, Unreadable> {
        // Items above the first section are constants.
        let mut sections = vec![(CONSTANTS.to_owned(), Vec::new())];
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with([';', '#', '!']) || line.starts_with("//") {
                continue;
            }
            let place = Place { row: number, ..file.clone() };
            let (name, value) = match line.split_once('=') {
                Some((name, value)) => (name.trim(), value_in(value.trim())),
                None => (line, Err(Problem::new("its line has no `=`", "write name=recognition"))),
            };
            if name.contains(char::REPLACEMENT_CHARACTER) {
                mistakes.warn_at(place.clone(), None, not_unicode("this name"));
            }
            if let Some(rest) = line.strip_prefix('[') {
                // The items below it would take the place of those of the window above.
                let unclosed = || Problem::new(format!("`{line}` has no closing bracket"), "write [Window]");
                let (name, _) =
                    rest.split_once(']').ok_or_else(|| Unreadable { line: number, problem: unclosed() })?;
                sections.push((name.trim().to_owned(), Vec::new()));
            } else if let Some((_, items)) = sections.last_mut() {
                items.push((name.to_owned(), value, place));
            }
        }
        Ok(Self { sections })
    }

    /// The windows of these maps in order. A later map's constants hold in the earlier ones too.
    pub fn windows(maps: &[&MapFile]) -> Vec<Window> {
        let sections = maps.iter().flat_map(|map| &map.sections);
        let (constants, windows): (Vec<_>, Vec<_>) = sections.partition(|(name, _)| key(name) == CONSTANTS);
        let constants = constants.into_iter().flat_map(|(_, items)| items);
        let constants: HashMap<String, &Written> =
            constants.map(|(name, value, _)| (key(name), value)).collect();
        let window = |(name, items): &Section| {
            let mut window = Window { name: name.clone(), ..Window::default() };
            for (item, value, place) in items {
                let value = value.clone().and_then(|value| expand(value, &constants));
                if key(item) == key(name) {
                    window.own = Some(Entry::new(item, place.clone(), value.map(of_window).map(marked)));
                } else {
                    let entry = Entry::new(item, place.clone(), value.map(marked));
                    window.controls.insert(key(&entry.name), entry);
                }
            }
            window
        };
        windows.into_iter().map(window).collect()
    }
}

fn expand(mut text: String, constants: &HashMap<String, &Written>) -> Written {
    for _ in 0..MOST_REPLACEMENTS {
        let Some((before, (name, after))) =
            text.rsplit_once("{^").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        else {
            return Ok(text);
        };
        let constant = constants.get(&key(name)).ok_or_else(|| {
            Problem::new(
                format!("no map defines the constant `{name}`"),
                "add it under [ApplicationConstants]",
            )
        })?;
        text = format!("{before}{}{after}", constant.as_ref().map_err(Clone::clone)?);
        if text.len() > LONGEST_RECOGNITION {
            break;
        }
    }
    Err(Problem::new(
        "its constants name each other without end",
        "correct them under [ApplicationConstants]",
    ))
}

fn not_unicode(what: &str) -> Problem {
    let message = format!("{what} is not Unicode text, so letters such as é would be misread");
    Problem::new(message, "save the map as UTF-8")
}

/// The value without its quotes, and without a comment after it.
fn value_in(written: &str) -> Written {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^"((?:[^"]|"[^"]*")*?)"\s*(?:(?:[;#!]|//).*)?$|^"(.*)"$"#).expect("it is valid")
    });
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""[^"]*"|'[^']*'|\s+;(?:\\;|\s*[\w.:-]+\s*=)|(\s+(?:;|[#!]\s))"#).expect("it is valid")
    });
    static ENDS_IN_WORDING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(text|caption|label|link|title|alt|value|placeholder|property)\w*=[^=]*$")
            .expect("it is valid")
    });
    let comment = || COMMENT.captures_iter(written).find_map(|found| found.get(1));
    let value = if let Some(inside) = QUOTED.captures(written).and_then(|found| found.get(1).or(found.get(2)))
    {
        inside.as_str()
    } else {
        match comment().map(|mark| (&written[..mark.start()], mark.as_str().trim())) {
            Some((before, _)) if !ENDS_IN_WORDING.is_match(before) => before,
            Some((_, ";")) => {
                let message = "what follows its `;` could be a comment, or a part of the text";
                return Err(Problem::new(message, "put the value in quotes"));
            }
            _ => written,
        }
    };
    if value.contains(char::REPLACEMENT_CHARACTER) { Err(not_unicode("it")) } else { Ok(value.into()) }
}

/// To SAFS, a window's caption is its title.
fn of_window(recognition: String) -> String {
    match key(&recognition) {
        whole if whole.is_empty() || whole == "currentwindow" => "Type=Window".into(),
        whole if whole.starts_with("caption") && !whole.contains("type=") => {
            format!("Type=Window;{recognition}")
        }
        _ => recognition,
    }
}

/// With SAFS's own mark in front, a value is a recognition string or a mistake, and never visible text.
fn marked(recognition: String) -> String {
    format!("RECOGNITION={recognition}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_after_a_value_is_no_part_of_it() {
        for (written, value) in [
            (r#""id=go" ; the "Go""#, "id=go"),
            (r#""id=go";old"#, "id=go"),
            (r#""Text=a ; b" # why"#, "Text=a ; b"),
            (r#""xpath=//a[@b="c"];Index=2""#, r#"xpath=//a[@b="c"];Index=2"#),
            (r#""Text="a";Index=2""#, r#"Text="a";Index=2"#),
            (r#""Text=5" disk""#, r#"Text=5" disk"#),
            ("id=go ; the button", "id=go"),
            ("css=p #go ! why", "css=p #go"),
            (r"id=a ; Index=2 ;\;id=b", r"id=a ; Index=2 ;\;id=b"),
            ("xpath=//a[.='b ; c']", "xpath=//a[.='b ; c']"),
            ("Text=Order # 5", "Text=Order # 5"),
        ] {
            assert_eq!(value_in(written).as_deref(), Ok(value));
        }
        assert!(value_in("Text=Oui ; non").is_err());
    }
}
