//! The one loop that repeats a step until it can be done.

use std::time::Duration;

use abt_scripts::agent::{AwaitChange, StopLoading};
use tokio::time::{Instant, sleep};

use super::Page;
use crate::backend::{Fault, LOAD_LIMIT};
use crate::{Error, ErrorKind, Result};

/// Input that missed is tried again for this long, even under a shorter timeout.
const RETRY_GRACE: Duration = Duration::from_secs(3);
const MOST_REASONS: usize = 12;
/// The time in which replies are held back does not count, up to so many delays in a row. A poll's have no end.
const MOST_DELAYS: u32 = 4;

/// Why an attempt did not finish.
pub enum Stop {
    /// Not yet. This is the step's error if the timeout ends first.
    Wait(Error),
    /// The page was ready, and the input missed.
    Retry(Error),
    /// The page is waiting for this, so nothing was judged.
    Unsettled(String),
    Fault(Fault),
}

pub type Attempt<T> = std::result::Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error.into())
    }
}

/// One step's deadline, and its log of what it waited for.
pub struct Waiter<'a> {
    page: &'a Page,
    began: Instant,
    /// The timeout counts from the first time that the page could be judged.
    first_judged: Option<Instant>,
    unsettled_since: Option<Instant>,
    rounds: u32,
    /// Each with the time into the step at which it began.
    reasons: Vec<(Duration, String)>,
    /// What stood in the way when the page was first judged, and whether it still did at the timeout.
    obstacle: Option<(String, bool)>,
}

impl Page {
    pub(crate) fn waiter(&self) -> Waiter<'_> {
        if std::mem::take(&mut self.notes().case_ended) {
            self.notes().log.clear();
            self.forget_requests();
        }
        Waiter {
            page: self,
            began: Instant::now(),
            first_judged: None,
            unsettled_since: None,
            rounds: 0,
            reasons: vec![],
            obstacle: None,
        }
    }

    pub(crate) async fn until<T, F: Future<Output = Attempt<T>>>(
        &self,
        mut attempt: impl FnMut() -> F,
    ) -> Result<T> {
        let mut waiter = self.waiter();
        loop {
            match attempt().await {
                Ok(done) => return Ok(done),
                Err(stop) => waiter.after(stop).await?,
            }
        }
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let Some(((obstacle, is_late), since)) = self.obstacle.take().zip(self.first_judged) else { return };
        let why = if is_late { "the timeout was over" } else { "the page had changed" };
        self.page.note_pause(format!("the page to change (\"{obstacle}\")"), since.elapsed(), why);
    }
}

impl Waiter<'_> {
    /// Waits until another attempt is worth making, or gives the step's error.
    pub async fn after(&mut self, stop: Stop) -> Result<()> {
        self.rounds += 1;
        let timeout = self.page.timeout;
        let waited = self.began.elapsed();
        if self
            .page
            .with_traffic(|traffic| traffic.is_holding() && waited < traffic.longest_delay() * MOST_DELAYS)
        {
            (self.first_judged, self.unsettled_since) = (None, None);
        }
        let waited = match stop {
            Stop::Wait(error) => self.not_yet(error, timeout).await,
            Stop::Retry(error) => self.not_yet(error, timeout.max(RETRY_GRACE)).await,
            Stop::Unsettled(what) => self.unsettled(&what).await,
            Stop::Fault(Fault::Gone | Fault::Unreachable) => self.unsettled("the next page").await,
            Stop::Fault(Fault::Dialog(_)) if self.page.backend.asks_to_leave() => {
                self.page.agree_to_leave().await
            }
            Stop::Fault(Fault::Dialog(text)) => Err(self.page.unanswered(text).await),
            Stop::Fault(fault) => Err(fault.into()),
        };
        waited.map_err(|mut error| {
            error.waited_for = told(&self.reasons, self.began.elapsed());
            error
        })
    }

    async fn not_yet(&mut self, error: Error, limit: Duration) -> Result<()> {
        self.unsettled_since = None;
        let waited = self.first_judged.get_or_insert_with(Instant::now).elapsed();
        self.obstacle.get_or_insert_with(|| (error.message.clone(), false)).1 = waited >= limit;
        if waited >= limit {
            return Err(error);
        }
        self.note(match &error.actual {
            Some(actual) if actual.len() <= 200 => format!("{} It was \"{actual}\".", error.message),
            _ => error.message.clone(),
        });
        // A page that never stops changing is looked at less and less often.
        self.back_off().await;
        let pause =
            (waited / 4).clamp(Duration::from_millis(25), Duration::from_millis(200)).min(limit - waited);
        match self.page.call(&[], &AwaitChange { ms: pause.as_millis() as u64 }).await {
            Err(Fault::Failed(error)) if error.kind == ErrorKind::Broken => Err(error),
            _ => Ok(()),
        }
    }

    async fn unsettled(&mut self, what: &str) -> Result<()> {
        self.note(format!("Waiting for {what}."));
        let waited = self.unsettled_since.get_or_insert_with(Instant::now).elapsed();
        if waited > LOAD_LIMIT.max(self.page.timeout.saturating_mul(2).saturating_add(RETRY_GRACE)) {
            let _ = self.page.call(&[], &StopLoading).await;
            let seconds = waited.as_secs();
            return Err(Error::action(format!(
                "The application did not answer: after {seconds} s the browser was still waiting for {what}."
            )));
        }
        self.back_off().await;
        Ok(())
    }

    async fn back_off(&self) {
        if self.rounds > 2 {
            sleep(Duration::from_millis(u64::from(self.rounds * 2).min(80))).await;
        }
    }

    fn note(&mut self, reason: String) {
        if self.reasons.last().is_some_and(|(_, last)| *last == reason) {
            return;
        }
        if self.reasons.len() == MOST_REASONS {
            self.reasons.remove(2);
            self.reasons[1].1 = "Several other things, one after another.".into();
        }
        let began = if self.reasons.is_empty() { Duration::ZERO } else { self.began.elapsed() };
        self.reasons.push((began, reason));
    }
}

/// Each reason with how long it lasted, which is until the next began or the wait ended.
fn told(reasons: &[(Duration, String)], ended: Duration) -> Vec<String> {
    let ends = reasons.iter().skip(1).map(|(began, _)| *began).chain([ended]);
    let line = |((began, reason), ended): (&(Duration, String), Duration)| match ended.saturating_sub(*began)
    {
        lasted if lasted.as_millis() < 50 => format!("For a moment: {reason}"),
        lasted => format!("For {:.1} s: {reason}", lasted.as_secs_f64()),
    };
    reasons.iter().zip(ends).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reason_is_told_with_how_long_it_lasted() {
        let reasons = [(0, "Hidden."), (20, "Covered."), (1220, "Disabled.")]
            .map(|(ms, reason)| (Duration::from_millis(ms), reason.to_owned()));
        let ended = Duration::from_millis(3020);
        assert_eq!(
            told(&reasons, ended),
            ["For a moment: Hidden.", "For 1.2 s: Covered.", "For 1.8 s: Disabled."]
        );
        assert_eq!(told(&reasons[..1], ended), ["For 3.0 s: Hidden."]);
    }
}
