//! Tests of reading other tools' files. Those that run the rows are in the `abt` crate.

mod gherkin;
mod outside;
mod selenium;
mod support;
