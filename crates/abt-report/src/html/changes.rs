//! What changed since the earlier runs, in words.

use abt_journal::Status;
use serde::Serialize;

use super::CaseLink;
use super::nights::address;
use crate::history::{Change, Followed, Gone, History, Kind, Past, is_failing};
use crate::run::{Group, Run};
use crate::text::{count, moment};

#[derive(Default, Serialize)]
pub struct Changes<'a> {
    new: Vec<CaseLink<'a>>,
    still: Vec<CaseLink<'a>>,
    fixed: Vec<CaseLink<'a>>,
    flaky: Vec<CaseLink<'a>>,
    known: Vec<CaseLink<'a>>,
    unrun: Vec<CaseLink<'a>>,
    gone: Vec<CaseLink<'a>>,
    added: Vec<CaseLink<'a>>,
}

impl<'a> Changes<'a> {
    pub fn of(run: &'a Run, history: &'a History) -> Self {
        let mut changes = Self::default();
        for (index, group) in run.groups.iter().enumerate() {
            history.of_group(index).iter().for_each(|followed| changes.add(group, followed, history));
        }
        // What was failing matters most, and only the first few of a list show at once.
        changes.unrun.sort_by_key(|link| !is_failing(link.status));
        if let Some((earlier, gone)) = &history.gone {
            changes.gone = gone.iter().map(|gone| gone_link(gone, *earlier, history)).collect();
            changes.gone.sort_by_key(|link| !is_failing(link.status));
        }
        changes
    }

    fn add(&mut self, group: &'a Group, followed: &'a Followed, history: &History) {
        let verdict = &followed.verdict;
        let link = |note: String, past: Option<Past>| CaseLink {
            number: verdict.case,
            cluster: &group.title,
            name: &verdict.label,
            status: past.map_or(verdict.status, |past| past.status),
            note,
            earlier: past.and_then(|past| address(history, past.run, past.case)),
        };
        self.flaky.extend(followed.flakiness().map(|note| link(note, None)));
        let Some(change) = followed.change else { return };
        let when = |past: Past| moment(history.runs[past.run].start.started_ms);
        let was = |past: Past| match (verdict.kind, past.status) {
            (Kind::Game, _) => format!("last played on {}", when(past)),
            (_, status) => format!("{} on {}", past_tense(status), when(past)),
        };
        let reason = verdict.case.and_then(|number| group.entry(number)?.case.reason.as_deref());
        let with_reason = |rest: String| reason.map_or(rest.clone(), |reason| format!("{reason}; {rest}"));
        let (list, note, past) = match change {
            Change::NewFailure { last_passed } => {
                let note = last_passed.map(|past| format!("last passed on {}", when(past)));
                (&mut self.new, note.unwrap_or("its first run".into()), last_passed)
            }
            Change::StillFailing { since, runs, has_ever_passed, was_known } => {
                let or_before = if history.is_cut() && !has_ever_passed { " or before" } else { "" };
                let unmarked = if was_known { ", and no longer counts as a known bug" } else { "" };
                (
                    &mut self.still,
                    format!("since {}{or_before} ({runs} runs){unmarked}", when(since)),
                    Some(since),
                )
            }
            Change::Fixed { last_failed, failed_runs } => {
                (&mut self.fixed, format!("had failed in {}", count(failed_runs, "run")), Some(last_failed))
            }
            Change::NotRetried { failed } => (
                &mut self.unrun,
                format!("{}, by a way that this run did not take", was(failed)),
                Some(failed),
            ),
            Change::KnownBug { before } => {
                (&mut self.known, with_reason(before.map_or("its first run".into(), was)), before)
            }
            Change::Skipped { before } if verdict.kind == Kind::Move => {
                (&mut self.unrun, format!("not made; {}", was(before)), Some(before))
            }
            Change::Skipped { before } => (&mut self.unrun, with_reason(was(before)), Some(before)),
            Change::Added if verdict.status == Status::Skipped => (&mut self.added, "not run".into(), None),
            Change::Added => (&mut self.added, String::new(), None),
        };
        list.push(link(note, past));
    }
}

fn gone_link<'a>(gone: &'a Gone, run: usize, history: &History) -> CaseLink<'a> {
    let Gone { cluster, label, summary, case } = gone;
    let results = match summary.by_status().into_iter().find(|(_, cases)| *cases > 0) {
        Some((status, _)) if summary.total() == 1 => past_tense(status).into(),
        _ => summary.phrases().map(|(_, phrase)| phrase).collect::<Vec<_>>().join(", "),
    };
    CaseLink {
        number: None,
        cluster,
        name: label.as_deref().unwrap_or("all of its cases"),
        status: if summary.bad() > 0 { Status::Failed } else { Status::Passed },
        note: format!("{results} on {}", moment(history.runs[run].start.started_ms)),
        earlier: address(history, run, *case),
    }
}

fn past_tense(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Error => "had an error",
        Status::Skipped => "was not run",
        Status::Flaky => "passed on a retry",
        Status::KnownBug => "was a known bug",
    }
}
