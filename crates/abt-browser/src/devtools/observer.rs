//! An observer's methods as DevTools commands.

use std::time::Duration;

use abt_scripts::agent::SCRIPT;
use async_trait::async_trait;
use serde_json::{Value, json};

use super::context::{Context, World};
use super::events::WORLD;
use super::happenings::Observation;
use crate::backend::{Backend, HANG_LIMIT, Happenings, Observer, Visit};
use crate::json::{items, text};

/// A page that is busy for longer goes without an answer. It is not taken to hang, since a person may be waiting for it.
const PATIENCE: Duration = Duration::from_secs(10);

impl Context {
    pub(super) fn start_observing(&self, script: &str) -> Happenings {
        self.rule_out_reuse("an observer");
        self.draw_whole();
        let (sender, happenings) = tokio::sync::mpsc::unbounded_channel();
        let mut observation = Observation::new(sender, WORLD, script);
        let mut state = self.state();
        state.sessions.keys().for_each(|session| observation.prepare(&self.link.socket, session));
        for (id, frame) in &state.frames {
            frame.agent_context.inspect(|number| observation.note_context(&frame.session, *number, id));
        }
        if state.failure.is_none() {
            state.observation = Some(observation);
        }
        happenings
    }

    async fn evaluate_beside(&self, frame: &str, expression: &str, by_value: bool) -> Option<Value> {
        let running = self.run(frame, World::Agent, expression, by_value, HANG_LIMIT);
        tokio::time::timeout(PATIENCE, running).await.ok()?.ok()
    }
}

#[async_trait]
impl Observer for Context {
    async fn install(&self, frame: &str) {
        let has_agent = self.evaluate_beside(frame, "Symbol.for('abt.agent') in window", true).await;
        let agent = if has_agent.is_some_and(|has| has["value"] == true) { "0" } else { SCRIPT };
        let script = self.state().observation.as_ref().map(|observation| observation.script.clone());
        self.evaluate_beside(frame, &format!("void {agent};\nvoid {}", script.unwrap_or_default()), true)
            .await;
        let greeting = self.state().observation.as_ref().map(|observation| observation.greeting.clone());
        self.evaluate_beside(frame, &greeting.unwrap_or_default(), true).await;
    }

    fn set_greeting(&self, expression: &str) {
        if let Some(observation) = &mut self.state().observation {
            observation.set_greeting(&self.link.socket, expression);
        }
    }

    fn frames(&self) -> Vec<String> {
        self.state().frames.keys().cloned().collect()
    }

    async fn ask(&self, frame: &str, expression: &str) -> Option<Value> {
        Some(self.evaluate_beside(frame, expression, true).await?["value"].take())
    }

    fn tell(&self, frame: &str, expression: &str) {
        let place =
            self.state().frames.get(frame).map(|frame| (frame.session.clone(), frame.agent_world.clone()));
        if let Some((session, Some(world))) = place {
            self.post(
                &session,
                "Runtime.evaluate",
                json!({ "expression": expression, "uniqueContextId": world }),
            );
        }
    }

    async fn path_of(&self, frame: &str, expression: &str) -> Option<String> {
        let file = json!({ "objectId": self.evaluate_beside(frame, expression, false).await?["objectId"] });
        let found = Context::ask(self, frame, "DOM.getFileInfo", file, HANG_LIMIT).await.ok()?;
        Some(text(&found["path"])).filter(|path| !path.is_empty())
    }

    async fn visit(&self, tab: &str) -> Option<Visit> {
        let session = self.state().frames.get(tab)?.session.clone();
        // The browser refuses for a moment while one document takes the place of another.
        for _ in 0..20 {
            if let Ok(history) = self.command(&session, "Page.getNavigationHistory", json!({})).await {
                let (entries, index) =
                    (items(&history["entries"]), history["currentIndex"].as_u64()? as usize);
                let way = &entries.get(index)?["transitionType"];
                let addresses = entries.iter().map(|entry| text(&entry["url"])).collect();
                return Some(Visit { addresses, index, is_followed: way == "link" || way == "form_submit" });
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        None
    }

    async fn titles(&self) -> Vec<(String, String)> {
        let tabs = self.tabs().await.unwrap_or_default();
        // A tab with no title shows its address.
        let title = |title: String, url: &str| {
            if url.contains(&title) && title.contains('/') { String::new() } else { title }
        };
        tabs.into_iter().map(|tab| (tab.id, title(tab.title, &tab.url))).collect()
    }

    fn current_tab(&self) -> Option<String> {
        self.state().current_tab().cloned()
    }

    fn follow(&self, tab: &str) {
        let mut state = self.state();
        if state.tabs.iter().any(|known| known == tab) {
            state.visited.retain(|known| known != tab);
            state.visited.push(tab.into());
        }
    }
}
