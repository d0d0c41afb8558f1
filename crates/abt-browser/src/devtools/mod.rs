//! Chromium's fast path: steps go over the session's DevTools socket, and each fresh state is a browser context.

mod backend;
mod context;
mod events;
mod input;
mod roots;
mod state;

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::json;
use tokio::task::JoinHandle;

use self::context::Context;
use self::events::Router;
use crate::backend::{Backend, Browser, HANG_LIMIT};
use crate::launch::Session;
use crate::socket::Socket;
use crate::{Result, locked};

pub use self::input::screen_commands;

#[derive(Clone)]
struct Link {
    session: Arc<Session>,
    socket: Arc<Socket>,
    router: Arc<Router>,
    grid_folder: Option<String>,
}

pub struct DevTools {
    link: Link,
    /// The next fresh state, made while the current one is in use, unless its window would be in the way.
    spare: Mutex<Option<JoinHandle<Result<Arc<Context>>>>>,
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
        Ok(Self {
            link: Link { session: session.clone(), socket, router, grid_folder },
            spare: Mutex::default(),
            headed,
        })
    }
}

#[async_trait]
impl Browser for DevTools {
    async fn fresh(&self) -> Result<Arc<dyn Backend>> {
        let spare = locked(&self.spare).take();
        let context = match spare {
            Some(spare) => spare.await.map_err(|_| self.link.session.lost())??,
            None => Context::create(self.link.clone()).await?,
        };
        if context.is_broken() {
            return Err(self.link.session.lost());
        }
        *locked(&self.spare) = (!self.headed).then(|| tokio::spawn(Context::create(self.link.clone())));
        Ok(context)
    }

    fn is_reusable(&self) -> bool {
        true
    }
}
