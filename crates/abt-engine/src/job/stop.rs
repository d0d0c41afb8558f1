//! The ways in which a run ends early.

use std::convert::Infallible;
use std::time::Duration;

use abt_journal::Ending;
use tokio::sync::watch;

/// How long `after each` and `final` get once the steps have been stopped.
const GRACE: Duration = Duration::from_secs(30);

/// What no longer runs. Each level includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    #[default]
    Nothing,
    NewCases,
    Steps,
    Teardowns,
}

/// Its clones stop the same run.
#[derive(Clone, Default)]
pub struct Stop(watch::Sender<(Level, Ending)>);

impl Stop {
    /// The first call stops the running steps and leaves time for teardowns. The second cuts those short.
    pub fn interrupt(&self) {
        let level = if self.ending() == Ending::Interrupted { Level::Teardowns } else { Level::Steps };
        self.0.send_modify(|state| *state = (state.0.max(level), Ending::Interrupted));
    }

    pub(crate) fn abort(&self, reason: String) {
        self.raise(Level::Steps, Ending::Aborted { reason });
    }

    /// Lets the running cases finish, so that each reports the cause in its own words.
    pub(crate) fn abort_later(&self, reason: String) {
        self.raise(Level::NewCases, Ending::Aborted { reason });
    }

    pub(crate) fn start_no_more(&self, reason: String) {
        self.raise(Level::NewCases, Ending::Stopped { reason });
    }

    /// For a run that came to its limit of failures only when there was nothing left to start.
    pub(crate) fn take_back_limit(&self) {
        self.0.send_modify(|state| {
            if matches!(state, (Level::NewCases, Ending::Stopped { .. })) {
                state.1 = Ending::Completed;
            }
        });
    }

    fn raise(&self, level: Level, ending: Ending) {
        self.0.send_modify(|(reached, cause)| {
            *reached = level.max(*reached);
            if matches!(
                (&cause, &ending),
                (Ending::Completed, _) | (Ending::Stopped { .. }, Ending::Aborted { .. })
            ) {
                *cause = ending;
            }
        });
    }

    pub(crate) fn ending(&self) -> Ending {
        self.0.borrow().1.clone()
    }

    /// Why the run is stopping, if it is.
    pub(crate) fn reason(&self) -> Option<String> {
        match self.ending() {
            Ending::Completed => None,
            Ending::Interrupted => Some("the run was interrupted".into()),
            Ending::Stopped { reason } => Some(reason),
            Ending::Aborted { .. } => Some("the run could not go on".into()),
        }
    }

    pub(crate) async fn reached(&self, level: Level) {
        self.0.subscribe().wait_for(|state| state.0 >= level).await.ok();
    }

    /// Watches over the run's time limit and the teardowns' grace.
    pub(crate) async fn keep_time(&self, limit: Option<Duration>) -> Infallible {
        let limit = limit.unwrap_or(Duration::MAX);
        if tokio::time::timeout(limit, self.reached(Level::Steps)).await.is_err() {
            self.raise(
                Level::Steps,
                Ending::Stopped { reason: format!("the run's time limit of {limit:?} was reached") },
            );
        }
        tokio::time::sleep(GRACE).await;
        self.0.send_modify(|state| state.0 = Level::Teardowns);
        std::future::pending().await
    }
}
