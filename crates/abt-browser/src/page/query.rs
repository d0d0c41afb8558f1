//! One question to the page and all of its frames, which each answers once its work allows.

use std::time::Instant;

use abt_scripts::Request;
use abt_scripts::agent::{
    Answer, Check, Match, Outcome, Point, Purpose, Query, ReachThrough, Read, ResourceKind, Search, State,
    Task, View, Wait, Waited,
};
use serde_json::{Value, json};

use super::Page;
use super::wait::{Attempt, Stop};
use crate::backend::{Fault, FramePath, Reply, Spot};
use crate::{Error, Locator, locked};

#[derive(Clone, Copy, Default)]
pub struct Question<'a> {
    pub wait: Wait,
    /// An action follows.
    pub acts: bool,
    pub control: Option<(&'a Locator, Purpose)>,
    pub task: Option<&'a Task>,
    pub read: Option<&'a Read>,
    pub check: Option<&'a Check>,
    /// The frames are left out.
    pub top_only: bool,
    /// It only tries a name out, which needs one control as an action does.
    pub is_trial: bool,
    /// It does not wait for a reply that a row has delayed.
    pub goes_ahead: bool,
}

impl Question<'_> {
    pub fn after(wait: Wait) -> Self {
        Self { wait, ..Self::default() }
    }

    pub(super) fn search(&self, entries: Vec<usize>, counts: Vec<usize>) -> Option<Search> {
        let (locator, purpose) = self.control?;
        let single =
            self.is_trial || self.task.is_some() || self.read.is_some_and(|read| *read != Read::Count);
        Some(Search { single, entries, counts, ..locator.search(purpose) })
    }
}

pub struct Document {
    pub id: String,
    pub frame: Vec<String>,
    /// As this document was given it, to find a control again if it is replaced.
    pub search: Option<Search>,
    pub view: View,
}

/// The answer of each visible document, the top one first.
pub struct Findings(pub Vec<Document>);

impl Findings {
    pub fn top(&self) -> &View {
        &self.0[0].view
    }

    /// The documents that have matches of the best rank.
    pub fn matching(&self) -> impl Iterator<Item = &Document> {
        let found = self.0.iter().filter(|document| document.view.found.count > 0);
        let best = found.clone().map(|document| document.view.found.rank).min();
        found.filter(move |document| Some(document.view.found.rank) == best)
    }

    /// A delayed reply that would have been waited for is still held.
    pub fn is_ahead(&self) -> bool {
        self.0.iter().any(|document| document.view.is_ahead)
    }

    pub fn count(&self) -> usize {
        self.matching().map(|document| document.view.found.count).sum()
    }

    /// The first few of each document.
    pub fn matches(&self) -> impl Iterator<Item = (&Document, &Match)> {
        self.matching()
            .flat_map(|document| document.view.found.matches.iter().map(move |found| (document, found)))
    }
}

pub fn decode<T: serde::de::DeserializeOwned>(answer: Value) -> Result<T, Error> {
    serde_json::from_value(answer)
        .map_err(|cause| Error::action(format!("The page gave an answer that cannot be read: {cause}")))
}

impl Page {
    /// Calls a function of the agent.
    pub(crate) async fn call<R: Request>(&self, frame: &FramePath, request: &R) -> Reply<R::Reply> {
        Ok(decode(self.backend.call(frame, R::FUNCTION, &json!(request)).await?)?)
    }

    async fn query_document(
        &self,
        frame: Vec<String>,
        question: Question<'_>,
        search: Option<Search>,
    ) -> Attempt<Document> {
        let is_top = frame.is_empty();
        let (delays, delay) = self.with_traffic(|traffic| (traffic.delays(), traffic.longest_delay()));
        let timeout = if self.timeout.is_zero() { self.timeout } else { self.timeout + delay };
        let has_unmet_rules = matches!(question.wait, Wait::End) && self.has_unmet_rules();
        let replay = self.replay_request(&question);
        let are_workers_idle = matches!(question.wait, Wait::End) && self.backend.are_workers_idle().await;
        let query = {
            let notes = self.notes();
            // Tabs, downloads and the like come by way of the browser, in their own time.
            let may_end_early =
                matches!(question.wait, Wait::End) && notes.rechecks.is_empty() && !has_unmet_rules;
            Query {
                wait: question.wait,
                timeout: timeout.as_secs_f64() * 1000.0,
                acts: question.acts,
                search,
                task: question.task.filter(|_| is_top).cloned(),
                read: question.read.cloned(),
                check: question.check.cloned(),
                resources: if is_top { self.backend.resources() } else { vec![] },
                given_up: locked(&self.stalls).keys(),
                standing: notes.standing.ids(),
                inherited: notes.standing.inherited(),
                is_guarded: notes.standing.guards_last_action()
                    || !notes.rechecks.is_empty()
                    || has_unmet_rules,
                delays,
                replay,
                are_workers_idle,
                ended_requests: self.backend.ended_requests().filter(|_| may_end_early),
                goes_ahead: question.goes_ahead || (matches!(question.wait, Wait::Action) && notes.is_ahead),
            }
        };
        let answer = self.call(&frame, &query).await?;
        self.take_note(&answer, is_top);
        let view = match answer.state {
            State::Waiting { what } => return Err(Stop::Unsettled(what)),
            State::Refused { message } => return Err(Error::action(message).into()),
            State::Unanswered { request } => {
                let request = request.trim_start_matches("the reply to ");
                let message =
                    format!("The application has not answered {request}, so the page cannot be judged.");
                return Err(Error::action(message).into());
            }
            State::ErrorPage if is_top => return Err(self.error_page().await.into()),
            State::ErrorPage => return Err(Fault::Unreachable.into()),
            State::Ready { view } => *view,
        };
        let mut document = Document { id: answer.document, frame, search: query.search, view };
        self.keep_copy(&mut document);
        if document.view.may_hide_roots && self.backend.reveal_roots(&document.frame).await? {
            return Err(Stop::Unsettled("the page's shadow roots".into()));
        }
        // The page could not wait for what began to load while it was being asked.
        let is_judged = is_top && !matches!(question.wait, Wait::Action | Wait::Leave);
        let unknown = self.backend.resources().into_iter().find(|resource| {
            resource.kind != ResourceKind::Other
                && !query.resources.iter().any(|known| known.id == resource.id)
        });
        match unknown.filter(|_| is_judged) {
            Some(resource) => Err(Stop::Unsettled(resource.url)),
            None => Ok(document),
        }
    }

    fn note_waits(&self, waits: &[Waited]) {
        let warnings: Vec<_> = waits.iter().filter_map(|waited| locked(&self.stalls).note(waited)).collect();
        self.notes().warnings.extend(warnings);
        waits.iter().for_each(|waited| self.note_wait(waited));
    }

    fn take_note(&self, answer: &Answer, is_top: bool) {
        locked(&self.stalls).forget(&answer.recovered);
        self.note_waits(&answer.waited);
        let mut notes = self.notes();
        if is_top {
            notes.standing.note_page(&answer.document);
        }
        answer.changes.iter().for_each(|change| notes.standing.note_change(&answer.document, change));
    }

    /// Asks the top document alone.
    pub(crate) async fn query_top(&self, wait: Wait) -> Attempt<View> {
        Ok(self.query(Question { top_only: true, ..Question::after(wait) }).await?.0.remove(0).view)
    }

    pub(crate) async fn query(&self, question: Question<'_>) -> Attempt<Findings> {
        let given_up = locked(&self.stalls).keys();
        let navigating_since = self.backend.is_navigating().then(Instant::now);
        self.note_waits(&self.backend.arrive(&given_up).await?);
        if let Some(since) = navigating_since {
            self.note_arrival(since.elapsed());
        }
        let (mut documents, mut counts) = (vec![], vec![]);
        let mut stack = vec![(vec![], vec![0])];
        while let Some((frame, entries)) = stack.pop() {
            let is_top = frame.is_empty();
            let document =
                match self.query_document(frame, question, question.search(entries, counts.clone())).await {
                    Err(Stop::Fault(Fault::Unreachable)) if !is_top => continue,
                    document => document?,
                };
            for child in document.view.frames.iter().rev().filter(|_| !question.top_only) {
                stack.push((
                    [&document.frame[..], std::slice::from_ref(&child.id)].concat(),
                    child.entries.clone(),
                ));
            }
            self.notes().headings.extend(document.view.found.headings.iter().cloned());
            counts.clone_from(&document.view.found.counts);
            documents.push(document);
        }
        let findings = Findings(documents);
        self.judgeable(question.wait, findings.top())?;
        if !findings.is_ahead() && !question.top_only {
            self.notes().is_ahead = false;
        }
        self.note_marks(
            question.control.filter(|_| !question.is_trial).map(|(locator, _)| locator),
            &findings,
        );
        if !question.top_only {
            self.notes().frames = findings.0[1..].iter().map(|document| document.frame.clone()).collect();
        }
        let acts = question.acts && (question.control.is_none() || findings.count() > 0);
        self.note_findings(&question, &findings, acts);
        if acts {
            self.note_action(question.control.map(|(locator, _)| locator), &findings);
        }
        Ok(findings)
    }

    fn note_marks(&self, control: Option<&Locator>, findings: &Findings) {
        let marks = findings.matches().next().and_then(|(_, found)| found.marks.as_ref());
        if let (Some(control), Some(marks), 1) = (control, marks, findings.count()) {
            self.known_controls().note(&control.to_string(), marks);
        }
    }

    fn judgeable(&self, wait: Wait, top: &View) -> Attempt<()> {
        let origin = url::Url::parse(&top.url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
        let mut notes = self.notes();
        notes.origins.extend(origin.map(|origin| origin.ascii_serialization()));
        match wait {
            Wait::Action if notes.navigated => Ok(()),
            Wait::Leave => Ok(()),
            _ if !notes.navigated => Err(Error::action("No page is open yet.")
                .with_hint("Start with a `navigate` row. A fresh browser state begins on an empty page.")
                .into()),
            _ if self.backend.is_navigating() => Err(Fault::Gone.into()),
            _ => Ok(()),
        }
    }

    /// Carries a point of a frame up to the tab. The inner error says what covers the frame there.
    pub(crate) async fn spot(&self, frame: &FramePath, in_frame: Point) -> Attempt<Result<Spot, String>> {
        let mut point = in_frame;
        for depth in (0..frame.len()).rev() {
            match self.call(&frame[..depth], &ReachThrough { id: frame[depth].clone(), point }).await? {
                Outcome::Aimed { point: outer } => point = outer,
                Outcome::Blocked { reason, .. } => return Ok(Err(reason)),
                _ => {}
            }
        }
        Ok(Ok(Spot { frame: frame.into(), in_frame, in_tab: point }))
    }
}
