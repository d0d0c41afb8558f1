//! Turns DevTools events into the state of the context that they belong to.

use std::sync::{Arc, Mutex, Weak};

use abt_scripts::agent::{ResourceKind, SCRIPT, WATCHER};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::time::Instant;

use super::overrides::{for_new_session, region_commands};
use super::requests::{network_options, note_sent, on_fetch};
use super::state::{Dialog, Failure, Frame, Navigation, Shared, State};
use super::traces::{BINDING, REPORTER};
use super::{drawing, panels, sites, workers};
use crate::backend::{DocumentResponse, LEAVE_DIALOG, LogEntry, note};
use crate::content_types::ContentTypes;
use crate::json::{items, text};
use crate::locked;
use crate::scripts::unless_cleaning;
use crate::socket::{Event, Listener, Socket};

pub const WORLD: &str = "abt";

#[derive(Default)]
pub struct Router {
    contexts: Mutex<Vec<Weak<Shared>>>,
    pub content_types: Mutex<ContentTypes>,
}

impl Router {
    pub fn add(&self, context: &Arc<Shared>) {
        let mut contexts = locked(&self.contexts);
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(context));
    }

    /// Moves a context's state to a new owner. The old one is left with no tab, and hears no more.
    pub fn hand_on(&self, old: &Arc<Shared>) -> Arc<Shared> {
        let mut contexts = locked(&self.contexts);
        let ended = State { failure: Some(Failure::HandedOn), ..State::default() };
        let state = Mutex::new(std::mem::replace(&mut *locked(&old.state), ended));
        let new = Arc::new(Shared { id: old.id.clone(), state, changed: Notify::new() });
        contexts.retain(|context| context.strong_count() > 0 && context.as_ptr() != Arc::as_ptr(old));
        contexts.push(Arc::downgrade(&new));
        old.changed.notify_waiters();
        new
    }

    fn contexts(&self) -> Vec<Arc<Shared>> {
        locked(&self.contexts).iter().filter_map(Weak::upgrade).collect()
    }
}

impl Listener for Router {
    fn hear(&self, socket: &Socket, event: Event) {
        super::downloads::hear(socket, &mut locked(&self.content_types), &event);
        let target = &event.params["targetInfo"];
        let session = match event.method.as_str() {
            "Target.detachedFromTarget" => event.params["sessionId"].as_str().unwrap_or_default(),
            _ => &event.session,
        };
        let owns = |context: &Arc<Shared>| {
            let state = locked(&context.state);
            target["browserContextId"] == *context.id
                || state.sessions.contains_key(session)
                || state.workers.contains_key(session)
        };
        // Held to the end, so that no event is lost while a state is handed on.
        let contexts = locked(&self.contexts);
        let owner =
            contexts.iter().filter_map(Weak::upgrade).find(owns).filter(|_| !panels::is_panel(target));
        if let Some(context) = &owner {
            let mut state = locked(&context.state);
            // What comes before is the making of the first tab.
            if state.looks_when_new.is_some() {
                state.traces.hear(&event);
            }
            let State { observation, tabs, sessions, .. } = &mut *state;
            if let Some(observation) = observation {
                observation.hear(socket, tabs, sessions.get(session), &event);
            }
        }
        if event.method == "Target.attachedToTarget" {
            let is_document = target["type"] == "page" || target["type"] == "iframe";
            let is_worker = text(&target["type"]).ends_with("worker");
            let ours = owner.as_ref().filter(|_| is_document || is_worker);
            match ours {
                Some(context) if is_document => attach(socket, &mut locked(&context.state), &event),
                Some(context) => workers::attach(socket, &mut locked(&context.state), &event),
                None => {}
            }
            socket.post(&text(&event.params["sessionId"]), "Runtime.runIfWaitingForDebugger", json!({}));
            if ours.is_none() {
                socket.post(
                    session,
                    "Target.detachFromTarget",
                    json!({ "sessionId": event.params["sessionId"] }),
                );
            }
        } else if let Some(context) = &owner {
            let mut state = locked(&context.state);
            workers::hear(socket, &mut state, &event);
            if let Some(address) = sites::coming_document(&event) {
                sites::learn(socket, &mut state, WORLD, address);
            }
            match event.method.split('.').next() {
                Some("Network") => on_network(socket, &mut state, &event),
                Some("Fetch") => on_fetch(socket, &mut state, &event),
                Some("Runtime") => on_runtime(&mut state, &event),
                _ => on_page(socket, &mut state, &event),
            }
        }
        if let Some(context) = owner {
            context.changed.notify_waiters();
        }
    }

    fn closed(&self) {
        for context in self.contexts() {
            let mut state = locked(&context.state);
            state.failure.get_or_insert(Failure::Lost);
            state.observation = None;
            drop(state);
            context.changed.notify_waiters();
        }
    }
}

/// Prepares a new tab, or a frame that has a process of its own, before its scripts run.
fn attach(socket: &Socket, state: &mut State, event: &Event) {
    let target = &event.params["targetInfo"];
    let (session, id) = (text(&event.params["sessionId"]), text(&target["targetId"]));
    let tab = state.sessions.get(&event.session).cloned().unwrap_or_else(|| id.clone());
    let post = |method, params| socket.post(&session, method, params);
    post("Page.enable", json!({}));
    post("Runtime.enable", json!({}));
    post("Network.enable", network_options());
    post(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": unless_cleaning(SCRIPT), "worldName": WORLD }),
    );
    post("Page.addScriptToEvaluateOnNewDocument", json!({ "source": unless_cleaning(WATCHER) }));
    post("Runtime.addBinding", json!({ "name": BINDING, "executionContextName": WORLD }));
    post("Page.addScriptToEvaluateOnNewDocument", json!({ "source": REPORTER, "worldName": WORLD }));
    state.sites.scripts().for_each(|script| sites::add(socket, &session, WORLD, &script));
    state.observation.iter_mut().for_each(|observation| observation.prepare(socket, &session));
    // A worklet is attached only to be let go.
    let filter = json!([{ "type": "iframe" }, { "type": "worker" }, { "type": "worklet" }]);
    post(
        "Target.setAutoAttach",
        json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter }),
    );
    if tab == id {
        post("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        for (method, params) in drawing::screen_commands(state, false) {
            post(method, params);
        }
        state.tabs.push(id.clone());
    } else {
        // The browser finds the process under the mouse by what it has drawn.
        drawing::draw_whole(socket, state);
    }
    for (method, params) in for_new_session(state) {
        post(method, params);
    }
    state.sessions.insert(session.clone(), tab.clone());
    let frame = state.frames.entry(id).or_default();
    (frame.tab, frame.session, frame.main_world, frame.agent_world) = (tab, session, None, None);
}

fn frame_of<'a>(state: &'a mut State, event: &Event, id: &Value) -> &'a mut Frame {
    let tab = state.sessions.get(&event.session).cloned().unwrap_or_default();
    state.frames.entry(text(id)).or_insert_with(|| Frame {
        tab,
        session: event.session.clone(),
        ..Frame::default()
    })
}

fn on_page(socket: &Socket, state: &mut State, event: &Event) {
    let params = &event.params;
    let navigation = |started, asked| {
        Some(Navigation { since: Instant::now(), url: text(&params["url"]), started, asked })
    };
    match event.method.as_str() {
        "Page.frameRequestedNavigation"
            if params["disposition"] == "currentTab" && !text(&params["url"]).starts_with("javascript:") =>
        {
            frame_of(state, event, &params["frameId"]).navigation =
                navigation(false, params["reason"] != "initialFrameNavigation");
        }
        "Page.frameStartedNavigating" if !text(&params["navigationType"]).contains("ameDocument") => {
            let frame = frame_of(state, event, &params["frameId"]);
            frame.navigation =
                navigation(true, frame.navigation.as_ref().is_some_and(|earlier| earlier.asked));
        }
        "Page.frameStartedLoading" => {
            if let Some(navigation) = &mut frame_of(state, event, &params["frameId"]).navigation {
                navigation.started = true;
            }
        }
        "Page.frameNavigated" => {
            state.loads.forget(&text(&params["frame"]["id"]));
            if params["frame"]["parentId"].is_null() && state.tabs.len() == 1 {
                state.open_requests.clear();
            }
            let frame = frame_of(state, event, &params["frame"]["id"]);
            (frame.navigation, frame.has_navigated) = (None, true);
        }
        // A browser with windows closes the tab that a link opened only for a download. The headless shell does not.
        "Page.downloadWillBegin" if state.is_unused_tab(&text(&params["frameId"])) => {
            socket.post("", "Target.closeTarget", json!({ "targetId": params["frameId"] }));
        }
        "Page.frameStoppedLoading" | "Page.navigatedWithinDocument" | "Page.downloadWillBegin" => {
            // The end of an earlier load does not end a navigation that has yet to start, and the reverse.
            let ends_started = event.method != "Page.navigatedWithinDocument";
            if let Some(frame) = state.frames.get_mut(&text(&params["frameId"])) {
                frame.navigation.take_if(|navigation| navigation.started == ends_started);
            }
        }
        "Page.frameDetached" if params["reason"] == "remove" => {
            state.frames.remove(&text(&params["frameId"]));
            state.frame_ids.retain(|_, id| params["frameId"] != **id);
        }
        "Page.javascriptDialogOpening" => {
            let asks_to_leave = params["type"] == "beforeunload";
            let said = if asks_to_leave { LEAVE_DIALOG.into() } else { text(&params["message"]) };
            let default_answer = text(&params["defaultPrompt"]);
            state.dialog =
                Some(Dialog { session: event.session.clone(), text: said, default_answer, asks_to_leave });
        }
        "Page.javascriptDialogClosed" => drop(state.dialog.take_if(|dialog| dialog.session == event.session)),
        "Inspector.targetCrashed" if !state.workers.contains_key(&event.session) => {
            state.failure = Some(Failure::Crashed)
        }
        "Target.detachedFromTarget" => {
            let (session, id) = (text(&params["sessionId"]), text(&params["targetId"]));
            state.sessions.remove(&session);
            state.workers.remove(&session);
            state.tabs.retain(|tab| *tab != id);
            state.visited.retain(|tab| *tab != id);
            state.frames.retain(|_, frame| frame.session != session && frame.tab != id);
            state.dialog.take_if(|dialog| dialog.session == session);
            // The time zone and the locale belong to a process, and end with the session that set them first.
            for (method, params) in region_commands(state) {
                state.sessions.keys().for_each(|other| socket.post(other, method, params.clone()));
            }
        }
        _ => {}
    }
}

fn on_runtime(state: &mut State, event: &Event) {
    let params = &event.params;
    match event.method.as_str() {
        "Runtime.executionContextCreated" if !state.workers.contains_key(&event.session) => {
            let context = &params["context"];
            let frame = frame_of(state, event, &context["auxData"]["frameId"]);
            if frame.session != event.session {
                (frame.session, frame.main_world, frame.agent_world) = (event.session.clone(), None, None);
            }
            if context["auxData"]["isDefault"] == true {
                frame.main_world = Some(text(&context["uniqueId"]));
            } else if context["name"] == WORLD {
                (frame.agent_world, frame.agent_context) =
                    (Some(text(&context["uniqueId"])), context["id"].as_u64());
            }
        }
        "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => {
            let gone = &params["executionContextUniqueId"];
            for frame in state.frames.values_mut().filter(|frame| frame.session == event.session) {
                for world in [&mut frame.main_world, &mut frame.agent_world] {
                    world.take_if(|id| gone.is_null() || gone == id);
                }
            }
        }
        "Runtime.consoleAPICalled" => {
            let shown = |part: &Value| match (&part["value"], &part["description"]) {
                (Value::String(text), _) | (_, Value::String(text)) => text.clone(),
                (value, _) => value.to_string(),
            };
            let words: Vec<_> = items(&params["args"]).iter().map(shown).collect();
            let level = if params["type"] == "assert" { "error".into() } else { text(&params["type"]) };
            note_console(state, level, words.join(" "));
        }
        "Runtime.exceptionThrown" => note_console(state, "error".into(), thrown(&params["exceptionDetails"])),
        _ => {}
    }
}

fn note_console(state: &mut State, level: String, text: String) {
    locked(&state.traffic).activity.iter_mut().for_each(|activity| activity.wrote(&level, &text));
    note(&mut state.log, LogEntry::Console { level, text });
}

pub fn thrown(details: &Value) -> String {
    let exception = &details["exception"];
    [&exception["description"], &exception["value"], &details["text"]]
        .iter()
        .find_map(|part| part.as_str())
        .unwrap_or_default()
        .into()
}

fn on_network(socket: &Socket, state: &mut State, event: &Event) {
    note_sent(socket, state, event);
    super::activity::hear(socket, &state.traffic, event);
    if state.workers.contains_key(&event.session) {
        return;
    }
    let params = &event.params;
    let id = text(&params["requestId"]);
    if matches!(event.method.as_str(), "Network.loadingFinished" | "Network.loadingFailed") {
        state.loads.ended(&id);
        state.open_requests.remove(&id);
        state.ended_requests += 1;
    }
    match event.method.as_str() {
        "Network.requestWillBeSent" if !text(&params["request"]["url"]).starts_with("data:") => {
            let url = text(&params["request"]["url"]);
            let frame = text(&params["frameId"]);
            let kind = match params["type"].as_str() {
                // A worker's script has no loader, and only the worker's session hears of its end.
                _ if params["loaderId"] == "" => None,
                Some("Script") => Some(ResourceKind::Script),
                Some("Document") => Some(ResourceKind::Frame).filter(|_| !state.tabs.contains(&frame)),
                Some("Stylesheet" | "Image" | "Font") => Some(ResourceKind::Other),
                _ => None,
            };
            if let Some(kind) = kind {
                frame_of(state, event, &params["frameId"]);
                state.loads.started(&id, kind, &url, &frame);
            }
            if params["loaderId"] != "" {
                state.open_requests.insert(id.clone());
            }
            state.requests.insert(id, format!("{} {url}", text(&params["request"]["method"])));
        }
        "Network.responseReceived" => {
            let response = &params["response"];
            let status = response["status"].as_u64().unwrap_or_default() as u16;
            if let Some(request) =
                state.requests.get(&id).filter(|request| status >= 400 && !request.ends_with("/favicon.ico"))
            {
                note(&mut state.log, LogEntry::FailedRequest(format!("{request} ({status})")));
            }
            if params["type"] == "Document" {
                let headers = response["headers"].as_object().into_iter().flatten();
                let headers = headers.map(|(name, value)| (name.to_lowercase(), text(value))).collect();
                frame_of(state, event, &params["frameId"]).response =
                    Some(DocumentResponse { url: text(&response["url"]), status, headers });
            }
        }
        "Network.loadingFinished" => drop(state.requests.remove(&id)),
        "Network.loadingFailed" => {
            if let Some(request) = state.requests.remove(&id).filter(|_| params["canceled"] != true) {
                note(
                    &mut state.log,
                    LogEntry::FailedRequest(format!("{request} ({})", text(&params["errorText"]))),
                );
            }
        }
        _ => {}
    }
}
