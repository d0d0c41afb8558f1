//! Colours, fonts and column widths.

use umya_spreadsheet::{Border, VerticalAlignmentValues};

use super::{Row, Style};

const NARROWEST: f64 = 12.0;
pub const WIDEST: f64 = 60.0;
const HIGHEST: f64 = 409.0;
const PADDING: f64 = 3.0;

impl Style {
    /// Of the text and of the background, as ARGB.
    pub fn colours(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Plain | Self::Data => ("FF1F2937", None),
            Self::Title => ("FF1E3A5F", None),
            Self::Heading => ("FFFFFFFF", Some("FF1E4E8C")),
            Self::Definition => ("FF1E3A5F", Some("FFDCE6F5")),
            Self::Caption => ("FF374151", Some("FFEEF1F5")),
            Self::Comment => ("FF5F6B7A", None),
        }
    }
}

pub fn of(style: Style, wraps: bool) -> umya_spreadsheet::Style {
    let (ink, paper) = style.colours();
    let mut look = umya_spreadsheet::Style::default();
    look.number_format_mut().set_format_code("@");
    let font = look.font_mut();
    font.set_size(if style == Style::Title { 16.0 } else { 11.0 }).color_mut().set_argb_str(ink);
    match style {
        Style::Title | Style::Heading | Style::Definition | Style::Caption => font.set_bold(true),
        Style::Comment => font.set_italic(true),
        Style::Plain | Style::Data => font,
    };
    if let Some(paper) = paper {
        look.set_background_color(paper);
    }
    if matches!(style, Style::Caption | Style::Data) {
        let mut grey = umya_spreadsheet::Color::default();
        grey.set_argb_str("FFD0D5DD");
        let line = look.borders_mut().bottom_mut();
        line.set_border_style(Border::BORDER_THIN);
        line.set_color(grey);
    }
    look.alignment_mut().set_vertical(VerticalAlignmentValues::Top);
    look.alignment_mut().set_wrap_text(wraps);
    look
}

pub fn column_widths(rows: &[Row], widest: f64) -> Vec<f64> {
    let mut widths = vec![NARROWEST; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for row in rows {
        for (index, cell) in row.cells.iter().enumerate().filter(|(index, _)| !spills(row, *index)) {
            widths[index] = widths[index].max((width_of(cell) + PADDING).min(widest));
        }
    }
    widths
}

pub fn wraps(row: &Row, index: usize, width: f64) -> bool {
    let too_wide = |cell: &str| width_of(cell) > width && !spills(row, index);
    row.cells.get(index).is_some_and(|cell| cell.contains('\n') || too_wide(cell))
}

/// In points. LibreOffice does not fit rows to their text when it opens a file.
pub fn height(row: &Row, widths: &[f64]) -> f64 {
    let lines = |(index, (cell, width)): (usize, (&String, &f64))| -> f64 {
        // Words seldom end just at the column's edge.
        let wrapped =
            |line: &str| if width_of(line) > *width { (width_of(line) * 1.15 / width).ceil() } else { 1.0 };
        if wraps(row, index, *width) { cell.lines().map(wrapped).sum() } else { 1.0 }
    };
    let line = if row.style == Style::Title { 24.0 } else { 15.0 };
    (row.cells.iter().zip(widths).enumerate().map(lines).fold(1.0, f64::max) * line).min(HIGHEST)
}

/// Prose at the end of a row runs on over the empty cells to its right.
fn spills(row: &Row, index: usize) -> bool {
    matches!(row.style, Style::Title | Style::Comment)
        && row.cells[index + 1..].iter().all(String::is_empty)
        && !row.cells[index].contains('\n')
}

/// In widths of a digit, which is the unit of a column.
fn width_of(text: &str) -> f64 {
    let of_char = |c: char| match c {
        'A'..='Z' | 'm' | 'w' | '@' => 1.3,
        '\u{2e80}'.. => 2.0,
        _ => 1.0,
    };
    text.lines().map(|line| line.chars().map(of_char).sum()).fold(0.0, f64::max)
}
