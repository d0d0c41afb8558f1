//! Shows each mistake with its cell and its row.

use std::fmt::Write;

use abt_cluster::Mistake;
use abt_secrets::Mask;
use console::{Style, measure_text_width, truncate_str};

use crate::terminal::{printable, warn};

const WIDEST_CELL: usize = 60;

/// Returns the number of those that keep a run from starting.
pub fn show(mistakes: &[Mistake], mask: &Mask) -> usize {
    let errors = mistakes.iter().filter(|mistake| !mistake.is_warning).count();
    let text: String = mistakes.iter().map(|mistake| described(mistake, mask) + "\n").collect();
    if let Some(text) = text.strip_suffix('\n') {
        warn(text);
    }
    errors
}

fn described(mistake: &Mistake, mask: &Mask) -> String {
    let (plain, safe) = (Style::new().for_stderr(), |text: &str| printable(&mask.masked(text)));
    let (word, colour) = if mistake.is_warning {
        ("warning", plain.clone().yellow())
    } else {
        ("mistake", plain.clone().red())
    };
    let mut text = format!(
        "{}: {}: {}\n",
        printable(&mistake.place.to_string()),
        colour.clone().bold().apply_to(word),
        plain.bold().apply_to(safe(&mistake.message))
    );
    if let Some(row) = &mistake.row {
        let mut cells: Vec<String> =
            row.written().iter().map(|cell| truncate_str(&safe(cell), WIDEST_CELL, "…").into()).collect();
        let marked = mistake.place.column.saturating_sub(row.place.column) as usize;
        cells.resize(cells.len().max(marked + 1), String::new());
        let indent: usize = cells[..marked].iter().map(|cell| measure_text_width(cell) + " | ".len()).sum();
        let marks = "^".repeat(measure_text_width(&cells[marked]).max(1));
        writeln!(
            text,
            "    {}\n    {}{}",
            cells.join(" | ").trim_end(),
            " ".repeat(indent),
            colour.apply_to(marks)
        )
        .ok();
    }
    if !mistake.hint.is_empty() {
        writeln!(text, "    hint: {}", safe(&mistake.hint)).ok();
    }
    text
}
