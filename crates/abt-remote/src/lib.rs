//! A client of Robot Framework's remote library protocol, which is XML-RPC over HTTP. Knows nothing of spreadsheets.

mod error;
mod keyword;
mod library;
mod outcome;
mod rpc;
mod server;

pub use dxr::Value;
pub use error::Error;
pub use keyword::{Argument, Keyword, Passing, Type};
pub use library::{Library, Source};
pub use outcome::{Failure, Outcome};
pub use rpc::text;
