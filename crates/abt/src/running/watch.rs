//! Runs again whenever a workbook is saved.
//!
//! It polls: spreadsheet programs save by renaming temporary files, often on network drives that send no events.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::signals::Signals;
use super::{Exit, Request, Runner};
use crate::terminal::{complain, say};
use crate::{Result, files};

const INTERVAL: Duration = Duration::from_millis(150);

/// The time and size of each file, or `None` where it is missing.
pub type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

impl Runner {
    /// Ends with Ctrl-C, or with an error that no saving can cure.
    pub fn watch(&mut self, request: &Request) -> Result<Exit> {
        let mut signals = self.runtime.block_on(async { Signals::listen() })?;
        let mut used = Vec::new();
        loop {
            // Taken before the files are read, so that a save during the run counts.
            let mut seen = stamps(request, &used);
            let is_first = used.is_empty();
            let outcome = match self.prepare(request) {
                Err(error) if is_first => return Err(error),
                Err(error) => Err(error),
                Ok(prepared) => {
                    used.clone_from(&prepared.files);
                    let stamp =
                        |(file, now): (PathBuf, _)| (file.clone(), seen.get(&file).copied().unwrap_or(now));
                    seen = stamps(request, &used).into_iter().map(stamp).collect();
                    prepared.show_mistakes().and_then(|()| self.run(prepared, request))
                }
            };
            match outcome {
                Ok(outcome) if matches!(outcome.exit, Exit::Interrupted | Exit::CouldNotRun) => {
                    return Ok(outcome.exit);
                }
                Ok(_) => {}
                Err(error) => complain(&error),
            }
            say("\nWatching. Save a workbook to run again, or press Ctrl-C to stop.");
            let is_saved = self.runtime.block_on(async {
                tokio::select! {
                    biased;
                    () = signals.next() => false,
                    () = saved(&seen, || stamps(request, &used)) => true,
                }
            });
            if !is_saved {
                return Ok(Exit::Interrupted);
            }
        }
    }
}

/// Waits until the files have changed, and then stay the same for a moment.
async fn saved(seen: &Stamps, look: impl Fn() -> Stamps) {
    let mut last = seen.clone();
    loop {
        tokio::time::sleep(INTERVAL).await;
        let now = look();
        if now != *seen && now == last {
            return;
        }
        last = now;
    }
}

fn stamps(request: &Request, used: &[PathBuf]) -> Stamps {
    let named = request.suite.tests.iter().flat_map(|test| files::expand(&test.paths).unwrap_or_default());
    stamps_of(named.chain(used.iter().cloned()))
}

pub fn stamps_of(files: impl Iterator<Item = PathBuf>) -> Stamps {
    let stamp = |file: &Path| file.metadata().ok().and_then(|data| Some((data.modified().ok()?, data.len())));
    files.map(|file| (file.clone(), stamp(&file))).collect()
}
