//! Running script in the documents of a user context.

use std::time::Duration;

use serde_json::{Value, json};

use super::context::UserContext;
use crate::backend::{Fault, FramePath, HANG_LIMIT, Reply};
use crate::json::{items, text};
use crate::scripts;

/// Results travel as one JSON text, which Firefox sends much sooner than BiDi's own description of each value. Old
/// libraries give arrays a `toJSON` that spoils it, and frameworks tie elements into circles.
const ENCODE: &str = "(result) => JSON.stringify(result, function (key, value) {
    const own = this[key];
    return typeof own !== 'object' || Array.isArray(own) ? own : own === window || own instanceof Node ? {} : value;
})";

/// The window of a frame's element. An `<embed>` does not tell its own.
const WINDOW_OF: &str = "(held) => {
    const is = (frame) => { try { return frame.frameElement === held } catch {} };
    return held?.nodeType && (held.contentWindow ?? Array.from({ length }, (_, at) => window[at]).find(is) ?? null);
}";

/// From this version on, a page's content security policy is known to have no say in a preload script's `eval`.
const EVALS_ANYWHERE: u32 = 153;

pub fn preload(script: &str) -> Value {
    json!({ "functionDeclaration": format!("() => {{ {script} }}") })
}

/// Leaves out the empty page that each fresh state starts on. It gets the scripts if it is ever asked.
pub fn for_new_documents(version: u32) -> String {
    let is_start = "window === top && origin === 'null' && location.href === 'about:blank'";
    let install = scripts::for_main_world(false, true);
    // Firefox compiles all of a preload script, but of what `eval` gets only the functions that are called.
    let install = if version >= EVALS_ANYWHERE { format!("(0, eval)({})", json!(install)) } else { install };
    format!("if ({is_start}) return; {install}")
}

impl UserContext {
    /// Gives BiDi's description of the result.
    pub async fn describe(&self, context: &str, expression: &str, limit: Duration) -> Reply<Value> {
        let params =
            json!({ "expression": expression, "target": { "context": context }, "awaitPromise": true });
        let mut reply = self.ask("script.evaluate", params, limit).await?;
        match reply.get("exceptionDetails") {
            Some(details) => Err(Fault::Script(text(&details["text"]))),
            None => Ok(reply["result"].take()),
        }
    }

    pub async fn run(&self, context: &str, expression: &str, limit: Duration) -> Reply<Value> {
        let script = format!(
            "(async (encode) => {{ try {{ return encode({{ value: await ({expression}\n) }}) }}
            catch (error) {{ return encode({{ thrown: String(error) }}) }} }})({ENCODE})"
        );
        let told = self.describe(context, &script, limit).await?;
        let json = told["value"].as_str().unwrap_or_default();
        let mut result = crate::json::parse(json.as_bytes())
            .filter(Value::is_object)
            .ok_or_else(|| Fault::Script("its result cannot be read".into()))?;
        match result.get("thrown") {
            Some(thrown) => Err(Fault::Script(text(thrown))),
            None => Ok(result["value"].take()),
        }
    }

    pub async fn call_agent(&self, context: &str, mut call: String) -> Reply<Value> {
        let has_stayed = {
            let mut state = self.state();
            state.stayed_in.remove(context) | std::mem::take(&mut state.stayed)
        };
        if has_stayed {
            call = format!("{}, {call}", scripts::method("stayed", ""));
        }
        let result = self.run(context, &call, HANG_LIMIT).await?;
        if result != scripts::ABSENT {
            return Ok(result);
        }
        let install = scripts::for_main_world(false, true);
        self.run(context, &format!("(() => {{ {install} }})(), {call}"), HANG_LIMIT).await
    }

    /// The browsing context at the end of a path.
    pub async fn context_of(&self, path: &FramePath) -> Reply<String> {
        let mut context = self.tab().await?;
        for element in path {
            let known = self.state().frames.get(element).cloned();
            context = match known {
                Some(frame) => frame,
                None => self.content_frame(&context, element).await?,
            };
        }
        Ok(context)
    }

    async fn content_frame(&self, parent: &str, element: &str) -> Reply<String> {
        let found = format!("({WINDOW_OF})({})", scripts::element(element));
        let window = self.describe(parent, &found, HANG_LIMIT).await?;
        let Some(frame) = window["value"]["context"].as_str() else {
            return Err(if window["type"] == "null" { Fault::Unreachable } else { Fault::Gone });
        };
        self.state().frames.insert(element.into(), frame.into());
        Ok(frame.into())
    }

    pub async fn add_closed_roots(&self, context: &str) -> Reply<bool> {
        let hosts = self.describe(context, &scripts::method("takePossibleHosts", ""), HANG_LIMIT).await?;
        let roots =
            items(&hosts["value"]).iter().filter_map(|host| host["value"]["shadowRoot"].get("sharedId"));
        let roots: Vec<_> = roots.map(|id| json!({ "sharedId": id })).collect();
        if roots.is_empty() {
            return Ok(false);
        }
        let add = format!("(...roots) => roots.forEach((root) => {})", scripts::method("addRoot", "root"));
        let params = json!({ "functionDeclaration": add, "arguments": roots, "target": { "context": context }, "awaitPromise": false });
        self.ask("script.callFunction", params, HANG_LIMIT).await.map(|_| true)
    }
}
