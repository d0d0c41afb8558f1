//! A stream of XML elements and text, with a limit on nesting.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesEnd, BytesStart, Event};

use super::problems::{damaged, too_deep};
use crate::{Problem, limits};

pub struct Xml<R> {
    reader: quick_xml::Reader<R>,
    buffer: Vec<u8>,
    depth: usize,
}

pub enum Node<'a> {
    Open(BytesStart<'a>),
    Close(BytesEnd<'a>),
    Text(Cow<'a, str>),
    Other,
}

impl<R: BufRead> Xml<R> {
    pub fn new(source: R) -> Self {
        let mut reader = quick_xml::Reader::from_reader(source);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new(), depth: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Node<'_>>, Problem> {
        self.buffer.clear();
        Ok(Some(match self.reader.read_event_into(&mut self.buffer).map_err(damaged)? {
            Event::Start(_) if self.depth == limits::NESTING => {
                return Err(too_deep());
            }
            Event::Start(element) => {
                self.depth += 1;
                Node::Open(element)
            }
            Event::End(element) => {
                self.depth = self.depth.saturating_sub(1);
                Node::Close(element)
            }
            Event::Text(text) => Node::Text(text.into_inner()),
            Event::CData(text) => Node::Text(text.into_inner()),
            Event::GeneralRef(name) => Node::Text(match name.resolve_char_ref().map_err(damaged)? {
                Some(character) => character.to_string().into(),
                None => resolve_xml_entity(&name).ok_or_else(|| damaged("it uses an unknown entity"))?.into(),
            }),
            Event::Eof if self.depth > 0 => return Err(damaged("it ends too early")),
            Event::Eof => return Ok(None),
            _ => Node::Other,
        }))
    }

    /// Passes over the rest of the element that was just opened.
    pub fn skip_element(&mut self) -> Result<(), Problem> {
        let depth = self.depth;
        while self.depth >= depth && self.next()?.is_some() {}
        Ok(())
    }
}

/// The value of an attribute, whatever its prefix.
pub fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let found =
        attributes.with_checks(false).flatten().find(|found| found.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
