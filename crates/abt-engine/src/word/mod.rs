//! Action words that are not written in rows: how they are found, and how cells become their arguments.

mod arguments;
mod draft;
mod registry;
mod returned;

pub use arguments::{Column, FromCell, Secret, Variable, parameter};
pub use draft::Draft;
pub use registry::{LibraryWord, Origin, Registry, RustWord, Word};
pub use returned::Returned;
