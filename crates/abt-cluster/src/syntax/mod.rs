//! A sheet as blocks of rows. What the rows mean is left to the check.

mod bind;
mod blocks;
mod layout;
mod words;

use std::sync::Arc;

use abt_journal::Place;

pub(crate) use bind::{Bound, bind, result_name};
pub(crate) use blocks::parse;
pub use layout::first_heading;
pub(crate) use words::{Grammar, Heading};
pub use words::{grammar_words, is_reserved};

use crate::Row;
use crate::name::key;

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

impl SheetTree {
    /// Needed before the settings are checked, to read the dates in the sheet's rows.
    pub fn date_format(&self) -> Option<String> {
        let mut settings = self.blocks.iter().filter(|block| block.heading == Heading::Setting);
        settings.find_map(|block| match &block.line.row.cells[..] {
            [name, value] if key(&name.text) == "date format" => Some(value.text.clone()),
            _ => None,
        })
    }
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
