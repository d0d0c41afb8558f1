//! Sending the current tab to another page.

use serde_json::{Value, json};

use super::context::UserContext;
use super::state::State;
use crate::backend::{
    Backend, Destination, HANG_LIMIT, LOAD_LIMIT, Reply, enter_origin, no_answer, not_loaded,
};
use crate::scripts;

/// From this version on, a navigation that waits for nothing is answered once its document has come.
const AWAITS_COMMIT: u32 = 141;

impl UserContext {
    pub async fn leave_for(&self, to: Destination<'_>) -> Reply<()> {
        match to {
            Destination::Url(url) => self.navigate(url).await,
            Destination::WithLogin(url, login) => {
                self.state().login = Some(login.clone());
                self.navigate(url).await
            }
            Destination::Origin(origin) => enter_origin(self, origin).await,
            Destination::Back => self.traverse(-1).await,
            Destination::Forward => self.traverse(1).await,
            Destination::Reload => {
                let url = self.document_response().unwrap_or_default().url;
                self.load("browsingContext.reload", json!({ "wait": self.readiness() }), &url).await.map(drop)
            }
        }
    }

    /// The agent waits for the rest.
    fn readiness(&self) -> &'static str {
        if self.link.version >= AWAITS_COMMIT { "none" } else { "interactive" }
    }

    async fn navigate(&self, url: &str) -> Reply<()> {
        if let Some(script) = self.link.router.learn_site(url) {
            self.command("script.addPreloadScript", script).await?;
        }
        let params = json!({ "url": url, "wait": self.readiness() });
        match self.load("browsingContext.navigate", params, url).await? {
            Some(refusal) if !is_called_off(&refusal) => Err(not_loaded(url, cause_in(&refusal)).into()),
            _ => Ok(()),
        }
    }

    /// The step finds out what has come of it: another page, the same one, or the browser's error page.
    async fn traverse(&self, by: i64) -> Reply<()> {
        self.load("browsingContext.traverseHistory", json!({ "delta": by }), "").await.map(drop)
    }

    /// Gives the browser's refusal, if there is one.
    async fn load(&self, method: &str, mut params: Value, url: &str) -> Reply<Option<String>> {
        let tab = self.tab().await?;
        params["context"] = tab.as_str().into();
        let loading = self.race(method, params, LOAD_LIMIT * 2, State::open_dialog);
        let Ok(answer) = tokio::time::timeout(LOAD_LIMIT, loading).await else {
            self.run(&tab, &format!("stop(), {}", scripts::method("stayed", "")), HANG_LIMIT).await?;
            return Err(no_answer(url).into());
        };
        Ok(answer?.err())
    }
}

/// The address is a download or has no content, or the page has stayed, closed or gone elsewhere.
fn is_called_off(refusal: &str) -> bool {
    let signs = ["abort", "interrupted an", "discarded", "was rejected", "no such frame"];
    signs.iter().any(|sign| refusal.to_lowercase().contains(sign))
}

/// Of a refusal such as `unknown error: Error: NS_ERROR_CONNECTION_REFUSED`.
fn cause_in(refusal: &str) -> &str {
    let message = refusal.split_once(": ").map_or(refusal, |(_, message)| message);
    message.split_once("Error: ").map_or(message, |(_, cause)| cause)
}
