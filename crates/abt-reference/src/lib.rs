//! What a tester looks up: the words that there are, where one is used, and a workbook as text.

pub mod page;
pub mod show;
pub mod uses;
mod words;

pub use words::Word;
