//! The page scripts, joined from the modules in `js/`.

use std::sync::LazyLock;

use serde_json::Value;

/// What a call gives in a document that does not have the agent yet.
pub const ABSENT: &str = "abt:absent";

pub static AGENT: LazyLock<String> = LazyLock::new(|| abt_scripts::agent::SCRIPT.into());
pub static WATCHER: LazyLock<String> = LazyLock::new(|| abt_scripts::agent::WATCHER.into());

/// An expression that calls the agent.
pub fn call(operation: &str, argument: &Value) -> String {
    format!(
        "(Symbol.for('abt.agent') in window ? window[Symbol.for('abt.agent')].{operation}({argument}) : '{ABSENT}')"
    )
}

/// An expression that calls a function of `storage.js`.
pub fn storage(function: &str, argument: &Value) -> String {
    format!("{}.{function}({argument})", abt_scripts::agent::STORAGE)
}

/// Both scripts, for a browser in which the agent has no world of its own. The agent comes first, so
/// that it gets the browser's own timers. `driver_waits` tells whether the driver waits for navigations.
pub fn for_main_world(driver_waits: bool) -> String {
    let watch = call("watchLeaving", &driver_waits.into());
    let watcher = format!("{}.watchScripts()", *WATCHER);
    format!("{};\n{watcher};\n{watch};", *AGENT)
}
