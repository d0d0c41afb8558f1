//! Which cells of a tester's workbook stay out of a copy of it.

use abt_cluster::name::key;
use abt_cluster::{Kind, Usage, Vocabulary};
use abt_secrets::{has_login_in_address, suggests_secret, suggests_secret_field, tells_password};
use abt_sheet::Cell;
use abt_sheet::write::Style;

use super::outline::Outlined;

/// Replaces each secret that is known in a text.
pub type Mask<'a> = &'a dyn Fn(&str) -> String;

/// Stands for a cell that was not copied.
pub const WITHHELD: &str = "…";

/// Rows of the language whose cells are names and prose, and never reach a page.
const NEVER_INPUT: [&str; 6] = ["control", "skip", "known bug", "lock", "borrow", "phrase"];

/// Whether the words around the cell say that it holds a password.
pub fn is_likely(line: &Outlined<'_>, index: usize, action_column: u32) -> bool {
    let cell = &line.row.cells[index];
    if is_only_a_name(&cell.text) {
        return false;
    } else if has_login_in_address(&cell.text) {
        return true;
    }
    let follows_name =
        line.row.cells[..index].last().is_some_and(|before| suggests_secret_field(&before.text));
    let caption = caption_of(line, cell);
    match line.style {
        Style::Heading | Style::Definition => {
            cell.text.split_once('=').is_some_and(|(name, _)| suggests_secret(name))
        }
        Style::Caption => false,
        Style::Data => caption.is_some_and(|caption| suggests_secret(&caption.text)),
        _ if cell.column == action_column && line.style == Style::Plain => false,
        _ if is_prose(line, cell, action_column) => follows_name || tells_password(&cell.text),
        _ => {
            line.word != "control"
                && (follows_name || caption.is_some_and(|above| suggests_secret(&above.text)))
        }
    }
}

/// Whether the cell could end up in a field. Only a page can tell that a field is for a password.
pub fn is_possible(line: &Outlined<'_>, index: usize, action_column: u32, vocabulary: &Vocabulary) -> bool {
    let cell = &line.row.cells[index];
    if cell.column <= action_column || is_only_a_name(&cell.text) {
        return false;
    }
    match line.style {
        Style::Title | Style::Caption => false,
        // The arguments in `setting | every page | action | ...`.
        Style::Definition => {
            line.word == "setting" && cell.column > action_column + 2 && !cell.text.starts_with("// ")
        }
        Style::Heading => {
            matches!(line.word.as_str(), "define action" | "situation") && cell.text.contains('=')
        }
        _ if is_prose(line, cell, action_column) => false,
        Style::Data => true,
        Style::Plain | Style::Comment => {
            let word = line.word.trim_start_matches('/').trim_start();
            let signature = vocabulary.index_of(word).map(|index| &vocabulary.words()[index]);
            let parameter = signature.and_then(|signature| match line.captions {
                Some(_) => {
                    let caption = key(&caption_of(line, cell)?.text);
                    signature.parameters.iter().find(|parameter| key(&parameter.name) == caption)
                }
                None => signature.parameters.get((cell.column - action_column - 1) as usize),
            });
            let is_harmless = parameter.is_some_and(|parameter| match parameter.kind {
                Kind::Value if parameter.usage == Usage::Address => !cell.text.contains(['@', '=', '"']),
                Kind::Value => matches!(parameter.usage, Usage::Shown | Usage::Look),
                Kind::Secret => false,
                Kind::Control | Kind::Table | Kind::Column | Kind::Variable => true,
            });
            !is_harmless && !NEVER_INPUT.contains(&word)
        }
    }
}

fn caption_of<'a>(line: &Outlined<'a>, cell: &Cell) -> Option<&'a Cell> {
    line.captions?.cells.iter().find(|above| above.column == cell.column)
}

/// A title, the margin or a comment, but not a row that is commented out.
fn is_prose(line: &Outlined<'_>, cell: &Cell, action_column: u32) -> bool {
    let is_step = line.style == Style::Plain || line.style == Style::Data || line.word.starts_with("//");
    !is_step || cell.column <= action_column || cell.text.starts_with("// ")
}

/// `#user` or `>>total`.
fn is_only_a_name(text: &str) -> bool {
    let name = text.strip_prefix('#').or_else(|| text.strip_prefix(">>"));
    name.is_some_and(|name| !name.contains('"') && name.trim_start().starts_with(char::is_alphabetic))
}
