//! The page scripts, joined from the modules in `js/`.

use std::sync::LazyLock;

use serde_json::Value;

/// What a call gives in a document that does not have the agent yet.
pub const ABSENT: &str = "abt:absent";

/// Old libraries replace some of these names, so the scripts keep what the browser had at the start.
const BUILT_INS: &str = "const { CustomEvent, Element, Event, Map, MessageChannel, Promise, Reflect, Set, Text, URL } = window;
const [addEventListener, dispatchEvent, getComputedStyle, getSelection] =
['addEventListener', 'dispatchEvent', 'getComputedStyle', 'getSelection'].map((name) => window[name].bind(window));";

/// Joins modules into one scope. Their imports are single lines that name only each other.
fn join(modules: &[&str]) -> String {
    let is_code =
        |line: &&str| !["import ", "//", "/*", "* ", "*/"].iter().any(|start| line.starts_with(start));
    let lines = modules.iter().flat_map(|module| module.lines()).map(str::trim).filter(is_code);
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

pub static AGENT: LazyLock<String> = LazyLock::new(|| {
    let modules = join(&[
        include_str!("../js/tree.js"),
        include_str!("../js/visible.js"),
        include_str!("../js/text.js"),
        include_str!("../js/kinds.js"),
        include_str!("../js/names.js"),
        include_str!("../js/lists.js"),
        include_str!("../js/modal.js"),
        include_str!("../js/alerts.js"),
        include_str!("../js/motion.js"),
        include_str!("../js/rows.js"),
        include_str!("../js/find.js"),
        include_str!("../js/reach.js"),
        include_str!("../js/settle.js"),
        include_str!("../js/guard.js"),
        include_str!("../js/read.js"),
        include_str!("../js/typing.js"),
        include_str!("../js/tasks.js"),
        include_str!("../js/agent.js"),
    ]);
    format!(
        "(() => {{ 'use strict'; if (Symbol.for('abt.agent') in window) return;\n{BUILT_INS}\n{modules}\ninstall(); }})()"
    )
});

/// `also` is a further call to start it with.
fn watcher(also: &str) -> String {
    let modules = join(&[
        include_str!("../js/watcher/wrap.js"),
        include_str!("../js/watcher/causes.js"),
        include_str!("../js/watcher/timers.js"),
        include_str!("../js/watcher/requests.js"),
        include_str!("../js/watcher/elements.js"),
        include_str!("../js/watcher/watch.js"),
    ]);
    format!(
        "(() => {{ 'use strict'; if (Symbol.for('abt.watcher') in window) return;\n{BUILT_INS}\n{modules}\nwatch();{also} }})()"
    )
}

pub static WATCHER: LazyLock<String> = LazyLock::new(|| watcher(""));

/// An expression that calls the agent.
pub fn call(operation: &str, argument: &Value) -> String {
    format!(
        "(Symbol.for('abt.agent') in window ? window[Symbol.for('abt.agent')].{operation}({argument}) : '{ABSENT}')"
    )
}

/// An expression that calls a function of `storage.js`.
pub fn storage(function: &str, argument: &Value) -> String {
    format!("(() => {{\n{}\nreturn {function}({argument}); }})()", join(&[include_str!("../js/storage.js")]))
}

/// Both scripts, for a browser in which the agent has no world of its own. The agent comes first, so
/// that it gets the browser's own timers. `driver_waits` tells whether the driver waits for navigations.
pub fn for_main_world(driver_waits: bool) -> String {
    let watch = call("watchLeaving", &driver_waits.into());
    let watcher = watcher("watchScripts();");
    format!("{};\n{watcher};\n{watch};", *AGENT)
}
