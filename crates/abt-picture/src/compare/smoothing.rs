//! Measures how much of a difference anti-aliasing cannot explain.
//!
//! Anti-aliasing only moves ink between pixels that touch. So both pictures are blurred a little, and each cell is
//! shifted by up to a pixel until the blurs agree best. Ink that is added, taken away, moved further or given another
//! colour is left over by every such shift.

use crate::{Area, Image};

/// The side of a cell. The parts of a larger one would too often have moved in different ways.
pub const CELL: i32 = 2;
/// How far beyond a cell a pixel has an effect: one that must agree to its shift, one for the shift, and one for the blur.
pub const REACH: i32 = 3;
/// Of 255. Gradients and shadows are rounded differently from one drawing to the next.
pub const NOISE: u8 = 2;
/// No better shift is looked for.
const NEGLIGIBLE: f32 = 0.005;
const SHIFTS: [f32; 9] = [0.0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1.0, -1.0];
/// How much of a shift the first picture takes. A shift costs sharpness, and either picture may be the sharper one.
const SHARES: [f32; 3] = [0.5, 0.0, 1.0];

const SHARP: usize = (CELL + 2 * REACH) as usize;
const BLURRED: usize = SHARP - 2;

type Patch<const SIDE: usize> = [[f32; SIDE]; SIDE];

/// What the best shift leaves over, as a part of the contrast around the cell, up to `most`.
pub fn left_over(a: &Image, b: &Image, cell: Area, most: f32) -> f32 {
    let mut worst = 0.0;
    // Text that is smoothed for an LCD has each colour in another place.
    for channel in 0..3 {
        let [a, b] = [a, b].map(|image| patch(image, cell, channel));
        let contrast = contrast(&a).max(contrast(&b)).max(1.0);
        let [a, b] = [a, b].map(|sharp| blurred(&sharp));
        let limit = |part: f32| f32::from(NOISE) + part * contrast;
        let (mut best, enough) = (limit(most), limit(NEGLIGIBLE.max(worst)));
        'search: for share in SHARES {
            for (x, y) in SHIFTS.into_iter().flat_map(|y| SHIFTS.map(|x| (x, y))) {
                best = distance(&a, &b, [x * share, y * share], [x * (share - 1.0), y * (share - 1.0)], best);
                if best <= enough {
                    break 'search;
                }
            }
        }
        if best >= limit(most) {
            return most;
        }
        worst = ((best - f32::from(NOISE)) / contrast).max(worst);
    }
    worst
}

fn patch(image: &Image, cell: Area, channel: usize) -> Patch<SHARP> {
    let at = |x: usize, y: usize| image.at(cell.left - REACH + x as i32, cell.top - REACH + y as i32);
    std::array::from_fn(|y| std::array::from_fn(|x| f32::from(at(x, y)[channel])))
}

fn contrast(patch: &Patch<SHARP>) -> f32 {
    let values = || patch.as_flattened().iter().copied();
    values().fold(0.0, f32::max) - values().fold(255.0, f32::min)
}

fn blurred(sharp: &Patch<SHARP>) -> Patch<BLURRED> {
    let mix = |before: f32, own: f32, after: f32| (before + 2.0 * own + after) / 4.0;
    let across: [[f32; BLURRED]; SHARP] =
        sharp.map(|row| std::array::from_fn(|x| mix(row[x], row[x + 1], row[x + 2])));
    std::array::from_fn(|y| std::array::from_fn(|x| mix(across[y][x], across[y + 1][x], across[y + 2][x])))
}

/// The most by which the shifted patches differ, up to `most`.
fn distance(a: &Patch<BLURRED>, b: &Patch<BLURRED>, shift_a: [f32; 2], shift_b: [f32; 2], most: f32) -> f32 {
    let mut largest: f32 = 0.0;
    for (x, y) in (1..BLURRED - 1).flat_map(|y| (1..BLURRED - 1).map(move |x| (x as f32, y as f32))) {
        let (a, b) = (between(a, x + shift_a[0], y + shift_a[1]), between(b, x + shift_b[0], y + shift_b[1]));
        largest = largest.max((a - b).abs());
        if largest >= most {
            return most;
        }
    }
    largest
}

fn between(patch: &Patch<BLURRED>, x: f32, y: f32) -> f32 {
    let (column, row) = ((x as usize).min(BLURRED - 2), (y as usize).min(BLURRED - 2));
    let (right, down) = (x - column as f32, y - row as f32);
    let across = |row: &[f32; BLURRED]| row[column] * (1.0 - right) + row[column + 1] * right;
    across(&patch[row]) * (1.0 - down) + across(&patch[row + 1]) * down
}
