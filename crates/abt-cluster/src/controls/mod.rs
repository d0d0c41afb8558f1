//! Interface maps: from a control's name to its recognition.

mod safs;

use std::collections::HashMap;

use abt_journal::Place;
use abt_sheet::Problem;

pub(crate) use safs::MapFile;

use crate::name::{fold, key, listed, suggest};

/// What the browser is to look for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub recognition: String,
    /// The key and the value of each parameter that the recognition has between braces.
    pub values: Vec<(String, String)>,
    /// The recognition of its window.
    pub window: Option<String>,
    /// Text that the table rows around it show.
    pub rows: Vec<String>,
    /// The headings that it is under.
    pub headings: Vec<String>,
    /// Its full name and its place, if it is from a map.
    pub entry: Option<(String, Place)>,
}

impl Target {
    /// `mapped` is what an interface map has under that name.
    pub fn secrecy(name: &str, mapped: Option<&Self>) -> abt_secrets::Secrecy {
        let values: Vec<_> =
            mapped.iter().flat_map(|own| &own.values).map(|(_, value)| value.as_str()).collect();
        abt_secrets::Secrecy::of(name, mapped.map(|own| own.recognition.as_str()), &values)
    }

    /// A recognition string, or what a person sees.
    pub fn unmapped(recognition: &str) -> Self {
        Self { recognition: recognition.into(), ..Self::default() }
    }
}

/// What the maps have of a name that is taken for visible text all the same.
#[derive(Clone, Debug, Default)]
pub struct Namesakes {
    /// How to name the control in each of the windows that have one.
    pub controls: Vec<String>,
    /// How to name the window that is called so.
    pub window: Option<String>,
}

impl Namesakes {
    pub fn advice(&self) -> Option<String> {
        let names = listed(self.controls.iter().chain(&self.window).map(String::as_str));
        let (what, which) = match (self.controls.len(), &self.window) {
            (0, None) => return None,
            (0, Some(_)) => ("the window", ""),
            _ => ("a map's entry", "one of "),
        };
        Some(format!("for {what}, write {which}{names}; for the text, start with text="))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: String,
    pub place: Place,
    pub parameters: Vec<String>,
    /// An entry that is of no use is a mistake only where a row names it.
    pub recognition: Result<String, Problem>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Window {
    pub name: String,
    /// The window itself.
    pub own: Option<Entry>,
    pub controls: HashMap<String, Entry>,
}

#[derive(Debug, Default)]
pub(crate) struct Windows {
    by_key: HashMap<String, Window>,
    /// For each control, the keys of the windows that have it.
    owners: HashMap<String, Vec<String>>,
}

impl Entry {
    /// `name` may list parameters, which the recognition uses: `delete(customer)` and `{customer}`.
    pub fn new(name: &str, place: Place, recognition: Result<String, Problem>) -> Self {
        let uses = |parameter: &String| {
            recognition.as_ref().is_ok_and(|text| key(text).contains(&format!("{{{parameter}}}")))
        };
        let with_parameters = split_call(name)
            .map(|(name, inside)| (name, inside.split([',', ';']).map(key).collect::<Vec<_>>()))
            .filter(|(_, parameters)| parameters.iter().any(uses));
        let (name, parameters) = with_parameters.unwrap_or((name, Vec::new()));
        Self { name: fold(name), place, parameters, recognition }
    }
}

impl Windows {
    /// A later window adds to an earlier one of its name, and overrides it.
    pub fn new(windows: impl IntoIterator<Item = Window>) -> Self {
        let mut merged = Self::default();
        for Window { name, own, controls } in windows {
            let window_key = key(&name);
            let window = merged.by_key.entry(window_key.clone()).or_default();
            window.name = name;
            window.own = own.or(window.own.take());
            for (control_key, entry) in controls {
                if window.controls.insert(control_key.clone(), entry).is_none() {
                    merged.owners.entry(control_key).or_default().push(window_key.clone());
                }
            }
        }
        merged
    }

    pub fn places(&self) -> impl Iterator<Item = (&str, &Place)> {
        self.by_key.iter().filter_map(|(key, window)| {
            let entries = window.own.iter().chain(window.controls.values());
            Some((key.as_str(), entries.map(|entry| &entry.place).min()?))
        })
    }

    /// `None` for text that names nothing in a map.
    pub fn target(&self, text: &str) -> Result<Option<Target>, Problem> {
        if self.by_key.is_empty() {
            return Ok(None);
        }
        let whole = self.named(text);
        let (name, row, heading) = split_narrowing(text);
        if matches!(whole, Ok(Some(_))) || (row.is_none() && heading.is_none()) {
            return whole;
        }
        let Some(mut target) = self.named(name)? else { return Ok(None) };
        if row == Some("") {
            let message = format!("`{}` does not say which row", text.trim());
            return Err(Problem::new(message, "give it a text that the row shows"));
        }
        target.rows.extend(row.map(Into::into));
        target.headings.extend(heading.map(Into::into));
        Ok(Some(target))
    }

    pub fn controls(&self) -> Vec<(String, usize)> {
        let entries = self
            .by_key
            .values()
            .flat_map(|window| window.controls.values().map(move |entry| (window, entry)));
        let mut all: Vec<_> = entries
            .map(|(window, entry)| (format!("{}.{}", window.name, entry.name), entry.parameters.len()))
            .collect();
        all.sort();
        all
    }

    /// For a text that has no [`target`](Self::target).
    pub fn namesakes(&self, text: &str) -> Namesakes {
        if self.by_key.is_empty() {
            return Namesakes::default();
        }
        let name = key(split_narrowing(text).0);
        let owners = self.owners.get(&name).into_iter().flatten();
        let window = self.by_key.get(&key(text)).filter(|window| window.own.is_some());
        Namesakes {
            controls: owners.map(|owner| format!("{}.{text}", self.by_key[owner].name)).collect(),
            window: window.map(|window| format!("{0}.{0}", window.name)),
        }
    }

    /// No page shows `delete(Bob)`, so that is not left to be read as visible text.
    fn refuse_shared_call(&self, text: &str) -> Result<(), Problem> {
        let Some((name, _)) = split_call(text) else { return Ok(()) };
        let name = key(name);
        let windows = self.owners.get(&name).into_iter().flatten().map(|owner| &self.by_key[owner]);
        let taking = windows.filter(|window| !window.controls[&name].parameters.is_empty());
        let names: Vec<String> = taking.map(|window| format!("{}.{text}", window.name)).collect();
        if names.is_empty() {
            return Ok(());
        }
        let hint = format!("name its window: {}", listed(names.iter().map(String::as_str)));
        Err(Problem::new(format!("several windows have a control `{name}`"), hint))
    }

    fn named(&self, text: &str) -> Result<Option<Target>, Problem> {
        let plain = self.entry(&key(text));
        let call = split_call(text).and_then(|(name, inside)| {
            let (window, entry) = self.entry(&key(name)).ok()??;
            (!entry.parameters.is_empty()).then_some((window, entry, inside))
        });
        let (window, entry, inside) = match (call, plain) {
            (_, Ok(Some((window, entry)))) => (window, entry, None),
            (Some((window, entry, inside)), _) => (window, entry, Some(inside)),
            (None, plain) => return plain.and_then(|_| self.refuse_shared_call(text)).map(|()| None),
        };
        let name = format!("{}.{}", window.name, entry.name);
        let template = entry.recognition.as_ref().map_err(|Problem { message, hint }| {
            Problem::new(format!("`{name}`, at {}, cannot be used: {message}", entry.place), hint)
        })?;
        let values: Vec<&str> = match (inside, entry.parameters.len()) {
            (None, _) => Vec::new(),
            (Some(inside), 1) => vec![inside.trim()],
            (Some(inside), _) => inside.split([',', ';']).map(str::trim).collect(),
        };
        if values.len() != entry.parameters.len() || values.contains(&"") {
            let hint = format!("write {name}({})", entry.parameters.join(", "));
            return Err(Problem::new(format!("`{name}` needs a value for each of its parameters"), hint));
        }
        let own = window.own.as_ref().filter(|own| own.place != entry.place).map(|own| {
            own.recognition.clone().map_err(|Problem { message, hint }| {
                Problem::new(
                    format!("the window of `{name}`, at {}, cannot be used: {message}", own.place),
                    hint,
                )
            })
        });
        let values = values.into_iter().map(|value| if value == "<empty>" { "" } else { value }.to_owned());
        Ok(Some(Target {
            recognition: template.clone(),
            values: entry.parameters.iter().cloned().zip(values).collect(),
            window: own.transpose()?,
            rows: Vec::new(),
            headings: Vec::new(),
            entry: Some((name, entry.place.clone())),
        }))
    }

    fn entry(&self, name: &str) -> Result<Option<(&Window, &Entry)>, Problem> {
        let mut unknown = None;
        for (window_key, control) in
            crate::expr::record_and_field(name).filter(|(_, control)| !control.is_empty())
        {
            let Some(window) = self.by_key.get(window_key) else { continue };
            match window.controls.get(control).or(window.own.as_ref().filter(|_| control == window_key)) {
                Some(entry) => return Ok(Some((window, entry))),
                None => unknown = Some((window, control)),
            }
        }
        if let Some([only]) = self.owners.get(name).map(Vec::as_slice) {
            let window = &self.by_key[only];
            return Ok(Some((window, &window.controls[name])));
        }
        let Some((window, control)) = unknown else { return Ok(None) };
        let mut names: Vec<&str> = window.controls.values().map(|entry| entry.name.as_str()).collect();
        names.sort_unstable();
        let hint = suggest(control, names.clone(), &format!("it has {}", listed(names)));
        Err(Problem::new(format!("the window `{}` has no control `{control}`", window.name), hint))
    }
}

fn split_call(text: &str) -> Option<(&str, &str)> {
    text.trim_end().strip_suffix(')')?.split_once('(')
}

/// The name, the row and the heading of `delete under Members in row Bob`. A row's text keeps its own ` under `.
fn split_narrowing(text: &str) -> (&str, Option<&str>, Option<&str>) {
    fn split<'a>(text: &'a str, words: &str) -> (&'a str, Option<&'a str>) {
        match text.to_ascii_lowercase().find(words) {
            Some(start) => (text[..start].trim(), Some(text[start + words.len()..].trim())),
            None => (text, None),
        }
    }
    let (control, row) = split(text, " in row ");
    let (name, heading) = split(control, " under ");
    (name, row, heading.filter(|heading| !heading.is_empty()))
}
