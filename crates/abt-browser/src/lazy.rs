//! Scripts that input has called for, such as the code of the next view. The page itself cannot see them load.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;
use url::Url;

/// A script that starts to load this soon after input follows from it.
const CAUSE_WINDOW: Duration = Duration::from_millis(500);
const OWN_BOUND: Duration = Duration::from_secs(10);
/// Another host's script may be an advertisement's, which must not hold a step up for long.
const FOREIGN_BOUND: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct LazyScripts {
    last_input: Option<Instant>,
    /// By request id.
    deadlines: HashMap<String, Instant>,
}

impl LazyScripts {
    pub fn note_input(&mut self) {
        self.last_input = Some(Instant::now());
    }

    pub fn started(&mut self, request: &str, script_url: &str, page_url: &str) {
        if self.last_input.is_some_and(|at| at.elapsed() < CAUSE_WINDOW) {
            let host = |url| Url::parse(url).ok().and_then(|url| url.host_str().map(String::from));
            let bound = if host(script_url) == host(page_url) { OWN_BOUND } else { FOREIGN_BOUND };
            self.deadlines.insert(request.into(), Instant::now() + bound);
        }
    }

    pub fn ended(&mut self, request: &str) {
        self.deadlines.remove(request);
    }

    /// When the first of those that are still loading runs out of time.
    pub fn awaited_until(&self) -> Option<Instant> {
        self.deadlines.values().copied().filter(|until| *until > Instant::now()).min()
    }
}
