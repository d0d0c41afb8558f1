//! Sending the current tab to another page, and waiting until it is there.

use abt_scripts::agent::Waited;
use abt_scripts::bounds::AGAIN;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::context::Context;
use super::requests::fetch_command;
use super::state::{Navigation, State};
use crate::backend::{Backend, Destination, Fault, LOAD_LIMIT, Reply, no_answer, not_loaded};

fn open_dialog(state: &State) -> Option<Fault> {
    state.dialog.as_ref().map(|dialog| Fault::Dialog(dialog.text.clone()))
}

/// Stops the load of a `navigate` that is dropped half way, which later steps would otherwise wait for.
struct StopOnDrop<'a>(Option<(&'a Context, &'a str)>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        if let Some((context, session)) = self.0 {
            context.post(session, "Page.stopLoading", json!({}));
        }
    }
}

impl Context {
    pub(super) async fn leave_for(&self, to: Destination<'_>) -> Reply<()> {
        match to {
            Destination::Url(url) => self.navigate(url).await,
            Destination::WithLogin(url, login) => {
                self.rule_out_reuse("an HTTP sign-in");
                self.state().login = Some(login.clone());
                self.update_fetch(&self.tab()?.1).await?;
                self.navigate(url).await
            }
            Destination::Origin(origin) => {
                // The browser is handed an empty page, so the application sees no request.
                let (_, session) = self.tab()?;
                let post = |method, params| self.post(&session, method, params);
                post("Network.setBypassServiceWorker", json!({ "bypass": true }));
                self.state().is_faking = true;
                self.update_fetch(&session).await?;
                let arrived =
                    async { self.navigate(origin).await.and(self.arrive(&[]).await.map(drop)) }.await;
                self.state().is_faking = false;
                post("Network.setBypassServiceWorker", json!({ "bypass": false }));
                self.update_fetch(&session).await.and(arrived)
            }
            Destination::Back => self.traverse(-1).await,
            Destination::Forward => self.traverse(1).await,
            Destination::Reload => self.start_navigation("Page.reload", json!({})).await,
        }
    }

    pub(super) async fn await_navigations(&self, given_up: &[String]) -> Reply<Vec<Waited>> {
        let (began, mut waited) = (Instant::now(), vec![]);
        loop {
            let changed = self.shared.changed.notified();
            let (tab, session) = self.tab()?;
            let (until, overdue) = {
                let mut state = self.state();
                if let Some(fault) = open_dialog(&state) {
                    return Err(fault);
                }
                waited.extend(state.give_up_navigations(given_up, began));
                let navigation = state.frames.get(&tab).and_then(|frame| frame.navigation.as_ref());
                let overdue =
                    navigation.filter(|navigation| navigation.started && !state.is_navigating(&tab));
                (state.navigating_until(), overdue.map(|navigation| navigation.url.clone()))
            };
            match (until, overdue) {
                (_, Some(url)) => return Err(self.stop_loading(&tab, &session, &url).await),
                (Some(until), _) => {
                    drop(tokio::time::timeout_at(until.min(Instant::now() + AGAIN), changed).await)
                }
                (None, _) => return Ok(waited),
            }
        }
    }

    async fn navigate(&self, url: &str) -> Reply<()> {
        let (tab, session) = self.tab()?;
        super::sites::learn(&self.link.socket, &mut self.state(), super::events::WORLD, url);
        let navigating = self.send(&session, "Page.navigate", json!({ "url": url }));
        let mut unfinished = StopOnDrop(Some((self, &session)));
        let answer =
            tokio::time::timeout(LOAD_LIMIT, self.race(navigating, LOAD_LIMIT * 2, open_dialog)).await;
        unfinished.0 = None;
        let Ok(answer) = answer else { return Err(self.stop_loading(&tab, &session, url).await) };
        let answer = answer?;
        match answer["errorText"].as_str() {
            // The address is a download, or its reply has no content.
            None | Some("" | "net::ERR_ABORTED") => Ok(()),
            Some(code) => Err(not_loaded(url, code).into()),
        }
    }

    async fn stop_loading(&self, tab: &str, session: &str, url: &str) -> Fault {
        if let Some(frame) = self.state().frames.get_mut(tab) {
            frame.navigation = None;
        }
        self.command(session, "Page.stopLoading", json!({}))
            .await
            .err()
            .unwrap_or_else(|| no_answer(url).into())
    }

    /// Sends a command whose navigation starts only after the reply.
    async fn start_navigation(&self, method: &str, params: Value) -> Reply<()> {
        let (tab, session) = self.tab()?;
        if let Some(frame) = self.state().frames.get_mut(&tab) {
            frame.navigation =
                Some(Navigation { since: Instant::now(), url: String::new(), started: false, asked: true });
        }
        self.command(&session, method, params).await.map(drop)
    }

    async fn update_fetch(&self, session: &str) -> Reply<()> {
        let (method, params) = fetch_command(&self.state());
        self.command(session, method, params).await.map(drop)
    }

    async fn traverse(&self, by: i64) -> Reply<()> {
        let history = self.command(&self.tab()?.1, "Page.getNavigationHistory", json!({})).await?;
        let index = usize::try_from(history["currentIndex"].as_i64().unwrap_or_default() + by).ok();
        match index.and_then(|index| history["entries"].get(index)) {
            Some(entry) => {
                self.start_navigation("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await
            }
            None => Ok(()),
        }
    }
}
