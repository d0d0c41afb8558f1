//! Lays one earlier run beside this one.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use abt_journal::{FAILED_BEFORE, Position, RunStart, Status};

use super::namesakes;
use super::outline::Outline;
use super::verdicts::{self, Kind, Subject, Verdict};
use crate::{HTML_FILE, Summary, run};

pub struct EarlierRun {
    pub dir: PathBuf,
    /// A job may have kept only its journal.
    pub has_report: bool,
    pub start: RunStart,
    pub finished_ms: u64,
    pub summary: Summary,
}

/// A run with the verdicts of each of its clusters.
pub struct Judged {
    pub outline: Outline,
    pub verdicts: Vec<Vec<Verdict>>,
}

pub struct Comparison {
    pub run: EarlierRun,
    pub shared: Vec<Shared>,
    /// None where this run may lack something for another reason than that it is gone.
    pub gone: Option<Vec<Gone>>,
    /// How many cases and moves both runs have.
    pub in_common: usize,
}

/// How something of this run did then.
pub struct Shared {
    /// The indexes of its cluster and of its verdict in this run.
    pub now: (usize, usize),
    pub status: Status,
    pub case: Option<usize>,
    pub passed: Vec<Position>,
    /// It failed only after certain moves, which no round of this run began with.
    pub is_way_untaken: bool,
}

/// Something that an earlier run had, and this one has not.
pub struct Gone {
    pub cluster: String,
    /// None for all of the cluster.
    pub label: Option<String>,
    /// The statuses of the cases that it stands for.
    pub summary: Summary,
    pub case: Option<usize>,
}

impl Judged {
    pub fn new(outline: Outline) -> Self {
        let has_ended = outline.summary.ending.is_some();
        Self {
            verdicts: outline.sheets.iter().map(|sheet| verdicts::of(sheet, has_ended)).collect(),
            outline,
        }
    }

    fn clusters(&self) -> Vec<&abt_journal::Cluster> {
        self.outline.sheets.iter().map(|sheet| &sheet.cluster).collect()
    }
}

impl Comparison {
    /// None for a run that cannot be read, or that has nothing in common with this one.
    pub fn of((start, dir): &(RunStart, PathBuf), now: &Judged, own_start: &RunStart) -> Option<Self> {
        let then = Judged::new(Outline::read(dir)?);
        let (mut shared, mut heirs) = (Vec::new(), HashMap::new());
        let pairs = namesakes::pair(&now.clusters(), &then.clusters()).into_iter().enumerate();
        for (own, earlier) in pairs.filter_map(|(own, earlier)| Some((own, earlier?))) {
            heirs.insert(earlier, own);
            let by_subject: HashMap<&Subject, &Verdict> =
                then.verdicts[earlier].iter().map(|verdict| (&verdict.subject, verdict)).collect();
            for (index, verdict) in now.verdicts[own].iter().enumerate() {
                let Some(past) = by_subject.get(&verdict.subject) else { continue };
                let way = past.way.as_ref().zip(verdict.the_move);
                shared.push(Shared {
                    now: (own, index),
                    status: past.status,
                    case: past.case,
                    // Only a failure is ever compared with a pass.
                    passed: if verdict.status == Status::Passed { Vec::new() } else { past.passed.clone() },
                    is_way_untaken: way.is_some_and(|(way, (block, _))| {
                        !verdicts::has_taken(&now.outline.sheets[own], block, way)
                    }),
                });
            }
        }
        // Any two runs of a cluster have its `initial` in common.
        let is_frame = |each: &Shared| {
            let verdict = &now.verdicts[each.now.0][each.now.1];
            verdict.kind == Kind::Frame && verdict.own_cases.is_empty()
        };
        if shared.iter().all(is_frame) {
            return None;
        }
        let kinds = shared.iter().map(|each| now.verdicts[each.now.0][each.now.1].kind);
        let in_common = kinds.filter(|kind| matches!(kind, Kind::Case | Kind::Move)).count();
        let takes_the_same = match own_start.selection.as_deref() {
            None => true,
            Some(FAILED_BEFORE) => false,
            own => own == start.selection.as_deref(),
        };
        let is_comparable = takes_the_same
            && [own_start, start].iter().all(|start| start.shard.is_none())
            && now.outline.is_whole()
            && then.outline.is_whole();
        let gone = is_comparable.then(|| gone(now, &then, &heirs));
        let Outline { summary, finished_ms, .. } = then.outline;
        let has_report = dir.join(HTML_FILE).is_file();
        let run = EarlierRun { dir: dir.clone(), has_report, start: start.clone(), finished_ms, summary };
        Some(Self { run, shared, gone, in_common })
    }
}

/// `heirs` has, by the index of each earlier cluster, that of the cluster that it is now.
fn gone(now: &Judged, then: &Judged, heirs: &HashMap<usize, usize>) -> Vec<Gone> {
    let mut gone = Vec::new();
    for (index, (sheet, cluster)) in then.outline.sheets.iter().zip(run::titles(&then.clusters())).enumerate()
    {
        let Some(heir) = heirs.get(&index) else {
            let worst = sheet.cases.iter().find(|case| case.status.is_bad()).or(sheet.cases.first());
            let summary = Summary::of(sheet.cases.iter().map(|case| case.status));
            gone.extend(worst.map(|case| Gone { cluster, label: None, summary, case: Some(case.number) }));
            continue;
        };
        let subjects: HashSet<&Subject> =
            now.verdicts[*heir].iter().map(|verdict| &verdict.subject).collect();
        let games: HashSet<&str> = subjects.iter().map(|subject| subject.game.as_str()).collect();
        for verdict in then.verdicts[index].iter().filter(|verdict| !subjects.contains(&verdict.subject)) {
            let summary = match verdict.kind {
                Kind::Case => Summary::of([verdict.status]),
                Kind::Move if games.contains(verdict.subject.game.as_str()) => Summary::of([verdict.status]),
                Kind::Game => {
                    let block = sheet
                        .cases
                        .iter()
                        .find(|case| Some(case.number) == verdict.case)
                        .map(|case| case.order.0);
                    Summary::of(
                        sheet.cases.iter().filter(|case| Some(case.order.0) == block).map(|case| case.status),
                    )
                }
                _ => continue,
            };
            gone.push(Gone {
                cluster: cluster.clone(),
                label: Some(verdict.label.clone()),
                summary,
                case: verdict.case,
            });
        }
    }
    gone
}
