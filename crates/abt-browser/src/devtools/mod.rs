//! Chromium's fast path: steps go over the session's DevTools socket, and each fresh state is a browser context
//! that is new, or cleaned to be as new.

mod activity;
mod backend;
mod cleaning;
mod conditions;
mod context;
mod downloads;
mod drawing;
mod events;
mod happenings;
mod idleness;
mod input;
mod navigation;
mod observer;
mod overrides;
mod panels;
mod requests;
mod roots;
mod sites;
mod state;
mod traces;
mod workers;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use async_trait::async_trait;
use serde_json::json;
use tokio::task::JoinHandle;

use self::context::Context;
use self::events::Router;
use crate::backend::{Backend, Browser, HANG_LIMIT};
use crate::json::items;
use crate::launch::Session;
use crate::socket::Socket;
use crate::{Result, locked};

pub use self::input::screen_commands;

/// The next fresh states, which are being made or cleaned while the current one is in use.
type Coming = Mutex<VecDeque<JoinHandle<Result<Arc<Context>>>>>;

#[derive(Clone)]
struct Link {
    session: Arc<Session>,
    socket: Arc<Socket>,
    router: Arc<Router>,
    grid_folder: Option<String>,
    coming: Weak<Coming>,
}

impl Link {
    /// A full browser remembers more than DevTools can clear, such as permissions and what was typed in forms.
    fn reuses_contexts(&self) -> bool {
        self.session.identity.is_shell
    }
}

pub struct DevTools {
    link: Link,
    coming: Arc<Coming>,
    headed: bool,
}

impl DevTools {
    /// The error says why the session has no DevTools socket that works.
    pub async fn connect(session: &Arc<Session>, headed: bool) -> Result<Self, &'static str> {
        if session.capabilities["browserName"] == "firefox" {
            return Err("the server has started Firefox");
        }
        let router = Arc::new(Router::default());
        let url = session.devtools_url().await.ok_or("its server offers no DevTools socket")?;
        let socket =
            Socket::connect(&url, router.clone()).await.ok_or("its DevTools socket cannot be reached")?;
        let grid_folder = crate::downloads::folder_on_grid(session).await;
        // New tabs are held until they have our scripts.
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }, { "type": "shared_worker" }, { "type": "service_worker" }] });
        let attached =
            tokio::time::timeout(HANG_LIMIT, socket.send("", "Target.setAutoAttach", attach)).await;
        attached.ok().and_then(Result::ok).ok_or("its DevTools socket does not answer")?;
        if headed {
            tokio::time::timeout(HANG_LIMIT, minimize_first_window(&socket)).await.ok();
        }
        let coming = Arc::default();
        let link =
            Link { session: session.clone(), socket, router, grid_folder, coming: Arc::downgrade(&coming) };
        Ok(Self { link, coming, headed })
    }
}

/// A person would take the driver's blank window for the application's. Closing it would end the browser between
/// two cases, when it is the only one.
async fn minimize_first_window(socket: &Socket) -> Option<()> {
    let targets = socket.send("", "Target.getTargets", json!({})).await.ok()?;
    let first = items(&targets["targetInfos"])
        .iter()
        .find(|target| target["type"] == "page" && !panels::is_panel(target))?;
    let tab = json!({ "targetId": first["targetId"] });
    let window = socket.send("", "Browser.getWindowForTarget", tab).await.ok()?;
    let minimized = json!({ "windowId": window["windowId"], "bounds": { "windowState": "minimized" } });
    socket.send("", "Browser.setWindowBounds", minimized).await.ok().map(drop)
}

#[async_trait]
impl Browser for DevTools {
    async fn fresh(&self, has_spare_core: bool) -> Result<Arc<dyn Backend>> {
        let next = locked(&self.coming).pop_front();
        let mut context = match next {
            Some(next) => next.await.map_err(|_| self.link.session.lost())??,
            None => Context::create(self.link.clone()).await?,
        };
        if context.is_broken() {
            return Err(self.link.session.lost());
        }
        // Something that the last case started may have shown itself since the cleaning.
        if let Some(why) = context.obstacle().filter(|_| self.link.reuses_contexts()) {
            context.dispose(&why);
            context = Context::create(self.link.clone()).await?;
        }
        // Two contexts that are reused take turns. With a window, the second would be in the way.
        let mut coming = locked(&self.coming);
        if coming.is_empty() && has_spare_core && !self.headed {
            coming.push_back(tokio::spawn(Context::create(self.link.clone())));
        }
        Ok(context)
    }

    fn is_reusable(&self) -> bool {
        true
    }
}
