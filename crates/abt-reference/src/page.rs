//! All words on one web page, which opens without a network.

use abt_cluster::name::{Unique, key};
use abt_sheet::Problem;
use minijinja::Environment;
use serde::Serialize;

use crate::{Entry, Index, Word};

/// The groups of the built-in words, from the daily ones to the rare. A project's own come before them.
pub const GROUPS: [&str; 19] = [
    "Go to pages and tabs",
    "Fill in forms",
    "Use the mouse",
    "Answer dialogs",
    "Check what the page shows",
    "Check fields, lists and tables",
    "Keep and compare values",
    "Check downloads and mail",
    "Set up cases",
    "Make your own words",
    "Branch and repeat",
    "Make cases from tables and games",
    "Change the user, the device or the time",
    "Fake the network",
    "Call an API",
    "Use a database",
    "Audit a page",
    "Run scripts and programs",
    "Write in the report",
];
/// The ids of the page's own parts, which no word may have.
const OWN_IDS: &str = "search-box search-text search-status search-found search-count search-results all-words word-index how-to-read-a-row";

#[derive(Serialize)]
struct Page<'a> {
    groups: Vec<Group<'a>>,
    /// As JSON that can stand in a script element.
    index: String,
    style: &'static str,
    script: &'static str,
}

#[derive(Serialize)]
struct Group<'a> {
    name: &'a str,
    words: Vec<Article<'a>>,
}

#[derive(Serialize)]
struct Article<'a> {
    anchor: String,
    /// As the index counts.
    position: usize,
    entry: Entry,
    /// Every second piece of a paragraph is code.
    paragraphs: Vec<Vec<String>>,
    phrases: &'a [String],
    sets: &'a [String],
}

pub fn html(words: &[Word]) -> Result<String, Problem> {
    let fault = |error: String| {
        Problem::new(format!("the reference cannot be made: {error}"), "report this as a fault in abt")
    };
    let index = serde_json::to_string(&Index::new(words)).map_err(|error| fault(error.to_string()))?;
    let page = Page {
        groups: groups(words),
        index: index.replace('<', "\\u003c"),
        style: include_str!("../templates/reference.css"),
        script: include_str!("../templates/reference.js"),
    };
    // The template's name turns escaping on.
    Environment::new()
        .render_named_str(
            "reference.html",
            include_str!("../templates/reference.html"),
            minijinja::value::Serde(page),
        )
        .map_err(|error| fault(error.to_string()))
}

fn groups(words: &[Word]) -> Vec<Group<'_>> {
    let (mut groups, mut anchors) = (Vec::<Group<'_>>::new(), Unique::default());
    OWN_IDS.split(' ').for_each(|id| drop(anchors.name(id.into())));
    for (position, word) in words.iter().enumerate() {
        let dashed = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "-");
        let entry = word.entry();
        let article = Article {
            anchor: dashed(&anchors.name(dashed(&entry.name))),
            position,
            paragraphs: entry
                .paragraphs
                .iter()
                .map(|text| text.split('`').map(str::to_owned).collect())
                .collect(),
            entry,
            phrases: &word.signature.phrases,
            sets: &word.signature.sets,
        };
        match groups.iter_mut().find(|group| key(group.name) == key(&word.family)) {
            Some(group) => group.words.push(article),
            None => groups.push(Group { name: &word.family, words: vec![article] }),
        }
    }
    groups.sort_by_key(|group| GROUPS.iter().position(|known| key(known) == key(group.name)));
    groups
}
