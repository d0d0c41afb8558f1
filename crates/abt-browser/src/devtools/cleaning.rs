//! Makes a used context as new. That keeps its renderer process, which is the dearest part of a fresh state.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::context::{Context, World};
use super::input::pointer_commands;
use super::state::{Frame, State};
use crate::backend::{Backend, Destination, Gesture, HANG_LIMIT, Point, Reply, Screen};
use crate::json::items;
use crate::scripts::CLEANING;
use crate::{Error, Result};

/// A page that is too busy to be cleaned in this time is better thrown away.
const CLEANING_LIMIT: Duration = Duration::from_secs(2);

/// A renderer grows by a few megabytes with each case.
const MOST_CLEANINGS: u32 = 30;

/// DevTools cannot clear session storage from outside. The other two calls come after the page's own writes,
/// which may still be on their way to the browser.
const CLEAR_FROM_INSIDE: &str = "sessionStorage.clear(), localStorage.clear(), void document.cookie";

/// What a blank page can tell of its tab and window.
const LOOKS: &str = "[
    location.href, origin, name, history.length, document.referrer, opener === null, crossOriginIsolated,
    outerWidth, outerHeight, screenX, screenY, document.hasFocus(), document.visibilityState,
    navigator.userActivation.hasBeenActive,
]";

impl Context {
    /// Why this context cannot serve another case.
    pub(super) fn obstacle(&self) -> Option<String> {
        let state = self.state();
        let own = [
            (state.looks_when_new.is_none(), "the browser is not the headless shell"),
            (state.failure.is_some(), "the browser has failed"),
            (state.dialog.is_some(), "a dialog is open"),
            (state.is_faking, "a step was cut short"),
            (state.navigating_until().is_some(), "a page is on its way"),
        ];
        own.iter().find(|(applies, _)| *applies).map(|(_, why)| (*why).into()).or(state.traces.obstacle())
    }

    pub(super) fn is_worn_out(&self) -> bool {
        self.state().cleanings >= MOST_CLEANINGS
    }

    pub(super) async fn looks(&self) -> Reply<Value> {
        let (tab, _) = self.tab()?;
        Ok(self.run(&tab, World::Main, LOOKS, true, HANG_LIMIT).await?["value"].take())
    }

    /// This context once it is as new, or else a new one.
    pub(super) async fn renew(self) -> Result<Arc<Self>> {
        let obstacle = match tokio::time::timeout(CLEANING_LIMIT, self.clean()).await {
            Ok(Ok(())) => self.obstacle(),
            Ok(Err(fault)) => Some(Error::from(fault).to_string()),
            Err(_) => Some("cleaning took too long".into()),
        };
        if let Some(why) = obstacle {
            self.dispose(&why);
            return Self::create(self.link).await;
        }
        self.state().forget_case();
        Ok(Arc::new(self))
    }

    async fn clean(&self) -> Reply<()> {
        let (tab, session) = self.tab()?;
        let command = async |method, params| self.command(&session, method, params).await;

        // As when a context is disposed of, the page gets no word of its end, and so cannot act on it.
        command("Emulation.setScriptExecutionDisabled", json!({ "value": true })).await?;
        // A promise can still be kept. If it writes to storage now, the event rules reuse out.
        command("DOMStorage.enable", json!({})).await?;
        let (origin, is_on_origin) = {
            let traces = &self.state().traces;
            (traces.origin.clone(), traces.is_on_origin)
        };
        if is_on_origin {
            let clear = format!("name = '{CLEANING}', {CLEAR_FROM_INSIDE}");
            self.run(&tab, World::Agent, &clear, true, HANG_LIMIT).await?;
        } else if origin.is_some() {
            return Err(Error::action("its session storage is out of reach").into());
        }
        let added_scripts = std::mem::take(&mut self.state().added_scripts);
        for identifier in added_scripts {
            command("Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": identifier })).await?;
        }
        self.go(Destination::Url("about:blank")).await?;
        self.arrive(&[]).await?;
        // They end with the last document that they serve.
        self.shared.until(|state| state.workers.is_empty().then_some(())).await;
        self.set_screen(Screen::default()).await?;
        // Otherwise the next page would find the mouse over whatever lies in its place.
        self.input(pointer_commands(Point { x: -1, y: -1 }, Gesture::Move)).await?;

        let mut clearing = vec![
            ("DOMStorage.disable", json!({})),
            ("Emulation.setScriptExecutionDisabled", json!({ "value": false })),
            ("Runtime.evaluate", json!({ "expression": "name = ''" })),
            ("Page.resetNavigationHistory", json!({})),
            ("Network.clearBrowserCookies", json!({})),
            // This takes the answers to CORS preflights too.
            ("Network.clearBrowserCache", json!({})),
            // Turning the cache off empties the one in the renderer's memory.
            ("Network.setCacheDisabled", json!({ "cacheDisabled": true })),
            ("Network.setCacheDisabled", json!({ "cacheDisabled": false })),
        ];
        if let Some(origin) = &origin {
            clearing.push(("Storage.clearDataForOrigin", json!({ "origin": origin, "storageTypes": "all" })));
        }
        try_join_all(clearing.into_iter().map(|(method, params)| command(method, params))).await?;
        self.check_cleaning(&session, origin).await
    }

    async fn check_cleaning(&self, session: &str, origin: Option<String>) -> Reply<()> {
        let looks = Some(self.looks().await?);
        if looks != self.state().looks_when_new {
            return Err(Error::action("its window has changed").into());
        }
        if let Some(origin) = origin {
            let stored =
                self.command(session, "Storage.getUsageAndQuota", json!({ "origin": origin })).await?;
            if items(&stored["usageBreakdown"]).iter().any(|kind| kind["usage"].as_f64() != Some(0.0)) {
                return Err(Error::action("something is still stored").into());
            }
        }
        match self.cookies().await?.is_empty() {
            true => Ok(()),
            false => Err(Error::action("a cookie came late").into()),
        }
    }
}

impl State {
    /// Keeps only the way to the tab, so that a field which is added later is forgotten too.
    fn forget_case(&mut self) {
        let old = std::mem::take(self);
        let blank = |(id, Frame { tab, session, main_world, agent_world, agent_context, .. })| {
            (id, Frame { tab, session, main_world, agent_world, agent_context, ..Frame::default() })
        };
        self.frames = old.frames.into_iter().filter(|(id, _)| old.tabs.contains(id)).map(blank).collect();
        (self.tabs, self.visited, self.sessions) = (old.tabs, old.visited, old.sessions);
        (self.failure, self.looks_when_new) = (old.failure, old.looks_when_new);
        (self.identity, self.is_undrawn) = (old.identity, old.is_undrawn);
        self.cleanings = old.cleanings + 1;
        if let Some(why) = old.traces.obstacle() {
            self.traces.rule_out(why);
        }
    }
}
