//! One look at the page and all of its frames, after they have settled.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Page;
use super::wait::{Attempt, Stop};
use crate::backend::{Fault, FramePath, Point, Spot};
use crate::{Error, Locator};

/// How much a step waits for before it looks. `js/settle.js` has the bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Care {
    Action,
    Check,
    Negative,
    /// Before the page is left: only what input started matters.
    Leave,
    /// As `Leave`, at the end of a case.
    End,
}

/// Which controls fit. `js/kinds.js` decides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Click,
    Enter,
    Select,
    Set,
    Upload,
    Value,
    Text,
    Any,
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub locator: &'a Locator,
    pub purpose: Purpose,
    /// What to do to the control in the same round trip, if the top document has the only match.
    pub task: &'a Value,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Done(Value),
    Blocked(String),
    Refused(String),
    Commit(()),
}

#[derive(Debug, Deserialize)]
pub struct Match {
    pub id: String,
    pub description: String,
    pub secret: bool,
    #[serde(skip)]
    pub frame: Vec<String>,
    /// The search as its document was given it, to find the control again if it is replaced.
    #[serde(skip)]
    pub search: Value,
}

#[derive(Debug, Deserialize)]
pub struct ChildFrame {
    id: String,
    entries: Vec<usize>,
}

/// One document's answer to `look`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Look {
    busy: Option<String>,
    unanswered: Option<String>,
    mistake: Option<String>,
    error_page: bool,
    pub url: String,
    pub title: String,
    pub frames: Vec<ChildFrame>,
    /// As shown and as written, and perhaps what stands beside it.
    pub text: Vec<String>,
    /// What a negative check looks for is in an alert that has just come up.
    alarming: bool,
    rank: usize,
    count: usize,
    counts: Vec<usize>,
    matches: Vec<Match>,
    unfit: Vec<String>,
    hidden: bool,
    outcome: Option<Outcome>,
}

#[derive(Debug, Default)]
pub struct Sight {
    /// Each visible document with its path, the top one first.
    pub documents: Vec<(Vec<String>, Look)>,
    /// How many controls match in the best rank. `matches` has the first few.
    pub count: usize,
    rank: usize,
    pub matches: Vec<Match>,
    /// Visible matches of the wrong kind.
    pub unfit: Vec<String>,
    pub hidden: bool,
    pub outcome: Option<Outcome>,
}

pub fn decode<T: serde::de::DeserializeOwned>(answer: Value) -> Result<T, Error> {
    serde_json::from_value(answer)
        .map_err(|cause| Error::action(format!("The page gave an answer that cannot be read: {cause}")))
}

impl Page {
    async fn look(&self, frame: &FramePath, care: Care, mut ask: Value) -> Attempt<Look> {
        ask["care"] = json!(care);
        ask["timeout"] = (self.timeout.as_secs_f64() * 1000.0).into();
        let look: Look = decode(self.backend.call(frame, "look", &ask).await?)?;
        match look {
            Look { busy: Some(what), .. } => Err(Stop::Unsettled(what)),
            Look { mistake: Some(message), .. } => Err(Error::action(message).into()),
            Look { unanswered: Some(request), .. } => Err(Error::action(format!(
                "The application has not answered {request}, so the page cannot be judged."
            ))
            .into()),
            Look { error_page: true, .. } if frame.is_empty() => Err(self.error_page().await.into()),
            look => Ok(look),
        }
    }

    /// A look at the top document alone.
    pub(crate) async fn glance(&self, care: Care) -> Attempt<Look> {
        self.glance_with(care, json!({})).await
    }

    pub(crate) async fn glance_with(&self, care: Care, ask: Value) -> Attempt<Look> {
        self.backend.arrive().await?;
        let look = self.look(&[], care, ask).await?;
        self.judgeable(care, &look)?;
        Ok(look)
    }

    /// `text` asks for the documents' text. It is the part that a check looks for, or empty.
    pub(crate) async fn survey_page(&self, care: Care, text: Option<&str>) -> Attempt<Sight> {
        self.survey(care, None, text).await
    }

    pub(crate) async fn survey(
        &self,
        care: Care,
        search: Option<Search<'_>>,
        text: Option<&str>,
    ) -> Attempt<Sight> {
        self.backend.arrive().await?;
        let mut sight = Sight::default();
        let mut counts = vec![];
        let mut stack = vec![(vec![], vec![0])];
        while let Some((frame, entries)) = stack.pop() {
            let asked = json!(search.map(|Search { locator, purpose, task }| {
                json!({
                    "steps": locator.steps, "whole": locator.whole, "purpose": purpose, "single": !task.is_null(),
                    "entries": entries, "counts": counts,
                })
            }));
            let task = search.filter(|_| frame.is_empty()).map(|search| search.task);
            let mut look =
                match self.look(&frame, care, json!({ "search": asked, "task": task, "text": text })).await {
                    Err(Stop::Fault(Fault::Unreachable)) if !frame.is_empty() => continue,
                    look => look?,
                };
            for child in look.frames.drain(..).rev() {
                stack.push(([&frame[..], &[child.id]].concat(), child.entries));
            }
            if !look.counts.is_empty() {
                counts = std::mem::take(&mut look.counts);
            }
            sight.absorb(&frame, &asked, &mut look);
            sight.documents.push((frame, look));
        }
        self.judgeable(care, &sight.documents[0].1)?;
        Ok(sight)
    }

    fn judgeable(&self, care: Care, top: &Look) -> Attempt<()> {
        let origin = url::Url::parse(&top.url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
        let mut notes = self.notes();
        notes.origins.extend(origin.map(|origin| origin.ascii_serialization()));
        match care {
            Care::Leave | Care::End => Ok(()),
            _ if !notes.navigated => Err(Error::action("No page is open yet.")
                .with_hint("Start with a `navigate` row. A fresh browser state begins on an empty page.")
                .into()),
            Care::Check | Care::Negative if self.backend.is_loading() => Err(Fault::Gone.into()),
            _ => Ok(()),
        }
    }

    /// Carries a point of a frame up to the tab. The inner error says what covers the frame there.
    pub(crate) async fn spot(&self, frame: &FramePath, in_frame: Point) -> Attempt<Result<Spot, String>> {
        let mut point = in_frame;
        for depth in (0..frame.len()).rev() {
            let ask = json!({ "id": frame[depth], "point": point });
            match decode(self.backend.call(&frame[..depth], "reachThrough", &ask).await?)? {
                Outcome::Done(mut way) => point = decode(way["point"].take())?,
                Outcome::Blocked(reason) | Outcome::Refused(reason) => return Ok(Err(reason)),
                Outcome::Commit(_) => {}
            }
        }
        Ok(Ok(Spot { frame: frame.into(), in_frame, in_tab: point }))
    }
}

impl Sight {
    /// How a negative check ends when it does not hold. An alert would go by itself, and leave it green.
    pub fn still_there(&self, error: Error) -> Stop {
        if !self.documents.iter().any(|(_, look)| look.alarming) {
            return Stop::Wait(error);
        }
        let hint =
            "It is an alert that has just come up. To wait until it goes, first check that it is there.";
        error.with_hint(hint).into()
    }

    fn absorb(&mut self, frame: &FramePath, search: &Value, look: &mut Look) {
        self.hidden |= look.hidden;
        self.unfit.append(&mut look.unfit);
        self.outcome = self.outcome.take().or(look.outcome.take());
        if look.count == 0 || (self.count > 0 && look.rank > self.rank) {
            return;
        }
        if look.rank < self.rank {
            self.count = 0;
            self.matches.clear();
        }
        self.rank = look.rank;
        self.count += look.count;
        self.matches.extend(look.matches.drain(..).map(|found| Match {
            frame: frame.into(),
            search: search.clone(),
            ..found
        }));
    }
}
