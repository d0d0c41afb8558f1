//! The rows that can still fail when their case ends, and how they came out.

use std::sync::Arc;

use abt_scripts::agent::Wait;
use futures_util::future::BoxFuture;

use super::Page;
use super::query::Question;
use super::wait::{Attempt, Stop};
use crate::standing::{AHEAD_OF_REPLY, CheckId};
use crate::{Error, ErrorKind, Result};

const LATE: &str = "The check held at first, and then the rest of the action's work made it untrue. (At the end of a case, that work's timers are run early.) If that is right, add a row that checks the new state.";

/// A check of what lies outside the documents, such as the console. It is made again when the case ends.
pub struct Recheck {
    pub id: CheckId,
    /// A later check of the same takes its place.
    topic: String,
    judge: Arc<dyn Fn(Page) -> BoxFuture<'static, Result<()>> + Send + Sync>,
}

impl Page {
    /// Judges something outside the documents until it holds. It stands until the next action.
    pub(crate) async fn check_outside<F: Future<Output = Attempt<()>> + Send + 'static>(
        &self,
        topic: String,
        attempt: impl Fn(Page) -> F + Send + Sync + 'static,
    ) -> Result<()> {
        self.until(|| async {
            self.query(Question::after(Wait::Rest)).await?;
            attempt(self.clone()).await
        })
        .await?;
        let mut notes = self.notes();
        notes.rechecks.retain(|earlier| earlier.topic != topic);
        if !self.timeout.is_zero() {
            let judge = move |page: Page| -> BoxFuture<'static, Result<()>> {
                let attempt = attempt(page);
                Box::pin(async {
                    match attempt.await {
                        Err(Stop::Wait(error) | Stop::Fault(crate::backend::Fault::Failed(error))) => {
                            Err(error)
                        }
                        _ => Ok(()),
                    }
                })
            };
            let id = notes.add_standing_row();
            notes.rechecks.push(Recheck { id, topic, judge: Arc::new(judge) });
        }
        Ok(())
    }

    /// The checks that have begun to stand since the last call.
    pub fn take_standing_checks(&self) -> Vec<CheckId> {
        std::mem::take(&mut self.notes().new_standing)
    }

    /// The standing checks that their action's work made untrue. [`end_case`](Self::end_case) settles them.
    pub fn take_failed_checks(&self) -> Vec<(CheckId, Error)> {
        std::mem::take(&mut self.notes().failed_checks)
    }

    pub(super) async fn conclude_checks(&self) {
        let (mut failed, rechecks) = {
            let mut notes = self.notes();
            (notes.standing.take_failed(), std::mem::take(&mut notes.rechecks))
        };
        for Recheck { id, judge, .. } in rechecks.into_iter().filter(|_| !self.is_broken()) {
            failed.extend(judge(self.clone()).await.err().map(|error| (id, error)));
        }
        let late = |(id, mut error): (CheckId, Error)| {
            if !matches!(error.kind, ErrorKind::Missing | ErrorKind::Control) {
                error.kind = ErrorKind::Mismatch;
            }
            (id, if error.hint.as_deref() == Some(AHEAD_OF_REPLY) { error } else { error.with_hint(LATE) })
        };
        let unmet = if self.is_broken() { vec![] } else { self.unmet_rules() };
        self.notes().failed_checks = failed.into_iter().map(late).chain(unmet).collect();
    }
}
