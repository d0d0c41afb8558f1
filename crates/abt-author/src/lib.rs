//! Authoring tools: new workbooks and projects, workbooks as text, and results and mistakes as workbooks.

mod annotated;
pub mod marks;
mod originals;
mod outline;
pub mod project;
pub mod reference;
pub mod results;
pub mod scan;
mod secrets;
pub mod show;
pub mod template;
pub mod uses;
mod words;

pub use secrets::Mask;
pub use words::Word;
