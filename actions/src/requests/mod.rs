//! HTTP requests beside the browser, to set up data and to check it.

mod client;
mod cookies;
mod exchange;
mod fields;
mod headers;
mod json;
mod path;
mod redirects;
mod replies;
mod reply;
mod sending;
mod tree;

pub use json::plain;
