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
    #[error("the run in {} {why}, so it does not say which cases it never reached; run them all", dir.display())]
    Unaccounted { dir: PathBuf, why: &'static str },
}
