//! The text that a Word document shows: its body, headers, footers, notes and text boxes.

use std::collections::{HashMap, HashSet};

use super::archive::Archive;
use super::content::{Content, Extract};
use super::limits::{Read, Refusal};
use super::xml::Element;

const DEEPEST_INHERITANCE: usize = 20;

/// The name of the part that holds the body, if this is a Word document.
pub fn main_part(archive: &mut Archive<'_>) -> Read<Option<String>> {
    let relations = part(archive, "_rels/.rels")?;
    let mut targets = relations.children.iter().filter_map(|relation| relation.attribute("Target"));
    let main = targets
        .find_map(|target| Some(target.trim_start_matches('/')).filter(|name| name.starts_with("word/")));
    Ok(main.map(Into::into))
}

pub fn read(archive: &mut Archive<'_>, main: &str) -> Read<Extract> {
    let document = part(archive, main)?;
    if document.child("body").is_none() {
        return Err(Refusal::damaged("it has no body"));
    }
    let styles = part(archive, "word/styles.xml")?;
    let mut reader = Reader {
        styles: styles
            .children
            .iter()
            .filter_map(|style| Some((style.attribute("styleId")?, style)))
            .collect(),
        has_even_pages: is_on(&part(archive, "word/settings.xml")?, "evenAndOddHeaders") == Some(true),
        ..Reader::default()
    };
    reader.read(&document, None);

    let relations = part(archive, &format!("word/_rels/{}.rels", main.trim_start_matches("word/")))?;
    for relation in &relations.children {
        let [id, kind, target] =
            ["Id", "Type", "Target"].map(|name| relation.attribute(name).unwrap_or_default());
        let name = target.strip_prefix('/').map_or_else(|| format!("word/{target}"), Into::into);
        if reader.shown_margins.remove(id) {
            reader.read(&part(archive, &name)?, None);
        } else if kind.ends_with("/footnotes") || kind.ends_with("/endnotes") {
            for note in &part(archive, &name)?.children {
                if reader.shown_notes.remove(&note_key(note)) {
                    reader.read(note, None);
                }
            }
        }
    }
    if reader.has_picture && reader.shown.trim().is_empty() {
        return Err(Refusal::because("it holds pictures and no text"));
    }
    let gap = reader.has_other_format.then(|| "it embeds a document in another format".to_owned());
    let mut readings = vec![reader.shown, reader.typed];
    readings.dedup();
    Ok(Extract { content: Content::Readings(readings), gaps: gap.into_iter().collect() })
}

/// A missing part is an empty one.
fn part(archive: &mut Archive<'_>, name: &str) -> Read<Element> {
    archive.part(name)?.map_or(Ok(Element::default()), |bytes| Element::parse(&bytes))
}

/// The same for a note and for the mark that refers to it.
fn note_key(element: &Element) -> String {
    format!("{} {}", element.name.trim_end_matches("Reference"), element.attribute("id").unwrap_or_default())
}

/// None where these properties leave it to a style.
fn is_on(properties: &Element, name: &str) -> Option<bool> {
    Some(!matches!(properties.child(name)?.attribute("val"), Some("0" | "false" | "off")))
}

#[derive(Default)]
struct Reader<'a> {
    styles: HashMap<&'a str, &'a Element>,
    has_even_pages: bool,
    shown: String,
    /// The same without the capitals that only formatting makes.
    typed: String,
    /// The relations of the headers and footers that some page has.
    shown_margins: HashSet<String>,
    shown_notes: HashSet<String>,
    has_picture: bool,
    has_other_format: bool,
}

impl Reader<'_> {
    fn read(&mut self, element: &Element, paragraph_style: Option<&str>) {
        match element.name.as_str() {
            // Tracked changes, and what is only there for older programs.
            "del" | "moveFrom" | "sectPrChange" | "Fallback" => {}
            "r" => self.read_run(element, paragraph_style),
            "sectPr" => self.read_section(element),
            "altChunk" => self.has_other_format = true,
            "blip" | "imagedata" => self.has_picture = true,
            "p" => {
                let style =
                    element.child("pPr").and_then(|properties| properties.child("pStyle")?.attribute("val"));
                element.children.iter().for_each(|child| self.read(child, style));
                self.write("\n", false);
            }
            name => {
                if name == "txbxContent" {
                    self.write("\n", false);
                }
                element.children.iter().for_each(|child| self.read(child, paragraph_style));
            }
        }
    }

    fn read_run(&mut self, run: &Element, paragraph_style: Option<&str>) {
        if self.has(run, paragraph_style, "vanish") {
            return;
        }
        let in_capitals = self.has(run, paragraph_style, "caps");
        for child in &run.children {
            match child.name.as_str() {
                "t" => self.write(&child.text, in_capitals),
                "tab" | "ptab" => self.write(" ", false),
                "br" | "cr" => self.write("\n", false),
                "noBreakHyphen" => self.write("-", false),
                "footnoteReference" | "endnoteReference" => drop(self.shown_notes.insert(note_key(child))),
                _ => self.read(child, None),
            }
        }
    }

    /// Whether a run has a property of its own, from its style or from its paragraph's.
    fn has(&self, run: &Element, paragraph_style: Option<&str>, property: &str) -> bool {
        let own_style = run.child("rPr").and_then(|properties| properties.child("rStyle")?.attribute("val"));
        let lineage = |style: Option<&str>| {
            let first = style.and_then(|name| self.styles.get(name).copied());
            let parent =
                |style: &&Element| self.styles.get(style.child("basedOn")?.attribute("val")?).copied();
            std::iter::successors(first, parent).take(DEEPEST_INHERITANCE)
        };
        let says = |source: &Element| is_on(source.child("rPr")?, property);
        says(run)
            .or_else(|| lineage(own_style).chain(lineage(paragraph_style)).find_map(says))
            .unwrap_or(false)
    }

    fn read_section(&mut self, section: &Element) {
        for margin in section.children.iter().filter(|child| child.name.ends_with("erReference")) {
            let is_shown = match margin.attribute("type") {
                Some("first") => is_on(section, "titlePg") == Some(true),
                Some("even") => self.has_even_pages,
                _ => true,
            };
            self.shown_margins.extend(margin.attribute("id").filter(|_| is_shown).map(Into::into));
        }
    }

    fn write(&mut self, text: &str, in_capitals: bool) {
        self.typed.push_str(text);
        if in_capitals { self.shown.push_str(&text.to_uppercase()) } else { self.shown.push_str(text) }
    }
}
