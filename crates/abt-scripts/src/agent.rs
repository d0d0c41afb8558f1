//! The script that finds, reads and guards controls.

pub const SCRIPT: &str = include_str!("../dist/agent.js");
pub const WATCHER: &str = include_str!("../dist/watcher.js");
pub const STORAGE: &str = include_str!("../dist/storage.js");

#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stop;

crate::requests! {
    stop: Stop => (),
}
