//! One fresh state over classic WebDriver: its windows, and the session's current window and frame.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::backend::*;
use crate::devtools::screen_commands;
use crate::downloads::Downloads;
use crate::json::{items, text};
use crate::launch::{Refusal, Session};
use crate::{Error, ErrorKind, locked, scripts};

/// Drivers hold a command back while a page loads.
pub const COMMAND_LIMIT: Duration = Duration::from_secs(LOAD_LIMIT.as_secs() + 5);

/// Half of a surrogate pair would have the driver refuse the whole reply.
const MEND: &str = "(value, depth = 0) => typeof value === 'string' ? value.toWellFormed() : depth > 20 ? value \
    : Array.isArray(value) ? value.map((part) => mend(part, depth + 1)) : value?.constructor?.name === 'Object' \
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mend(part, depth + 1)])) : value";

pub fn is_about_lost_document(refusal: &str) -> bool {
    let signs = [
        "unloaded",
        "discarded",
        "execution context",
        "detached",
        "navigat",
        "destroyed",
        "collected",
        // Firefox shows a page of its own in a tab that has crashed, until it has ended too.
        "for parent process",
    ];
    signs.iter().any(|sign| refusal.to_lowercase().contains(sign))
}

#[derive(Default)]
pub struct Position {
    /// Window handles, oldest first.
    pub tabs: Vec<String>,
    /// The tabs that have been current, the current one last.
    pub visited: Vec<String>,
    /// Where the session is. None when that is not known, as after a command that was cut short.
    pub window: Option<String>,
    pub frame: Option<Vec<String>>,
    pub screen: Screen,
    pub failure: Option<Error>,
}

pub struct Windows {
    pub session: Arc<Session>,
    pub downloads: Downloads,
    /// The prefix of the vendor's own commands, if the browser is a Chromium.
    pub chromium: Option<&'static str>,
    position: Mutex<Position>,
}

impl Windows {
    pub async fn open(session: Arc<Session>) -> Reply<Self> {
        // geckodriver hands back the options of other vendors that it was given.
        let is_firefox = session.capabilities["browserName"] == "firefox";
        let offers = |key: &str| !is_firefox && session.capabilities.get(key).is_some();
        let chromium = [("goog:chromeOptions", "goog"), ("ms:edgeOptions", "ms")]
            .into_iter()
            .find(|(key, _)| offers(key));
        let windows = Self {
            chromium: chromium.map(|(_, vendor)| vendor),
            downloads: Downloads::of(&session, ""),
            session,
            position: Mutex::default(),
        };
        let first = windows.handles().await?.pop().ok_or_else(crashed)?;
        windows.switch_tab(&first).await?;
        if let (Some(_), Downloads::Folder(folder)) = (windows.chromium, &windows.downloads) {
            windows
                .devtools(
                    "Browser.setDownloadBehavior",
                    json!({ "behavior": "allow", "downloadPath": folder }),
                )
                .await?;
        }
        for permission in windows.session.identity.permissions() {
            // An older browser does not know them all.
            windows.devtools("Browser.setPermission", permission).await.ok();
        }
        Ok(windows)
    }

    pub fn position(&self) -> MutexGuard<'_, Position> {
        locked(&self.position)
    }

    pub async fn get(&self, path: &str) -> Reply<Value> {
        self.send(Method::GET, path, None, COMMAND_LIMIT).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply<Value> {
        self.send(Method::POST, path, Some(body), COMMAND_LIMIT).await
    }

    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
        limit: Duration,
    ) -> Reply<Value> {
        if let Some(error) = self.position().failure.clone() {
            return Err(error.into());
        }
        match self.session.send(method, path, body, limit).await {
            Ok(value) => Ok(value),
            Err(refusal) => Err(self.fault(refusal).await),
        }
    }

    pub async fn fault(&self, refusal: Refusal) -> Fault {
        let failure = match refusal {
            Refusal::Disconnected => self.session.lost(),
            Refusal::TimedOut => hung(),
            Refusal::Answered { code, message } => {
                let says = |signs: &[&str]| signs.iter().any(|sign| message.to_lowercase().contains(sign));
                match code.as_str() {
                    "invalid session id" => self.session.lost(),
                    _ if says(&[
                        "crash",
                        "not reachable",
                        "disconnected:",
                        "without establishing",
                        "failed to decode response",
                    ]) =>
                    {
                        self.session.lost()
                    }
                    "timeout" => {
                        Error::new(ErrorKind::Broken, "The application did not answer, or the browser hangs.")
                    }
                    "unexpected alert open" => return self.open_dialog().await,
                    "no such window"
                    | "no such frame"
                    | "stale element reference"
                    | "no such element"
                    | "no such alert" => return self.gone(),
                    _ if is_about_lost_document(&message) => return self.gone(),
                    "javascript error" => return Fault::Script(message),
                    _ => return Error::action(format!("The browser refused: {message}")).into(),
                }
            }
        };
        self.position().failure = Some(failure.clone());
        failure.into()
    }

    fn gone(&self) -> Fault {
        let mut position = self.position();
        (position.window, position.frame) = (None, None);
        Fault::Gone
    }

    async fn open_dialog(&self) -> Fault {
        match self.session.send(Method::GET, "/alert/text", None, COMMAND_LIMIT).await {
            Ok(said) => Fault::Dialog(text(&said)),
            Err(_) => self.gone(),
        }
    }

    /// A DevTools command through chromedriver, for the few things that W3C has no command for.
    pub async fn devtools(&self, method: &str, params: Value) -> Reply<Value> {
        self.post(
            &format!("/{}/cdp/execute", self.chromium.unwrap_or_default()),
            json!({ "cmd": method, "params": params }),
        )
        .await
    }

    /// This state's windows, oldest first as far as we have seen them open.
    pub async fn handles(&self) -> Reply<Vec<String>> {
        let mut open: Vec<_> = items(&self.get("/window/handles").await?).iter().map(text).collect();
        // The headless shell keeps the tab that a link opened only for a download, and chromedriver hangs in it.
        if self.chromium.is_some()
            && open.len() > 1
            && let Ok(targets) = self.devtools("Target.getTargets", json!({})).await
        {
            let empty = items(&targets["targetInfos"])
                .iter()
                .filter(|tab| tab["url"] == "" && !tab["openerId"].is_null());
            let empty: Vec<_> = empty.map(|tab| text(&tab["targetId"])).collect();
            open.retain(|handle| !empty.contains(handle));
        }
        let mut position = self.position();
        position.tabs.retain(|tab| open.contains(tab));
        position.visited.retain(|tab| open.contains(tab));
        for handle in open {
            if !position.tabs.contains(&handle) {
                position.tabs.push(handle);
            }
        }
        Ok(position.tabs.clone())
    }

    pub async fn enter_window(&self, handle: &str) -> Reply<()> {
        self.gone();
        self.post("/window", json!({ "handle": handle })).await?;
        let mut position = self.position();
        (position.window, position.frame) = (Some(handle.into()), Some(vec![]));
        Ok(())
    }

    /// Puts the session on the current tab, and gives its handle.
    pub async fn enter_tab(&self) -> Reply<String> {
        let known = {
            let position = self.position();
            position.window.clone().filter(|window| position.visited.last() == Some(window))
        };
        if let Some(handle) = known {
            return Ok(handle);
        }
        let first = self.handles().await?.into_iter().next();
        let current = self.position().visited.last().cloned().or(first);
        let current = current.ok_or_else(|| Error::action("The application has closed its last tab."))?;
        self.enter_window(&current).await?;
        Ok(current)
    }

    pub async fn enter_frame(&self, path: &FramePath) -> Reply<()> {
        self.enter_tab().await?;
        let here = self.position().frame.take();
        let depth = match here {
            Some(here) if path.starts_with(&here) => here.len(),
            _ => self.post("/frame", json!({ "id": null })).await.map(|_| 0)?,
        };
        for element in &path[depth..] {
            // Only chromedriver enters an `<object>` by its element. Others go by its number among the window's frames.
            let script = format!(
                "const held = {}; if ({} || !held?.matches?.('object, embed')) return held;
                const is = (frame) => {{ try {{ return frame === held.contentWindow || frame.frameElement === held }} catch {{}} }};
                return Array.from({{ length }}, (_, at) => window[at]).findIndex(is)",
                scripts::element(element),
                self.chromium.is_some()
            );
            let found = self.post("/execute/sync", json!({ "script": script, "args": [] })).await?;
            if !found.is_object() && !found.is_number() {
                return Err(Fault::Gone);
            }
            match self.post("/frame", json!({ "id": found })).await {
                Err(_) if found.is_number() => return Err(Fault::Unreachable),
                entered => entered?,
            };
        }
        self.position().frame = Some(path.into());
        Ok(())
    }

    pub async fn run(&self, frame: &FramePath, expression: &str, limit: Duration) -> Reply<Value> {
        self.enter_frame(frame).await?;
        let script = format!(
            "const mend = {MEND}; return (async () => ({expression}\n))().then((value) => ({{ done: true, value: mend(value) }}), (error) => ({{ thrown: mend(String(error)) }}))"
        );
        let mut result = self
            .send(Method::POST, "/execute/sync", Some(json!({ "script": script, "args": [] })), limit)
            .await?;
        match (result["done"].as_bool(), result["thrown"].as_str()) {
            (Some(_), _) => Ok(result["value"].take()),
            (_, Some(thrown)) => Err(Fault::Script(thrown.into())),
            // A dialog that opens while a script runs makes its result null.
            _ => Err(self.open_dialog().await),
        }
    }

    /// Readies the tab that has just become the current one.
    pub async fn prepare_tab(&self, is_new: bool) -> Reply<()> {
        if is_new && self.chromium.is_some() {
            self.devtools(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({ "source": scripts::for_main_world(true, false) }),
            )
            .await?;
        }
        let (screen, identity) = (self.position().screen, &self.session.identity);
        if is_new && self.chromium.is_some() {
            let locale =
                identity.locale().map(|tag| ("Emulation.setLocaleOverride", json!({ "locale": tag })));
            for (method, params) in identity.commands(false).into_iter().chain(locale) {
                // A tab that shares its opener's process has the locale already, and refuses it.
                self.devtools(method, params).await.ok();
            }
        }
        self.apply_screen(screen, false).await
    }

    pub async fn apply_screen(&self, screen: Screen, was_phone: bool) -> Reply<()> {
        self.enter_tab().await?;
        if self.chromium.is_some() {
            let agent = (screen.phone || was_phone).then(|| self.session.identity.agent(screen.phone, None));
            for (method, params) in screen_commands(screen, was_phone).into_iter().chain(agent) {
                self.devtools(method, params).await?;
            }
        } else if screen.phone {
            return Err(no_phone().into());
        } else {
            let edges =
                self.run(&[], "[outerWidth - innerWidth, outerHeight - innerHeight]", COMMAND_LIMIT).await?;
            let outer = |inner: u32, edge: &Value| i64::from(inner) + edge.as_i64().unwrap_or_default();
            self.post(
                "/window/rect",
                json!({ "width": outer(screen.width, &edges[0]), "height": outer(screen.height, &edges[1]) }),
            )
            .await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crashed_firefox_tab_is_a_lost_document() {
        assert!(is_about_lost_document(
            "unsupported operation: not supported for parent process browsing contexts: 7"
        ));
        assert!(!is_about_lost_document("invalid argument: the key is not supported"));
    }
}
