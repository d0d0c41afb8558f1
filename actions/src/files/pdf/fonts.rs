//! Which letters the codes of a PDF's font stand for, and how wide they are.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use pdf_extract::{Dictionary, Document, MediaBox, Object, OutputDev, OutputError, Stream, Transform};

use super::objects::Node;
use super::streams;
use crate::files::limits::{Budget, Read, Refusal};
use crate::files::worker::guarded;

/// Stands for a glyph of which the file does not say what it means.
pub const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
/// Of the font's size, for a font that gives no widths.
const USUAL_WIDTH: f64 = 0.5;

#[derive(Default)]
pub struct Fonts(HashMap<usize, Rc<Font>>);

impl Fonts {
    pub fn get(&mut self, font: Node<'_>, budget: &mut Budget) -> Read<Rc<Font>> {
        Ok(match self.0.entry(font.identity()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Rc::new(Font::read(font, budget)?)).clone(),
        })
    }
}

#[derive(Default)]
pub struct Font {
    pub has_two_byte_codes: bool,
    /// Each code is a unit of UTF-16.
    is_unicode: bool,
    letters: HashMap<u16, String>,
    /// As parts of the font's size.
    widths: HashMap<u16, f64>,
    default_width: Option<f64>,
}

impl Font {
    fn read(font: Node<'_>, budget: &mut Budget) -> Read<Self> {
        let mut read =
            if font.name("Subtype") == Some(b"Type0") { composite(font) } else { simple(font, budget)? };
        if let Some(map) = font.get("ToUnicode").and_then(Node::stream) {
            read.add_unicode_map(&streams::unpack(map, budget)?.unwrap_or_default(), budget)?;
        }
        Ok(read)
    }

    pub fn letters(&self, code: u16) -> String {
        let own = || char::from_u32(code.into()).filter(|_| self.is_unicode).map(String::from);
        let is_text = |letters: &String| !letters.contains(|c: char| c.is_control() && !c.is_whitespace());
        self.letters.get(&code).cloned().or_else(own).filter(is_text).unwrap_or(UNKNOWN.into())
    }

    pub fn width(&self, code: u16) -> f64 {
        self.widths.get(&code).copied().or(self.default_width).unwrap_or(USUAL_WIDTH)
    }

    /// Such a map is written with operands and operators, as a page is.
    fn add_unicode_map(&mut self, map: &[u8], budget: &mut Budget) -> Read {
        let units = |object: &Object| -> Vec<u16> {
            let pairs = object.as_str().unwrap_or_default().chunks(2);
            pairs.map(|pair| pair.iter().fold(0, |unit, byte| unit << 8 | u16::from(*byte))).collect()
        };
        let code = |object: &Object| units(object).last().copied().unwrap_or_default();
        let start = map.windows(7).position(|word| word == b"beginbf").unwrap_or(map.len());
        for operation in streams::operations(&map[start..])?.0 {
            let size = match operation.operator.as_str() {
                "endbfchar" => 2,
                "endbfrange" => 3,
                _ => continue,
            };
            for entry in operation.operands.chunks_exact(size) {
                let (codes, target) = (code(&entry[0])..=code(&entry[size - 2]), &entry[size - 1]);
                budget.spend(codes.len() as u64)?;
                for (offset, code) in codes.enumerate() {
                    let mut letters = units(target);
                    if let Some(last) = letters.last_mut() {
                        *last = last.wrapping_add(offset as u16);
                    } else if let Ok(list) = target.as_array() {
                        letters = list.get(offset).map(units).unwrap_or_default();
                    }
                    self.letters.insert(code, String::from_utf16_lossy(&letters));
                }
            }
        }
        Ok(())
    }
}

fn composite(font: Node<'_>) -> Font {
    let encoding = String::from_utf8_lossy(font.name("Encoding").unwrap_or_default());
    let is_unicode = encoding.contains("UCS2") || encoding.contains("UTF16");
    let mut read = Font { has_two_byte_codes: true, is_unicode, ..Font::default() };
    let Some(glyphs) = font.get("DescendantFonts").and_then(|fonts| fonts.items().next()) else {
        return read;
    };
    read.default_width = Some(glyphs.number("DW").unwrap_or(1000.0) / 1000.0);
    // Each entry is a first code and a list of widths, or a first code, a last code and one width.
    let mut entries = glyphs.get("W").into_iter().flat_map(Node::items);
    while let (Some(first), Some(next)) = (entries.next().and_then(Node::as_number), entries.next()) {
        let widths: Vec<f64> = match next.as_number() {
            Some(last) => {
                let width = entries.next().and_then(Node::as_number).unwrap_or_default();
                (first as u16..=last as u16).map(|_| width).collect()
            }
            None => next.items().filter_map(Node::as_number).collect(),
        };
        read.widths.extend((first as u16..=u16::MAX).zip(widths.iter().map(|width| width / 1000.0)));
    }
    read
}

fn simple(font: Node<'_>, budget: &mut Budget) -> Read<Font> {
    let probe = probe(font, budget)?;
    let mut read = Font::default();
    let ask = || pdf_extract::output_doc(&probe, &mut read).map_err(Refusal::damaged);
    if guarded(ask).is_err() {
        read = Font::default();
    }
    read.widths.retain(|_, width| *width > 0.0);
    let unit = font.get("FontMatrix").and_then(Node::numbers::<6>).map_or(0.001, |matrix| matrix[0]);
    let widths = font.get("Widths").into_iter().flat_map(Node::items).filter_map(Node::as_number);
    let first = font.number("FirstChar").unwrap_or_default() as u16;
    read.widths.extend((first..256).zip(widths.map(|width| width * unit)));
    Ok(read)
}

/// A document that shows the codes 0 to 255 in this font. That is the only way to ask pdf-extract for the
/// standard encodings, the names of glyphs and the widths of the standard fonts.
fn probe(font: Node<'_>, budget: &mut Budget) -> Read<Document> {
    let dictionary = |entries: Vec<(&str, Object)>| Object::from(Dictionary::from_iter(entries));
    let name = Object::Name(font.name("BaseFont").unwrap_or(b"none").into());
    let kind = if font.name("Subtype") == Some(b"TrueType") { "TrueType" } else { "Type1" };
    let mut entries = vec![("Subtype", kind.into()), ("BaseFont", name)];
    if let Some(encoding) = font.get("Encoding") {
        let base = encoding.object.as_name().ok().or(encoding.name("BaseEncoding"));
        let base = base.filter(|base| base.starts_with(b"Mac") || base.starts_with(b"Win"));
        let differences = encoding.get("Differences").into_iter().flat_map(Node::items);
        let mut parts =
            vec![("Differences", Object::Array(differences.map(|item| item.object.clone()).collect()))];
        parts.extend(base.map(|base| ("BaseEncoding", Object::Name(base.into()))));
        entries.push(("Encoding", dictionary(parts)));
    } else if let Some(program) = font.get("FontDescriptor").and_then(|about| about.get("FontFile")?.stream())
    {
        // A Type 1 font has its own encoding.
        let program = Stream::new(Dictionary::new(), streams::unpack(program, budget)?.unwrap_or_default());
        entries.push(("FontDescriptor", dictionary(vec![("FontFile", program.into())])));
    }
    let codes: String = (0..=255u8).map(|code| format!("{code:02x}")).collect();
    let mut document = Document::new();
    let content = document.add_object(Stream::new(Dictionary::new(), format!("/F 1 Tf <{codes}> Tj").into()));
    let page = document.add_object(dictionary(vec![
        ("Type", "Page".into()),
        ("MediaBox", vec![Object::Integer(0); 4].into()),
        ("Resources", dictionary(vec![("Font", dictionary(vec![("F", dictionary(entries))]))])),
        ("Contents", content.into()),
    ]));
    let pages =
        document.add_object(dictionary(vec![("Type", "Pages".into()), ("Kids", vec![page.into()].into())]));
    let catalog = document.add_object(dictionary(vec![("Pages", pages.into())]));
    document.trailer.set("Root", catalog);
    Ok(document)
}

type Heard = Result<(), OutputError>;

/// Takes down the answers to a [`probe`].
impl OutputDev for Font {
    fn output_character(&mut self, _: &Transform, width: f64, _: f64, _: f64, letters: &str) -> Heard {
        let code = self.letters.len() as u16;
        self.letters.insert(code, letters.into());
        self.widths.insert(code, width);
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Heard {
        Ok(())
    }

    fn end_page(&mut self) -> Heard {
        Ok(())
    }

    fn begin_word(&mut self) -> Heard {
        Ok(())
    }

    fn end_word(&mut self) -> Heard {
        Ok(())
    }

    fn end_line(&mut self) -> Heard {
        Ok(())
    }
}
