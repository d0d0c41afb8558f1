//! What a case has asked of the network, and what its pages have sent. It knows no browser.

mod address;
mod fake;
mod sent;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use abt_scripts::agent::Delay;
use tokio::sync::watch;
use tokio::time::Instant;

pub use self::address::{AddressPattern, without_query};
pub use self::fake::{FakeReply, MARK, Request};
pub use self::sent::{Body, LONGEST_BODY, Sent, SentRequest};
use crate::replay::Activity;
use crate::standing::CheckId;

pub type SharedTraffic = Arc<Mutex<Traffic>>;

pub enum Effect {
    Fake { status: u16, body: String },
    Delay(Duration),
}

pub struct Rule {
    /// Names its row.
    pub id: CheckId,
    pub address: AddressPattern,
    pub effect: Effect,
    /// A request has matched it, even if a later rule won.
    pub is_met: bool,
    /// A request that matched it has had its reply all the same.
    pub is_escaped: bool,
}

#[derive(Default)]
pub struct Traffic {
    /// Oldest first.
    pub rules: Vec<Rule>,
    pub is_offline: bool,
    pub sent: Sent,
    /// None unless a replay is being kept.
    pub activity: Option<Activity>,
    held_until: Option<Instant>,
    /// Replacing it lets the held replies go.
    holding: watch::Sender<()>,
}

impl Traffic {
    fn matching<'a>(&'a self, url: &'a str) -> impl Iterator<Item = &'a Effect> {
        let rules = self.rules.iter().rev().filter(|_| !self.is_offline);
        rules.filter(|rule| rule.address.matches(url)).map(|rule| &rule.effect)
    }

    /// The reply to give in the server's place, to a request that is about to be sent.
    pub fn meet(&mut self, request: &Request) -> Option<FakeReply> {
        for rule in self.rules.iter_mut().filter(|_| !self.is_offline && !request.is_preflight()) {
            rule.is_met |= rule.address.matches(request.url);
        }
        self.matching(request.url).find_map(|effect| match effect {
            Effect::Fake { status, body } => Some(FakeReply::to(request, *status, body)),
            Effect::Delay(_) => None,
        })
    }

    pub fn note_escape(&mut self, url: &str) {
        let meant = self.rules.iter_mut().rfind(|rule| rule.address.matches(url));
        meant.into_iter().for_each(|rule| (rule.is_met, rule.is_escaped) = (true, true));
    }

    pub fn is_faked(&self, url: &str) -> bool {
        self.matching(url).any(|effect| matches!(effect, Effect::Fake { .. }))
    }

    pub fn delay_of(&self, request: &Request) -> Option<Duration> {
        self.matching(request.url).find_map(Effect::delay).filter(|_| !request.is_preflight())
    }

    /// Ends when the reply to the request may go on. None if it may at once.
    pub fn hold(&mut self, request: &Request) -> Option<impl Future<Output = ()> + Send + use<>> {
        let until = Instant::now() + self.delay_of(request)?;
        self.held_until = self.held_until.max(Some(until));
        let mut holding = self.holding.subscribe();
        Some(async move { drop(tokio::time::timeout_at(until, holding.changed()).await) })
    }

    pub fn is_holding(&self) -> bool {
        self.held_until.is_some_and(|until| until > Instant::now())
    }

    pub fn longest_delay(&self) -> Duration {
        self.rules.iter().filter_map(|rule| rule.effect.delay()).max().unwrap_or_default()
    }

    /// The latest first.
    pub fn delays(&self) -> Vec<Delay> {
        let delay = |rule: &Rule| {
            Some(Delay {
                pattern: rule.address.regex().into(),
                ms: rule.effect.delay()?.as_secs_f64() * 1000.0,
            })
        };
        self.rules.iter().rev().filter_map(delay).collect()
    }

    /// What a page tries while it is offline is not sent.
    pub fn note(&mut self, request: SentRequest) {
        if !self.is_offline && request.url.starts_with("http") {
            self.sent.add(request);
        }
    }

    pub fn is_changed(&self) -> bool {
        self.is_offline || !self.rules.is_empty()
    }

    /// Puts the network back as it was, and gives whether the browser has to be told.
    pub fn end_case(&mut self) -> bool {
        let old = std::mem::take(self);
        let was_changed = old.is_changed();
        (self.sent, self.activity) = (old.sent, old.activity);
        was_changed
    }
}

impl Effect {
    fn delay(&self) -> Option<Duration> {
        if let Self::Delay(time) = self { Some(*time) } else { None }
    }
}
