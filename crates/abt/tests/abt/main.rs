//! Tests of the built program. Those that open a browser need a real one, and fail without it.

mod cases;
mod demo;
mod gherkin;
mod docs;
mod fixtures;
mod handlers;
mod nightly;
mod project;
mod secrets;
mod site;
#[cfg(target_os = "linux")]
mod trouble;
mod authoring;
mod demo;
mod gherkin;
mod interactive;
mod project;
mod scan;
