//! What the same cases did in earlier runs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use abt_journal::{CaseKind, Cluster, FILE_NAME, Parameter, Place, Reader, RunStart, Status};
use serde::Deserialize;

use crate::run::Run;
use crate::text;

/// How many earlier runs count, and how many are looked into to find those.
const MOST_RUNS: usize = 30;
const MOST_READ: usize = 100;
/// A case whose verdict changed this often in its last results comes and goes.
const UNSTEADY_CHANGES: usize = 4;
pub const RECENT: usize = 10;

#[derive(Default)]
pub struct History {
    /// When each earlier run began, the latest first.
    pub runs: Vec<u64>,
    /// By a case's number, the latest first.
    results: HashMap<usize, Vec<Past>>,
}

#[derive(Clone, Copy)]
pub struct Past {
    pub started_ms: u64,
    pub status: Status,
}

pub enum Change {
    NewFailure {
        last_passed_ms: Option<u64>,
    },
    /// `runs` includes this one. `or_longer` where no run that we know of saw it pass.
    StillFailing {
        since_ms: u64,
        runs: usize,
        or_longer: bool,
    },
    Fixed {
        failed_runs: usize,
    },
}

impl History {
    /// Folders that hold no readable journal are no history, and no reason to lose tonight's report.
    pub fn read(dir: &Path, run: &Run) -> Self {
        let dir = fs::canonicalize(dir).unwrap_or_else(|_| dir.into());
        let homes = dir.parent().map(Path::to_owned).into_iter().chain([dir.join(crate::EARLIER_FOLDER)]);
        let folders = homes.flat_map(fs::read_dir).flatten().flatten();
        let mut earlier: Vec<_> = folders
            .map(|folder| folder.path().join(FILE_NAME))
            .filter(|journal| journal.is_file())
            .filter_map(|journal| Some((Reader::open(&journal).ok()?.read_as::<RunStart>().ok()??, journal)))
            .filter(|(start, _)| {
                start.started_ms < run.start.started_ms && target(start) == target(&run.start)
            })
            .collect();
        earlier.sort_by_key(|(start, _)| (Reverse(start.started_ms), start.shard));
        // A folder that was copied, or shards that were merged twice.
        earlier.dedup_by(|(one, _), (other, _)| one == other);

        let (whole, mut shards): (Vec<_>, Vec<_>) =
            earlier.iter().partition(|(start, _)| start.shard.is_none());
        let mut found = latest(&whole, run);
        // A shard that was merged began within its merged run, which counts in its place.
        shards.retain(|(shard, _)| found.iter().all(|(span, _)| !span.contains(&shard.started_ms)));
        found.extend(latest(&shards, run));
        found.sort_by_key(|(span, _)| Reverse(*span.start()));

        let mut history = Self::default();
        for (span, results) in found.into_iter().take(MOST_RUNS) {
            let started_ms = *span.start();
            history.runs.push(started_ms);
            for (number, status) in results {
                history.results.entry(number).or_default().push(Past { started_ms, status });
            }
        }
        history
    }

    /// The latest first. Runs that skipped the case or did not have it are left out.
    pub fn of(&self, number: usize) -> &[Past] {
        self.results.get(&number).map_or(&[], Vec::as_slice)
    }

    pub fn change(&self, number: usize, status: Status) -> Option<Change> {
        let past = self.of(number);
        let streak = past.iter().take_while(|past| is_failing(past.status)).count();
        match (status, streak) {
            _ if self.runs.is_empty() => None,
            (Status::Failed | Status::Error, 0) => {
                Some(Change::NewFailure { last_passed_ms: past.first().map(|past| past.started_ms) })
            }
            (Status::Failed | Status::Error, _) => Some(Change::StillFailing {
                since_ms: past[streak - 1].started_ms,
                runs: streak + 1,
                or_longer: streak == past.len() && self.runs.len() == MOST_RUNS,
            }),
            (Status::Passed, 1..) => Some(Change::Fixed { failed_runs: streak }),
            _ => None,
        }
    }

    /// Says how a case is unreliable: it needed a retry, or its verdict keeps changing.
    pub fn flakiness(&self, number: usize, status: Status) -> Option<String> {
        let past = self.of(number).iter().take(RECENT - 1).map(|past| past.status);
        let recent: Vec<Status> = [status].into_iter().chain(past).collect();
        let changes = recent.windows(2).filter(|pair| is_failing(pair[0]) != is_failing(pair[1])).count();
        let runs = recent.len();
        match (status, recent.iter().filter(|status| **status == Status::Flaky).count()) {
            (Status::Flaky, 1) => Some("passed on a retry".into()),
            (Status::Flaky, times) => Some(format!("passed on a retry in {times} of its last {runs} runs")),
            (Status::Skipped | Status::KnownBug, _) => None,
            _ => (changes >= UNSTEADY_CHANGES)
                .then(|| format!("its verdict changed {changes} times in its last {runs} runs")),
        }
    }
}

/// The earlier status of each case that has one, by its number.
type Results = Vec<(usize, Status)>;

/// The first of these runs that share a case with `run`, each with the time that it lasted.
fn latest(earlier: &[&(RunStart, PathBuf)], run: &Run) -> Vec<(RangeInclusive<u64>, Results)> {
    let read = earlier.iter().take(MOST_READ).filter_map(|(start, journal)| {
        let outline = Outline::read(journal)?;
        Some((start.started_ms..=outline.finished_ms, outline.results_for(run)))
    });
    read.filter(|(_, results)| !results.is_empty()).take(MOST_RUNS).collect()
}

fn is_failing(status: Status) -> bool {
    status.is_bad() || status == Status::KnownBug
}

/// The kind of browser and the application's host. Versions change, and so do the ports of test servers.
fn target(start: &RunStart) -> (String, String) {
    let browser = start.browser.chars().take_while(|c| c.is_alphabetic()).collect::<String>();
    let url = start.base_url.as_deref().unwrap_or_default();
    let authority = url.split_once("://").map_or(url, |(_, rest)| rest).split('/').next().unwrap_or_default();
    let authority = authority.rsplit('@').next().unwrap_or_default();
    let host = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let local = ["localhost", "127.0.0.1", "[::1]"].contains(&host.map_or(authority, |(host, _)| host));
    (browser.to_lowercase(), if local { "localhost".into() } else { authority.to_lowercase() })
}

/// The verdicts of an earlier run.
#[derive(Default)]
struct Outline {
    clusters: Vec<Cluster>,
    cases: HashMap<usize, HashMap<String, Status>>,
    finished_ms: u64,
}

/// The few fields of any event that an outline needs. Passing over the steps makes reading fast.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    event: String,
    id: usize,
    cluster: usize,
    name: String,
    place: Place,
    parameters: Vec<Parameter>,
    status: Status,
    finished_ms: u64,
}

impl Outline {
    fn read(journal: &Path) -> Option<Self> {
        let mut reader = Reader::open(journal).ok()?;
        let mut outline = Self::default();
        while let Some(line) = reader.read_as::<Line>().ok()? {
            let Line { event, id, cluster, name, place, parameters, status, finished_ms } = line;
            match event.as_str() {
                "cluster" => {
                    outline.clusters.push(Cluster { id, name, place, parameters, ..Cluster::default() })
                }
                "case_finished" if status != Status::Skipped => {
                    outline.cases.entry(cluster).or_default().insert(name, status);
                }
                "run_finished" => outline.finished_ms = finished_ms,
                _ => {}
            }
        }
        Some(outline)
    }

    fn results_for(&self, run: &Run) -> Results {
        let then = by_name(self.clusters.iter());
        let now = by_name(run.groups.iter().map(|group| &group.cluster));
        let mut results = Vec::new();
        for group in &run.groups {
            let key = name_of(&group.cluster);
            let Some(candidates) = then.get(&key) else { continue };
            let cluster = same_cluster(&group.cluster, &now[&key], candidates);
            let Some(cases) = cluster.and_then(|cluster| self.cases.get(&cluster.id)) else { continue };
            results.extend(group.cases.iter().filter_map(|entry| {
                // An `initial` or `final` that passes leaves no case.
                let is_frame = matches!(entry.case.kind, CaseKind::Initial | CaseKind::Final);
                let unrecorded = (is_frame && self.finished_ms > 0).then_some(Status::Passed);
                Some((entry.number, cases.get(&entry.case.name).copied().or(unrecorded)?))
            }));
        }
        results
    }
}

/// File name, sheet and name. The folder is left out: CI jobs check a project out to varying places.
type Name<'a> = (&'a str, &'a str, &'a str);

fn name_of(cluster: &Cluster) -> Name<'_> {
    let file = cluster.place.file.rsplit(['/', '\\']).next().unwrap_or_default();
    (file, &cluster.place.sheet, &cluster.name)
}

fn by_name<'a>(clusters: impl Iterator<Item = &'a Cluster>) -> HashMap<Name<'a>, Vec<&'a Cluster>> {
    let mut names = HashMap::<_, Vec<_>>::new();
    clusters.for_each(|cluster| names.entry(name_of(cluster)).or_default().push(cluster));
    names
}

/// Clusters of one name are told apart by whatever differs among them: their folders, their parameters, or both.
fn same_cluster<'a>(cluster: &Cluster, now: &[&Cluster], then: &[&'a Cluster]) -> Option<&'a Cluster> {
    let file = |cluster: &Cluster| cluster.place.file.to_string();
    let parameters = |cluster: &Cluster| text::parameters(&cluster.parameters);
    let varies = |detail: &dyn Fn(&Cluster) -> String| {
        [now, then].iter().any(|clusters| clusters.windows(2).any(|pair| detail(pair[0]) != detail(pair[1])))
    };
    let (by_file, by_parameters) = (varies(&file), varies(&parameters));
    then.iter().copied().find(|other| {
        (!by_file || other.place.file == cluster.place.file)
            && (!by_parameters || other.parameters == cluster.parameters)
    })
}
