//! The back end's methods as WebDriver commands.

use std::time::Duration;

use abt_scripts::agent::{Resource, Waited};
use async_trait::async_trait;
use base64::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use serde_json::{Value, json};
use thirtyfour::WebDriver;

use super::cookies;
use super::input::{key_actions, pointer_actions};
use super::windows::{COMMAND_LIMIT, Windows};
use crate::backend::*;
use crate::json::{items, text, without_nulls};
use crate::keys::Stroke;
use crate::launch::Refusal;
use crate::{Error, locked, scripts};

impl Windows {
    async fn navigate(&self, url: &str) -> Reply<()> {
        if let Some((bidi, _)) = &self.bidi {
            bidi.expect_site(url).await?;
        }
        self.enter_frame(&[]).await?;
        match self.session.send(Method::POST, "/url", Some(json!({ "url": url })), COMMAND_LIMIT).await {
            Ok(_) => Ok(()),
            Err(Refusal::Answered { code, .. }) if code == "timeout" => Err(no_answer(url).into()),
            Err(Refusal::Answered { code, .. }) if code == "insecure certificate" => {
                Err(not_loaded(url, &code).into())
            }
            Err(Refusal::Answered { message, .. })
                if message.contains("net::") || message.contains("error?e=") =>
            {
                let code = message
                    .find("net::")
                    .or(message.find("?e=").map(|at| at + 3))
                    .map_or("", |at| &message[at..]);
                Err(not_loaded(url, code.split([' ', '&']).next().unwrap_or_default()).into())
            }
            Err(refusal) => Err(self.fault(refusal).await),
        }
    }

    /// Tries the addresses that are least likely to run the application.
    async fn enter_origin(&self, origin: &str) -> Reply<()> {
        for path in ["/robots.txt", "/favicon.ico", "/"] {
            let arrived = self.navigate(&format!("{origin}{path}")).await;
            if arrived.is_ok() && self.run(&[], "window.origin", COMMAND_LIMIT).await? == origin {
                return Ok(());
            }
        }
        Err(Error::action(format!("The browser cannot stay on {origin} to reach its cookies and storage."))
            .into())
    }

    async fn act(&self, frame: &FramePath, actions: Value) -> Reply<()> {
        self.enter_frame(frame).await?;
        match self.post("/actions", actions).await {
            // The input itself opened the dialog, or ended the document.
            Ok(_) | Err(Fault::Gone | Fault::Dialog(_)) => Ok(()),
            Err(fault) => Err(fault),
        }
    }

    /// `partition` is the top-level origin under which a partitioned cookie counts.
    async fn storage(
        &self,
        method: &str,
        mut params: Value,
        partition: Option<&String>,
    ) -> Option<Reply<Value>> {
        let (bidi, context) = self.bidi.as_ref()?;
        params["partition"] =
            without_nulls(json!({ "type": "storageKey", "userContext": context, "sourceOrigin": partition }));
        Some(bidi.command(method, params).await)
    }

    async fn chromium_log(&self) -> Option<Vec<LogEntry>> {
        self.chromium?;
        let entries = self.post("/se/log", json!({ "type": "browser" })).await.ok()?;
        let entry = |entry: &Value| {
            let message = text(&entry["message"]);
            let level = if entry["level"] == "SEVERE" {
                "error".into()
            } else {
                text(&entry["level"]).to_lowercase()
            };
            match entry["source"].as_str() {
                Some("network") => {
                    (!message.contains("/favicon.ico")).then_some(LogEntry::FailedRequest(message))
                }
                Some("javascript" | "console-api" | "worker") => {
                    Some(LogEntry::Console { level, text: message })
                }
                _ => None,
            }
        };
        Some(items(&entries).iter().filter_map(entry).collect())
    }
}

#[async_trait]
impl Backend for Windows {
    async fn call(&self, frame: &FramePath, function: &str, request: &Value) -> Reply<Value> {
        let mut call = scripts::call(function, request);
        if self.bidi.as_ref().is_some_and(|(bidi, _)| std::mem::take(&mut locked(&bidi.heard).stayed)) {
            call = format!("{}, {call}", scripts::method("stayed", ""));
        }
        let result = self.run(frame, &call, COMMAND_LIMIT).await?;
        if result != scripts::ABSENT {
            return Ok(result);
        }
        let install = scripts::for_main_world(self.chromium.is_some(), self.bidi.is_some());
        self.run(frame, &format!("(() => {{ {install} }})(), {call}"), COMMAND_LIMIT).await
    }

    async fn evaluate(&self, frame: &FramePath, expression: &str, limit: Duration) -> Reply<Value> {
        // Firefox runs scripts in a sandbox, whose own clock and language are not the page's.
        let expression = format!("(({{ Date, Intl, Temporal }}) => ({expression}\n))(window)");
        self.run(frame, &expression, limit + COMMAND_LIMIT).await
    }

    /// chromedriver waits for navigations by itself, and in other browsers the agent sees them start.
    async fn arrive(&self, _: &[String]) -> Reply<Vec<Waited>> {
        Ok(vec![])
    }

    async fn reveal_roots(&self, frame: &FramePath) -> Reply<bool> {
        match &self.bidi {
            Some((bidi, _)) if frame.is_empty() => bidi.add_closed_roots(&self.enter_tab().await?).await,
            _ => Ok(false),
        }
    }

    fn is_navigating(&self) -> bool {
        false
    }

    fn resources(&self) -> Vec<Resource> {
        self.bidi.as_ref().map(|(bidi, _)| locked(&bidi.heard).loads.report(|_| true)).unwrap_or_default()
    }

    async fn add_script(&self, source: &str) -> Reply<()> {
        if let Some((bidi, _)) = &self.bidi {
            let script = json!({ "functionDeclaration": format!("() => {{ {source} }}"), "contexts": [self.enter_tab().await?] });
            bidi.command("script.addPreloadScript", script).await?;
        } else if self.chromium.is_some() {
            self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source })).await?;
        }
        Ok(())
    }

    async fn go(&self, to: Destination<'_>) -> Reply<()> {
        if let Some((bidi, _)) = &self.bidi
            && self
                .run(&[], &scripts::method("mayAskToLeave", ""), COMMAND_LIMIT)
                .await
                .is_ok_and(|may| may == true)
        {
            return bidi.leave(&self.enter_tab().await?, to).await;
        }
        let path = match to {
            Destination::Url(url) => return self.navigate(url).await,
            Destination::WithLogin(url, login) => {
                match &self.bidi {
                    Some((bidi, _)) => bidi.answer_challenges(login).await?,
                    // The browser keeps a login that has worked.
                    None => self.navigate(&login.address).await?,
                }
                return self.navigate(url).await;
            }
            Destination::Origin(origin) => return self.enter_origin(origin).await,
            Destination::Back => "/back",
            Destination::Forward => "/forward",
            Destination::Reload => "/refresh",
        };
        self.enter_frame(&[]).await?;
        match self.post(path, json!({})).await {
            // The step finds the browser's error page, and says why it is there.
            Err(Fault::Failed(error)) if error.message.contains("error?e=") => Ok(()),
            moved => moved.map(drop),
        }
    }

    async fn point(&self, spot: &Spot, gesture: Gesture) -> Reply<()> {
        // chromedriver sends input to the tab, and other drivers to the current frame.
        let (frame, point) =
            if self.chromium.is_some() { (&[][..], spot.in_tab) } else { (&spot.frame[..], spot.in_frame) };
        self.act(frame, pointer_actions(point, gesture)).await
    }

    async fn press(&self, frame: &FramePath, strokes: &[Stroke]) -> Reply<()> {
        self.act(frame, key_actions(strokes)).await
    }

    async fn dialog(&self) -> Reply<Option<String>> {
        self.enter_tab().await?;
        match self.get("/alert/text").await {
            Ok(_) if self.asks_to_leave() => Ok(Some(LEAVE_DIALOG.into())),
            Ok(said) => Ok(Some(text(&said))),
            Err(Fault::Gone) => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    fn asks_to_leave(&self) -> bool {
        self.bidi.as_ref().is_some_and(|(bidi, _)| locked(&bidi.heard).asks_to_leave)
    }

    async fn answer_dialog(&self, accept: bool, answer: Option<&str>) -> Reply<()> {
        if let Some((bidi, _)) = self.bidi.as_ref().filter(|_| self.asks_to_leave()) {
            let mut heard = locked(&bidi.heard);
            (heard.asks_to_leave, heard.stayed) = (false, !accept);
        }
        if let Some(answer) = answer {
            // A dialog that is no prompt takes no text, and is answered all the same.
            let _ = self.post("/alert/text", json!({ "text": answer })).await;
        }
        self.post(if accept { "/alert/accept" } else { "/alert/dismiss" }, json!({})).await.map(drop)
    }

    async fn dismiss_other_dialogs(&self) -> Reply<Option<String>> {
        let (current, mut said) = (self.enter_tab().await?, None);
        for tab in self.handles().await?.iter().filter(|tab| **tab != current) {
            self.enter_window(tab).await?;
            if let Ok(dialog) = self.get("/alert/text").await {
                self.answer_dialog(false, None).await?;
                said = Some(text(&dialog));
            }
        }
        Ok(said)
    }

    fn tab_ids(&self) -> (Vec<String>, String) {
        let position = self.position();
        (position.tabs.clone(), position.visited.last().cloned().unwrap_or_default())
    }

    fn keep_replies(&self) {
        self.bidi.iter().for_each(|(bidi, _)| bidi.keep_replies());
    }

    async fn tabs(&self) -> Reply<Vec<Tab>> {
        let handles = self.handles().await?;
        let current = self.enter_tab().await?;
        let mut tabs = vec![];
        let title = json!({ "script": "return document.title.toWellFormed()", "args": [] });
        for id in handles {
            if self.position().window.as_ref() != Some(&id) {
                self.enter_window(&id).await?;
            }
            let (title, url) =
                (text(&self.post("/execute/sync", title.clone()).await?), text(&self.get("/url").await?));
            tabs.push(Tab { current: id == current, id, title, url });
        }
        Ok(tabs)
    }

    async fn switch_tab(&self, id: &str) -> Reply<()> {
        self.enter_window(id).await?;
        let is_new = {
            let visited = &mut self.position().visited;
            let earlier = visited.iter().position(|tab| tab == id).map(|at| visited.remove(at));
            visited.push(id.into());
            earlier.is_none()
        };
        self.prepare_tab(is_new).await
    }

    async fn open_tab(&self) -> Reply<()> {
        let handle = match &self.bidi {
            Some((bidi, context)) => bidi
                .command("browsingContext.create", json!({ "type": "tab", "userContext": context }))
                .await?["context"]
                .take(),
            None => self.post("/window/new", json!({ "type": "tab" })).await?["handle"].take(),
        };
        self.handles().await?;
        self.switch_tab(&text(&handle)).await
    }

    async fn close_tab(&self) -> Reply<()> {
        self.enter_tab().await?;
        self.position().window = None;
        self.send(Method::DELETE, "/window", None, COMMAND_LIMIT).await?;
        self.position().visited.pop();
        self.switch_tab(&self.enter_tab().await?).await
    }

    fn reaches_all_cookies(&self) -> bool {
        self.bidi.is_some()
    }

    async fn cookies(&self) -> Reply<Vec<Cookie>> {
        let Some((bidi, _)) = &self.bidi else {
            let all = self.enter_frame(&[]).await.and(self.get("/cookie").await)?;
            return Ok(items(&all).iter().map(cookies::read).collect());
        };
        let origins = locked(&bidi.heard).origins.clone();
        let mut all: Vec<Cookie> = vec![];
        for partition in [None].into_iter().chain(origins.iter().map(Some)) {
            let Some(reply) = self.storage("storage.getCookies", json!({}), partition).await else {
                continue;
            };
            let found: Vec<_> = items(&reply?["cookies"])
                .iter()
                .map(cookies::read)
                .filter(|cookie| !all.contains(cookie))
                .collect();
            all.extend(found.into_iter().map(|cookie| Cookie { partition: partition.cloned(), ..cookie }));
        }
        Ok(all)
    }

    async fn set_cookies(&self, all: &[Cookie]) -> Reply<()> {
        self.enter_frame(&[]).await?;
        for cookie in all {
            match self
                .storage(
                    "storage.setCookie",
                    json!({ "cookie": cookies::for_bidi(cookie) }),
                    cookie.partition.as_ref(),
                )
                .await
            {
                Some(reply) => reply?,
                None => self.post("/cookie", json!({ "cookie": cookies::for_classic(cookie) })).await?,
            };
        }
        Ok(())
    }

    async fn delete_cookie(&self, cookie: &Cookie) -> Reply<()> {
        let filter = json!({ "name": cookie.name, "domain": cookie.domain, "path": cookie.path });
        if let Some(reply) = self
            .storage("storage.deleteCookies", json!({ "filter": filter }), cookie.partition.as_ref())
            .await
        {
            return reply.map(drop);
        }
        if self.chromium.is_some() {
            // The classic command leaves a partitioned cookie.
            let all = self.devtools("Network.getCookies", json!({})).await?;
            for found in items(&all["cookies"]).iter().filter(|found| found["name"] == *cookie.name) {
                let mut params = filter.clone();
                params["partitionKey"] = found["partitionKey"].clone();
                self.devtools("Network.deleteCookies", without_nulls(params)).await?;
            }
        }
        let path = format!("/cookie/{}", utf8_percent_encode(&cookie.name, NON_ALPHANUMERIC));
        self.send(Method::DELETE, &path, None, COMMAND_LIMIT).await.map(drop)
    }

    async fn set_screen(&self, screen: Screen) -> Reply<()> {
        let was_phone = self.position().screen.phone;
        self.apply_screen(screen, was_phone).await?;
        self.position().screen = screen;
        Ok(())
    }

    async fn screenshot(&self) -> Reply<Vec<u8>> {
        self.enter_frame(&[]).await?;
        BASE64_STANDARD
            .decode(text(&self.get("/screenshot").await?))
            .map_err(|_| Error::action("The browser gave no screenshot.").into())
    }

    async fn take_log(&self) -> Option<Vec<LogEntry>> {
        match &self.bidi {
            Some((bidi, _)) => {
                // Events that are on their way arrive before the reply.
                let _ = bidi.command("session.status", json!({})).await;
                Some(std::mem::take(&mut locked(&bidi.heard).log))
            }
            None => self.chromium_log().await,
        }
    }

    fn document_response(&self) -> Option<DocumentResponse> {
        let tab = self.position().visited.last()?.clone();
        locked(&self.bidi.as_ref()?.0.heard).responses.get(&tab).cloned()
    }

    async fn downloads(&self) -> Reply<Vec<String>> {
        Ok(self.downloads.names().await?)
    }

    fn download_type(&self, name: &str) -> Option<String> {
        locked(&self.bidi.as_ref()?.0.heard).content_types.of(name)
    }

    async fn take_download(&self, name: &str) -> Reply<Vec<u8>> {
        Ok(self.downloads.take(name).await?)
    }

    fn conditions(&self) -> Option<&dyn Conditions> {
        Some(self.conditions.as_ref()?)
    }

    async fn webdriver(&self) -> Reply<WebDriver> {
        self.enter_frame(&[]).await?;
        // The handler may take the session anywhere.
        self.position().window = None;
        Ok(self.session.driver.clone())
    }

    fn is_broken(&self) -> bool {
        self.position().failure.is_some()
            || self.bidi.as_ref().is_some_and(|(bidi, _)| locked(&bidi.heard).is_closed)
    }

    async fn discard(&self) {
        let Some(context) = &self.conditions else { return };
        let _ = self.send(Method::DELETE, "/actions", None, COMMAND_LIMIT).await;
        if let Err(fault) = context.remove().await {
            self.position().failure = Some(fault.into());
        }
        self.downloads.clear().await;
    }
}
