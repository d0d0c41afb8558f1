//! Tests of the built program. Those that open a browser need a real one, and fail without it.

mod demo;
mod gherkin;
mod fixtures;
mod project;
