//! Attaches to workers, and knows whether they could still act by themselves.

use abt_scripts::agent::WORKER_WATCHER;
use serde::Deserialize;
use serde_json::json;

use super::overrides::for_new_session;
use super::requests::network_options;
use super::state::{Doing, State, Worker};
use crate::json::text;
use crate::socket::{Event, Socket};

/// The function by which a worker's watcher reports.
const BINDING: &str = "abtWorker";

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
