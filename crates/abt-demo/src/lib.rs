//! The demo application of abt, and the example workbooks that test it.
//!
//! The server remembers only orders. All else that a visitor has done is in a cookie, so cases that run in
//! parallel cannot disturb each other, even when they start from copies of one signed-in browser.

mod audits;
mod customers;
mod examples;
mod faults;
mod insurance;
mod memory;
mod orders;
mod postage;
mod quiz;
mod server;
mod shop;
mod visit;

pub use examples::{EXAMPLES, Example};
pub use faults::{FAULTS, Fault};
pub use server::{Server, serve};
