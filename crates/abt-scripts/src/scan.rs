//! The script that lists a document's controls for `abt scan`.

use serde::{Deserialize, Serialize};

pub const SCRIPT: &str = include_str!("../dist/scan.js");

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scan {
    pub limit: usize,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ScannedControl {
    pub kind: String,
    pub name: String,
    /// Recognitions by test ids, `id` and `name`.
    pub stable: Vec<String>,
    /// The recognition by its label or text. Empty if it has none.
    pub by_label: String,
    pub by_position: String,
    /// The same for the controls of one table row or list item.
    pub row: Option<usize>,
}

crate::requests! {
    scan: Scan => Vec<ScannedControl>,
}
