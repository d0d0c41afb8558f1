//! Tells from a context's events whether its case has done only what cleaning can undo.

use std::collections::HashSet;

use serde_json::Value;
use url::Url;

use crate::json::text;
use crate::socket::Event;

/// The function by which `REPORTER` reports. Only the agent's world has it.
pub const BINDING: &str = "abtTrace";

/// Reports what DevTools does not: a download that has no reply yet, a deferred fetch, and that a page is heard as it is left.
pub const REPORTER: &str = "
    window.navigation?.addEventListener('navigate', event => event.downloadRequest === null || abtTrace('a download'));
    addEventListener('abt:deferredFetch', () => abtTrace('a deferred fetch'));
    if (window === top) addEventListener('pagehide', event => event.isTrusted && abtTrace('left'), true);";

/// Events that tell of nothing which outlives a document. An event that we do not know rules reuse out.
const HARMLESS_EVENTS: &[&str] = &[
    "DOMStorage.domStorageItemsCleared",
    "Debugger.paused",
    "Debugger.resumed",
    "Debugger.scriptParsed",
    "Fetch.requestPaused",
    "Inspector.targetCrashed",
    "Inspector.workerScriptLoaded",
    "Network.dataReceived",
    "Network.eventSourceMessageReceived",
    "Network.loadingFinished",
    "Network.policyUpdated",
    "Network.requestServedFromCache",
    "Network.requestWillBeSentExtraInfo",
    "Network.resourceChangedPriority",
    "Network.webSocketClosed",
    "Network.webSocketFrameError",
    "Network.webSocketFrameReceived",
    "Network.webSocketFrameSent",
    "Network.webSocketWillSendHandshakeRequest",
    "Page.backForwardCacheNotUsed",
    "Page.documentOpened",
    "Page.domContentEventFired",
    "Page.frameAttached",
    "Page.frameClearedScheduledNavigation",
    "Page.frameDetached",
    "Page.frameResized",
    "Page.frameScheduledNavigation",
    "Page.frameStartedLoading",
    "Page.frameStartedNavigating",
    "Page.frameStoppedLoading",
    "Page.frameSubtreeWillBeDetached",
    "Page.javascriptDialogClosed",
    "Page.javascriptDialogOpening",
    "Page.loadEventFired",
    "Page.navigatedWithinDocument",
    "Runtime.consoleAPICalled",
    "Runtime.exceptionRevoked",
    "Runtime.exceptionThrown",
    "Runtime.executionContextCreated",
    "Runtime.executionContextDestroyed",
    "Runtime.executionContextsCleared",
    "Target.detachedFromTarget",
];

/// How the response headers begin that the browser remembers, or on which it acts later by itself.
const LASTING_HEADERS: &[&str] = &[
    "accept-ch",
    "alt-svc",
    "attribution-reporting-",
    "critical-",
    "cross-origin-opener-policy",
    "document-isolation-policy",
    "nel",
    "observe-browsing-topics",
    "origin-agent-cluster",
    "origin-trial",
    "proxy-authenticate",
    "report-to",
    "reporting-endpoints",
    "sec-private-state-",
    "sec-session-",
    "secure-session-",
    "set-login",
    "shared-storage-",
    "speculation-rules",
    "strict-transport-security",
    "use-as-dictionary",
    "www-authenticate",
];

/// Requests that end when they are cancelled. A beacon or a `keepalive` fetch is said to be cancelled, and goes on.
const CANCELLABLE: &[&str] = &["EventSource", "Font", "Image", "Media", "Script", "Stylesheet", "XHR"];

#[derive(Default)]
pub struct Traces {
    /// The first thing that cleaning cannot undo.
    lasting: Option<String>,
    /// The one origin whose documents the tab has shown.
    pub origin: Option<String>,
    /// Whether it shows one now.
    pub is_on_origin: bool,
    is_leaving_heard: bool,
    /// A reply to one of these requests could still set a cookie.
    unanswered: HashSet<String>,
}

impl Traces {
    pub fn rule_out(&mut self, why: impl Into<String>) {
        self.lasting.get_or_insert_with(|| why.into());
    }

    /// Why the context cannot be reused as things stand.
    pub fn obstacle(&self) -> Option<String> {
        self.lasting
            .clone()
            .or_else(|| (!self.unanswered.is_empty()).then(|| "a request has no reply".into()))
    }

    pub fn hear(&mut self, event: &Event) {
        if self.lasting.is_some() {
            return;
        }
        let params = &event.params;
        let id = || text(&params["requestId"]);
        match event.method.as_str() {
            "Page.frameNavigated" => self.show(&params["frame"]),
            "Page.frameRequestedNavigation" if params["disposition"] == "currentTab" => {}
            "Runtime.bindingCalled" if params["payload"] == "left" => self.is_leaving_heard = true,
            // What a worker does is judged in workers.rs.
            "Runtime.bindingCalled" if params["name"] != BINDING => {}
            "Target.attachedToTarget" if text(&params["targetInfo"]["type"]).ends_with("worker") => {}
            "Runtime.bindingCalled" => self.rule_out(text(&params["payload"])),
            "Network.requestWillBeSent" if params["type"] == "Prefetch" => self.rule_out("a prefetch"),
            "Network.requestWillBeSent" => {
                self.read_headers(&params["redirectResponse"]);
                self.request(id(), &params["request"]["url"]);
            }
            "Network.webSocketCreated" => self.request(id(), &params["url"]),
            "Network.responseReceived" | "Network.webSocketHandshakeResponseReceived" => {
                self.unanswered.remove(&id());
                self.read_headers(&params["response"]);
            }
            "Network.responseReceivedExtraInfo" | "Network.responseReceivedEarlyHints" => {
                self.read_headers(params)
            }
            "Network.loadingFailed" => {
                if params["canceled"] != true || CANCELLABLE.iter().any(|kind| params["type"] == *kind) {
                    self.unanswered.remove(&id());
                }
            }
            "Page.downloadWillBegin" => self.rule_out("a download"),
            "Target.attachedToTarget" => {
                self.rule_out(format!("another {}", text(&params["targetInfo"]["type"])))
            }
            method if HARMLESS_EVENTS.contains(&method) => {}
            method => self.rule_out(format!("the event {method}")),
        }
    }

    fn show(&mut self, frame: &Value) {
        let address = text(&frame["url"]);
        let is_empty = address.starts_with("about:");
        let mut is_unheard = false;
        if frame["parentId"].is_null() {
            is_unheard = !std::mem::take(&mut self.is_leaving_heard) && self.is_on_origin;
            self.is_on_origin = !is_empty;
        }
        if !is_empty {
            let origin = Url::parse(&address).ok().map(|url| url.origin().ascii_serialization());
            let origin = origin.filter(|origin| origin.starts_with("http") && self.is_on_origin);
            if origin.is_none_or(|origin| *self.origin.get_or_insert(origin.clone()) != origin) {
                self.rule_out("a document of another origin");
            }
        }
        // A page that the browser replaces together with its frame can send requests that nobody hears of.
        if is_unheard {
            self.rule_out("a page was left unheard");
        }
    }

    fn request(&mut self, id: String, address: &Value) {
        let address = address.as_str().unwrap_or_default();
        if address.starts_with("data:") || address.starts_with("blob:") {
            return;
        }
        // The browser answers the server's challenge with these by itself, and tells us nothing of it.
        if Url::parse(address).is_ok_and(|url| !url.username().is_empty() || url.password().is_some()) {
            self.rule_out("an HTTP sign-in");
        }
        self.unanswered.insert(id);
    }

    fn read_headers(&mut self, response: &Value) {
        for (name, value) in response["headers"].as_object().into_iter().flatten() {
            let name = name.to_lowercase();
            // The cache may be asking for a newer copy in the background.
            let is_renewed = response["fromDiskCache"] == true
                && name == "cache-control"
                && text(value).to_lowercase().contains("stale-while-revalidate");
            if is_renewed || LASTING_HEADERS.iter().any(|start| name.starts_with(start)) {
                self.rule_out(format!("the header {name}"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn obstacle(events: &[(&str, Value)]) -> Option<String> {
        let mut traces = Traces::default();
        for (method, params) in events {
            traces.hear(&Event { session: String::new(), method: (*method).into(), params: params.clone() });
        }
        traces.obstacle()
    }

    #[test]
    fn a_page_must_be_heard_as_it_is_left() {
        let page = || ("Page.frameNavigated", json!({ "frame": { "url": "http://shop.test/" } }));
        let left = ("Runtime.bindingCalled", json!({ "payload": "left" }));
        assert_eq!(obstacle(&[page(), left.clone(), page()]), None);
        assert_eq!(obstacle(&[page(), left, page(), page()]).unwrap(), "a page was left unheard");
    }

    #[test]
    fn an_unknown_event_rules_reuse_out() {
        assert!(obstacle(&[("Network.somethingNew", json!({}))]).is_some());
    }
}
