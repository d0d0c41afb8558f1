//! Which worker ran what, and when.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use abt_journal::Status;
use serde::Serialize;

use super::CaseLink;
use crate::run::Run;
use crate::text::duration;

const SLOWEST: usize = 5;

#[derive(Serialize)]
pub struct Timeline<'a> {
    lanes: Vec<Lane>,
    slowest: Vec<CaseLink<'a>>,
}

#[derive(Default, Serialize)]
struct Lane {
    bars: Vec<Bar>,
    cases: usize,
    busy_percent: u64,
}

/// Its place is in thousandths of the run.
#[derive(Serialize)]
struct Bar {
    left: String,
    width: String,
    status: Status,
    title: String,
}

impl<'a> Timeline<'a> {
    pub fn of(run: &'a Run) -> Self {
        let share = |ms: u64| ms as f64 * 1000.0 / run.duration_ms().max(1) as f64;
        let mut ran: Vec<_> =
            run.entries().filter(|(_, entry)| entry.case.status != Status::Skipped).collect();
        // A short failure is drawn last, so that its neighbours cannot cover it.
        ran.sort_by_key(|(_, entry)| entry.case.status != Status::Passed);
        let mut lanes = BTreeMap::<usize, (Lane, f64)>::new();
        let mut drawn = HashSet::new();
        for (group, entry) in &ran {
            let case = &entry.case;
            let (lane, busy) = lanes.entry(case.worker).or_default();
            let width = share(case.duration_ms);
            *busy += width;
            lane.busy_percent = (*busy / 10.0).round().min(100.0) as u64;
            lane.cases += 1;
            let left = share(case.started_ms.saturating_sub(run.start.started_ms)).min(998.0);
            let width = (width - 1.0).max(if case.status.is_bad() { 2.0 } else { 1.0 });
            // In a long run, most bars would lie on another just like them.
            if !drawn.insert((case.worker, case.status, left as u32, width as u32)) {
                continue;
            }
            lane.bars.push(Bar {
                left: format!("{left:.2}"),
                width: format!("{width:.2}"),
                status: case.status,
                title: format!("{} › {} ({})", group.title, case.name, duration(case.duration_ms)),
            });
        }
        ran.sort_by_key(|(_, entry)| Reverse(entry.case.duration_ms));
        let slowest = ran.iter().take(SLOWEST);
        Self {
            lanes: lanes.into_values().map(|(lane, _)| lane).collect(),
            slowest: slowest
                .map(|(group, entry)| CaseLink::new(group, entry, duration(entry.case.duration_ms)))
                .collect(),
        }
    }
}
