//! Attaches to workers, and knows whether they could still act by themselves.

use std::time::Duration;

use abt_scripts::agent::WORKER_WATCHER;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;

use super::context::Context;
use super::overrides::for_new_session;
use super::requests::network_options;
use super::state::{Doing, State, Worker};
use crate::json::text;
use crate::socket::{Event, Socket};

/// The function by which a worker's watcher reports.
const BINDING: &str = "abtWorker";
/// A worker that has not caught up by then is asked again with the next query.
const CATCHING_UP: Duration = Duration::from_millis(250);
const CATCH_UP: &str = "self[Symbol.for('abt.catchUp')]()";

/// Prepares a worker before its script runs.
pub fn attach(socket: &Socket, state: &mut State, event: &Event) {
    let (session, target) = (text(&event.params["sessionId"]), &event.params["targetInfo"]);
    let post = |method, params| socket.post(&session, method, params);
    post("Runtime.enable", json!({}));
    post("Network.enable", network_options());
    for (method, params) in for_new_session(state) {
        post(method, params);
    }
    if target["type"] == "service_worker" || event.params["waitingForDebugger"] != true {
        state.traces.rule_out(format!("another {}", text(&target["type"])));
    } else {
        // A worker gets most of its globals, such as `setTimeout`, only just before its script runs.
        post("Debugger.enable", json!({}));
        post("Debugger.setInstrumentationBreakpoint", json!({ "instrumentation": "beforeScriptExecution" }));
    }
    if !state.traces.is_on_origin {
        state.traces.rule_out("a worker that starts after its page has gone");
    }
    state.workers.insert(session, Worker { script: text(&target["url"]), doing: None });
}

pub fn hear(socket: &Socket, state: &mut State, event: &Event) {
    let params = &event.params;
    let has_ended = event.method == "Target.detachedFromTarget";
    let session = if has_ended { params["sessionId"].as_str().unwrap_or_default() } else { &event.session };
    let Some(worker) = state.workers.get_mut(session) else { return };
    let doing = match event.method.as_str() {
        "Debugger.paused" => return install_watcher(socket, session),
        "Runtime.bindingCalled" => Doing::deserialize(&params["payload"]).unwrap_or_default(),
        // The watcher cannot see `import()`.
        "Network.requestWillBeSent"
            if params["type"] != "EventSource" && params["request"]["url"] != *worker.script =>
        {
            Doing::Busy
        }
        _ if has_ended => worker.doing.unwrap_or_default(),
        _ => return,
    };
    worker.doing = worker.doing.max(Some(doing));
    if doing == Doing::Busy {
        state.traces.rule_out("a worker that may do more than answer messages");
    }
}

fn install_watcher(socket: &Socket, session: &str) {
    let post = |method, params| socket.post(session, method, params);
    post("Runtime.addBinding", json!({ "name": BINDING }));
    post("Runtime.evaluate", json!({ "expression": format!("void {WORKER_WATCHER}"), "silent": true }));
    // This also lets the worker go on.
    post("Debugger.disable", json!({}));
}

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
