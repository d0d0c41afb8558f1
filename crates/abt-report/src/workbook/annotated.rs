//! A copy of a sheet with colours and remarks, in which each cell keeps its address.
//!
//! It is written anew from the texts of the cells. A copy of the file itself could hold secrets in
//! formulas, comments and caches, and umya cannot read every workbook.

use std::collections::BTreeMap;
use std::path::Path;

use abt_journal::{Place, column_letters};
use abt_sheet::Problem;
use abt_sheet::write::{self, Style};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use umya_spreadsheet::Worksheet;

/// Cells further right are strays, and would push the remarks out of sight.
const LAST_COLUMN: u32 = 100;
/// For the copies of a workbook in all. Each cell that is written takes about 1 kB of memory.
pub const MOST_CELLS: usize = 100_000;
/// The verdict, what was seen, and a link or a cure.
const REMARKS: usize = 3;
/// No sheet with more rows fits.
pub const MOST_ROWS: usize = MOST_CELLS / (1 + REMARKS);
const WIDEST_COLUMN: f64 = 36.0;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Red,
    Orange,
    Violet,
    Yellow,
    Green,
    Grey,
}

impl Tone {
    /// Of the text and of the background, as in the HTML report.
    fn colours(self) -> (&'static str, &'static str) {
        match self {
            Self::Red => ("FFB3202A", "FFFBDADA"),
            Self::Orange => ("FF9A3F06", "FFFEE6CC"),
            Self::Violet => ("FF6338B0", "FFF0E9FC"),
            Self::Yellow => ("FF735600", "FFFCF3CD"),
            Self::Green => ("FF146C39", "FFE2F5E9"),
            Self::Grey => ("FF566074", "FFF1F3F7"),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Link {
    /// Relative to the workbook, with `/` between its parts.
    File(String),
    /// A cell of the tester's workbook. The link leads to its copy.
    Cell(Place),
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub style: Style,
    pub cells: BTreeMap<u32, String>,
    pub tone: Option<Tone>,
    /// The columns of the cells to look at.
    pub culprits: Vec<u32>,
    /// They stand right of all cells of the sheet. The first is the verdict.
    pub remarks: Vec<(String, Option<Link>)>,
}

#[derive(Debug, Default)]
pub struct Annotated {
    pub name: String,
    /// The sheet that this is a copy of.
    pub original: Option<Place>,
    pub lines: BTreeMap<u32, Line>,
}

impl Line {
    pub fn of_remarks(style: Style, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            style,
            remarks: texts.into_iter().map(|text| (text.into(), None)).collect(),
            ..Self::default()
        }
    }
}

impl Annotated {
    pub fn copy_of(original: Place) -> Self {
        let file = Path::new(&*original.file).file_stem().unwrap_or_default().to_string_lossy();
        let name = if original.sheet.is_empty() { file.into_owned() } else { original.sheet.to_string() };
        Self { name, original: Some(original), lines: BTreeMap::new() }
    }

    pub fn of_lines(name: &str, lines: Vec<Line>) -> Self {
        Self { name: name.into(), original: None, lines: (1..).zip(lines).collect() }
    }

    /// Takes its cells from `room`, and tells whether rows had to go: first those with no colour, then the good ones.
    pub fn cut_to(&mut self, room: &mut usize) -> bool {
        let (cells_a_row, all) = (self.width().max(1) as usize + REMARKS, self.lines.len());
        let most = *room / cells_a_row;
        if self.lines.len() > most {
            self.lines.retain(|_, line| line.tone.is_some());
        }
        if self.lines.len() > most {
            self.lines.retain(|_, line| line.tone < Some(Tone::Green));
            let mut worst_first: Vec<_> = std::mem::take(&mut self.lines).into_iter().collect();
            worst_first.sort_by_key(|(_, line)| line.tone);
            self.lines = worst_first.into_iter().take(most).collect();
        }
        *room -= self.lines.len() * cells_a_row;
        self.lines.len() < all
    }

    fn width(&self) -> u32 {
        let last = |line: &Line| line.cells.range(..=LAST_COLUMN).next_back().map(|(column, _)| *column);
        let culprits =
            self.lines.values().flat_map(|line| &line.culprits).filter(|column| **column <= LAST_COLUMN);
        self.lines.values().filter_map(last).chain(culprits.copied()).max().unwrap_or(0)
    }

    fn plain(&self) -> write::Sheet {
        let (width, mut rows) = (self.width(), Vec::new());
        for (number, line) in &self.lines {
            rows.resize_with(*number as usize - 1, write::Row::default);
            let last = if line.remarks.is_empty() {
                line.cells.keys().last().map_or(0, |last| width.min(*last))
            } else {
                width
            };
            let cells = (1..=last).map(|column| line.cells.get(&column).cloned().unwrap_or_default());
            rows.push(write::Row::new(
                line.style,
                cells.chain(line.remarks.iter().map(|(text, _)| text.clone())),
            ));
        }
        write::Sheet { name: self.name.clone(), rows }
    }
}

pub fn save(path: &Path, sheets: &[Annotated]) -> Result<(), Problem> {
    let plain: Vec<write::Sheet> = sheets.iter().map(Annotated::plain).collect();
    let names = write::text::sheet_names(sheets.iter().map(|sheet| sheet.name.as_str()));
    let copies: BTreeMap<&Place, &String> = sheets
        .iter()
        .zip(&names)
        .filter_map(|(sheet, name)| Some((sheet.original.as_ref()?, name)))
        .collect();
    let mut book = write::build(&plain, WIDEST_COLUMN)?;
    for ((target, sheet), plain) in book.sheet_collection_mut().iter_mut().zip(sheets).zip(plain) {
        let width = sheet.width();
        let last = plain.rows.iter().map(|row| row.cells.len() as u32).max().unwrap_or(0);
        for (number, line) in &sheet.lines {
            paint(target, *number, line, width, last);
            for ((_, link), column) in line.remarks.iter().zip(width + 1..) {
                link.iter().for_each(|link| attach(target, (column, *number), link, &copies));
            }
        }
        if let Some(worst) = sheet.lines.values().filter_map(|line| line.tone).min() {
            target.tab_color_mut().set_argb_str(worst.colours().0);
        }
    }
    write::save(path, &book, true)
}

fn paint(target: &mut Worksheet, row: u32, line: &Line, width: u32, last: u32) {
    let Some((ink, paper)) = line.tone.map(Tone::colours) else { return };
    let keeps_its_band = matches!(line.style, Style::Heading | Style::Definition);
    for column in if keeps_its_band { width + 1 } else { 1 }..=last {
        let style = target.cell_mut((column, row)).style_mut();
        style.set_background_color(paper);
        if column > width {
            style.font_mut().set_bold(column == width + 1).color_mut().set_argb_str(ink);
        }
    }
    for column in line.culprits.iter().filter(|column| (1..=width).contains(column)) {
        let style = target.cell_mut((*column, row)).style_mut();
        style.set_background_color(ink).font_mut().set_bold(true).color_mut().set_argb_str("FFFFFFFF");
    }
}

fn attach(target: &mut Worksheet, at: (u32, u32), link: &Link, copies: &BTreeMap<&Place, &String>) {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let address = match link {
        // A journal from elsewhere must not send a click to another computer.
        Link::File(path) => utf8_percent_encode(path.trim_start_matches('/'), ESCAPED).to_string(),
        Link::Cell(place) => {
            let Some(sheet) = copies.get(&place.whole_sheet()) else { return };
            format!(
                "'{}'!{}{}",
                sheet.replace('\'', "''"),
                column_letters(place.column.max(1)),
                place.row.max(1)
            )
        }
    };
    let cell = target.cell_mut(at);
    cell.hyperlink_mut().set_url(address).set_location(matches!(link, Link::Cell(_)));
    cell.style_mut().font_mut().set_underline("single").color_mut().set_argb_str("FF1D4FC0");
}
