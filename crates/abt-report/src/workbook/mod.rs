//! Results and mistakes as workbooks, marked in copies of the tester's own sheets.

mod annotated;
pub mod marks;
mod originals;
mod outline;
pub mod results;
mod secrets;

pub use secrets::Mask;
