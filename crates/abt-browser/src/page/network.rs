//! Fake and delayed replies, going offline, and the requests that a case has sent.

use std::time::Duration;

use abt_scripts::agent::Wait;
use serde_json::Value;

use super::Page;
use super::query::Question;
use super::wait::Stop;
use crate::backend::{Conditions, Fault};
use crate::standing::CheckId;
use crate::traffic::{AddressPattern, Body, Effect, Rule, Sent, SentRequest, Traffic, without_query};
use crate::{Error, Result, locked};

const SERVICE_WORKERS: &str = "Firefox cannot change the network for a page that a service worker serves. Use Chrome or Edge, or turn its preference `dom.serviceWorkers.enabled` off.";
const MOST_LISTED: usize = 20;
/// A longer body is left out of a message. To cut it could cut a secret, which is masked only when it is whole.
const LONGEST_SHOWN: usize = 2000;

/// The last ones, each once.
fn listing(sent: &Sent, line: impl Fn(&SentRequest) -> Option<String>) -> Option<String> {
    let (mut lines, mut more) = (Vec::<String>::new(), sent.forgotten);
    for line in sent.all().filter_map(line) {
        lines.retain(|earlier| *earlier != line);
        lines.push(line);
        if lines.len() > MOST_LISTED {
            lines.remove(0);
            more += 1;
        }
    }
    if more > 0 && !lines.is_empty() {
        lines.insert(0, format!("({more} earlier requests)"));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn all_addresses(sent: &Sent, name: impl Fn(&str) -> &str) -> String {
    let line = |request: &SentRequest| Some(format!("{} {}", request.method, name(&request.url)));
    listing(sent, line).unwrap_or("no request".into())
}

fn with_body(SentRequest { method, url, body, .. }: &SentRequest) -> String {
    match body {
        Body::None => format!("{method} {url} with no body"),
        Body::Text(text) if text.len() <= LONGEST_SHOWN => format!("{method} {url} with {text}"),
        Body::Text(text) => format!("{method} {url} with a body of {} bytes", text.len()),
        Body::Unread | Body::Unreadable => {
            format!("{method} {url} with a body that is over 1 MB, or that the browser does not tell")
        }
    }
}

fn unmet(rule: &Rule, sent: &Sent) -> Error {
    let what = if matches!(rule.effect, Effect::Fake { .. }) { "fake" } else { "delay" };
    if rule.is_escaped {
        let message = format!("The browser let a request past this {what}.");
        return Error::mismatch(message, format!("a {what}"), "the real reply").with_hint(SERVICE_WORKERS);
    }
    let message = format!("No request met this {what}, so the case did not test what it says.");
    Error::mismatch(message, format!("a request to {}", rule.address), all_addresses(sent, without_query))
        .with_hint(
            "Put the row before the one that causes the request, and check its address. `*` is any text.",
        )
}

impl Page {
    pub(super) fn conditions(&self, what: &str) -> Result<&dyn Conditions> {
        self.backend.conditions().ok_or_else(|| {
            Error::action(format!("A browser that is driven by plain WebDriver alone cannot {what}."))
                .with_hint("Use Firefox, or Chrome or Edge without the setting `plain-webdriver`.")
        })
    }

    /// The default in a browser that does not tell of its traffic.
    pub(crate) fn with_traffic<T: Default>(&self, work: impl FnOnce(&mut Traffic) -> T) -> T {
        self.backend
            .conditions()
            .map(|conditions| work(&mut locked(&conditions.traffic())))
            .unwrap_or_default()
    }

    /// What earlier rows have set going is still under the old conditions.
    pub(super) async fn before_change(&self, acts: bool) -> Result<()> {
        let goes_ahead = !acts || self.notes().is_ahead;
        self.until(|| async {
            if self.notes().navigated {
                self.query(Question { acts, goes_ahead, ..Question::after(Wait::Leave) }).await?;
            }
            Ok(())
        })
        .await
    }

    /// Answers the requests to an address in the server's place, until the case ends. The latest fake for an address
    /// wins. One that no request meets is among the case's [failed checks](Self::take_failed_checks).
    pub async fn fake_reply(&self, address: AddressPattern, body: &str, status: u16) -> Result<()> {
        self.add_rule("fake a reply", address, Effect::Fake { status, body: body.into() }).await
    }

    /// Holds each reply from an address back, until the case ends. It too must meet a request.
    pub async fn delay_reply(&self, address: AddressPattern, time: Duration) -> Result<()> {
        self.add_rule("delay a reply", address, Effect::Delay(time)).await
    }

    async fn add_rule(&self, what: &str, address: AddressPattern, effect: Effect) -> Result<()> {
        let conditions = self.conditions(what)?;
        self.before_change(false).await?;
        let id = self.notes().add_standing_row();
        locked(&conditions.traffic()).rules.push(Rule {
            id,
            address,
            effect,
            is_met: false,
            is_escaped: false,
        });
        Ok(conditions.apply_traffic().await?)
    }

    /// The browser is online again when the case ends.
    pub async fn set_offline(&self, is_offline: bool) -> Result<()> {
        let conditions = self.conditions("go offline or online")?;
        self.before_change(true).await?;
        if is_offline && !conditions.has_service_workers_offline() {
            let is_served =
                self.backend.evaluate(&[], "!!navigator.serviceWorker?.controller", self.timeout).await;
            if is_served.is_ok_and(|is_served| is_served == true) {
                return Err(Error::action(
                    "Offline, this browser would cut the page off from its service worker too.",
                )
                .with_hint(SERVICE_WORKERS));
            }
        }
        locked(&conditions.traffic()).is_offline = is_offline;
        conditions.apply_traffic().await?;
        // The page hears of it a moment later.
        let has_heard = || async {
            match self.backend.evaluate(&[], "navigator.onLine", self.timeout).await {
                Ok(Value::Bool(true)) if is_offline => {
                    Err(Stop::Retry(Error::action("The page is still online.")))
                }
                Ok(Value::Bool(false)) if !is_offline => {
                    Err(Stop::Retry(Error::action("The page is still offline.")))
                }
                Err(Fault::Failed(error)) => Err(error.into()),
                _ => Ok(()),
            }
        };
        self.until(has_heard).await
    }

    /// What the case's pages have sent so far, oldest first. The bodies that no check has needed may be unread.
    pub fn sent_requests(&self) -> Vec<SentRequest> {
        self.with_traffic(|traffic| traffic.sent.all().cloned().collect())
    }

    pub(crate) fn forget_requests(&self) {
        self.with_traffic(|traffic| traffic.sent = Sent::default());
    }

    /// Waits until a page of the case has sent such a request.
    pub async fn check_request_sent(
        &self,
        method: &str,
        address: &AddressPattern,
        text: Option<&str>,
    ) -> Result<()> {
        let conditions = self.conditions("tell which requests it sends")?;
        let traffic = conditions.traffic();
        let is_meant = |request: &SentRequest| {
            request.method.eq_ignore_ascii_case(method) && address.matches(&request.url)
        };
        let attempt = || async {
            self.query(Question { goes_ahead: true, ..Question::after(Wait::Leave) }).await?;
            let is_unread =
                |request: &&SentRequest| text.is_some() && request.body == Body::Unread && is_meant(request);
            let unread: Vec<_> = locked(&traffic).sent.all().filter(is_unread).cloned().collect();
            for request in unread {
                let body = conditions.body_of(&request).await;
                locked(&traffic).sent.set_body(&request.id, &body);
            }
            let sent = &mut locked(&traffic).sent;
            let fits = |request: &SentRequest| {
                is_meant(request) && text.is_none_or(|text| request.body.contains(text))
            };
            if sent.check(fits) {
                return Ok(());
            }
            let expected =
                format!("{method} {address}{}", text.map(|text| format!(" with {text}")).unwrap_or_default());
            Err(Stop::Wait(match listing(sent, |request| is_meant(request).then(|| with_body(request))) {
                Some(bodies) if sent.all().any(fits) => Error::mismatch(
                    "The request has not been sent again since it was checked.",
                    expected,
                    bodies,
                ),
                Some(bodies) => {
                    Error::mismatch("The request was sent, but not with this text.", expected, bodies)
                }
                None => {
                    Error::mismatch("No such request was sent.", expected, all_addresses(sent, |url| url))
                }
            }))
        };
        // The bodies that were sent on the way would be repeated there.
        self.until(attempt).await.map_err(|mut error| {
            error.waited_for.clear();
            error
        })
    }

    /// For a case that has ended with an error before it came to their requests.
    pub fn excuse_unmet_rules(&self) {
        self.with_traffic(|traffic| traffic.rules.iter_mut().for_each(|rule| rule.is_met = true));
    }

    pub(super) fn has_unmet_rules(&self) -> bool {
        self.with_traffic(|traffic| traffic.rules.iter().any(|rule| !rule.is_met))
    }

    /// The page may yet send by itself what a rule is for.
    pub(super) async fn await_unmet_rules(&self) {
        let are_met = || async {
            if self.has_unmet_rules() {
                Err(Stop::Wait(Error::action("A rule has met no request.")))
            } else {
                Ok(())
            }
        };
        if self.has_unmet_rules() {
            let _ = self.until(are_met).await;
        }
    }

    pub(super) fn unmet_rules(&self) -> Vec<(CheckId, Error)> {
        self.with_traffic(|Traffic { rules, sent, .. }| {
            rules
                .iter()
                .filter(|rule| !rule.is_met || rule.is_escaped)
                .map(|rule| (rule.id, unmet(rule, sent)))
                .collect()
        })
    }

    pub(super) async fn restore_network(&self) -> Result<()> {
        match self.backend.conditions() {
            Some(conditions) if self.with_traffic(Traffic::end_case) && !self.is_broken() => {
                Ok(conditions.apply_traffic().await?)
            }
            _ => Ok(()),
        }
    }
}
