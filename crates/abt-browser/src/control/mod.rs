//! A control, and how a step gets hold of it.

mod checks;
mod dates;
mod fields;
mod missing;
mod naming;
mod pointer;
mod procedure;
mod table;

use abt_scripts::Request;
use abt_scripts::agent::{Commit, Match, Motif, Outcome, Perform, Point, Purpose, Search, Task, Wait};

pub use self::checks::State;
pub use self::table::TableRow;
use crate::backend::{Fault, FramePath, Gesture, Spot};
use crate::page::query::{Document, Findings, Question};
use crate::page::wait::{Attempt, Stop};
use crate::{Error, ErrorKind, Locator, Page, Result};

/// A locator on a page. Each method finds the control anew, and waits until it can do its work.
#[derive(Clone)]
pub struct Element {
    page: Page,
    locator: Locator,
}

impl Page {
    pub fn control(&self, locator: Locator) -> Element {
        Element::new(self.clone(), locator)
    }

    /// Types where the focus is, and replaces nothing.
    pub async fn type_text(&self, text: &str) -> Result<()> {
        self.control(Locator::focus()).type_text(text).await
    }
}

/// A task's outcome, and the frame that it came from.
struct Done {
    frame: Vec<String>,
    outcome: Outcome,
}

impl Done {
    /// Where real input is to go, if it is needed.
    fn point(&self) -> Option<Point> {
        match self.outcome {
            Outcome::Aimed { point } | Outcome::Mixed { point } => Some(point),
            _ => None,
        }
    }
}

/// `reason` finishes the sentence: "is disabled".
fn problem(locator: &Locator, reason: &str) -> Error {
    Error::new(ErrorKind::Control, format!("The control `{locator}` {reason}."))
}

impl Element {
    pub(crate) fn new(page: Page, locator: Locator) -> Self {
        Self { page, locator }
    }

    pub fn locator(&self) -> &Locator {
        &self.locator
    }

    /// Has the control send an event of this name, by which a script in the page can tell which element it is.
    pub async fn signal(&self, event: &str) -> Result<()> {
        self.act(Purpose::Any, &Task::Signal { event: event.into() }).await.map(drop)
    }

    /// With the frame that it is in.
    pub(crate) async fn as_motif(&self) -> Result<(Vec<String>, Motif)> {
        self.until(Purpose::Any, || async {
            // Only a search with a task scrolls through a long list.
            let findings = self.find(Purpose::Any, &Task::Signal { event: "abt:motif".into() }).await?;
            let (document, found) = self.only(&findings, Purpose::Any)?;
            Ok((document.frame.clone(), Motif::Element { id: found.id.clone() }))
        })
        .await
    }

    /// For each frame that has matches now, what finds them there.
    pub(crate) async fn searches(&self) -> Attempt<Vec<(Vec<String>, Search)>> {
        let findings = self.page.query(self.question(Purpose::Any)).await?;
        Ok(findings.matching().filter_map(|each| Some((each.frame.clone(), each.search.clone()?))).collect())
    }

    fn problem(&self, reason: &str) -> Error {
        problem(&self.locator, reason)
    }

    async fn until<T, F: Future<Output = Attempt<T>>>(
        &self,
        purpose: Purpose,
        attempt: impl FnMut() -> F,
    ) -> Result<T> {
        match self.page.until(attempt).await {
            Err(error) => Err(self.explained(error, purpose).await),
            done => done,
        }
    }

    async fn act(&self, purpose: Purpose, task: &Task) -> Result<Done> {
        self.until(purpose, || self.attempt(purpose, task)).await
    }

    fn question(&self, purpose: Purpose) -> Question<'_> {
        Question { control: Some((&self.locator, purpose)), ..Question::after(Wait::Action) }
    }

    /// Searches for the control, with a task for it.
    async fn find(&self, purpose: Purpose, task: &Task) -> Attempt<Findings> {
        // The second half of a drag belongs to the action that its first half began.
        let acts = !matches!(
            task,
            Task::Signal { .. } | Task::Reach | Task::Drop | Task::DropFiles { .. } | Task::Read { .. }
        );
        self.page.query(Question { acts, task: Some(task), ..self.question(purpose) }).await
    }

    /// Finds the one control and has the agent do a task to it.
    async fn attempt(&self, purpose: Purpose, task: &Task) -> Attempt<Done> {
        self.carry_out(&self.find(purpose, task).await?, purpose, task).await
    }

    async fn carry_out(&self, findings: &Findings, purpose: Purpose, task: &Task) -> Attempt<Done> {
        let (document, found) = self.only(findings, purpose)?;
        let perform = async |task: &Task| {
            let request =
                Perform { id: found.id.clone(), task: task.clone(), search: document.search.clone() };
            self.conclude(&document.frame, self.page.call(&document.frame, &request).await?).await
        };
        if let Some(outcome) = document.view.outcome.clone() {
            return self.conclude(&document.frame, outcome).await;
        }
        // Only the documents above a frame know what covers it.
        if !document.frame.is_empty()
            && !matches!(task, Task::Signal { .. } | Task::Scroll | Task::Upload { .. } | Task::Type { .. })
        {
            self.spot(&perform(&Task::Reach).await?).await?;
        }
        perform(task).await
    }

    async fn conclude(&self, frame: &FramePath, outcome: Outcome) -> Attempt<Done> {
        let outcome = match outcome {
            Outcome::Procedure => self.follow_procedure(frame).await?,
            outcome => outcome,
        };
        let outcome = match outcome {
            Outcome::Blocked { reason, away } => {
                if let Some(point) = away
                    && let Ok(spot) = self.page.spot(frame, point).await?
                {
                    self.page.backend.point(&spot, Gesture::Move).await?;
                }
                return Err(Stop::Wait(self.problem(&reason)));
            }
            Outcome::Refused { reason } => return Err(self.problem(&reason).into()),
            Outcome::Prepared if self.confirm(frame, &Commit).await? == Some(false) => {
                return Err(Stop::Retry(self.problem("keeps being replaced")));
            }
            Outcome::Prepared => Outcome::Done,
            outcome => outcome,
        };
        Ok(Done { frame: frame.into(), outcome })
    }

    /// Asks how input went. None if it opened a dialog or left the page, which shows that it arrived.
    async fn confirm<R: Request>(&self, frame: &FramePath, request: &R) -> Attempt<Option<R::Reply>> {
        match self.page.call(frame, request).await {
            Err(Fault::Gone | Fault::Unreachable | Fault::Dialog(_)) => Ok(None),
            reply => Ok(Some(reply?)),
        }
    }

    /// Where in the tab the point is that a task gave.
    async fn spot(&self, done: &Done) -> Attempt<Spot> {
        let point = done.point().ok_or_else(|| self.problem("has no place that the mouse can reach"))?;
        self.spot_in(&done.frame, point).await
    }

    fn only<'a>(&self, findings: &'a Findings, purpose: Purpose) -> Attempt<(&'a Document, &'a Match)> {
        let count = findings.count();
        if count <= 1 || self.locator.takes_first {
            return findings.matches().next().ok_or_else(|| Stop::Wait(self.not_found(findings, purpose)));
        }
        Err(Stop::Wait(self.tie(findings, &[])))
    }
}
