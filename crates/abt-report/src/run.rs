//! A run in outline. Steps stay in the journal and are read a case at a time, so memory stays small.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use abt_journal::{
    Case, Cluster, Event, FILE_NAME, Game, Place, Position, Reader, RunStart, Table, UnusedLooks,
};

use crate::text::{self, one_line, shorten};
use crate::{Error, Summary};

pub struct Run {
    journal: PathBuf,
    pub start: RunStart,
    /// The last moment that the journal knows of.
    pub finished_ms: u64,
    pub expected_cases: usize,
    pub groups: Vec<Group>,
    pub summary: Summary,
    pub unused_looks: UnusedLooks,
    pub has_replays: bool,
}

/// A cluster and what came of it.
#[derive(Default)]
pub struct Group {
    pub cluster: Cluster,
    /// Its name, with what it takes to tell it from the run's other clusters.
    pub title: String,
    /// In the order of the sheet.
    pub cases: Vec<Entry>,
    /// The names of the cases that began and never ended.
    pub unfinished: Vec<String>,
    pub tables: Vec<Table>,
    pub games: Vec<Game>,
}

pub struct Entry {
    /// Counts through the run, from 1.
    pub number: usize,
    /// Without what only an opened case shows: its parameters, steps, earlier attempts and the like.
    pub case: Case,
    pub first_problem: Option<Headline>,
    position: Position,
}

pub struct Headline {
    pub message: String,
    pub cause: Option<String>,
    pub place: Place,
}

impl Run {
    pub fn read(dir: &Path) -> Result<Self, Error> {
        let journal = dir.join(FILE_NAME);
        let inconsistent = |reason| Error::Inconsistent { path: dir.join(FILE_NAME), reason };
        let unknown_cluster = || inconsistent("it has results of a cluster that it does not list");
        let mut reader = Reader::open(&journal)?;
        let Some(Event::RunStarted(start)) = reader.read_as()? else {
            return Err(inconsistent("its first line is not the start of a run"));
        };
        let (mut finished_ms, mut expected_cases) = (start.started_ms, start.expected_cases);
        let mut unused_looks = UnusedLooks::default();
        let (mut summary, mut has_replays) = (Summary::default(), false);
        let mut groups = BTreeMap::<usize, Group>::new();
        loop {
            let position = reader.position();
            let Some(event) = reader.read_as()? else { break };
            match event {
                Event::RunStarted(_) => return Err(inconsistent("it holds more than one run")),
                Event::Cluster(cluster) => {
                    let id = cluster.id;
                    groups.entry(id).or_default().cluster = cluster;
                }
                Event::Expected { cases } => expected_cases = cases,
                Event::CaseStarted(case) => {
                    groups.get_mut(&case.cluster).ok_or_else(unknown_cluster)?.unfinished.push(case.name);
                }
                Event::CaseFinished(case) => {
                    summary.add(case.status);
                    has_replays |= case.replay.is_some()
                        || case.earlier_attempts.iter().any(|each| each.replay.is_some());
                    finished_ms = finished_ms.max(ended_ms(&case));
                    let group = groups.get_mut(&case.cluster).ok_or_else(unknown_cluster)?;
                    group.unfinished.retain(|name| *name != case.name);
                    group.cases.push(Entry::new(case, position));
                }
                Event::Table(table) => {
                    groups.get_mut(&table.cluster).ok_or_else(unknown_cluster)?.tables.push(table);
                }
                Event::Game(game) => {
                    groups.get_mut(&game.cluster).ok_or_else(unknown_cluster)?.games.push(game)
                }
                Event::UnusedLooks(unused) => unused_looks = unused,
                Event::RunFinished(end) => {
                    finished_ms = finished_ms.max(end.finished_ms);
                    summary.ending = Some(end.ending);
                }
            }
        }
        let mut groups: Vec<Group> = groups.into_values().collect();
        let titles = titles(&groups.iter().map(|group| &group.cluster).collect::<Vec<_>>());
        let mut numbers = 1..;
        for (group, title) in groups.iter_mut().zip(titles) {
            group.title = title;
            group.cases.sort_by_key(|entry| entry.case.order);
            group.cases.iter_mut().zip(&mut numbers).for_each(|(entry, number)| entry.number = number);
            // A run that reached its end left nothing hanging, though a round may end under another name.
            if summary.ending == Some(abt_journal::Ending::Completed) {
                group.unfinished.clear();
            }
        }
        Ok(Self { journal, start, finished_ms, expected_cases, groups, summary, unused_looks, has_replays })
    }

    pub fn dir(&self) -> &Path {
        self.journal.parent().unwrap_or(Path::new("."))
    }

    pub fn duration_ms(&self) -> u64 {
        self.finished_ms - self.start.started_ms
    }

    pub fn incomplete(&self) -> Option<String> {
        self.summary.incomplete(self.expected_cases)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Group, &Entry)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |entry| (group, entry)))
    }

    pub fn whole_cases(&self) -> io::Result<WholeCases> {
        let reader = Reader::open(&self.journal).map_err(io::Error::other)?;
        Ok(WholeCases { reader, positions: self.entries().map(|(_, entry)| entry.position).collect() })
    }
}

impl Group {
    pub fn summary(&self) -> Summary {
        Summary::of(self.cases.iter().map(|entry| entry.case.status))
    }

    pub fn entry(&self, number: usize) -> Option<&Entry> {
        self.cases.get(number.checked_sub(self.cases.first()?.number)?)
    }

    pub fn started_ms(&self) -> Option<u64> {
        self.cases.iter().map(|entry| entry.case.started_ms).filter(|ms| *ms > 0).min()
    }

    /// The time of its cases, added up.
    pub fn duration_ms(&self) -> u64 {
        self.cases.iter().fold(0, |sum, entry| sum.saturating_add(entry.case.duration_ms))
    }

    /// Says which cluster this is among all workbooks: `shop/orders.xlsx:Orders`.
    pub fn sheet(&self) -> String {
        self.cluster.place.whole_sheet().to_string()
    }
}

impl Entry {
    fn new(case: Case, position: Position) -> Self {
        let first_problem = case.first_problem().map(|problem| Headline {
            message: shorten(&one_line(problem.message.lines().next().unwrap_or_default()), 300),
            cause: problem.cause.as_deref().map(|cause| shorten(cause, 300)),
            place: problem.place.clone(),
        });
        let (parameters, steps, earlier_attempts, reproduction) = Default::default();
        let (replay, requests, console_errors) = Default::default();
        let case = Case {
            parameters,
            steps,
            earlier_attempts,
            reproduction,
            replay,
            requests,
            console_errors,
            ..case
        };
        Self { number: 0, case, first_problem, position }
    }
}

pub struct WholeCases {
    reader: Reader,
    positions: Vec<Position>,
}

impl WholeCases {
    /// The case of the [`Entry`] with this number.
    pub fn read(&mut self, number: usize) -> io::Result<Case> {
        let read = self.reader.seek(self.positions[number - 1]).and_then(|()| self.reader.read_as());
        read.map_err(io::Error::other)?
            .ok_or_else(|| io::Error::other("the journal changed while it was read"))
    }
}

pub fn ended_ms(case: &Case) -> u64 {
    case.started_ms.saturating_add(case.duration_ms)
}

/// Each cluster's name. Where two share one, their parameters follow, then their sheets, and then a number.
///
/// CI servers take cases with the same cluster and name for one, and can then drop the one that failed.
pub fn titles(clusters: &[&Cluster]) -> Vec<String> {
    let parameters = |cluster: &Cluster| text::parameters(&cluster.parameters);
    let sheet = |cluster: &Cluster| cluster.place.whole_sheet().to_string();
    let mut titles: Vec<String> = clusters.iter().map(|cluster| cluster.name.clone()).collect();
    for detail in [&parameters as &dyn Fn(&Cluster) -> String, &sheet] {
        let mut uses = HashMap::<String, usize>::new();
        titles.iter().for_each(|title| *uses.entry(title.clone()).or_default() += 1);
        for (title, cluster) in titles.iter_mut().zip(clusters).filter(|(title, _)| uses[*title] > 1) {
            let detail = detail(cluster);
            if !detail.is_empty() {
                *title = format!("{title} ({})", shorten(&detail, 200));
            }
        }
    }
    let mut uses = HashMap::<String, usize>::new();
    for title in &mut titles {
        if let times @ 2.. = *uses.entry(title.clone()).and_modify(|times| *times += 1).or_insert(1) {
            *title = format!("{title} ({times})");
        }
    }
    titles
}
