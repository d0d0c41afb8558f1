//! The text that a PDF shows.
//!
//! pdf-extract parses the file and knows the encodings of fonts. Its own walk of a page is not used: it takes
//! pictures for drawings, misplaces forms, skips operators, and gives text that nobody can see.

mod canvas;
mod fonts;
mod geometry;
mod graphics;
mod lines;
mod objects;
mod page;
mod streams;
mod text;

use pdf_extract::Document;

use self::fonts::Fonts;
use super::content::{Content, Extract};
use super::limits::{Budget, Read, Refusal};

pub fn read(bytes: &[u8], budget: &mut Budget) -> Read<Extract> {
    streams::check_index_size(bytes, budget)?;
    let document = Document::load_mem(bytes).map_err(Refusal::damaged)?;
    // One that only forbids printing or copying has been decrypted by now.
    if document.trailer.has(b"Encrypt") {
        return Err(Refusal::password());
    }
    let pages = document.get_pages();
    if pages.is_empty() {
        return Err(Refusal::damaged("it has no page"));
    }
    let mut fonts = Fonts::default();
    let (mut as_drawn, mut by_position, mut gaps) = (String::new(), String::new(), Vec::new());
    for (number, id) in pages {
        let canvas = page::draw(&document, id, &mut fonts, budget)?;
        gaps.extend(canvas.gap().map(|gap| format!("page {number} {gap}")));
        as_drawn += &lines::as_drawn(&canvas.runs);
        by_position += &lines::by_position(&canvas.runs);
    }
    if as_drawn.chars().all(|c| c.is_whitespace() || c == fonts::UNKNOWN) {
        let blank = || "its pages hold no text".to_owned();
        return Err(Refusal::Unreadable(gaps.into_iter().next().unwrap_or_else(blank)));
    }
    Ok(Extract { content: Content::Readings(vec![by_position, as_drawn]), gaps })
}
