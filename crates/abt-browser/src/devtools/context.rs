//! One browser context: sending it commands, and running script in its frames.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::Notify;

use super::Link;
use super::events::{WORLD, thrown};
use super::state::{Failure, Shared, State};
use crate::backend::{Fault, FramePath, HANG_LIMIT, Reply, crashed, hung};
use crate::downloads::Downloads;
use crate::json::text;
use crate::socket::SocketError;
use crate::{Error, Result, locked, scripts};

/// Input events that are on their way at once. A long text is typed in several rounds.
const INPUT_BATCH: usize = 400;
const WORLD_DELAY: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub enum World {
    /// Among the page's own scripts.
    Main,
    /// Isolated from them, so that a page which replaces built-in functions cannot mislead the agent.
    Agent,
}

pub struct Context {
    pub(super) link: Link,
    pub shared: Arc<Shared>,
    pub downloads: Downloads,
}

impl Context {
    pub(super) async fn create(link: Link) -> Result<Arc<Self>> {
        let creating =
            link.socket.send("", "Target.createBrowserContext", json!({ "disposeOnDetach": true }));
        let created = tokio::time::timeout(HANG_LIMIT, creating).await.map_err(|_| hung())?;
        let id = text(&created.map_err(|_| link.session.lost())?["browserContextId"]);
        let downloads = Downloads::of(&link.session, &id);
        let folder = match &downloads {
            Downloads::Folder(folder) => Some(folder.display().to_string()),
            Downloads::Grid { .. } => link.grid_folder.clone(),
        };
        if let Some(folder) = folder {
            let behavior = json!({ "behavior": "allow", "browserContextId": id, "downloadPath": folder, "eventsEnabled": true });
            link.socket.post("", "Browser.setDownloadBehavior", behavior);
        }
        for mut permission in link.session.identity.permissions() {
            permission["browserContextId"] = id.as_str().into();
            link.socket.post("", "Browser.setPermission", permission);
        }
        let identity = link.session.identity.clone();
        let state = Mutex::new(State { is_undrawn: identity.is_shell, identity, ..State::default() });
        let shared = Arc::new(Shared { id, state, changed: Notify::new() });
        link.router.add(&shared);
        let context = Self { link, shared, downloads };
        context.new_tab().await?;
        if context.link.reuses_contexts() {
            let looks = context.looks().await?;
            context.state().looks_when_new = Some(looks);
        }
        Ok(Arc::new(context))
    }

    /// The same browser context for another case. Whoever still holds this one can no longer reach it.
    pub(super) fn hand_on(&self) -> Self {
        let shared = self.link.router.hand_on(&self.shared);
        Self { link: self.link.clone(), downloads: Downloads::of(&self.link.session, &shared.id), shared }
    }

    pub(super) fn dispose(&self, why: &str) {
        tracing::debug!("the browser context is not reused: {why}");
        self.post("", "Target.disposeBrowserContext", json!({ "browserContextId": self.shared.id }));
    }

    /// Every command goes through this or `post`, which hold the state so that it is not handed on meanwhile.
    pub fn send(
        &self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<Value, SocketError>> + use<> {
        let state = self.state();
        let answer = (state.failure != Some(Failure::HandedOn))
            .then(|| self.link.socket.send(session, method, params));
        async { answer.ok_or(SocketError::Closed)?.await }
    }

    pub fn post(&self, session: &str, method: &str, params: Value) {
        let state = self.state();
        if state.failure != Some(Failure::HandedOn) {
            self.link.socket.post(session, method, params);
        }
    }

    pub fn state(&self) -> std::sync::MutexGuard<'_, State> {
        locked(&self.shared.state)
    }

    /// Call this before a command whose effect cleaning does not undo.
    pub fn rule_out_reuse(&self, why: &str) {
        self.state().traces.rule_out(why);
    }

    pub fn draw_whole(&self) {
        super::drawing::draw_whole(&self.link.socket, &mut self.state());
    }

    pub async fn new_tab(&self) -> Reply<()> {
        let wanted = json!({ "url": "about:blank", "browserContextId": self.shared.id });
        let id = text(&self.command("", "Target.createTarget", wanted).await?["targetId"]);
        let attached = self.shared.until(|state| state.tabs.contains(&id).then_some(Ok(Value::Null)));
        self.race(attached, HANG_LIMIT, |_| None).await?;
        self.state().visited.push(id);
        // The browser would start a navigation before a slow renderer has taken our scripts.
        self.command(&self.tab()?.1, "Page.getFrameTree", json!({})).await?;
        Ok(())
    }

    /// The current tab's id and session.
    pub fn tab(&self) -> Reply<(String, String)> {
        let state = self.state();
        if let Some(fault) = self.failure(&state) {
            return Err(fault);
        }
        let tab =
            state.current_tab().and_then(|id| Some((id.clone(), state.frames.get(id)?.session.clone())));
        tab.ok_or_else(|| Error::action("The application has closed its last tab.").into())
    }

    pub fn failure(&self, state: &State) -> Option<Fault> {
        Some(Fault::Failed(match state.failure? {
            Failure::Lost => self.link.session.lost(),
            Failure::Crashed => crashed(),
            Failure::Hung => hung(),
            Failure::HandedOn => Error::action("The page has been closed."),
        }))
    }

    /// Awaits an answer, unless the browser fails or `interrupts` finds a reason why none will come.
    pub async fn race(
        &self,
        answer: impl Future<Output = Result<Value, SocketError>>,
        limit: Duration,
        interrupts: impl Fn(&State) -> Option<Fault>,
    ) -> Reply<Value> {
        tokio::select! {
            biased;
            fault = self.shared.until(|state| self.failure(state).or_else(|| interrupts(state))) => Err(fault),
            answer = answer => answer.map_err(|error| match error {
                SocketError::Refused(cause) => Fault::Failed(Error::action(format!("The browser refused: {cause}"))),
                SocketError::Closed => Fault::Failed(self.link.session.lost()),
            }),
            () = tokio::time::sleep(limit) => {
                self.state().failure.get_or_insert(Failure::Hung);
                Err(hung().into())
            }
        }
    }

    /// For commands that the browser answers whatever the page is doing.
    pub async fn command(&self, session: &str, method: &str, params: Value) -> Reply<Value> {
        self.race(self.send(session, method, params), HANG_LIMIT, |_| None).await
    }

    /// For commands that a frame answers, which it cannot do behind a dialog or while it is being replaced.
    pub async fn ask(&self, frame: &str, method: &str, params: Value, limit: Duration) -> Reply<Value> {
        let (session, tab) = self
            .state()
            .frames
            .get(frame)
            .map(|frame| (frame.session.clone(), frame.tab.clone()))
            .ok_or(Fault::Gone)?;
        let interrupts = |state: &State| match &state.dialog {
            Some(dialog) => Some(Fault::Dialog(dialog.text.clone())),
            None if state.is_navigating(&tab) || state.is_navigating(frame) => Some(Fault::Gone),
            None => (!state.sessions.contains_key(&session) || !state.frames.contains_key(frame))
                .then_some(Fault::Gone),
        };
        if let Some(fault) = interrupts(&self.state()) {
            return Err(fault);
        }
        let answer = self.send(&session, method, params);
        let mut refused = false;
        let answer =
            async { answer.await.inspect_err(|error| refused = matches!(error, SocketError::Refused(_))) };
        match self.race(answer, limit, interrupts).await {
            Err(Fault::Failed(error)) if refused && is_about_lost_document(&error.message) => {
                Err(Fault::Gone)
            }
            reply => reply,
        }
    }

    /// Sends input events without waiting for each one. The page may end them with a dialog or by leaving.
    pub async fn input(&self, commands: Vec<(&'static str, Value)>) -> Reply<()> {
        let (tab, session) = self.tab()?;
        let interrupts = |state: &State| {
            let has_left = state.is_navigating(&tab) || !state.sessions.contains_key(&session);
            (state.dialog.is_some() || has_left).then_some(Fault::Gone)
        };
        for batch in commands.chunks(INPUT_BATCH) {
            let Some(((method, params), earlier)) = batch.split_last() else { continue };
            for (method, params) in earlier {
                self.post(&session, method, params.clone());
            }
            match self.race(self.send(&session, method, params.clone()), HANG_LIMIT, interrupts).await {
                Err(Fault::Gone) => break,
                Err(Fault::Failed(error)) if is_about_lost_document(&error.message) => break,
                answered => answered?,
            };
        }
        Ok(())
    }

    /// The id of the frame at the end of a path.
    pub async fn frame_id(&self, path: &FramePath) -> Reply<String> {
        let (mut frame, _) = self.tab()?;
        for element in path {
            let known = self.state().frame_ids.get(element).cloned();
            frame = match known {
                Some(id) => id,
                None => self.content_frame(&frame, element).await?,
            };
        }
        Ok(frame)
    }

    async fn content_frame(&self, parent: &str, element: &str) -> Reply<String> {
        let found = self.run(parent, World::Agent, &scripts::element(element), false, HANG_LIMIT).await?;
        let object = json!({ "objectId": found["objectId"].as_str().ok_or(Fault::Gone)? });
        let described = self.ask(parent, "DOM.describeNode", object, HANG_LIMIT).await?;
        let id = described["node"]["frameId"].as_str().ok_or(Fault::Unreachable)?.to_owned();
        let mut state = self.state();
        if !state.frames.contains_key(&id) {
            return Err(Fault::Unreachable);
        }
        state.frame_ids.insert(element.into(), id.clone());
        Ok(id)
    }

    async fn world(&self, frame: &str, world: World) -> Reply<String> {
        let known = |state: &State| {
            let frame = state.frames.get(frame)?;
            if world == World::Main { frame.main_world.clone() } else { frame.agent_world.clone() }
        };
        // A new document announces its worlds a moment after it is committed.
        if let Ok(id) = tokio::time::timeout(WORLD_DELAY, self.shared.until(known)).await {
            return Ok(id);
        }
        // A document that was never navigated to, such as an editor's empty frame, has no agent yet.
        self.ask(
            frame,
            "Page.createIsolatedWorld",
            json!({ "frameId": frame, "worldName": WORLD }),
            HANG_LIMIT,
        )
        .await?;
        known(&self.state()).ok_or(Fault::Unreachable)
    }

    /// Gives DevTools' description of the result.
    pub async fn run(
        &self,
        frame: &str,
        world: World,
        expression: &str,
        by_value: bool,
        limit: Duration,
    ) -> Reply<Value> {
        let params = json!({
            "expression": expression, "uniqueContextId": self.world(frame, world).await?,
            "returnByValue": by_value, "awaitPromise": true,
        });
        let mut reply = self.ask(frame, "Runtime.evaluate", params, limit).await?;
        match reply.get("exceptionDetails") {
            Some(details) => Err(Fault::Script(thrown(details))),
            None => Ok(reply["result"].take()),
        }
    }
}

fn is_about_lost_document(refusal: &str) -> bool {
    let signs =
        ["context", "navigated", "closed", "collected", "No frame", "not found", "not find", "Not attached"];
    signs.iter().any(|sign| refusal.to_lowercase().contains(&sign.to_lowercase()))
}
