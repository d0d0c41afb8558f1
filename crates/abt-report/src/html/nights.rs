//! The earlier runs, and the links to their reports.

use abt_journal::Status;
use serde::Serialize;

use super::case::href;
use super::{Count, counts};
use crate::history::{History, Past};
use crate::text::{moment, status_word};
use crate::{EARLIER_FOLDER, HTML_FILE};

const MOST_STREAKS: usize = 6;

#[derive(Serialize)]
pub struct Night<'a> {
    started_ms: u64,
    address: Option<String>,
    counts: Vec<Count>,
    shard: Option<(usize, usize)>,
    selection: Option<&'a str>,
    is_incomplete: bool,
}

/// Runs in a row in which a case had the same status.
#[derive(Serialize)]
pub struct Streak {
    status: Status,
    text: String,
    /// Of the latest of them.
    address: Option<String>,
}

/// The latest first.
pub fn nights(history: &History) -> Vec<Night<'_>> {
    let nights = history.runs.iter().enumerate().map(|(index, run)| Night {
        started_ms: run.start.started_ms,
        address: address(history, index, None),
        counts: counts(&run.summary),
        shard: run.start.shard,
        selection: run.start.selection.as_deref(),
        is_incomplete: run.summary.incomplete(0).is_some(),
    });
    nights.collect()
}

/// The latest first.
pub fn streaks(past: &[Past], history: &History) -> Vec<Streak> {
    let when = |past: &Past| moment(history.runs[past.run].start.started_ms);
    let streak = |alike: &[Past]| {
        let (latest, word) = (&alike[0], status_word(alike[0].status));
        let text = match alike {
            [_, .., first] => format!("{word} in {} runs, {} to {}", alike.len(), when(first), when(latest)),
            _ => format!("{word} on {}", when(latest)),
        };
        Streak { status: latest.status, text, address: address(history, latest.run, latest.case) }
    };
    past.chunk_by(|a, b| a.status == b.status).take(MOST_STREAKS).map(streak).collect()
}

/// Of an earlier run's report, from this one. The report of any release opens a case by its number.
pub fn address(history: &History, run: usize, case: Option<usize>) -> Option<String> {
    let run = history.runs.get(run).filter(|run| run.has_report)?;
    let home = if run.dir.starts_with(&history.dir) { EARLIER_FOLDER } else { ".." };
    let case = case.map(|number| format!("#case-{number}")).unwrap_or_default();
    Some(format!("{home}/{}/{HTML_FILE}{case}", href(run.dir.file_name()?.to_str()?)))
}
