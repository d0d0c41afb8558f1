//! Looks into a PDF's dictionaries, through references. Whatever is missing or of the wrong type is None.

use pdf_extract::{Dictionary, Document, Object, Stream};

const DEEPEST_PAGE_TREE: usize = 100;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub document: &'a Document,
    pub object: &'a Object,
}

impl<'a> Node<'a> {
    pub fn of(document: &'a Document, object: &'a Object) -> Option<Self> {
        Some(Self { document, object: document.dereference(object).ok()?.1 })
    }

    pub fn dictionary(self) -> Option<&'a Dictionary> {
        self.object.as_dict().ok().or(self.stream().map(|stream| &stream.dict))
    }

    pub fn stream(self) -> Option<&'a Stream> {
        self.object.as_stream().ok()
    }

    pub fn get(self, key: impl AsRef<[u8]>) -> Option<Self> {
        Self::of(self.document, self.dictionary()?.get(key.as_ref()).ok()?)
    }

    /// Of a page or a form field, or else of its nearest parent that has it.
    pub fn inherited(self, key: &str) -> Option<Self> {
        let lineage = std::iter::successors(Some(self), |node| node.get("Parent"));
        lineage.take(DEEPEST_PAGE_TREE).find_map(|node| node.get(key))
    }

    pub fn name(self, key: &str) -> Option<&'a [u8]> {
        self.get(key)?.object.as_name().ok()
    }

    pub fn as_number(self) -> Option<f64> {
        self.object.as_float().ok().map(f64::from)
    }

    pub fn number(self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.object.as_array().into_iter().flatten().filter_map(move |item| Self::of(self.document, item))
    }

    pub fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        self.items().filter_map(Self::as_number).collect::<Vec<_>>().try_into().ok()
    }

    pub fn text(self) -> Option<String> {
        pdf_extract::decode_text_string(self.object).ok()
    }

    /// Tells one object from another, however each was reached.
    pub fn identity(self) -> usize {
        std::ptr::from_ref(self.object).addr()
    }
}

/// The operands of an operator that takes just so many numbers.
pub fn numbers<const N: usize>(operands: &[Object]) -> Option<[f64; N]> {
    let numbers = operands.iter().filter_map(|operand| operand.as_float().ok().map(f64::from));
    numbers.collect::<Vec<_>>().try_into().ok()
}
