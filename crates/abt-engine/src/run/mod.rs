//! Runs the clusters of checked plans, and writes the journal.

mod attachments;
mod case;
mod cluster;
mod game;
mod inert;
mod job;
mod recorder;
mod rerun;
mod resources;
mod round;
mod selection;
mod stop;
mod tags;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use abt_browser::{Browsers, KnownControls};
use abt_cluster::{Plan, Value};
use abt_journal::{Case, Ending, Event, FORMAT, Parameter, RunEnd, RunStart};
use tokio::task::JoinSet;

pub use game::unplayed_game;
pub(crate) use job::Job;
pub use job::{Picked, Schedule, Spot};
pub use rerun::{EarlierRun, NotRepeated, select_failed};
pub use selection::Selection;
pub use stop::Stop;
pub use tags::Tags;

use crate::{Mask, Registry, Result};

/// A deep chain of defined actions needs this much stack on the threads that run cases.
pub const STACK_SIZE: usize = 64 << 20;
/// So many clusters or cases beyond the workers are lined up, so that one that waits for a lock holds up no other.
const LOOKAHEAD: usize = 32;

/// Clusters, and how to run them. A suite has one for each of its tests.
pub struct Part {
    /// Goes before the names of its clusters, if it is not empty.
    pub name: String,
    pub plan: Arc<Plan>,
    /// Every file that the check read.
    pub files: Vec<PathBuf>,
    pub selection: Selection,
    /// Narrows the selection to what failed in an earlier run.
    pub only: Option<HashSet<Spot>>,
    pub variables: Vec<(String, Value)>,
    pub base_url: Option<String>,
    /// Those that only action words read.
    pub settings: std::collections::BTreeMap<&'static str, String>,
    /// The caller shuts them down.
    pub browsers: Browsers,
    /// A cluster's own settings take the place of these four.
    pub timeout: Duration,
    pub case_time_limit: Duration,
    pub retries: u32,
    pub viewport: Option<(u32, u32)>,
}

pub struct Options {
    pub name: String,
    /// A folder that holds no journal yet.
    pub out: PathBuf,
    pub workers: usize,
    pub seed: u64,
    /// For the report.
    pub browser: String,
    pub parameters: Vec<Parameter>,
    pub slow_motion: Duration,
    pub time_limit: Option<Duration>,
    pub max_failures: Option<usize>,
    /// This run's number from 1, and the number of runs that share the cases.
    pub shard: Option<(usize, usize)>,
    pub mask: Mask,
    pub known_controls: KnownControls,
    pub stop: Stop,
    /// Cases have no time limit while this is set.
    pub pause: Option<Pause>,
}

/// Is told of each failure, masked, while the page still shows it. The case goes on when it returns.
pub type Pause = fn(String) -> std::pin::Pin<Box<dyn Future<Output = ()> + Send>>;

pub struct Finished {
    pub ending: Ending,
    pub had_browser: bool,
}

/// What all the cases of a run share.
pub(crate) struct Run {
    pub registry: Arc<Registry>,
    pub options: Options,
    pub stop: Stop,
    pub attachments: attachments::Attachments,
    pub had_browser: AtomicBool,
    pub failed_starts: AtomicUsize,
    events: tokio::sync::mpsc::Sender<Event>,
    resources: Arc<resources::Resources>,
    expected: AtomicUsize,
    failures: AtomicUsize,
    /// Each `every page` row with the pages that it has seen.
    audited: Mutex<HashSet<(Vec<String>, String)>>,
}

/// Runs the schedule. `watch` sees each event as it goes into the journal. An error means that the journal is not whole.
pub async fn run(
    registry: Arc<Registry>,
    schedule: Schedule,
    options: Options,
    watch: impl FnMut(&Event) + Send + 'static,
) -> Result<Finished> {
    let (events, recorder) = recorder::start(&options, watch)?;
    let run = Arc::new(Run {
        registry,
        stop: options.stop.clone(),
        attachments: attachments::Attachments::new(&options),
        had_browser: false.into(),
        failed_starts: 0.into(),
        events,
        resources: resources::Resources::new(options.workers),
        expected: schedule.cases().into(),
        failures: 0.into(),
        audited: Mutex::default(),
        options,
    });
    run.emit(Event::RunStarted(run.start(&schedule))).await;
    let jobs = schedule.into_jobs(&run);
    for job in &jobs {
        run.emit(Event::Cluster(job.described())).await;
    }
    tokio::select! {
        () = run_jobs(jobs, &run) => {}
        never = run.stop.keep_time(run.options.time_limit) => match never {},
    }
    let ending = run.stop.ending();
    run.emit(Event::RunFinished(RunEnd { finished_ms: now_ms(), ending: ending.clone() })).await;
    recorder.await??;
    run.attachments.mask_texts()?;
    Ok(Finished { ending, had_browser: run.had_browser.load(Ordering::Relaxed) })
}

async fn run_jobs(jobs: Vec<Arc<Job>>, run: &Run) {
    let mut running = JoinSet::new();
    for job in jobs {
        run.wait_for_room(&mut running, run.options.workers + LOOKAHEAD - 1).await;
        let turn = job.ask_for_turn();
        running.spawn(cluster::run(job, turn));
    }
    run.wait_for_room(&mut running, 0).await;
}

impl Run {
    fn start(&self, schedule: &Schedule) -> RunStart {
        let options = &self.options;
        let mut notes_sheets: Vec<_> =
            schedule.parts.iter().flat_map(|part| part.plan.notes_sheets.clone()).collect();
        notes_sheets.sort();
        notes_sheets.dedup();
        RunStart {
            format: FORMAT,
            abt_version: env!("CARGO_PKG_VERSION").into(),
            name: options.name.clone(),
            started_ms: now_ms(),
            base_url: schedule.parts.first().and_then(|part| part.base_url.clone()),
            browser: options.browser.clone(),
            workers: options.workers,
            seed: options.seed,
            parameters: options.parameters.clone(),
            expected_cases: schedule.cases(),
            notes_sheets,
            shard: options.shard,
            split: schedule.split.clone(),
        }
    }

    async fn emit(&self, event: Event) {
        // The recorder only hangs up after it has stopped the run.
        self.events.send(event).await.ok();
    }

    async fn finish_case(&self, case: Case) {
        let failures = case.status.is_bad().then(|| self.failures.fetch_add(1, Ordering::Relaxed) + 1);
        if let Some(limit) = self.options.max_failures.filter(|limit| failures == Some(*limit)) {
            self.stop.start_no_more(format!("the limit of {limit} failed cases was reached"));
        }
        self.emit(Event::CaseFinished(case)).await;
    }

    /// Corrects the number of cases to come.
    async fn expect(&self, more: usize, fewer: usize) {
        if more != fewer {
            let change = more.wrapping_sub(fewer);
            let cases = self.expected.fetch_add(change, Ordering::Relaxed).wrapping_add(change);
            self.emit(Event::Expected { cases }).await;
        }
    }

    /// Waits until no more than `most` tasks are left, and gives the results of those that ended.
    async fn wait_for_room<T: 'static>(&self, tasks: &mut JoinSet<T>, most: usize) -> Vec<T> {
        let mut results = Vec::new();
        while tasks.len() > most {
            match tasks.join_next().await {
                Some(Err(error)) => self.stop.abort(format!("abt itself has a bug: {error}")),
                ended => results.extend(ended.and_then(Result::ok)),
            }
        }
        results
    }
}

fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}
