//! The script that measures a page for the audits.

pub const SCRIPT: &str = include_str!("../dist/audit.js");
