//! A run of all the workbooks, as at night, and how far it has come.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use abt_engine::Result;
use abt_engine::run::Stop;
use abt_journal::{CaseKind, Ending, Event, Place, Status};
use tokio::sync::{mpsc, oneshot};

use crate::host::{Host, Secrets};
use crate::messages::command::CaseId;
use crate::messages::view;

pub struct RunAll {
    pub progress: view::RunAll,
    pub stop: Stop,
    /// By the ids of their clusters.
    sheets: HashMap<usize, Place>,
    events: mpsc::UnboundedReceiver<Event>,
    ended: oneshot::Receiver<Result<PathBuf>>,
}

pub enum Heard {
    Progress(Option<(CaseId, Status)>),
    /// With the folder of the report.
    Ended(Result<PathBuf>),
}

impl RunAll {
    pub fn start(host: Arc<dyn Host>, secrets: Secrets) -> Self {
        let (stop, (sender, events), (end, ended)) =
            (Stop::default(), mpsc::unbounded_channel(), oneshot::channel());
        let (own, watch) = (stop.clone(), Arc::new(move |event: &Event| drop(sender.send(event.clone()))));
        // It has a runtime of its own, which cannot end on a thread of this one.
        std::thread::spawn(move || drop(end.send(host.run_all(secrets, own, watch))));
        let progress = view::RunAll { is_running: true, ..Default::default() };
        Self { progress, stop, sheets: HashMap::new(), events, ended }
    }

    /// Never ends for a run that has.
    pub async fn hear(&mut self) -> Heard {
        if !self.progress.is_running {
            return std::future::pending().await;
        }
        tokio::select! {
            biased;
            Some(event) = self.events.recv() => Heard::Progress(self.take(event)),
            ended = &mut self.ended => {
                self.progress.is_running = false;
                Heard::Ended(ended.unwrap_or_else(|error| Err(error.into())))
            }
        }
    }

    pub async fn end(&mut self) {
        self.stop.interrupt();
        while self.progress.is_running {
            self.hear().await;
        }
    }

    fn take(&mut self, event: Event) -> Option<(CaseId, Status)> {
        let progress = &mut self.progress;
        match event {
            Event::RunStarted(start) => progress.expected = start.expected_cases,
            Event::Expected { cases } => progress.expected = cases,
            Event::Cluster(cluster) => drop(self.sheets.insert(cluster.id, cluster.place)),
            Event::CaseStarted(start) => progress.latest = start.name,
            Event::RunFinished(end) => progress.is_whole = end.ending == Ending::Completed,
            Event::CaseFinished(case) => {
                progress.finished += 1;
                progress.bad += usize::from(case.status.is_bad());
                progress.passed += usize::from(matches!(case.status, Status::Passed | Status::Flaky));
                let (block, index) = match case.kind {
                    CaseKind::Initial | CaseKind::Final => return None,
                    CaseKind::Test | CaseKind::Table => case.order,
                    _ => (case.order.0, 0),
                };
                let sheet = self.sheets.get(&case.cluster)?.clone();
                return Some((CaseId { sheet, block: block.checked_sub(1)?, index }, case.status));
            }
            _ => {}
        }
        None
    }
}
