//! Asks the workers whether they have anything under way.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use super::context::Context;
use super::state::Doing;

/// A worker that has not caught up by then is asked again with the next query.
const CATCHING_UP: Duration = Duration::from_millis(250);
const CATCH_UP: &str = "self[Symbol.for('abt.catchUp')]()";

impl Context {
    /// Whether all are idle, once they have dealt with the messages that they have been sent.
    pub(super) async fn ask_workers(&self) -> bool {
        let are_idle = || self.state().workers.values().all(|worker| worker.doing == Some(Doing::Idle));
        if !are_idle() {
            return false;
        }
        let sessions: Vec<_> = self.state().workers.keys().cloned().collect();
        let params = json!({ "expression": CATCH_UP, "awaitPromise": true, "silent": true });
        let asked = sessions.iter().map(|session| self.send(session, "Runtime.evaluate", params.clone()));
        let answers = tokio::time::timeout(CATCHING_UP, join_all(asked)).await;
        answers.is_ok_and(|answers| answers.iter().all(Result::is_ok)) && are_idle()
    }
}
