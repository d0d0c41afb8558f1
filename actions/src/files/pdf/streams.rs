//! Unpacks a PDF's streams within the limits, of which the library has none.

use std::sync::LazyLock;

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use pdf_extract::content::{Content, Operation};
use pdf_extract::{Object, Stream};
use regex::bytes::Regex;

use crate::files::limits::{Budget, PDF_STREAM_BYTES, Read, Refusal};

/// What a stream costs at least, so that forms which draw each other over and over come to an end.
const LEAST_COST: u64 = 500;
/// No LZW stream grows more than this many times.
const LZW_GROWTH: u64 = 2731;

fn too_large() -> Refusal {
    Refusal::too_large("unpacked, a page or another part of it", PDF_STREAM_BYTES)
}

/// Whether it is whole, once it is known not to be too large.
fn measure(deflated: &[u8], budget: &mut Budget) -> Read<bool> {
    let (size, is_whole) = match decompress_to_vec_zlib_with_limit(deflated, PDF_STREAM_BYTES as usize) {
        Ok(bytes) => (bytes.len(), true),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => return Err(too_large()),
        Err(error) => {
            (error.output.len(), deflated.is_empty() || error.status == TINFLStatus::Adler32Mismatch)
        }
    };
    budget.spend(size as u64).map(|()| is_whole)
}

/// The streams that list and hold a file's objects are unpacked as it is loaded, so they are measured before.
pub fn check_index_size(file: &[u8], budget: &mut Budget) -> Read {
    static INDEX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s-u)/Type\s*/(?:XRef|ObjStm).*?stream\r?\n").expect("the pattern is valid")
    });
    static END: LazyLock<Regex> = LazyLock::new(|| Regex::new("endstream").expect("the pattern is valid"));
    INDEX.find_iter(file).try_for_each(|head| {
        let end = END.find_at(file, head.end()).map_or(file.len(), |end| end.start());
        measure(&file[head.end()..end], budget).map(drop)
    })
}

/// None for a stream that is damaged, or is packed in a way that the library does not know.
pub fn unpack(stream: &Stream, budget: &mut Budget) -> Read<Option<Vec<u8>>> {
    let mut layer = stream.clone();
    budget.spend(LEAST_COST + stream.content.len() as u64)?;
    for filter in stream.filters().unwrap_or_default() {
        match filter {
            b"FlateDecode" if !measure(&layer.content, budget)? => return Ok(None),
            b"LZWDecode" if layer.content.len() as u64 * LZW_GROWTH > 50 * PDF_STREAM_BYTES => {
                return Ok(None);
            }
            _ => {}
        }
        layer.dict.set("Filter", Object::Name(filter.into()));
        let Ok(content) = layer.decompressed_content() else { return Ok(None) };
        layer.content = content;
    }
    if layer.content.len() as u64 > PDF_STREAM_BYTES { Err(too_large()) } else { Ok(Some(layer.content)) }
}

/// The operations up to the first that cannot be parsed, and whether those are all.
pub fn operations(content: &[u8]) -> Read<(Vec<Operation>, bool)> {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mR-u)^[ \t]*%.*|[\x00\x0c\s]+\z").expect("the pattern is valid"));
    if content.len() as u64 > PDF_STREAM_BYTES {
        return Err(too_large());
    }
    if let Ok(whole) = Content::decode_strict(content) {
        return Ok((whole.operations, true));
    }
    // The parser stops at a comment that white space follows.
    let content = COMMENT.replace_all(content, &b""[..]);
    Ok(match Content::decode_strict(&content) {
        Ok(whole) => (whole.operations, true),
        Err(_) => (Content::decode(&content).map(|start| start.operations).unwrap_or_default(), false),
    })
}
