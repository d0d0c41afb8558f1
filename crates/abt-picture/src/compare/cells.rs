//! Decides which cells of two pictures show a change.
//!
//! In small print, another digit leaves no more over than the worst cell of a text that is smoothed anew. But such a
//! cell lies among many that leave next to nothing, and the digit among pixels that are all the same as before.
//! The limits were measured on the digits of 10 to 16 pixels in three fonts, and on text that moved by parts of a pixel.

use super::smoothing::{CELL, NOISE, left_over};
use crate::{Area, Image};

/// So much left over is a change wherever it is.
const PLAIN: f32 = 0.17;
/// More than this is one if the cells around leave `MEAN` over too, or if hardly any of them differ.
const SUSPECT: f32 = 0.05;
const MEAN: f32 = 0.062;
const FEW_CELLS: usize = 12;
/// Where pixels have become only lighter or only darker, no ink has just moved. This mean is then a new colour.
const TINTED: f32 = 0.012;
/// In cells, to each side.
const AROUND: i32 = 12;

#[derive(Clone, Copy)]
struct Cell {
    left_over: f32,
    /// A bit for each channel in which a pixel has become so.
    lighter: u8,
    darker: u8,
}

/// Those that differ, row by row, each with its column.
struct Cells(Vec<Vec<(i32, Cell)>>);

/// For pictures of one size.
pub fn changed(a: &Image, b: &Image) -> Vec<Area> {
    let area = a.area();
    let row = |top: i32| {
        let is_same = (top..area.bottom.min(top + CELL)).all(|y| a.row(area, y) == b.row(area, y));
        let columns = 0..if is_same { 0 } else { (area.right + CELL - 1) / CELL };
        columns.filter_map(|column| Some((column, Cell::of(a, b, area_of(column, top / CELL))?))).collect()
    };
    let cells = Cells((0..area.bottom).step_by(CELL as usize).map(row).collect());
    let all = cells
        .0
        .iter()
        .zip(0..)
        .flat_map(|(own, row)| own.iter().map(move |(column, cell)| (*column, row, *cell)));
    all.filter(|(column, row, cell)| cells.is_change(*column, *row, *cell))
        .map(|(column, row, _)| area_of(column, row))
        .collect()
}

fn area_of(column: i32, row: i32) -> Area {
    Area::sized(CELL, CELL).moved(column * CELL, row * CELL)
}

impl Cell {
    /// None if it is the same in both.
    fn of(a: &Image, b: &Image, area: Area) -> Option<Self> {
        let (mut lighter, mut darker) = (0, 0);
        for (old, new) in area.points().map(|(x, y)| (a.at(x, y), b.at(x, y))) {
            for channel in (0..3).filter(|channel| old[*channel].abs_diff(new[*channel]) > NOISE) {
                *(if new[channel] > old[channel] { &mut lighter } else { &mut darker }) |= 1 << channel;
            }
        }
        (lighter | darker != 0).then(|| Self { left_over: left_over(a, b, area, PLAIN), lighter, darker })
    }
}

impl Cells {
    fn around(&self, column: i32, row: i32) -> impl Iterator<Item = &Cell> {
        let rows = self.0.iter().take((row + AROUND + 1) as usize).skip((row - AROUND).max(0) as usize);
        rows.flat_map(move |own| {
            let from = own.partition_point(|(other, _)| *other < column - AROUND);
            own[from..].iter().take_while(move |(other, _)| *other <= column + AROUND).map(|(_, cell)| cell)
        })
    }

    fn is_change(&self, column: i32, row: i32, cell: Cell) -> bool {
        if cell.left_over >= PLAIN || cell.left_over <= TINTED {
            return cell.left_over >= PLAIN;
        }
        let (mut count, mut sum, mut lighter, mut darker) = (0, 0.0, 0, 0);
        for other in self.around(column, row) {
            (count, sum) = (count + 1, sum + other.left_over);
            (lighter, darker) = (lighter | other.lighter, darker | other.darker);
        }
        let mean = sum / count as f32;
        let is_tinted = lighter & darker == 0 && count > FEW_CELLS && mean > TINTED;
        is_tinted || (cell.left_over > SUSPECT && (mean > MEAN || count <= FEW_CELLS))
    }
}
