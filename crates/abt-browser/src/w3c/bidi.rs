//! The session's WebDriver BiDi socket.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use abt_scripts::agent::ResourceKind;
use serde_json::{Value, json};

use super::requests::{Requests, headers_of};
use crate::backend::{
    Destination, DocumentResponse, Fault, HANG_LIMIT, LOAD_LIMIT, LogEntry, Login, Reply, hung, note,
};
use crate::content_types::ContentTypes;
use crate::json::{items, text};
use crate::launch::Session;
use crate::loading::Loads;
use crate::replay::LARGEST_ASSET;
use crate::sites::Sites;
use crate::socket::{Event, Listener, Socket, SocketError};
use crate::traffic::LONGEST_BODY;
use crate::{Error, locked, scripts};

#[derive(Default)]
pub struct Heard {
    pub log: Vec<LogEntry>,
    /// By window handle.
    pub responses: HashMap<String, DocumentResponse>,
    /// A navigation has ended without a new document.
    pub stayed: bool,
    pub loads: Loads,
    pub requests: Requests,
    /// Of the documents that have come.
    pub origins: BTreeSet<String>,
    has_dialog: bool,
    pub asks_to_leave: bool,
    login: Option<Login>,
    /// The requests that have been given it.
    logged_in: HashSet<String>,
    pub is_closed: bool,
    /// They stay known for as long as the browser runs.
    pub sites: Sites,
    pub content_types: ContentTypes,
}

impl Heard {
    fn learn_site(&mut self, socket: &Socket, address: &str) {
        if let Some(script) = self.sites.learn(address) {
            socket.post("", "script.addPreloadScript", preload(&script));
        }
    }

    pub fn reset(&mut self) {
        *self = Self { sites: std::mem::take(&mut self.sites), ..Self::default() };
    }
}

pub struct Bidi {
    session: Arc<Session>,
    socket: Arc<Socket>,
    pub heard: Arc<Mutex<Heard>>,
    intercepts: AtomicBool,
    keeps_replies: AtomicBool,
}

impl Bidi {
    /// None unless the browser does all that we ask of BiDi.
    pub async fn connect(session: &Arc<Session>) -> Option<Self> {
        let heard = Arc::new(Mutex::default());
        let socket = Socket::connect(&session.socket_url("webSocketUrl")?, heard.clone()).await?;
        let bidi = Self {
            session: session.clone(),
            socket,
            heard,
            intercepts: false.into(),
            keeps_replies: false.into(),
        };
        let events = [
            "log.entryAdded",
            "network.beforeRequestSent",
            "network.responseStarted",
            "network.responseCompleted",
            "network.fetchError",
            "network.authRequired",
            "browsingContext.navigationFailed",
            "browsingContext.contextDestroyed",
            "browsingContext.userPromptOpened",
            "browsingContext.userPromptClosed",
        ];
        bidi.command("session.subscribe", json!({ "events": events })).await.ok()?;
        // Older browsers do not know this one.
        let _ = bidi
            .command("session.subscribe", json!({ "events": ["browsingContext.downloadWillBegin"] }))
            .await;
        // Nor this one, and they then tell no bodies. The browser bounds how many it keeps.
        let bodies = json!({ "dataTypes": ["request"], "maxEncodedDataSize": LONGEST_BODY });
        let _ = bidi.command("network.addDataCollector", bodies).await;
        bidi.command("browser.getUserContexts", json!({})).await.ok()?;
        bidi.command("script.addPreloadScript", preload(&scripts::for_main_world(false, true))).await.ok()?;
        Some(bidi)
    }

    /// The browser bounds how many it keeps.
    pub fn keep_replies(&self) {
        if !self.keeps_replies.swap(true, Ordering::Relaxed) {
            let bodies = json!({ "dataTypes": ["response"], "maxEncodedDataSize": LARGEST_ASSET });
            self.socket.post("", "network.addDataCollector", bodies);
        }
    }

    /// Tells new documents of the site of an address that is about to be opened.
    pub async fn expect_site(&self, address: &str) -> Reply<()> {
        let Some(script) = locked(&self.heard).sites.learn(address) else { return Ok(()) };
        self.command("script.addPreloadScript", preload(&script)).await.map(drop)
    }

    /// Gives the login to its server whenever that asks.
    pub async fn answer_challenges(&self, login: &Login) -> Reply<()> {
        locked(&self.heard).login = Some(login.clone());
        if !self.intercepts.swap(true, Ordering::Relaxed) {
            self.command("network.addIntercept", json!({ "phases": ["authRequired"] })).await?;
        }
        Ok(())
    }

    /// Leaves a page that may ask first. A classic command would not return until its navigation timed out.
    pub async fn leave(&self, tab: &str, to: Destination<'_>) -> Reply<()> {
        if let Destination::WithLogin(_, login) = to {
            self.answer_challenges(login).await?;
        }
        let (method, mut params) = match to {
            Destination::Url(url) | Destination::WithLogin(url, _) | Destination::Origin(url) => {
                ("browsingContext.navigate", json!({ "url": url, "wait": "interactive" }))
            }
            Destination::Reload => ("browsingContext.reload", json!({ "wait": "interactive" })),
            Destination::Back => ("browsingContext.traverseHistory", json!({ "delta": -1 })),
            Destination::Forward => ("browsingContext.traverseHistory", json!({ "delta": 1 })),
        };
        params["context"] = tab.into();
        let asks = async {
            while !locked(&self.heard).has_dialog {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        // The next step finds out what has come of it, be that a page, the browser's error page or a dialog.
        tokio::select! {
            _ = tokio::time::timeout(LOAD_LIMIT, self.socket.send("", method, params)) => {}
            () = asks => {}
        }
        Ok(())
    }

    pub async fn add_closed_roots(&self, tab: &str) -> Reply<bool> {
        let call = |function: String, arguments: Vec<Value>| {
            let target = json!({ "context": tab });
            self.command("script.callFunction", json!({ "functionDeclaration": function, "arguments": arguments, "target": target, "awaitPromise": false }))
        };
        let Ok(hosts) = call(format!("() => {}", scripts::method("takePossibleHosts", "")), vec![]).await
        else {
            return Err(Fault::Gone);
        };
        let roots = items(&hosts["result"]["value"])
            .iter()
            .filter_map(|host| host["value"]["shadowRoot"].get("sharedId"));
        let roots: Vec<_> = roots.map(|id| json!({ "sharedId": id })).collect();
        if roots.is_empty() {
            return Ok(false);
        }
        let add = format!("(...roots) => roots.forEach((root) => {})", scripts::method("addRoot", "root"));
        call(add, roots).await.map(|_| true)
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

fn preload(script: &str) -> Value {
    json!({ "functionDeclaration": format!("() => {{ {script} }}") })
}

impl Listener for Mutex<Heard> {
    fn hear(&self, socket: &Socket, Event { method, params, .. }: Event) {
        let mut heard = locked(self);
        super::downloads::hear(&mut heard.content_types, &method, &params);
        super::activity::hear(socket, &heard.requests.traffic, &method, &params);
        let request = format!("{} {}", text(&params["request"]["method"]), text(&params["request"]["url"]));
        let id = text(&params["request"]["request"]);
        if matches!(method.as_str(), "network.responseCompleted" | "network.fetchError") {
            heard.loads.ended(&id);
        }
        if method == "network.beforeRequestSent" && !params["navigation"].is_null() {
            heard.learn_site(socket, &text(&params["request"]["url"]));
        }
        match method.as_str() {
            "network.beforeRequestSent" => {
                heard.requests.before_sent(socket, &params);
                let kind = match params["request"]["destination"].as_str() {
                    Some("script") => ResourceKind::Script,
                    Some("iframe" | "frame" | "object" | "embed") => ResourceKind::Frame,
                    Some("style" | "image" | "font") => ResourceKind::Other,
                    _ => return,
                };
                heard.loads.started(&id, kind, &text(&params["request"]["url"]), &text(&params["context"]));
            }
            "network.authRequired" if params["isBlocked"] == true => {
                let is_first = heard.logged_in.insert(id.clone());
                let answer = match heard
                    .login
                    .as_ref()
                    .filter(|login| is_first && login.is_for(&text(&params["request"]["url"])))
                {
                    Some(Login { user, password, .. }) => json!({
                        "request": id, "action": "provideCredentials",
                        "credentials": { "type": "password", "username": user, "password": password },
                    }),
                    None => json!({ "request": id, "action": "cancel" }),
                };
                socket.post("", "network.continueWithAuth", answer);
            }
            "browsingContext.contextDestroyed" => heard.loads.forget(&text(&params["context"])),
            "browsingContext.userPromptOpened" => {
                (heard.has_dialog, heard.asks_to_leave) = (true, params["type"] == "beforeunload")
            }
            "browsingContext.userPromptClosed" => (heard.has_dialog, heard.asks_to_leave) = (false, false),
            "log.entryAdded" => note(
                &mut heard.log,
                LogEntry::Console { level: text(&params["level"]), text: text(&params["text"]) },
            ),
            "network.responseStarted" => {
                heard.requests.response_started(socket, &params);
                let response = &params["response"];
                let status = response["status"].as_u64().unwrap_or_default() as u16;
                if status >= 400 && !request.ends_with("/favicon.ico") {
                    note(&mut heard.log, LogEntry::FailedRequest(format!("{request} ({status})")));
                }
                if !params["navigation"].is_null() {
                    heard.loads.forget(&text(&params["context"]));
                    let origin = url::Url::parse(&text(&response["url"])).ok().map(|url| url.origin());
                    heard.origins.extend(
                        origin.filter(url::Origin::is_tuple).map(|origin| origin.ascii_serialization()),
                    );
                    heard.stayed |= matches!(status, 204 | 205);
                    let mut headers = headers_of(response);
                    headers.retain(|(name, _)| name != "set-cookie");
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
