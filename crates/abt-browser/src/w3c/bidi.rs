//! The session's WebDriver BiDi socket.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::backend::{DocumentResponse, HANG_LIMIT, LogEntry, Reply, hung, note};
use crate::json::{items, text};
use crate::launch::Session;
use crate::lazy::LazyScripts;
use crate::socket::{Event, Listener, Socket, SocketError};
use crate::{Error, locked, scripts};

#[derive(Default)]
pub struct Heard {
    pub log: Vec<LogEntry>,
    /// By window handle.
    pub responses: HashMap<String, DocumentResponse>,
    /// A navigation has ended without a new document.
    pub stayed: bool,
    pub scripts: LazyScripts,
    pub is_closed: bool,
}

pub struct Bidi {
    session: Arc<Session>,
    socket: Arc<Socket>,
    pub heard: Arc<Mutex<Heard>>,
}

impl Bidi {
    /// None unless the browser does all that we ask of BiDi.
    pub async fn connect(session: &Arc<Session>) -> Option<Self> {
        let heard = Arc::new(Mutex::default());
        let socket = Socket::connect(&session.socket_url("webSocketUrl")?, heard.clone()).await?;
        let bidi = Self { session: session.clone(), socket, heard };
        let events = [
            "log.entryAdded",
            "network.beforeRequestSent",
            "network.responseStarted",
            "network.responseCompleted",
            "network.fetchError",
            "browsingContext.navigationFailed",
        ];
        bidi.command("session.subscribe", json!({ "events": events })).await.ok()?;
        // Older browsers do not know this one.
        let _ = bidi
            .command("session.subscribe", json!({ "events": ["browsingContext.downloadWillBegin"] }))
            .await;
        bidi.command("browser.getUserContexts", json!({})).await.ok()?;
        let preload = format!("() => {{ {} }}", scripts::for_main_world(false));
        bidi.command("script.addPreloadScript", json!({ "functionDeclaration": preload })).await.ok()?;
        Some(bidi)
    }

    pub async fn command(&self, method: &str, params: Value) -> Reply<Value> {
        match tokio::time::timeout(HANG_LIMIT, self.socket.send("", method, params)).await {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(SocketError::Refused(cause))) => {
                Err(Error::action(format!("The browser refused: {cause}")).into())
            }
            Ok(Err(SocketError::Closed)) => Err(self.session.lost().into()),
            Err(_) => {
                locked(&self.heard).is_closed = true;
                Err(hung().into())
            }
        }
    }
}

impl Listener for Mutex<Heard> {
    fn hear(&self, _: &Socket, Event { method, params, .. }: Event) {
        let mut heard = locked(self);
        let request = format!("{} {}", text(&params["request"]["method"]), text(&params["request"]["url"]));
        let id = text(&params["request"]["request"]);
        if matches!(method.as_str(), "network.responseCompleted" | "network.fetchError") {
            heard.scripts.ended(&id);
        }
        match method.as_str() {
            "network.beforeRequestSent" if params["request"]["destination"] == "script" => {
                let page = heard.responses.get(&text(&params["context"])).map(|page| page.url.clone());
                heard.scripts.started(&id, &text(&params["request"]["url"]), &page.unwrap_or_default());
            }
            "log.entryAdded" => note(
                &mut heard.log,
                LogEntry::Console { level: text(&params["level"]), text: text(&params["text"]) },
            ),
            "network.responseStarted" => {
                let response = &params["response"];
                let status = response["status"].as_u64().unwrap_or_default() as u16;
                if status >= 400 && !request.ends_with("/favicon.ico") {
                    note(&mut heard.log, LogEntry::FailedRequest(format!("{request} ({status})")));
                }
                if !params["navigation"].is_null() {
                    heard.stayed |= matches!(status, 204 | 205);
                    let headers = items(&response["headers"]).iter().map(|header| {
                        (text(&header["name"]).to_lowercase(), text(&header["value"]["value"]))
                    });
                    let headers = headers.filter(|(name, _)| name != "set-cookie").collect();
                    heard.responses.insert(
                        text(&params["context"]),
                        DocumentResponse { url: text(&response["url"]), status, headers },
                    );
                }
            }
            "network.fetchError" if !text(&params["errorText"]).contains("ABORT") => {
                note(
                    &mut heard.log,
                    LogEntry::FailedRequest(format!("{request} ({})", text(&params["errorText"]))),
                );
            }
            "browsingContext.navigationFailed" | "browsingContext.downloadWillBegin" => heard.stayed = true,
            _ => {}
        }
    }

    fn closed(&self) {
        locked(self).is_closed = true;
    }
}
