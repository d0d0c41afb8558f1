//! Hears what each download's reply says of its content.
//!
//! The Network domain tells nothing of a link that has a `download` attribute. Only an interception by the browser
//! as a whole sees that reply. It costs every request a detour, so it is on only where downloads are looked at.

use serde_json::json;

use crate::content_types::ContentTypes;
use crate::json::{items, text};
use crate::socket::{Event, Socket};

pub fn intercept_replies(socket: &Socket) {
    let patterns = json!([{ "requestStage": "Response", "resourceType": "Document" }]);
    socket.post("", "Fetch.enable", json!({ "patterns": patterns }));
}

pub fn hear(socket: &Socket, types: &mut ContentTypes, Event { session, method, params }: &Event) {
    match method.as_str() {
        "Fetch.requestPaused" if session.is_empty() => {
            let headers = items(&params["responseHeaders"]).iter();
            let headers = headers.map(|header| (text(&header["name"]), text(&header["value"])));
            types.note_reply(&text(&params["request"]["url"]), headers);
            socket.post("", "Fetch.continueRequest", json!({ "requestId": params["requestId"] }));
        }
        "Browser.downloadWillBegin" => {
            types.note_download(text(&params["suggestedFilename"]), &text(&params["url"]));
        }
        _ => {}
    }
}
