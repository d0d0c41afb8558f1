//! What the browser is loading for its pages, such as the code of the next view. A page cannot see that itself.

use std::collections::HashMap;

use abt_scripts::agent::{Resource, ResourceKind};
use abt_scripts::bounds::OPEN_ENDED;
use tokio::time::Instant;

const MOST_REPORTED: usize = 20;

pub struct Load {
    pub kind: ResourceKind,
    pub url: String,
    /// The frame that it is for.
    pub frame: String,
    pub since: Instant,
    /// When the reply began, of a frame's document that has yet to tell its page that it has loaded.
    replied: Option<Instant>,
}

/// By request id.
#[derive(Default)]
pub struct Loads(HashMap<String, Load>);

impl Loads {
    pub fn started(&mut self, request: &str, kind: ResourceKind, url: &str, frame: &str) {
        let url = url.split(['?', '#']).next().unwrap_or_default().into();
        let load = Load { kind, url, frame: frame.into(), since: Instant::now(), replied: None };
        self.0.insert(request.into(), load);
    }

    pub fn ended(&mut self, request: &str) {
        self.0.remove(request);
    }

    /// For a browser that tells of a document's reply well before the page around its frame hears of it. The
    /// document counts until it has loaded, which a download or a refused frame never does, so not for long.
    pub fn document_replied(&mut self, request: &str, frame: &str) {
        let document = self.0.remove(request);
        self.forget(frame);
        self.0.extend(document.map(|load| (request.into(), Load { replied: Some(Instant::now()), ..load })));
    }

    pub fn document_settled(&mut self, frame: &str) {
        self.0.retain(|_, load| load.frame != frame || load.replied.is_none());
    }

    /// Browsers do not always tell of the end of what a document was loading when it went.
    pub fn forget(&mut self, frame: &str) {
        self.0.retain(|_, load| load.frame != frame);
    }

    /// Scripts and frames first, and then the oldest.
    pub fn report(&self, counts: impl Fn(&Load) -> bool) -> Vec<Resource> {
        let is_open = |load: &Load| load.replied.is_none_or(|at| at.elapsed() < OPEN_ENDED);
        let mut loads: Vec<_> = self.0.iter().filter(|(_, load)| is_open(load) && counts(load)).collect();
        loads.sort_by_key(|(_, load)| (load.kind == ResourceKind::Other, load.since));
        let resource = |(id, load): (&String, &Load)| Resource {
            id: id.clone(),
            kind: load.kind,
            url: load.url.clone(),
            age: load.since.elapsed().as_secs_f64() * 1000.0,
        };
        loads.into_iter().take(MOST_REPORTED).map(resource).collect()
    }
}
