//! A row as it stands in its sheet.

use abt_journal::Place;
use abt_sheet::Cell;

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
