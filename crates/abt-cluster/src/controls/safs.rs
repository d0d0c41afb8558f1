//! SAFS application maps: INI files whose sections are windows.

use std::collections::HashMap;
use std::path::Path;

use abt_journal::Place;
use abt_sheet::Problem;

use super::{Entry, Window};
use crate::Unreadable;
use crate::name::key;

const CONSTANTS: &str = "applicationconstants";
/// These bound what constants that name each other can cost.
const MOST_REPLACEMENTS: usize = 100;
const LONGEST_RECOGNITION: usize = 100_000;

/// A section's name, and the name, value and place of each of its items.
type Section = (String, Vec<(String, String, Place)>);

pub struct MapFile {
    sections: Vec<Section>,
}

impl MapFile {
    pub fn read(path: &Path, file: &Place) -> Result<Self, Unreadable> {
        let text = std::fs::read_to_string(path).map_err(|error| {
            Problem::new(format!("the map cannot be read: {error}"), "it must be a text file, saved as UTF-8")
        })?;
        Self::parse(&text, file)
    }

    fn parse(text: &str, file: &Place) -> Result<Self, Unreadable> {
        // Items above the first section are constants.
        let mut sections = vec![(CONSTANTS.to_owned(), Vec::new())];
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with([';', '#', '!']) {
                continue;
            }
            if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                sections.push((name.trim().to_owned(), Vec::new()));
            } else if let (Some((name, value)), Some((_, items))) =
                (line.split_once('='), sections.last_mut())
            {
                let value = value.trim();
                let value = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
                items.push((name.trim().to_owned(), value.to_owned(), Place { row: number, ..file.clone() }));
            } else {
                let hint = "write [Window], or name=recognition, or start a comment with ;";
                return Err(Unreadable {
                    line: number,
                    problem: Problem::new(format!("`{line}` is no line of a map"), hint),
                });
            }
        }
        Ok(Self { sections })
    }

    /// The windows of these maps in order. A later map's constants hold in the earlier ones too.
    pub fn windows(maps: &[&MapFile]) -> Vec<Window> {
        let sections = maps.iter().flat_map(|map| &map.sections);
        let (constants, windows): (Vec<_>, Vec<_>) = sections.partition(|(name, _)| key(name) == CONSTANTS);
        let constants = constants.into_iter().flat_map(|(_, items)| items);
        let constants: HashMap<String, &str> =
            constants.map(|(name, value, _)| (key(name), value.as_str())).collect();
        let window = |(name, items): &Section| {
            let mut window = Window { name: name.clone(), ..Window::default() };
            for (item, value, place) in items {
                let entry = Entry::new(item, place.clone(), expand(value, &constants).and_then(web_control));
                if key(item) == key(name) {
                    window.own = Some(entry);
                } else {
                    window.controls.insert(key(&entry.name), entry);
                }
            }
            window
        };
        windows.into_iter().map(window).collect()
    }
}

fn expand(value: &str, constants: &HashMap<String, &str>) -> Result<String, Problem> {
    let mut text = value.to_owned();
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
        text = format!("{before}{constant}{after}");
        if text.len() > LONGEST_RECOGNITION {
            break;
        }
    }
    Err(Problem::new(
        "its constants name each other without end",
        "correct them under [ApplicationConstants]",
    ))
}

fn web_control(recognition: String) -> Result<String, Problem> {
    let first_key = recognition.split_once('=').map(|(first, _)| key(first));
    if first_key
        .is_none_or(|first| first.contains("://") || ["coords", "image", "imagerect"].contains(&&*first))
    {
        let message = format!("`{recognition}` does not describe a control of a web page");
        return Err(Problem::new(message, "give it a recognition such as Type=PushButton;Name=save"));
    }
    Ok(recognition)
}
