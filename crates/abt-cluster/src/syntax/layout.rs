//! Finds where a sheet's rows begin: below its title, and right of the tester's own columns.

use std::cmp::Reverse;
use std::collections::HashMap;

use abt_sheet::{Cell, Sheet};

use super::Grammar;
use crate::Vocabulary;
use crate::name::key;

/// No name of an action is longer, so longer cells need no closer look.
const LONGEST_WORD: usize = 200;
/// So many rows from the first heading on are enough to tell which column holds the actions.
const ROWS_TO_JUDGE: usize = 200;

pub fn could_be_word(cell: &Cell) -> bool {
    cell.text.len() <= LONGEST_WORD && cell.text.contains(char::is_alphabetic)
}

/// The index of the first heading's row, and the action column.
///
/// A title such as `Step | Action | Window | Value` holds a heading's word by chance. So of the columns
/// with a heading, the one with the most known words counts.
pub fn first_heading(sheet: &Sheet, vocabulary: &Vocabulary) -> Option<(usize, u32)> {
    let is_heading = |cell: &Cell| {
        could_be_word(cell) && matches!(Grammar::of(&key(&cell.text)), Some(Grammar::Heading(_)))
    };
    let top = sheet.rows.iter().position(|row| uncommented(&row.cells).any(is_heading))?;
    let mut words: HashMap<u32, usize> = HashMap::new();
    let mut headings: HashMap<u32, usize> = HashMap::new();
    for (index, row) in sheet.rows.iter().enumerate().skip(top).take(ROWS_TO_JUDGE) {
        let is_known = |cell: &&Cell| {
            let key = key(&cell.text);
            Grammar::of(&key).is_some() || vocabulary.index_of(&key).is_some()
        };
        let known: Vec<&Cell> =
            uncommented(&row.cells).filter(|cell| could_be_word(cell)).filter(is_known).collect();
        known.iter().for_each(|cell| *words.entry(cell.column).or_default() += 1);
        // After an action word, a heading's word is an argument.
        let before_actions = known.iter().take_while(|cell| vocabulary.index_of(&key(&cell.text)).is_none());
        for cell in before_actions.filter(|cell| is_heading(cell)) {
            headings.entry(cell.column).or_insert(index);
        }
    }
    let best = headings.into_iter().max_by_key(|(column, index)| (words[column], Reverse((*index, *column))));
    best.map(|(column, index)| (index, column))
}

pub fn is_comment(text: &str) -> bool {
    text.strip_prefix("//").is_some_and(|rest| rest.starts_with(char::is_whitespace))
}

pub fn uncommented(cells: &[Cell]) -> impl Iterator<Item = &Cell> {
    cells.iter().take_while(|cell| !cell.text.starts_with("//") && !cell.text.eq_ignore_ascii_case("comment"))
}
