//! A control, and how a step gets hold of it.

mod checks;
mod dates;
mod fields;
mod lists;
mod missing;
mod pointer;
mod table;

use serde_json::{Value, json};

pub use self::checks::State;
pub use self::table::TableRow;
use crate::backend::{Fault, Spot};
use crate::page::survey::{Care, Match, Outcome, Purpose, Search, Sight, decode};
use crate::page::wait::{Attempt, Stop};
use crate::{Error, ErrorKind, Locator, Page, Result};

/// A locator on a page. Each method finds the control anew, and waits until it can do its work.
#[derive(Clone)]
pub struct Control {
    page: Page,
    locator: Locator,
}

/// A task's result, and the frame that it came from.
struct Done {
    frame: Vec<String>,
    value: Value,
}

impl Control {
    pub(crate) fn new(page: Page, locator: Locator) -> Self {
        Self { page, locator }
    }

    pub fn locator(&self) -> &Locator {
        &self.locator
    }

    /// Has the control send an event of this name, by which a script in the page can tell which element it is.
    pub async fn signal(&self, event: &str) -> Result<()> {
        let task = json!({ "do": "signal", "event": event });
        self.until(Purpose::Any, || self.attempt(Care::Action, Purpose::Any, &task)).await.map(drop)
    }

    /// `reason` finishes the sentence: "is disabled".
    fn problem(&self, reason: &str) -> Error {
        Error::new(ErrorKind::Control, format!("The control `{}` {reason}.", self.locator))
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

    async fn sight(&self, care: Care, purpose: Purpose, task: &Value) -> Attempt<Sight> {
        self.page.survey(care, Some(Search { locator: &self.locator, purpose, task }), None).await
    }

    /// Finds the one control and has `js/tasks.js` do a task to it.
    async fn attempt(&self, care: Care, purpose: Purpose, task: &Value) -> Attempt<Done> {
        let sight = self.sight(care, purpose, task).await?;
        self.carry_out(sight, purpose, task).await
    }

    async fn carry_out(&self, mut sight: Sight, purpose: Purpose, task: &Value) -> Attempt<Done> {
        let found = self.only(&mut sight, purpose)?;
        let outcome = match sight.outcome {
            Some(outcome) => outcome,
            None => {
                // Only the documents above a frame know what covers it.
                if !found.frame.is_empty()
                    && !matches!(task["do"].as_str(), Some("read" | "signal" | "scroll" | "upload"))
                {
                    let outcome = self.perform(&found, &json!({ "do": "reach" })).await?;
                    self.spot(&self.conclude(&found, outcome).await?).await?;
                }
                self.perform(&found, task).await?
            }
        };
        self.conclude(&found, outcome).await
    }

    async fn perform(&self, found: &Match, task: &Value) -> Attempt<Outcome> {
        let ask = json!({ "id": found.id, "task": task, "search": found.search });
        Ok(decode(self.page.backend.call(&found.frame, "perform", &ask).await?)?)
    }

    async fn conclude(&self, found: &Match, outcome: Outcome) -> Attempt<Done> {
        let value = match outcome {
            Outcome::Done(value) => value,
            Outcome::Blocked(reason) => return Err(Stop::Wait(self.problem(&reason))),
            Outcome::Refused(reason) => return Err(self.problem(&reason).into()),
            Outcome::Commit(_) => match self.verdict(&found.frame, "commit", &Value::Null).await? {
                Value::Bool(false) => return Err(Stop::Retry(self.problem("keeps being replaced"))),
                _ => Value::Null,
            },
        };
        Ok(Done { frame: found.frame.clone(), value })
    }

    /// Asks how input went. Null if it opened a dialog or left the page, which shows that it arrived.
    async fn verdict(&self, frame: &[String], operation: &str, argument: &Value) -> Attempt<Value> {
        match self.page.backend.call(frame, operation, argument).await {
            Err(Fault::Gone | Fault::Unreachable | Fault::Dialog(_)) => Ok(Value::Null),
            verdict => Ok(verdict?),
        }
    }

    /// Where in the tab the point is that a task gave.
    async fn spot(&self, done: &Done) -> Attempt<Spot> {
        let spot = self.page.spot(&done.frame, decode(done.value["point"].clone())?).await?;
        spot.map_err(|reason| Stop::Wait(self.problem(&reason)))
    }

    fn only(&self, sight: &mut Sight, purpose: Purpose) -> Attempt<Match> {
        if sight.count <= 1 || self.locator.takes_first {
            sight.matches.truncate(1);
            return sight.matches.pop().ok_or_else(|| Stop::Wait(self.not_found(sight, purpose)));
        }
        let place = |found: &Match| {
            format!("{}{}", found.description, if found.frame.is_empty() { "" } else { " in a frame" })
        };
        let listed: Vec<_> = sight.matches.iter().take(6).map(place).collect();
        let more = if sight.count > listed.len() { "; and more" } else { "" };
        let message =
            format!("`{}` matches {} controls: {}{more}.", self.locator, sight.count, listed.join("; "));
        // A sign-in page often has a link and a button with one text.
        let name_of = |kind: &str| listed.iter().find_map(|each| each.strip_prefix(kind)?.split('"').nth(1));
        let hint = match (name_of("link "), name_of("button ")) {
            (Some(link), Some(button)) if sight.count == 2 => {
                format!("Say which one: `link={link}` or `role=button;label={button}`.")
            }
            _ => "Say which one: add `in row` and a text of its row, or name it by `id=` or `css=`.".into(),
        };
        Err(Stop::Wait(Error::new(ErrorKind::Control, message).with_hint(hint)))
    }
}
