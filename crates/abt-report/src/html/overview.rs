//! The top of the report: the verdict, what changed, and the causes of failures.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use abt_journal::Status;
use serde::Serialize;

use super::changes::Changes;
use super::{CaseLink, Count, counts};
use crate::history::History;
use crate::run::Run;
use crate::text::count;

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
    changes: Changes<'a>,
    causes: Vec<Cause<'a>>,
    warnings: Vec<CaseLink<'a>>,
    tags: BTreeSet<&'a str>,
    notes_sheets: Vec<String>,
}

#[derive(Serialize)]
struct Cause<'a> {
    text: &'a str,
    /// The cell, where all its cases have the same one.
    place: Option<String>,
    cases: Vec<CaseLink<'a>>,
}

impl<'a> Overview<'a> {
    pub fn of(run: &'a Run, history: &'a History) -> Self {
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
            changes: Changes::of(run, history),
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
