//! A sheet as blocks of rows. What the rows mean is left to the check.

mod bind;
mod blocks;
mod layout;
mod words;

use std::sync::Arc;

use abt_journal::Place;
use abt_sheet::Cell;

pub(crate) use bind::{Bound, bind, result_name};
pub(crate) use blocks::parse;
pub use layout::first_heading;
pub(crate) use words::{Grammar, Heading};
pub use words::{grammar_words, is_reserved};

/// A row from its action cell on, without its comment.
#[derive(Debug)]
pub struct Row {
    /// The action cell.
    pub place: Place,
    /// Empty for captions and for the rows of a table.
    pub action: String,
    /// Those that are not blank.
    pub cells: Vec<Cell>,
}

impl Row {
    /// The action and a text for each column after it.
    pub fn written(&self) -> Vec<String> {
        let mut written = vec![self.action.clone()];
        for cell in &self.cells {
            written.resize(cell.column.saturating_sub(self.place.column) as usize, String::new());
            written.push(cell.text.clone());
        }
        written
    }

    pub(crate) fn cell(&self, column: u32) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| &self.cells[index])
    }
}

pub(crate) struct Line {
    pub row: Arc<Row>,
    /// Of the action.
    pub key: String,
    pub captions: Option<Arc<Row>>,
}

pub(crate) struct Block {
    pub heading: Heading,
    pub line: Line,
    pub body: Vec<Line>,
    /// It has a `to do` row, which is reported and not kept.
    pub is_marked: bool,
}

pub(crate) struct SheetTree {
    pub name: String,
    pub place: Place,
    pub hidden: bool,
    /// None in a sheet with no heading.
    pub blocks: Vec<Block>,
    /// Cells that nothing reads, each as a row's action. They are mistakes if they turn out to be action words.
    pub outside: Vec<(Outside, Arc<Row>)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Outside {
    Title,
    /// Beside a row that has an action of its own, a word such as `Final` is only a note.
    Margin {
        has_action: bool,
    },
    SheetWithoutHeading,
}
