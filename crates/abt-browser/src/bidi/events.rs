//! Hears the browser's events, and notes them in the state that is in use.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use abt_scripts::agent::ResourceKind;
use serde_json::{Value, json};

use super::requests::headers_of;
use super::script::preload;
use super::state::{Dialog, Failure, Shared, State};
use crate::backend::{DocumentResponse, LEAVE_DIALOG, LogEntry, Login, note};
use crate::json::text;
use crate::locked;
use crate::sites::Sites;
use crate::socket::{Event, Listener, Socket};

pub const EVENTS: &[&str] = &[
    "log.entryAdded",
    "network.beforeRequestSent",
    "network.responseStarted",
    "network.responseCompleted",
    "network.fetchError",
    "network.authRequired",
    "browsingContext.load",
    "browsingContext.navigationFailed",
    "browsingContext.contextCreated",
    "browsingContext.contextDestroyed",
    "browsingContext.userPromptOpened",
    "browsingContext.userPromptClosed",
];

#[derive(Default)]
pub struct Router {
    /// The socket leads straight to Firefox, and not to a Grid.
    is_direct: bool,
    current: Mutex<Arc<Shared>>,
    /// The tabs and frames of the state before, which may still tell of their end.
    former: Mutex<HashSet<String>>,
    /// They stay known for as long as the browser runs.
    sites: Mutex<Sites>,
}

impl Router {
    pub fn new(is_direct: bool) -> Self {
        Self { is_direct, ..Self::default() }
    }

    pub fn turn_to(&self, next: &Arc<Shared>) {
        let mut current = locked(&self.current);
        *locked(&self.former) = std::mem::take(&mut locked(&current.state).contexts);
        *current = next.clone();
    }

    /// The command that tells new documents of an address's site, if they have yet to be told.
    pub fn learn_site(&self, address: &str) -> Option<Value> {
        locked(&self.sites).learn(address).map(|script| preload(&script))
    }
}

impl Listener for Router {
    fn needs_acknowledgements(&self) -> bool {
        self.is_direct
    }

    fn hear(&self, socket: &Socket, Event { method, params, .. }: Event) {
        let shared = locked(&self.current).clone();
        let context = params.get("source").unwrap_or(&params)["context"].as_str().unwrap_or_default();
        if locked(&self.former).contains(context) {
            return;
        }
        if method == "network.beforeRequestSent"
            && !params["navigation"].is_null()
            && let Some(script) = self.learn_site(&text(&params["request"]["url"]))
        {
            socket.post("", "script.addPreloadScript", script);
        }
        let mut state = locked(&shared.state);
        super::downloads::hear(&mut state.content_types, &method, &params);
        super::activity::hear(socket, &state.requests.traffic, &method, &params);
        match method.as_str() {
            "browsingContext.contextCreated" if params["userContext"] == *shared.id => {
                if params["parent"].is_null() {
                    state.add_tab(context);
                } else {
                    state.contexts.insert(context.into());
                }
            }
            "browsingContext.contextDestroyed" => state.remove_context(context),
            "browsingContext.userPromptOpened" => {
                let asks_to_leave = params["type"] == "beforeunload";
                state.dialogs.push(Dialog {
                    context: context.into(),
                    text: if asks_to_leave { LEAVE_DIALOG.into() } else { text(&params["message"]) },
                    default_answer: text(&params["defaultValue"]),
                    asks_to_leave,
                });
                shared.changed.notify_waiters();
            }
            "browsingContext.userPromptClosed" => state.dialogs.retain(|dialog| dialog.context != context),
            "browsingContext.load" => state.loads.document_settled(context),
            "browsingContext.navigationFailed" | "browsingContext.downloadWillBegin" => {
                state.loads.document_settled(context);
                state.note_staying();
            }
            "log.entryAdded" => note(
                &mut state.log,
                LogEntry::Console { level: text(&params["level"]), text: text(&params["text"]) },
            ),
            "network.beforeRequestSent" => state.hear_request(socket, context, &params),
            "network.authRequired" if params["isBlocked"] == true => {
                state.answer_challenge(socket, &params["request"]);
            }
            "network.responseStarted" => {
                state.hear_reply(socket, context, &params);
                shared.changed.notify_waiters();
            }
            "network.responseCompleted" if params["navigation"].is_null() => {
                state.loads.ended(&text(&params["request"]["request"]));
            }
            "network.fetchError" => {
                state.loads.ended(&text(&params["request"]["request"]));
                let cause = text(&params["errorText"]);
                if !cause.contains("ABORT") {
                    state.note_failed(&params["request"], &cause);
                }
            }
            _ => {}
        }
    }

    fn closed(&self) {
        locked(&self.current).fail(Failure::Lost);
    }
}

impl State {
    fn note_failed(&mut self, request: &Value, cause: &str) {
        let entry = format!("{} {} ({cause})", text(&request["method"]), text(&request["url"]));
        note(&mut self.log, LogEntry::FailedRequest(entry));
    }

    fn hear_request(&mut self, socket: &Socket, context: &str, params: &Value) {
        self.requests.before_sent(socket, params);
        let request = &params["request"];
        let kind = match request["destination"].as_str() {
            Some("script") => ResourceKind::Script,
            Some("iframe" | "frame" | "object" | "embed") => ResourceKind::Frame,
            Some("style" | "image" | "font") => ResourceKind::Other,
            _ => return,
        };
        self.loads.started(&text(&request["request"]), kind, &text(&request["url"]), context);
    }

    fn answer_challenge(&mut self, socket: &Socket, request: &Value) {
        let id = text(&request["request"]);
        let login = self.login.as_ref().filter(|login| login.is_for(&text(&request["url"])));
        let answer = match login.filter(|_| self.logged_in.insert(id.clone())) {
            Some(Login { user, password, .. }) => json!({
                "request": id, "action": "provideCredentials",
                "credentials": { "type": "password", "username": user, "password": password },
            }),
            None => json!({ "request": id, "action": "cancel" }),
        };
        socket.post("", "network.continueWithAuth", answer);
    }

    fn hear_reply(&mut self, socket: &Socket, context: &str, params: &Value) {
        self.requests.response_started(socket, params);
        let response = &params["response"];
        let status = response["status"].as_u64().unwrap_or_default() as u16;
        if status >= 400 && !text(&params["request"]["url"]).ends_with("/favicon.ico") {
            self.note_failed(&params["request"], &status.to_string());
        }
        if params["navigation"].is_null() {
            return;
        }
        let url = text(&response["url"]);
        self.loads.document_replied(&text(&params["request"]["request"]), context);
        let origin = url::Url::parse(&url).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
        self.origins.extend(origin.map(|origin| origin.ascii_serialization()));
        if matches!(status, 204 | 205) {
            self.loads.document_settled(context);
            self.note_staying();
        }
        let mut headers = headers_of(response);
        headers.retain(|(name, _)| name != "set-cookie");
        self.responses.insert(context.into(), DocumentResponse { url, status, headers });
    }
}
