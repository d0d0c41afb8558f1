//! The script that lists a document's controls for `abt scan`.

use serde::{Deserialize, Serialize};

pub const SCRIPT: &str = include_str!("../dist/scan.js");

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scan {
    pub most: usize,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Found {
    pub kind: String,
    pub name: String,
    /// Recognitions by what the page's authors set.
    pub stable: Vec<String>,
    /// The recognition by its words, or nothing.
    pub worded: String,
    pub positional: String,
    /// The same for the controls of one table row or list item.
    pub row: Option<usize>,
}

crate::requests! {
    scan: Scan => Vec<Found>,
}
