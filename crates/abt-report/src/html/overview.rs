//! The top of the report: the verdict, what changed, and the causes of failures.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use abt_journal::Status;
use serde::Serialize;

use super::{CaseLink, Count, counts};
use crate::history::{Change, History};
use crate::run::Run;
use crate::text::{count, moment};

#[derive(Serialize)]
pub struct Overview<'a> {
    verdict: String,
    /// The status whose colour the verdict has.
    mood: Status,
    counts: Vec<Count>,
    all_counts: [(Status, usize); 6],
    total: usize,
    finished_ms: u64,
    duration_ms: u64,
    incomplete: Option<String>,
    unfinished: Vec<String>,
    earlier_runs: usize,
    previous_ms: Option<u64>,
    changes: Changes<'a>,
    causes: Vec<Cause<'a>>,
    warnings: Vec<CaseLink<'a>>,
    tags: BTreeSet<&'a str>,
    notes_sheets: Vec<String>,
}

#[derive(Default, Serialize)]
struct Changes<'a> {
    new: Vec<CaseLink<'a>>,
    still: Vec<CaseLink<'a>>,
    fixed: Vec<CaseLink<'a>>,
    flaky: Vec<CaseLink<'a>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    text: &'a str,
    /// The cell, where all its cases have the same one.
    place: Option<String>,
    cases: Vec<CaseLink<'a>>,
}

impl<'a> Overview<'a> {
    pub fn of(run: &'a Run, history: &History) -> Self {
        let (verdict, mood) = verdict(run);
        let unfinished = run
            .groups
            .iter()
            .flat_map(|group| group.unfinished.iter().map(|name| format!("{} › {name}", group.title)));
        let warnings = run.entries().flat_map(|(group, entry)| {
            entry.case.warnings.iter().map(move |warning| CaseLink::new(group, entry, warning.clone()))
        });
        Self {
            verdict,
            mood,
            counts: counts(&run.summary),
            all_counts: run.summary.by_status(),
            total: run.summary.total(),
            finished_ms: run.finished_ms,
            duration_ms: run.duration_ms(),
            incomplete: run.incomplete(),
            unfinished: unfinished.collect(),
            earlier_runs: history.runs.len(),
            previous_ms: history.runs.first().copied(),
            changes: changes(run, history),
            causes: causes(run),
            warnings: warnings.collect(),
            tags: run.entries().flat_map(|(_, entry)| &entry.case.tags).map(String::as_str).collect(),
            notes_sheets: run.start.notes_sheets.iter().map(ToString::to_string).collect(),
        }
    }
}

fn verdict(run: &Run) -> (String, Status) {
    let summary = &run.summary;
    let (cases, passed) = (count(summary.total(), "case"), summary.passed + summary.flaky);
    if summary.bad() > 0 {
        (format!("{} of {cases} did not pass", summary.bad()), Status::Failed)
    } else if run.incomplete().is_some() {
        ("The run did not reach its end".into(), Status::Error)
    } else if passed == 0 {
        ("No case passed, and none failed".into(), Status::Skipped)
    } else if passed < summary.total() {
        (format!("{passed} of {cases} passed, and none failed"), Status::Passed)
    } else if passed == 1 {
        ("The case passed".into(), Status::Passed)
    } else {
        (format!("All {cases} passed"), Status::Passed)
    }
}

fn changes<'a>(run: &'a Run, history: &History) -> Changes<'a> {
    let mut changes = Changes::default();
    for (group, entry) in run.entries() {
        let link = |note| CaseLink::new(group, entry, note);
        match history.change(entry.number, entry.case.status) {
            Some(Change::NewFailure { last_passed_ms: Some(ms) }) => {
                changes.new.push(link(format!("last passed on {}", moment(ms))));
            }
            Some(Change::NewFailure { last_passed_ms: None }) => {
                changes.new.push(link("its first run".into()))
            }
            Some(Change::StillFailing { since_ms, runs, or_longer }) => {
                let or_before = if or_longer { " or before" } else { "" };
                changes.still.push(link(format!("since {}{or_before} ({runs} runs)", moment(since_ms))));
            }
            Some(Change::Fixed { failed_runs }) => {
                changes.fixed.push(link(format!("had failed in {}", count(failed_runs, "run"))));
            }
            None => {}
        }
        changes.flaky.extend(history.flakiness(entry.number, entry.case.status).map(link));
    }
    changes
}

/// The commonest first. A case counts under its first problem, which tends to explain its later ones.
fn causes(run: &Run) -> Vec<Cause<'_>> {
    let mut causes = Vec::<Cause<'_>>::new();
    let mut known = HashMap::new();
    for (group, entry) in run.entries().filter(|(_, entry)| entry.case.status.is_bad()) {
        let (text, place, key) = match &entry.first_problem {
            Some(problem) => match &problem.cause {
                Some(cause) => (cause.as_str(), &problem.place, None),
                None => (problem.message.as_str(), &problem.place, Some(&problem.place)),
            },
            None => {
                (entry.case.reason.as_deref().unwrap_or("no cause was recorded"), &entry.case.place, None)
            }
        };
        let place = place.to_string();
        let index = *known.entry((text, key)).or_insert_with(|| {
            causes.push(Cause { text, place: Some(place.clone()), cases: Vec::new() });
            causes.len() - 1
        });
        causes[index].place.take_if(|shared| *shared != place || text.contains(&place));
        causes[index].cases.push(CaseLink::new(group, entry, String::new()));
    }
    causes.sort_by_key(|cause| Reverse(cause.cases.len()));
    causes
}
