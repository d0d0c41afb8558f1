//! What goes wrong with a library itself.

use std::time::Duration;

/// Each reads as the rest of a sentence that starts with the library's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("did not start: {0}")]
    NotStarted(String),
    #[error("did not listen on the port in ABT_PORT within {limit:?}{output}")]
    NotListening { limit: Duration, output: String },
    #[error("has ended ({status}){output}")]
    Ended { status: std::process::ExitStatus, output: String },
    #[error("gave no answer within {0:?}")]
    Hung(Duration),
    #[error("cannot be reached: {0}")]
    Unreachable(String),
    #[error("does not answer in Robot Framework's remote protocol: {0}")]
    Protocol(String),
    #[error("refused the call: {0}")]
    Refused(String),
}
