//! Compares a picture with the approved one.

mod cells;
mod change;
mod covers;
mod smoothing;

pub use self::change::Change;
use self::smoothing::{NOISE, REACH};
use crate::{Area, Cover, Image};

/// A box whose edges lie between pixels is painted a pixel larger or smaller, depending on where it is.
const SIZE_SLACK: i32 = 1;
const RED: [u8; 4] = [224, 16, 48, 255];
const HALO: [u8; 4] = [255, 214, 102, 255];
/// So many pixels around a change are marked too, so that a small one is seen in a large picture.
const HALO_WIDTH: i32 = 8;

pub struct Difference {
    pub change: Change,
    /// Around all that differs.
    pub bounds: Area,
    /// The pixels that differ, in the part that both pictures have.
    points: Vec<(i32, i32)>,
    /// Both pictures fit in it.
    size: Area,
    common: Area,
}

/// None if they look the same. `lacks_ignored` says that a control to ignore is absent from `actual`.
pub fn compare(approved: &Image, actual: &Image, lacks_ignored: bool) -> Option<Difference> {
    if approved == actual {
        return None;
    }
    compare_pixels(approved, actual, lacks_ignored).or_else(|| compare_covered_text(approved, actual))
}

/// A checksum does not tell where the change is, so all that is covered is marked.
fn compare_covered_text(approved: &Image, actual: &Image) -> Option<Difference> {
    approved.covered_text.filter(|checksum| Some(*checksum) != actual.covered_text)?;
    let (size, common) = (approved.area().hull(actual.area()), approved.area().common(actual.area())?);
    let points: Vec<_> =
        common.points().filter(|&(x, y)| approved.at(x, y) == Cover::Secret.pixel()).collect();
    let bounds = points.iter().map(|&(x, y)| Area::pixel(x, y)).reduce(Area::hull).unwrap_or(common);
    Some(Difference { change: Change::CoveredText, bounds, points, size, common })
}

fn compare_pixels(approved: &Image, actual: &Image, lacks_ignored: bool) -> Option<Difference> {
    let (old, new) = (approved.area(), actual.area());
    let common = Area::sized(old.right.min(new.right), old.bottom.min(new.bottom));
    let [mut approved, mut actual] = [approved, actual].map(|image| image.cropped(common));
    covers::even_out(&mut approved, &mut actual, lacks_ignored);
    let points = changed_points(&approved, &actual);
    let bounds = points.iter().map(|&(x, y)| Area::pixel(x, y)).reduce(Area::hull);
    let beyond_slack = |by: i32| if by.abs() > SIZE_SLACK { by } else { 0 };
    let (width, height) = (beyond_slack(new.right - old.right), beyond_slack(new.bottom - old.bottom));
    let size = old.hull(new);
    let (change, bounds) = if width == 0 && height == 0 {
        (Change::of_pixels(&approved, &actual, &points, bounds?), bounds?)
    } else {
        let from = if width == 0 { bounds.map_or(common.bottom, |bounds| bounds.top) } else { 0 };
        (Change::Size { width, height, from }, Area { top: from, ..size })
    };
    Some(Difference { change, bounds, points, size, common })
}

/// Row by row. With a change go the pixels around it, which might pass for anti-aliasing by themselves.
fn changed_points(a: &Image, b: &Image) -> Vec<(i32, i32)> {
    let area = a.area();
    let differs =
        |&(x, y): &(i32, i32)| a.at(x, y).iter().zip(b.at(x, y)).take(3).any(|(a, b)| a.abs_diff(b) > NOISE);
    let cells = cells::changed(a, b);
    if cells.is_empty() {
        return Vec::new();
    }
    let mut is_near = vec![false; a.pixels().len()];
    for near in cells.into_iter().filter_map(|cell| cell.grown(2 * REACH).common(area)) {
        (near.top..near.bottom)
            .for_each(|y| is_near[a.index(near.left, y)..a.index(near.right, y)].fill(true));
    }
    area.points().filter(|&(x, y)| is_near[a.index(x, y)]).filter(differs).collect()
}

impl Difference {
    pub fn touches(&self, area: Area) -> bool {
        self.points.iter().any(|&(x, y)| Area::pixel(x, y).common(area).is_some())
    }

    /// The actual picture, pale, with what differs in red.
    pub fn picture(&self, actual: &Image) -> Image {
        let mut marked = Image::white(self.size.width(), self.size.height());
        let mut halos: Vec<_> = self.points.iter().map(|(x, y)| (x / HALO_WIDTH, y / HALO_WIDTH)).collect();
        halos.sort_unstable();
        halos.dedup();
        for (x, y) in halos {
            marked.fill(
                Area::sized(HALO_WIDTH, HALO_WIDTH).moved(x * HALO_WIDTH, y * HALO_WIDTH).grown(HALO_WIDTH),
                HALO,
            );
        }
        if matches!(self.change, Change::Size { .. }) {
            marked.fill(Area { left: self.common.right, ..self.size }, HALO);
            marked.fill(Area { top: self.common.bottom, ..self.size }, HALO);
        }
        for (mark, own) in marked.pixels_mut().iter_mut().zip(actual.cropped(self.size).pixels()) {
            let grey = (u16::from(own[0]) + 2 * u16::from(own[1]) + u16::from(own[2])) / 4;
            let darker = (255 - grey as u8) / 4;
            mark[..3].iter_mut().for_each(|channel| *channel -= darker);
        }
        self.points.iter().for_each(|&(x, y)| marked.fill(Area::pixel(x, y), RED));
        marked
    }
}
