//! The back end's methods as DevTools commands.

use std::sync::Arc;
use std::time::Duration;

use abt_scripts::agent::{Resource, SCRIPT, WATCHER, Waited};
use async_trait::async_trait;
use base64::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};
use thirtyfour::WebDriver;
use tokio::time::Instant;

use super::context::{Context, World};
use super::input::{key_commands, pointer_commands};
use super::overrides::agent_command;
use super::state::{Failure, Navigation};
use crate::backend::*;
use crate::json::{items, text};
use crate::keys::Stroke;
use crate::{Error, locked, scripts};

fn partition_key(cookie: &Cookie) -> Option<Value> {
    serde_json::from_str(cookie.partition.as_ref()?).ok()
}

impl Context {
    fn check_not_handed_on(&self) -> Reply<()> {
        let state = self.state();
        self.failure(&state).filter(|_| state.failure == Some(Failure::HandedOn)).map_or(Ok(()), Err)
    }
}

#[async_trait]
impl Backend for Context {
    async fn call(&self, frame: &FramePath, function: &str, request: &Value) -> Reply<Value> {
        let frame = self.frame_id(frame).await?;
        let call = scripts::call(function, request);
        let mut result = self.run(&frame, World::Agent, &call, true, HANG_LIMIT).await?;
        if result["value"] == scripts::ABSENT {
            // In a document that is older than our scripts, as a pop-up's first one is.
            self.run(&frame, World::Agent, &format!("void {SCRIPT}"), true, HANG_LIMIT).await?;
            let clock = self.state().clock_script.clone().unwrap_or_default();
            match self.run(&frame, World::Main, &format!("void {WATCHER};{clock}"), true, HANG_LIMIT).await {
                Ok(_) | Err(Fault::Unreachable) => {}
                Err(fault) => return Err(fault),
            }
            result = self.run(&frame, World::Agent, &call, true, HANG_LIMIT).await?;
        }
        Ok(result["value"].take())
    }

    async fn evaluate(&self, frame: &FramePath, expression: &str, limit: Duration) -> Reply<Value> {
        let frame = self.frame_id(frame).await?;
        Ok(self.run(&frame, World::Main, expression, true, limit + HANG_LIMIT).await?["value"].take())
    }

    async fn reveal_roots(&self, frame: &FramePath) -> Reply<bool> {
        self.add_closed_roots(&self.frame_id(frame).await?).await
    }

    async fn arrive(&self, given_up: &[String]) -> Reply<Vec<Waited>> {
        self.await_navigations(given_up).await
    }

    fn is_navigating(&self) -> bool {
        self.state().navigating_until().is_some()
    }

    fn resources(&self) -> Vec<Resource> {
        let state = self.state();
        state
            .loads
            .report(|load| state.frames.get(&load.frame).map(|frame| &frame.tab) == state.current_tab())
    }

    async fn are_workers_idle(&self) -> bool {
        self.ask_workers().await
    }

    fn ended_requests(&self) -> Option<u64> {
        let state = self.state();
        (state.open_requests.is_empty() && state.frames.len() == 1).then_some(state.ended_requests)
    }

    async fn add_script(&self, source: &str) -> Reply<()> {
        let (_, session) = self.tab()?;
        let at = self.state().added_scripts.len();
        self.state().added_scripts.push(Value::Null);
        let script = json!({ "source": source });
        let added = self.command(&session, "Page.addScriptToEvaluateOnNewDocument", script).await?;
        if let Some(identifier) = self.state().added_scripts.get_mut(at) {
            *identifier = added["identifier"].clone();
        }
        Ok(())
    }

    async fn go(&self, to: Destination<'_>) -> Reply<()> {
        self.leave_for(to).await
    }

    async fn point(&self, spot: &Spot, gesture: Gesture) -> Reply<()> {
        if matches!(gesture, Gesture::Press | Gesture::Tap | Gesture::Touch) {
            self.rule_out_reuse("a held button or a touch");
        }
        let commands = super::drawing::on_screen(&self.state(), pointer_commands(spot.in_tab, gesture));
        self.input(commands).await
    }

    async fn press(&self, _: &FramePath, strokes: &[Stroke]) -> Reply<()> {
        self.input(key_commands(strokes)).await
    }

    async fn dialog(&self) -> Reply<Option<String>> {
        let state = self.state();
        self.failure(&state).map_or(Ok(state.dialog.as_ref().map(|dialog| dialog.text.clone())), Err)
    }

    fn asks_to_leave(&self) -> bool {
        self.state().dialog.as_ref().is_some_and(|dialog| dialog.asks_to_leave)
    }

    async fn answer_dialog(&self, accept: bool, answer: Option<&str>) -> Reply<()> {
        let dialog = self.state().dialog.take().ok_or(Fault::Gone)?;
        if dialog.asks_to_leave {
            let mut state = self.state();
            let tab = state.sessions.get(&dialog.session).cloned().unwrap_or_default();
            if let Some(frame) = state.frames.get_mut(&tab) {
                let held = frame.navigation.take().filter(|_| accept);
                frame.navigation = held.map(|held| Navigation { since: Instant::now(), ..held });
            }
        }
        let params = json!({ "accept": accept, "promptText": answer.unwrap_or(&dialog.default_answer) });
        self.command(&dialog.session, "Page.handleJavaScriptDialog", params).await.map(drop)
    }

    fn tab_ids(&self) -> (Vec<String>, String) {
        let state = self.state();
        (state.tabs.clone(), state.current_tab().cloned().unwrap_or_default())
    }

    async fn tabs(&self) -> Reply<Vec<Tab>> {
        let targets = self.command("", "Target.getTargets", json!({})).await?;
        let state = self.state();
        let tab = |id: &String| {
            let target = items(&targets["targetInfos"]).iter().find(|target| target["targetId"] == *id)?;
            let current = state.current_tab() == Some(id);
            Some(Tab { id: id.clone(), title: text(&target["title"]), url: text(&target["url"]), current })
        };
        Ok(state.tabs.iter().filter_map(tab).collect())
    }

    async fn switch_tab(&self, id: &str) -> Reply<()> {
        self.command("", "Target.activateTarget", json!({ "targetId": id }))
            .await
            .map_err(|_| Fault::Gone)?;
        self.follow(id);
        Ok(())
    }

    async fn open_tab(&self) -> Reply<()> {
        self.rule_out_reuse("another tab");
        self.new_tab().await
    }

    async fn close_tab(&self) -> Reply<()> {
        self.rule_out_reuse("a closed tab");
        let (tab, _) = self.tab()?;
        self.command("", "Target.closeTarget", json!({ "targetId": tab })).await?;
        let closed = self.shared.until(|state| (!state.tabs.contains(&tab)).then_some(Ok(Value::Null)));
        self.race(closed, HANG_LIMIT, |_| None).await?;
        self.switch_tab(&self.tab()?.0).await
    }

    fn reaches_all_cookies(&self) -> bool {
        true
    }

    async fn cookies(&self) -> Reply<Vec<Cookie>> {
        let all =
            self.command("", "Storage.getCookies", json!({ "browserContextId": self.shared.id })).await?;
        let cookie = |cookie: &Value| Cookie {
            name: text(&cookie["name"]),
            value: text(&cookie["value"]),
            domain: text(&cookie["domain"]),
            path: text(&cookie["path"]),
            secure: cookie["secure"] == true,
            http_only: cookie["httpOnly"] == true,
            same_site: cookie["sameSite"].as_str().map(Into::into),
            expires: cookie["expires"].as_f64().filter(|at| *at > 0.0).map(|at| at as i64),
            partition: cookie.get("partitionKey").map(Value::to_string),
        };
        Ok(items(&all["cookies"]).iter().map(cookie).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Reply<()> {
        let param = |cookie: &Cookie| {
            crate::json::without_nulls(json!({
                "name": cookie.name, "value": cookie.value, "domain": cookie.domain, "path": cookie.path,
                "secure": cookie.secure, "httpOnly": cookie.http_only, "sameSite": cookie.same_site, "expires": cookie.expires,
                "partitionKey": partition_key(cookie),
            }))
        };
        let params = json!({ "browserContextId": self.shared.id, "cookies": cookies.iter().map(param).collect::<Vec<_>>() });
        self.command("", "Storage.setCookies", params).await.map(drop)
    }

    async fn delete_cookie(&self, cookie: &Cookie) -> Reply<()> {
        let params = crate::json::without_nulls(
            json!({ "name": cookie.name, "domain": cookie.domain, "path": cookie.path, "partitionKey": partition_key(cookie) }),
        );
        self.command(&self.tab()?.1, "Network.deleteCookies", params).await.map(drop)
    }

    async fn set_screen(&self, screen: Screen) -> Reply<()> {
        if screen.phone {
            self.rule_out_reuse("a phone");
            self.draw_whole();
        }
        let (before, sessions) = {
            let mut state = self.state();
            // The current tab comes last, and so stays in front.
            let mut tabs = state.tabs.clone();
            tabs.sort_by_key(|tab| Some(tab) == state.current_tab());
            let sessions: Vec<_> =
                tabs.iter().filter_map(|tab| Some(state.frames.get(tab)?.session.clone())).collect();
            (std::mem::replace(&mut state.screen, screen), sessions)
        };
        for session in sessions.iter().filter(|_| before != screen) {
            let commands = super::drawing::screen_commands(&self.state(), before.phone);
            for (method, params) in commands {
                self.command(session, method, params).await?;
            }
        }
        if before.phone != screen.phone {
            self.tell_all(|state| vec![agent_command(state)]).await?;
        }
        Ok(())
    }

    async fn shrink_into(&self, room: (u32, u32)) {
        self.state().room = Some(room);
        let Ok((_, session)) = self.tab() else { return };
        let commands = super::drawing::screen_commands(&self.state(), false);
        for (method, params) in commands {
            self.command(&session, method, params).await.ok();
        }
    }

    async fn screenshot(&self) -> Reply<Vec<u8>> {
        self.draw_whole();
        let shot = self
            .ask(&self.tab()?.0, "Page.captureScreenshot", json!({ "format": "png" }), HANG_LIMIT)
            .await?;
        BASE64_STANDARD
            .decode(text(&shot["data"]))
            .map_err(|_| Error::action("The browser gave no screenshot.").into())
    }

    async fn take_log(&self) -> Option<Vec<LogEntry>> {
        Some(std::mem::take(&mut self.state().log))
    }

    fn document_response(&self) -> Option<DocumentResponse> {
        let state = self.state();
        state.frames.get(state.current_tab()?)?.response.clone()
    }

    async fn downloads(&self) -> Reply<Vec<String>> {
        self.check_not_handed_on()?;
        Ok(self.downloads.names().await?)
    }

    fn watch_downloads(&self) {
        super::downloads::intercept_replies(&self.link.socket);
    }

    fn download_type(&self, name: &str) -> Option<String> {
        crate::locked(&self.link.router.content_types).of(name)
    }

    async fn take_download(&self, name: &str) -> Reply<Vec<u8>> {
        self.check_not_handed_on()?;
        Ok(self.downloads.take(name).await?)
    }

    fn conditions(&self) -> Option<&dyn Conditions> {
        Some(self)
    }

    async fn webdriver(&self) -> Reply<WebDriver> {
        self.rule_out_reuse("plain WebDriver");
        self.draw_whole();
        // The driver lists our tab as a window whose handle is the target id.
        let session = &self.link.session;
        let switching =
            session.send(Method::POST, "/window", Some(json!({ "handle": self.tab()?.0 })), HANG_LIMIT);
        switching.await.map_err(|_| Error::action("The WebDriver session cannot reach the current tab."))?;
        Ok(session.driver.clone())
    }

    async fn devtools(&self, method: &str, params: Value) -> Reply<Option<Value>> {
        self.rule_out_reuse("a DevTools command");
        self.draw_whole();
        self.ask(&self.tab()?.0, method, params, HANG_LIMIT).await.map(Some)
    }

    fn observe(self: Arc<Self>, script: &str) -> Option<(Arc<dyn Observer>, Happenings)> {
        let happenings = self.start_observing(script);
        Some((self, happenings))
    }

    fn is_broken(&self) -> bool {
        self.state().failure.is_some_and(|failure| failure != Failure::HandedOn)
    }

    async fn discard(&self) {
        // The pool is about to ask whether the browser has failed.
        if self.is_broken() {
            return self.dispose("the browser has failed");
        }
        if self.is_worn_out() {
            self.rule_out_reuse("it has served enough cases");
        }
        let next = self.hand_on();
        match (next.obstacle(), self.link.coming.upgrade()) {
            (None, Some(coming)) => locked(&coming).push_back(tokio::spawn(next.renew())),
            (why, _) => next.dispose(why.as_deref().unwrap_or("the browser is ending")),
        }
        self.downloads.clear().await;
    }
}
