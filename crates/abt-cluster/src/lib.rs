//! The cluster language: from a grid of cells to a checked [`Plan`].
//!
//! Nothing here needs a browser or an async runtime.

mod check;
mod controls;
mod expr;
pub mod game;
mod load;
mod mistake;
pub mod name;
mod plan;
mod scope;
mod syntax;
pub mod table;
mod units;
mod value;
mod vocabulary;

pub use abt_sheet::Problem;
pub use check::{Checked, Request, RowCheck, check};
pub use controls::{Namesakes, Target};
pub use expr::{Env, Expr, Source, function_names};
pub use load::{REFERENCE_SHEET, Reader, Unreadable};
pub use mistake::Mistake;
pub use plan::{
    Argument, Block, Branch, Call, Callee, Claim, Cluster, Marks, Plan, Routine, RoutineId, Settings, Step,
    StepKind, TableRun, TestCase,
};
pub use scope::Scope;
pub use syntax::{Row, first_heading, grammar_words, is_reserved};
pub use units::{parse_duration, parse_pattern, parse_viewport};
pub use value::{Record, Value};
pub use vocabulary::{Kind, LiteralCheck, Need, Parameter, Returns, Role, Signature, Usage, Vocabulary};
