//! A cluster's part of the report: its totals, and a line for each case.

use std::collections::HashSet;

use abt_journal::{Cluster, Status};
use serde::Serialize;

use super::{Count, counts};
use crate::run::{Entry, Group, Run};

/// This many failures are open when the page opens.
const OPEN_AT_FIRST: usize = 3;

#[derive(Serialize)]
pub struct Section<'a> {
    title: &'a str,
    sheet: String,
    cluster: &'a Cluster,
    counts: Vec<Count>,
    duration_ms: u64,
    cases: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    number: usize,
    name: &'a str,
    status: Status,
    duration_ms: u64,
    /// One on each line.
    tags: String,
    note: Option<&'a str>,
    open: bool,
}

pub fn sections<'a>(run: &'a Run) -> Vec<Section<'a>> {
    let bad = run.entries().filter(|(_, entry)| entry.case.status.is_bad());
    let open: HashSet<usize> = bad.take(OPEN_AT_FIRST).map(|(_, entry)| entry.number).collect();
    let section = |group: &'a Group| Section {
        title: &group.title,
        sheet: group.sheet(),
        cluster: &group.cluster,
        counts: counts(&group.summary()),
        duration_ms: group.duration_ms(),
        cases: group.cases.iter().map(|entry| line(entry, open.contains(&entry.number))).collect(),
    };
    run.groups
        .iter()
        .filter(|group| !group.cases.is_empty() || !group.games.is_empty())
        .map(section)
        .collect()
}

fn line<'a>(entry: &'a Entry, open: bool) -> Line<'a> {
    let Entry { number, case, first_problem, .. } = entry;
    Line {
        number: *number,
        name: &case.name,
        status: case.status,
        duration_ms: case.duration_ms,
        tags: case.tags.join("\n"),
        note: case.reason.as_deref().or(first_problem.as_ref().map(|problem| problem.message.as_str())),
        open,
    }
}
