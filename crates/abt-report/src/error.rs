use std::io;
use std::path::PathBuf;

use abt_journal::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} is not a whole abt journal: {reason}", path.display())]
    Inconsistent { path: PathBuf, reason: &'static str },
    #[error("cannot merge these runs: {0}")]
    Merge(String),
}
