//! Drafts are saved for real, and read back by the reader and the check that runs use.

mod defining;
mod editing;
mod folding;
mod literals;
mod output;
mod passwords;
mod project;
mod variables;
