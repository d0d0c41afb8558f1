//! What each name found in earlier runs, so that a control whose name has changed can be pointed out.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use abt_scripts::agent::Marks;

use crate::locked;

/// Names that hold a row's data have no end. Those of earlier runs give way first.
const MOST_NAMES: usize = 10_000;
const MOST_PAGES: usize = 8;

type ByName = BTreeMap<String, Vec<Marks>>;

/// Clones share what they know.
#[derive(Clone, Default)]
pub struct KnownControls {
    earlier: Arc<ByName>,
    found: Arc<Mutex<ByName>>,
}

impl KnownControls {
    /// From what [`to_json`](Self::to_json) gave. It only serves hints, so what cannot be read is not known.
    pub fn from_json(json: &[u8]) -> Self {
        Self { earlier: Arc::new(serde_json::from_slice(json).unwrap_or_default()), ..Self::default() }
    }

    /// What this run and the earlier ones found, but for the entries that hold a secret. None if that is nothing.
    pub fn to_json(&self, holds_secret: impl Fn(&str) -> bool) -> Option<String> {
        let mut all = locked(&self.found).clone();
        for (name, pages) in self.earlier.iter() {
            for marks in pages {
                add(&mut all, name, marks);
            }
        }
        let is_safe = |marks: &Marks| {
            !marks.keys.iter().chain([&marks.page, &marks.path]).any(|text| holds_secret(text))
        };
        all.values_mut().for_each(|pages| pages.retain(is_safe));
        all.retain(|name, pages| !pages.is_empty() && !holds_secret(name));
        serde_json::to_string(&all).ok().filter(|_| !all.is_empty())
    }

    pub(crate) fn note(&self, name: &str, marks: &Marks) {
        add(&mut locked(&self.found), name, marks);
    }

    pub(crate) fn earlier(&self, name: &str) -> Vec<Marks> {
        self.earlier.get(name).cloned().unwrap_or_default()
    }
}

/// The first control that a name has found on a page is kept.
fn add(all: &mut ByName, name: &str, marks: &Marks) {
    if all.len() < MOST_NAMES || all.contains_key(name) {
        let pages = all.entry(name.into()).or_default();
        if pages.len() < MOST_PAGES && pages.iter().all(|known| known.page != marks.page) {
            pages.push(marks.clone());
        }
    }
}

#[test]
fn a_run_adds_to_what_earlier_ones_knew_and_keeps_no_secret() {
    let marks = |key: &str| Marks {
        page: "/".into(),
        kind: "button".into(),
        keys: vec![key.into()],
        path: "p".into(),
    };
    let first = KnownControls::default();
    for (name, key) in
        [("Save", "id=old"), ("Undo", "id=undo"), ("Open", "href=/?hunter2"), ("hunter2", "id=x")]
    {
        first.note(name, &marks(key));
    }
    let json = first.to_json(|text| text.contains("hunter2")).unwrap();
    assert!(!json.contains("hunter2"));
    let second = KnownControls::from_json(json.as_bytes());
    second.note("Save", &marks("id=new"));
    let third = KnownControls::from_json(second.to_json(|_| false).unwrap().as_bytes());
    assert_eq!([third.earlier("Save"), third.earlier("Undo")], [[marks("id=new")], [marks("id=undo")]]);
}
