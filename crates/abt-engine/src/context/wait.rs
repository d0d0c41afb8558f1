//! Waiting, for words that look beside the page or judge it in a way of their own.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Context;
use crate::error::Result;

const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
const TIMEOUT_IS_OVER: &str = "the timeout was over";

impl Context {
    /// Waits for the answers to what the last action on the page has sent. Without an open browser it does nothing.
    pub async fn settle(&self) -> Result {
        match self.page_if_open() {
            Some(page) => Ok(page.resting_url().await.map(drop)?),
            None => Ok(()),
        }
    }

    /// Settles, and makes the attempt again for as long as it fails, up to the timeout. It then gives the last
    /// failure. An error that is no failure ends it at once.
    pub async fn until<T, F: Future<Output = Result<T>>>(&self, mut attempt: impl FnMut() -> F) -> Result<T> {
        self.settle().await?;
        let (began, mut attempts, mut obstacle) = (Instant::now(), 0, None);
        loop {
            // An attempt that began in time may have looked too early.
            let is_last = began.elapsed() >= self.timeout;
            attempts += 1;
            match attempt().await {
                Err(error) if error.is_failure() && !is_last => {
                    obstacle.get_or_insert_with(|| error.0.problem.message.clone());
                    self.pause(began).await;
                }
                mut result => {
                    let Some(obstacle) = obstacle else { return result };
                    let failure = result.as_mut().err().filter(|error| error.is_failure());
                    let why = if failure.is_some() { TIMEOUT_IS_OVER } else { "that had changed" };
                    self.note_pause(format!("a change (\"{obstacle}\")"), began.elapsed(), why);
                    let seconds = began.elapsed().as_secs_f64();
                    let tries = format!("It was tried {attempts} times in {seconds:.1} s.");
                    failure.into_iter().for_each(|error| error.0.problem.waited_for.push(tries.clone()));
                    return result;
                }
            }
        }
    }

    /// Settles, and makes the attempt again and again for the whole timeout, unless it fails. That is for a negative
    /// check of something that may still be on its way.
    pub async fn throughout<F: Future<Output = Result>>(&self, mut attempt: impl FnMut() -> F) -> Result {
        self.settle().await?;
        let began = Instant::now();
        while began.elapsed() < self.timeout {
            attempt().await?;
            self.pause(began).await;
        }
        self.note_pause("anything that might still come".into(), began.elapsed(), TIMEOUT_IS_OVER);
        attempt().await
    }

    /// Lets a fixed time pass. A replay shows what the page did meanwhile.
    pub async fn sleep(&self, time: Duration) {
        let copy = || async {
            if let Some(page) = self.browser.if_open() {
                page.copy_for_replay().await;
            }
        };
        futures_util::future::join(copy(), sleep(time)).await;
        self.note_pause("a fixed time".into(), time, "that was over");
        copy().await;
    }

    async fn pause(&self, began: Instant) {
        let waited = began.elapsed();
        sleep((waited / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE).min(self.timeout.saturating_sub(waited)))
            .await;
    }
}
