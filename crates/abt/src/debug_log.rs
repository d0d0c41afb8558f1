//! The log that `ABT_LOG` asks for.
//!
//! A line may hold a value that only later turns out to be a secret. So the lines wait in a file that has no name,
//! and are masked and written to the run's folder when it ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use abt_secrets::Mask;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

use crate::terminal::{printable, say, warn};
use crate::{Error, Result};

pub const FILE_NAME: &str = "debug.log";
const VARIABLE: &str = "ABT_LOG";

/// A program can run suites side by side. Each log then has the lines of all, and needs the masks of all.
static RUNS: Mutex<Vec<(Weak<File>, Mask)>> = Mutex::new(Vec::new());

fn runs() -> MutexGuard<'static, Vec<(Weak<File>, Mask)>> {
    RUNS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct DebugLog {
    /// A JSON string for each event, so that a secret with a line break stays whole.
    waiting: Arc<File>,
}

impl DebugLog {
    /// `None` unless the variable is set.
    pub fn start(mask: &Mask) -> Result<Option<Self>> {
        static SUBSCRIBED: OnceLock<Result> = OnceLock::new();
        let Some(filter) = std::env::var_os(VARIABLE).filter(|filter| !filter.is_empty()) else {
            return Ok(None);
        };
        SUBSCRIBED.get_or_init(|| subscribe(&filter.to_string_lossy())).clone()?;
        let waiting =
            tempfile::tempfile().map_err(|error| Error::new(format!("cannot keep a debug log: {error}")))?;
        let (log, mut runs) = (Self { waiting: Arc::new(waiting) }, runs());
        if runs.iter().all(|(file, _)| file.strong_count() == 0) {
            runs.clear();
        }
        runs.push((Arc::downgrade(&log.waiting), mask.clone()));
        Ok(Some(log))
    }

    /// The verdict and the reports stand without the log.
    pub fn finish(self, out: &Path) {
        match self.write(out.join(FILE_NAME)) {
            Ok(path) => say(format_args!("Log: {}", printable(&path.display().to_string()))),
            Err(error) => warn(format_args!("There is no debug log: {error}")),
        }
    }

    fn write(self, path: PathBuf) -> io::Result<PathBuf> {
        let (mut waiting, masks) = {
            // No line is added once the lock is given up, because the file is let go first.
            let runs = runs();
            let Self { waiting } = self;
            (waiting.try_clone()?, runs.iter().map(|(_, mask)| mask.clone()).collect::<Vec<_>>())
        };
        waiting.rewind()?;
        let mut log = BufWriter::new(File::create(&path)?);
        for line in BufReader::new(waiting).lines() {
            let mut event: String = serde_json::from_str(&line?)?;
            masks.iter().for_each(|mask| mask.apply(&mut event));
            writeln!(log, "{}", printable(event.trim_end()))?;
        }
        log.flush().map(|()| path)
    }
}

/// The libraries below abt log whole messages to the browser, and with them each key that is typed.
fn is_own(target: &str) -> bool {
    target == "abt" || target.starts_with("abt_") || target.starts_with("abt::")
}

fn subscribe(filter: &str) -> Result {
    let targets = filter.parse::<Targets>().ok().filter(|all| all.iter().all(|(target, _)| is_own(target)));
    let targets = targets.ok_or_else(|| {
        Error::new(format!("{VARIABLE} is `{filter}`, which is no level and no part of abt"))
            .with_hint("set it to `debug`, or to a list such as `info,abt_browser=trace`")
    })?;
    let lines = tracing_subscriber::fmt::layer().with_timer(uptime()).with_writer(|| Waiting);
    let own = filter_fn(|metadata| is_own(metadata.target()));
    tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(lines).with(targets).with(own),
    )
    .map_err(|_| Error::new(format!("{VARIABLE} is set, but this program has a log of its own")))
}

/// Gets each event in one write.
struct Waiting;

impl Write for Waiting {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let line = serde_json::to_string(&String::from_utf8_lossy(event))? + "\n";
        for file in runs().iter().filter_map(|(file, _)| file.upgrade()) {
            // The subscriber would print the event beside the error.
            (&*file).write_all(line.as_bytes()).ok();
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
