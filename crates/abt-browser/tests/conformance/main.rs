//! One suite for every back end: each must give the same verdicts. `ABT_TEST_BROWSER` chooses the
//! browser (see docs/browsers.md).

mod cases;
mod chains;
mod channels;
mod clock;
mod dates;
mod dialogs;
mod drawing;
mod editors;
mod fields;
#[cfg(unix)]
mod grid;
mod hastening;
mod hints;
mod identity;
mod isolation;
mod lists;
mod names;
mod network;
mod outcomes;
mod pointer;
mod quiet;
mod recognition;
mod region;
mod rows;
mod site;
mod state;
mod support;
mod trouble;
mod typing;
mod unseen;
mod virtual_lists;
mod visibility;
mod vocabulary;
mod waiting;
mod widgets;
mod workers;
