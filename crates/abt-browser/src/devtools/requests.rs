//! Hears what pages and workers send, and answers the requests that the Fetch domain has paused.

use base64::prelude::*;
use serde_json::{Value, json};

use super::state::State;
use crate::backend::HANG_LIMIT;
use crate::json::{items, text};
use crate::locked;
use crate::replay::LARGEST_ASSET;
use crate::socket::{Event, Socket};
use crate::traffic::{Body, LONGEST_BODY, Request, SentRequest};

/// The bodies of requests come with their events, but for those with a blob or a file. The buffers are for those, and
/// for the replies that a replay asks for as soon as they have come.
pub fn network_options() -> Value {
    json!({ "maxTotalBufferSize": 4 * LARGEST_ASSET, "maxResourceBufferSize": LARGEST_ASSET, "maxPostDataSize": LONGEST_BODY })
}

/// Pauses the requests that a row or a sign-in needs paused, and no others.
pub fn fetch_command(state: &State) -> (&'static str, Value) {
    let pattern = match &state.login {
        _ if state.is_faking || !locked(&state.traffic).rules.is_empty() => "*".into(),
        Some(login) => format!("{}/*", login.origin),
        None => return ("Fetch.disable", json!({})),
    };
    (
        "Fetch.enable",
        json!({ "handleAuthRequests": state.login.is_some(), "patterns": [{ "urlPattern": pattern }] }),
    )
}

/// The files of a form that brings a page are left out.
fn body_of(request: &Value) -> Body {
    let part = |entry: &Value| BASE64_STANDARD.decode(entry["bytes"].as_str()?).ok();
    let parts: Vec<_> = items(&request["postDataEntries"]).iter().filter_map(part).collect();
    match parts[..] {
        [] if request["hasPostData"] == true => Body::Unread,
        [] => Body::None,
        _ => Body::of(&parts.concat()),
    }
}

pub fn request_of(request: &Value) -> Request<'_> {
    let headers = request["headers"].as_object().into_iter().flatten();
    Request {
        method: request["method"].as_str().unwrap_or_default(),
        url: request["url"].as_str().unwrap_or_default(),
        headers: headers.map(|(name, value)| (name.to_lowercase(), text(value))).collect(),
    }
}

pub fn read_body(socket: &Socket, session: &str, id: &str) -> impl Future<Output = Body> + use<> {
    let asking = socket.send(session, "Network.getRequestPostData", json!({ "requestId": id }));
    async {
        match tokio::time::timeout(HANG_LIMIT, asking).await {
            Ok(Ok(told)) => Body::decode(&text(&told["postData"]), told["base64Encoded"] == true),
            _ => Body::Unreadable,
        }
    }
}

/// The browser forgets a body with its page, so one that is short enough is asked for as soon as its length is known.
fn fetch_body(socket: &Socket, state: &State, Event { session, params, .. }: &Event) {
    let id = text(&params["requestId"]);
    let headers = params["headers"].as_object().into_iter().flatten();
    let mut lengths = headers.filter(|(name, _)| name.eq_ignore_ascii_case("content-length"));
    let Some(length) = lengths.find_map(|(_, value)| value.as_str()?.parse::<usize>().ok()) else { return };
    let traffic = state.traffic.clone();
    // The two events of a request come in either order.
    let is_read = locked(&traffic).sent.all().any(|request| request.id == id && request.body != Body::Unread);
    if length > LONGEST_BODY {
        locked(&traffic).sent.set_body(&id, &Body::Unreadable);
    } else if !is_read && length > 0 {
        let reading = read_body(socket, session, &id);
        tokio::spawn(async move {
            let body = reading.await;
            locked(&traffic).sent.set_body(&id, &body);
        });
    }
}

pub fn note_sent(socket: &Socket, state: &State, event @ Event { session, method, params }: &Event) {
    let id = params["requestId"].as_str().unwrap_or_default();
    match method.as_str() {
        "Network.requestWillBeSent" if params["initiator"]["type"] != "preflight" => {
            let request = &params["request"];
            let sent = SentRequest::new(
                id,
                session,
                &text(&request["method"]),
                &text(&request["url"]),
                body_of(request),
            );
            locked(&state.traffic).note(sent);
        }
        "Network.requestWillBeSentExtraInfo" => fetch_body(socket, state, event),
        "Network.loadingFailed"
            if params["blockedReason"] == "csp"
                || params["blockedReason"] == "mixed-content"
                || text(&params["corsErrorStatus"]["corsError"]).contains("Preflight") =>
        {
            locked(&state.traffic).sent.take_back(id)
        }
        _ => {}
    }
}

pub fn on_fetch(socket: &Socket, state: &mut State, event: &Event) {
    match event.method.as_str() {
        "Fetch.authRequired" => sign_in(socket, state, event),
        "Fetch.requestPaused" if state.is_faking => {
            let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
            let empty = json!({ "requestId": event.params["requestId"], "responseCode": 200, "responseHeaders": headers, "body": "" });
            socket.post(&event.session, "Fetch.fulfillRequest", empty);
        }
        "Fetch.requestPaused" => follow_rules(socket, state, event),
        _ => {}
    }
}

fn follow_rules(socket: &Socket, state: &State, Event { session, params, .. }: &Event) {
    let (id, request, mut traffic) =
        (&params["requestId"], request_of(&params["request"]), locked(&state.traffic));
    if params.get("responseStatusCode").or(params.get("responseErrorReason")).is_some() {
        return socket.post_after(
            traffic.hold(&request),
            session,
            "Fetch.continueRequest",
            json!({ "requestId": id }),
        );
    }
    let Some(fake) = traffic.meet(&request) else {
        let onward = json!({ "requestId": id, "interceptResponse": traffic.delay_of(&request).is_some() });
        return socket.post(session, "Fetch.continueRequest", onward);
    };
    let headers: Vec<_> =
        fake.headers.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let reply = json!({
        "requestId": id, "responseCode": fake.status, "responsePhrase": fake.reason(),
        "responseHeaders": headers, "body": BASE64_STANDARD.encode(&fake.body),
    });
    socket.post_after(traffic.hold(&request), session, "Fetch.fulfillRequest", reply);
}

fn sign_in(socket: &Socket, state: &mut State, Event { session, params, .. }: &Event) {
    let is_first = state.logged_in.insert(text(&params["requestId"]));
    let login =
        state.login.as_ref().filter(|login| is_first && login.is_for(&text(&params["request"]["url"])));
    let answer = match login.filter(|_| params["authChallenge"]["source"] != "Proxy") {
        Some(login) => {
            json!({ "response": "ProvideCredentials", "username": login.user, "password": login.password })
        }
        None => json!({ "response": "CancelAuth" }),
    };
    let answer = json!({ "requestId": params["requestId"], "authChallengeResponse": answer });
    socket.post(session, "Fetch.continueWithAuth", answer);
}
