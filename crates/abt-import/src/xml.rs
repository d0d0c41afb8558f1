//! XML files, read without fetching or expanding anything.

use std::path::Path;

use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};

use crate::Fault;
use crate::source::{self, Lines};

const DEEPEST: usize = 200;

pub struct Xml {
    text: String,
    lines: Lines,
}

impl Xml {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let text = source::markup(path)?;
        Ok(Self { lines: Lines::of(&text), text })
    }

    /// Of the first element, without its prefix. The rest of the file may be anything.
    pub fn root_name(&self) -> Option<String> {
        let mut reader = quick_xml::Reader::from_str(&self.text);
        loop {
            match reader.read_event().ok()? {
                Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().as_ref().into()),
                Event::Eof => return None,
                _ => {}
            }
        }
    }

    pub fn parse(&self) -> Result<Document<'_>, Fault> {
        check_limits(&self.text)?;
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        Document::parse_with_options(&self.text, options).map_err(|error| {
            let ends_early =
                matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
            let line = if ends_early { self.lines.at(self.text.trim_end().len()) } else { error.pos().row };
            ill_formed(line, error)
        })
    }

    pub fn line(&self, node: Node<'_, '_>) -> u32 {
        self.lines.at(node.range().start)
    }
}

fn ill_formed(line: u32, error: impl std::fmt::Display) -> Fault {
    Fault::new(line, format!("this is not well-formed XML: {error}"), "correct it, or export it again")
}

/// The tree's parser would expand entities, and goes as deep as the text does.
pub fn check_limits(text: &str) -> Result<(), Fault> {
    let line = |offset: u64| Lines::of(text).at(offset as usize);
    if let Some(at) = text.find("<!ENTITY") {
        let message = "the file declares an entity, and abt expands none";
        return Err(Fault::new(line(at as u64), message, "write its text where it is used"));
    }
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0);
    loop {
        match reader.read_event().map_err(|error| ill_formed(line(reader.error_position()), error))? {
            Event::Start(_) if depth == DEEPEST => {
                let message = format!("elements are nested more than {DEEPEST} deep");
                return Err(Fault::new(line(reader.buffer_position()), message, "flatten them"));
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// One that has no prefix.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|own| own.name() == name && own.namespace().is_none()).map(|own| own.value())
}

pub fn children<'a, 'input>(node: Node<'a, 'input>, name: &str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.is_element() && child.tag_name().name() == name)
}

pub fn text(node: Node<'_, '_>) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect::<String>().trim().into()
}
