//! One suite for every back end: each must give the same verdicts. `ABT_TEST_BROWSER` chooses the
//! browser (see docs/browsers.md).

mod cases;
mod chains;
mod channels;
mod dialogs;
mod fields;
#[cfg(unix)]
mod grid;
mod isolation;
mod outcomes;
mod pointer;
mod recognition;
mod rows;
mod site;
mod state;
mod support;
mod trouble;
mod typing;
mod unseen;
mod visibility;
mod vocabulary;
mod waiting;
mod widgets;
