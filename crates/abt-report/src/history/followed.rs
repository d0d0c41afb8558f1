//! A case or a move with its earlier results, and how this run's differs from them.

use std::collections::HashSet;

use abt_journal::{Position, Status};

use super::comparison::Shared;
use super::verdicts::{Kind, Verdict};

/// A verdict that changed this often in the last [`RECENT`] results comes and goes.
const UNSTEADY_CHANGES: usize = 4;
const RECENT: usize = 10;

pub struct Followed {
    pub verdict: Verdict,
    /// The latest first. Runs that did not have it are left out.
    pub past: Vec<Past>,
    pub change: Option<Change>,
    /// The index of a run, and the cases there in which it passed.
    pub(super) last_pass: Option<(usize, Vec<Position>)>,
}

#[derive(Clone, Copy)]
pub struct Past {
    /// An index into the history's runs.
    pub run: usize,
    pub status: Status,
    /// The number of its case in that run.
    pub case: Option<usize>,
    is_way_untaken: bool,
}

#[derive(Clone, Copy)]
pub enum Change {
    NewFailure {
        last_passed: Option<Past>,
    },
    /// `runs` includes this one.
    StillFailing {
        since: Past,
        runs: usize,
        has_ever_passed: bool,
        was_known: bool,
    },
    Fixed {
        last_failed: Past,
        failed_runs: usize,
    },
    /// A move worked, but not after the moves that it had failed after.
    NotRetried {
        failed: Past,
    },
    KnownBug {
        before: Option<Past>,
    },
    Skipped {
        before: Past,
    },
    Added,
}

/// It is the same trouble whether or not it is marked as a known bug.
pub fn is_failing(status: Status) -> bool {
    status.is_bad() || status == Status::KnownBug
}

/// For all that is followed of one cluster. A game that was added stands for its moves.
pub(super) fn find_changes(cluster: &mut [Followed], tells_additions: bool) {
    let old_games = cluster.iter().filter(|each| each.verdict.kind == Kind::Game && !each.past.is_empty());
    let old_games: HashSet<String> = old_games.map(|each| each.verdict.subject.game.clone()).collect();
    for each in cluster {
        let is_written = match each.verdict.kind {
            Kind::Case | Kind::Game => true,
            Kind::Move => old_games.contains(&each.verdict.subject.game),
            Kind::Frame | Kind::Round | Kind::LoneRound => false,
        };
        each.change = each.compare(tells_additions && is_written);
    }
}

impl Followed {
    pub(super) fn new(verdict: Verdict) -> Self {
        Self { verdict, past: Vec::new(), change: None, last_pass: None }
    }

    /// The runs are added from the latest back.
    pub(super) fn add(&mut self, run: usize, Shared { status, case, passed, is_way_untaken, .. }: Shared) {
        self.past.push(Past { run, status, case, is_way_untaken });
        if self.last_pass.is_none() && !is_failing(status) && !passed.is_empty() {
            self.last_pass = Some((run, passed));
        }
    }

    /// The earlier runs that did not skip it.
    fn results(&self) -> impl Iterator<Item = Past> {
        self.past.iter().copied().filter(|past| past.status != Status::Skipped)
    }

    fn compare(&self, tells_addition: bool) -> Option<Change> {
        let Verdict { kind, status, .. } = self.verdict;
        let failures: Vec<Past> = self.results().take_while(|past| is_failing(past.status)).collect();
        let before = self.results().next();
        let was_skipped = self.past.first().is_some_and(|past| past.status == Status::Skipped);
        let was_known = before.is_some_and(|past| past.status == Status::KnownBug);
        match (status, &failures[..]) {
            _ if kind == Kind::Round => None,
            (Status::Failed | Status::Error, []) => Some(Change::NewFailure { last_passed: before }),
            (Status::Failed | Status::Error, [.., since]) => Some(Change::StillFailing {
                since: *since,
                runs: failures.len() + 1,
                has_ever_passed: self.results().count() > failures.len(),
                was_known,
            }),
            (Status::KnownBug, _) => (!was_known).then_some(Change::KnownBug { before }),
            _ if self.past.is_empty() => tells_addition.then_some(Change::Added),
            // Many moves go unmade behind one that is broken.
            (Status::Skipped, _) if kind == Kind::Move && failures.is_empty() => None,
            (Status::Skipped, _) => before.filter(|_| !was_skipped).map(|before| Change::Skipped { before }),
            (Status::Passed, [failed, ..]) if failed.is_way_untaken => {
                Some(Change::NotRetried { failed: *failed })
            }
            (Status::Passed, [last, ..]) => {
                Some(Change::Fixed { last_failed: *last, failed_runs: failures.len() })
            }
            _ => None,
        }
    }

    /// Says how it is unreliable: it needed a retry, or its verdict keeps changing.
    pub fn flakiness(&self) -> Option<String> {
        let Verdict { kind, status, .. } = self.verdict;
        let past = self.results().take(RECENT - 1).map(|past| past.status);
        let recent: Vec<Status> = [status].into_iter().chain(past).collect();
        let changes = recent.windows(2).filter(|pair| is_failing(pair[0]) != is_failing(pair[1])).count();
        let runs = recent.len();
        match (status, recent.iter().filter(|status| **status == Status::Flaky).count()) {
            _ if kind == Kind::Round => None,
            (Status::Flaky, 1) => Some("passed on a retry".into()),
            (Status::Flaky, times) => Some(format!("passed on a retry in {times} of its last {runs} runs")),
            (Status::Skipped | Status::KnownBug, _) => None,
            _ => (changes >= UNSTEADY_CHANGES)
                .then(|| format!("its verdict changed {changes} times in its last {runs} runs")),
        }
    }
}
