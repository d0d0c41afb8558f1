//! What is known about one browser context, kept up to date from its events.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use abt_scripts::agent::{Ending, Waited};
use abt_scripts::bounds::{AGAIN, NAVIGATION_START};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::happenings::Observation;
use super::traces::Traces;
use crate::backend::{DocumentResponse, LOAD_LIMIT, LogEntry, Login, Screen};
use crate::identity::Identity;
use crate::loading::Loads;
use crate::sites::Sites;
use crate::traffic::SharedTraffic;
use crate::{Region, locked};

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Lost,
    Crashed,
    Hung,
    /// The case has ended, and its tab has gone to another.
    HandedOn,
}

pub struct Navigation {
    pub since: Instant,
    pub url: String,
    pub started: bool,
    /// A link, form or script of the application asked for it.
    pub asked: bool,
}

#[derive(Default)]
pub struct Frame {
    pub tab: String,
    pub session: String,
    /// The unique ids of the execution contexts: the page's own, and the agent's.
    pub main_world: Option<String>,
    pub agent_world: Option<String>,
    /// The latter by the number that some commands want.
    pub agent_context: Option<u64>,
    pub navigation: Option<Navigation>,
    pub response: Option<DocumentResponse>,
    pub has_navigated: bool,
}

pub struct Worker {
    /// Its address.
    pub script: String,
    /// None until its watcher runs.
    pub doing: Option<Doing>,
}

/// The most that a worker could be doing by itself.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Doing {
    Idle,
    /// To an event stream, which ends with it.
    Listening,
    #[default]
    Busy,
}

pub struct Dialog {
    pub session: String,
    pub text: String,
    pub default_answer: String,
    pub asks_to_leave: bool,
}

#[derive(Default)]
pub struct State {
    /// Target ids, oldest first. A tab's id is also that of its top frame.
    pub tabs: Vec<String>,
    /// The tabs that have been current, the current one last.
    pub visited: Vec<String>,
    /// The tab that each DevTools session belongs to.
    pub sessions: HashMap<String, String>,
    pub frames: HashMap<String, Frame>,
    pub sites: Sites,
    /// The frame that each frame element holds, by the agent's id for the element.
    pub frame_ids: HashMap<String, String>,
    /// The method and address of each request that is under way.
    pub requests: HashMap<String, String>,
    /// Those that the tab's document has yet to hear the end of.
    pub open_requests: HashSet<String>,
    pub ended_requests: u64,
    pub dialog: Option<Dialog>,
    pub failure: Option<Failure>,
    pub screen: Screen,
    /// The width and height that a page may take on a real screen.
    pub room: Option<(u32, u32)>,
    /// Nothing has needed the pixels of this context's pages yet.
    pub is_undrawn: bool,
    pub log: Vec<LogEntry>,
    pub loads: Loads,
    /// By their sessions.
    pub workers: HashMap<String, Worker>,
    pub login: Option<Login>,
    /// The requests that have been given it.
    pub logged_in: HashSet<String>,
    /// Every request is answered with an empty page.
    pub is_faking: bool,
    pub traffic: SharedTraffic,
    pub identity: Identity,
    pub region: Region,
    /// Gives a new document the clock that a row has set.
    pub clock_script: Option<String>,
    /// The identifiers of the case's own scripts for later pages. One that the browser has yet to tell is null, which
    /// fails a cleaning.
    pub added_scripts: Vec<Value>,
    pub traces: Traces,
    pub observation: Option<Observation>,
    /// How many cases have been cleaned away.
    pub cleanings: u32,
    /// What cleaning has to come back to. None in a browser whose contexts are not reused.
    pub looks_when_new: Option<Value>,
}

impl State {
    pub fn current_tab(&self) -> Option<&String> {
        self.visited.last().or(self.tabs.first())
    }

    pub fn is_unused_tab(&self, id: &String) -> bool {
        let is_empty = self.frames.get(id).is_some_and(|frame| !frame.has_navigated);
        is_empty && self.tabs.contains(id) && !self.visited.contains(id)
    }

    /// None for a frame that the page loads by itself, which is a resource like any other.
    fn bound(&self, id: &str, navigation: &Navigation) -> Option<Instant> {
        let is_awaited = navigation.asked || self.tabs.iter().any(|tab| tab == id);
        is_awaited.then(|| navigation.since + if navigation.started { LOAD_LIMIT } else { NAVIGATION_START })
    }

    pub fn is_navigating(&self, id: &str) -> bool {
        let navigation = self.frames.get(id).and_then(|frame| frame.navigation.as_ref());
        navigation
            .and_then(|navigation| self.bound(id, navigation))
            .is_some_and(|until| until > Instant::now())
    }

    /// Drops the navigations that have run out of time, but for a tab's own, which is an error. Tells of those that
    /// have held the step since it `began`.
    pub fn give_up_navigations(&mut self, given_up: &[String], began: Instant) -> Vec<Waited> {
        let overdue = |(id, frame): (&String, &Frame)| {
            let navigation =
                frame.navigation.as_ref().filter(|each| !(each.started && self.tabs.contains(id)))?;
            let (until, age) = (self.bound(id, navigation)?, navigation.since.elapsed());
            let address = navigation.url.split(['?', '#']).next().unwrap_or_default();
            let (what, key) =
                (format!("the page {address}"), format!("page {address} {}", navigation.started));
            let is_known = given_up.contains(&key) && age > AGAIN;
            let waited = Waited { what, ms: age.as_secs_f64() * 1000.0, ending: Ending::GivenUp, key };
            (is_known || until <= Instant::now())
                .then(|| (id.clone(), Some(waited).filter(|_| !is_known && until > began)))
        };
        let overdue: Vec<_> = self.frames.iter().filter_map(overdue).collect();
        for (id, _) in &overdue {
            self.frames.entry(id.clone()).and_modify(|frame| frame.navigation = None);
        }
        overdue.into_iter().filter_map(|(_, waited)| waited).collect()
    }

    /// When the first of the current tab's navigations runs out of time.
    pub fn navigating_until(&self) -> Option<Instant> {
        let frames = self.frames.iter().filter(|(_, frame)| Some(&frame.tab) == self.current_tab());
        let bounds = frames.filter_map(|(id, frame)| self.bound(id, frame.navigation.as_ref()?));
        bounds.filter(|until| *until > Instant::now()).min()
    }
}

pub struct Shared {
    pub id: String,
    pub state: Mutex<State>,
    pub changed: Notify,
}

impl Shared {
    pub async fn until<T>(&self, mut test: impl FnMut(&State) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = test(&locked(&self.state)) {
                return found;
            }
            changed.await;
        }
    }
}
