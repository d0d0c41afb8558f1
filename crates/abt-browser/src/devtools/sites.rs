//! Gives a context's documents the sites that it has come across.

use serde_json::json;

use super::state::State;
use crate::socket::{Event, Socket};

/// The first event comes earlier, and the second also after a redirect.
pub fn coming_document(Event { method, params, .. }: &Event) -> Option<&str> {
    match method.as_str() {
        "Page.frameRequestedNavigation" => params["url"].as_str(),
        "Network.requestWillBeSent" if params["type"] == "Document" => params["request"]["url"].as_str(),
        _ => None,
    }
}

/// To be called as soon as a document's address is known.
pub fn learn(socket: &Socket, state: &mut State, world: &str, address: &str) {
    if let Some(script) = state.sites.learn(address) {
        state.sessions.keys().for_each(|session| add(socket, session, world, &script));
    }
}

/// To the page's own world and to the agent's. A command that waits out a navigation still reaches that document.
pub fn add(socket: &Socket, session: &str, world: &str, script: &str) {
    for world in ["", world] {
        let script = json!({ "source": script, "worldName": world, "runImmediately": true });
        socket.post(session, "Page.addScriptToEvaluateOnNewDocument", script);
    }
}
