//! What kind of row each row of a sheet is, as far as the eye can tell.

use abt_cluster::name::key;
use abt_cluster::{Vocabulary, first_heading, style_of_word};
use abt_sheet::write::Style;
use abt_sheet::{Row, Sheet};

pub struct Outlined<'a> {
    pub row: &'a Row,
    pub style: Style,
    /// The key of its action.
    pub word: String,
    /// The captions of this row, or the column names of its table.
    pub captions: Option<&'a Row>,
}

/// The action column, and each row.
pub fn outline<'a>(sheet: &'a Sheet, vocabulary: &Vocabulary) -> (u32, Vec<Outlined<'a>>) {
    let (top, column) = first_heading(sheet, vocabulary).unwrap_or((0, 1));
    let (mut in_table, mut captions) = (false, None);
    let outlined = |(index, row): (usize, &'a Row)| {
        let word =
            row.cells.iter().find(|cell| cell.column == column).map_or(String::new(), |cell| key(&cell.text));
        let style = match (index, word.as_str()) {
            (0, _) if top > 0 => Style::Title,
            _ if index < top => Style::Comment,
            (_, "") if in_table && captions.is_some() => Style::Data,
            (_, "") => Style::Caption,
            (_, word) => style_of_word(word),
        };
        let above = captions;
        match style {
            Style::Caption => captions = Some(row),
            Style::Data | Style::Comment => {}
            _ => (in_table, captions) = (word == "table", None),
        }
        Outlined { row, style, word, captions: above }
    };
    (column, sheet.rows.iter().enumerate().map(outlined).collect())
}
