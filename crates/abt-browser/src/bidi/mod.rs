//! Firefox's fast path: steps go over the session's WebDriver BiDi socket, and each fresh state is a new user context.

mod activity;
mod backend;
mod conditions;
mod context;
mod downloads;
mod events;
mod navigation;
mod requests;
mod script;
mod state;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::json;
use tokio::task::JoinHandle;

use self::context::UserContext;
use self::events::{EVENTS, Router};
use crate::backend::{Backend, Browser, HANG_LIMIT};
use crate::json::text;
use crate::launch::Session;
use crate::socket::Socket;
use crate::traffic::LONGEST_BODY;
use crate::{Result, locked};

/// What the user contexts of one browser share.
struct Link {
    session: Arc<Session>,
    socket: Arc<Socket>,
    router: Arc<Router>,
    keeps_replies: AtomicBool,
    headed: bool,
    /// The major one, or 0 if the browser does not tell it.
    version: u32,
}

pub struct Bidi {
    link: Arc<Link>,
    /// The next fresh state, whose content process starts while the current one is in use.
    coming: Mutex<Option<JoinHandle<Result<UserContext>>>>,
}

impl Bidi {
    /// The error says why the session has no BiDi socket that does all that we ask of it.
    pub async fn connect(session: &Arc<Session>, headed: bool) -> Result<Self, &'static str> {
        let router = Arc::new(Router::new(!session.is_remote));
        let url = session.socket_url("webSocketUrl").ok_or("its server offers no BiDi socket")?;
        let socket =
            Socket::connect(&url, router.clone()).await.ok_or("its BiDi socket cannot be reached")?;
        let is_done = |method: &str, params| {
            let answer = tokio::time::timeout(HANG_LIMIT, socket.send("", method, params));
            async { matches!(answer.await, Ok(Ok(_))) }
        };
        let version = text(&session.capabilities["browserVersion"]);
        let version = version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or_default();
        let needed = [
            ("session.subscribe", json!({ "events": EVENTS })),
            ("browser.getUserContexts", json!({})),
            ("script.addPreloadScript", script::preload(&script::for_new_documents(version))),
            // BiDi does not tell of the browser's sign-in dialog, so it must never open.
            ("network.addIntercept", json!({ "phases": ["authRequired"] })),
        ];
        for (method, params) in needed {
            if !is_done(method, params).await {
                return Err("its BiDi socket refuses a command that abt needs");
            }
        }
        // Older browsers do not know this one.
        is_done("session.subscribe", json!({ "events": ["browsingContext.downloadWillBegin"] })).await;
        // Nor this one, and they then tell no bodies. The browser bounds how many it keeps.
        let bodies = json!({ "dataTypes": ["request"], "maxEncodedDataSize": LONGEST_BODY });
        is_done("network.addDataCollector", bodies).await;
        let link =
            Link { session: session.clone(), socket, router, keeps_replies: false.into(), headed, version };
        Ok(Self { link: Arc::new(link), coming: Mutex::default() })
    }
}

#[async_trait]
impl Browser for Bidi {
    async fn fresh(&self, _: bool) -> Result<Arc<dyn Backend>> {
        let next = locked(&self.coming).take();
        let context = match next {
            Some(next) => next.await.map_err(|_| self.link.session.lost())??,
            None => UserContext::create(self.link.clone()).await?,
        };
        context.begin().await?;
        // In a window, a second tab would be in the way.
        if !self.link.headed {
            let (current, link) = (context.shared.clone(), self.link.clone());
            *locked(&self.coming) = Some(tokio::spawn(async move {
                // Making a tab would hold up the first page's request. Once that has its reply, the browser is idle.
                current
                    .until(|state| (!state.responses.is_empty() || state.failure.is_some()).then_some(()))
                    .await;
                UserContext::create(link).await
            }));
        }
        Ok(Arc::new(context))
    }

    fn is_reusable(&self) -> bool {
        true
    }
}
