//! What a tester looks up: the words that there are, where one is used, and a workbook as text.

mod help;
pub mod page;
mod search;
pub mod show;
pub mod uses;
mod words;

pub use search::Index;
pub use words::{Entry, Word};
