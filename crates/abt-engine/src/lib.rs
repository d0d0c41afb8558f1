//! Runs checked plans: the registry of action words, their context, the interpreter and the scheduler.
//!
//! It knows no action word by name. Engineers use it through the `abt` crate.

mod context;
mod error;
mod mask;
pub mod run;
mod word;

pub use abt_browser as browser;
pub use abt_browser::thirtyfour;
pub use abt_cluster::{Problem, Signature, Value, name};
pub use abt_journal::MASKED;
pub use abt_journal::Status;
pub use abt_macros::action;
pub use context::address::resolve as resolve_address;
pub use context::{Context, Control, Table};
pub use error::{Error, Result};
pub use mask::Mask;
pub use rust_decimal::Decimal;
pub use word::{Column, FromCell, Registry, Returned, Row, Secret, Variable, Word};

/// What the code that `#[action]` writes refers to.
#[doc(hidden)]
pub mod __private {
    pub use inventory::submit;

    pub use crate::word::{Arguments, parameter};
}
