//! All words on one web page, which opens without a network.

use abt_sheet::Problem;
use minijinja::Environment;
use serde::Serialize;

use crate::Word;

#[derive(Serialize)]
struct Page<'a> {
    families: Vec<Family<'a>>,
}

#[derive(Serialize)]
struct Family<'a> {
    name: &'a str,
    words: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    anchor: String,
    name: &'a str,
    parameters: Vec<String>,
    /// Every second piece of a paragraph is code.
    paragraphs: Vec<Vec<String>>,
    phrases: &'a [String],
    sets: &'a [String],
}

/// Families stand in the order in which they first come up.
pub fn html(words: &[Word]) -> Result<String, Problem> {
    let mut families: Vec<Family<'_>> = Vec::new();
    let mut anchors = abt_cluster::name::Unique::default();
    for word in words {
        let pieces = |paragraph: &String| paragraph.split('`').map(str::to_owned).collect();
        let entry = Entry {
            anchor: anchors.name(word.signature.name.clone()).replace(|c: char| !c.is_alphanumeric(), "-"),
            name: &word.signature.name,
            parameters: word.parameters(),
            paragraphs: word.paragraphs().iter().map(pieces).collect(),
            phrases: &word.signature.phrases,
            sets: &word.signature.sets,
        };
        match families.iter_mut().find(|family| family.name == word.family) {
            Some(family) => family.words.push(entry),
            None => families.push(Family { name: &word.family, words: vec![entry] }),
        }
    }
    // The template's name turns escaping on.
    let page = minijinja::value::Serde(Page { families });
    Environment::new()
        .render_named_str("reference.html", include_str!("../templates/reference.html"), page)
        .map_err(|error| {
            Problem::new(format!("the reference cannot be made: {error}"), "report this as a fault in abt")
        })
}
