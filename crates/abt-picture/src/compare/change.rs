//! Names a difference so that the same change has the same name in any picture.

use std::collections::{HashMap, HashSet};
use std::fmt;

use crate::{Area, Image};

/// The edges of a shape and of the letters on it change with its colour, within so many pixels of that.
const EDGE: i32 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// The pixels agree, but not the text that is covered along with a secret.
    CoveredText,
    /// By so many pixels. `from` is the first row that differs.
    Size {
        width: i32,
        height: i32,
        from: i32,
    },
    Colour {
        old: [u8; 3],
        new: [u8; 3],
    },
    /// The hash is of the old and the new pixels, wherever in the picture they are.
    Pixels {
        width: i32,
        height: i32,
        hash: u32,
    },
}

impl Change {
    /// `points` are all pixels that differ near a change, row by row.
    pub(super) fn of_pixels(approved: &Image, actual: &Image, points: &[(i32, i32)], bounds: Area) -> Self {
        recolouring(approved, actual, points).unwrap_or_else(|| {
            let bytes = points.iter().flat_map(|&(x, y)| {
                [
                    (x - bounds.left).to_le_bytes(),
                    (y - bounds.top).to_le_bytes(),
                    approved.at(x, y),
                    actual.at(x, y),
                ]
            });
            // FNV-1a, which is the same in the jobs of all shards.
            let hash = bytes
                .flatten()
                .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x100_0193));
            Self::Pixels { width: bounds.width(), height: bounds.height(), hash }
        })
    }
}

/// Where one colour has taken the place of another, and nothing else has changed.
fn recolouring(approved: &Image, actual: &Image, points: &[(i32, i32)]) -> Option<Change> {
    let mut counts = HashMap::new();
    for &(x, y) in points {
        *counts.entry((approved.at(x, y), actual.at(x, y))).or_insert(0_usize) += 1;
    }
    let (count, (old, new)) = counts.iter().map(|(pair, count)| (*count, *pair)).max()?;
    let recoloured = points.iter().filter(|&&(x, y)| (approved.at(x, y), actual.at(x, y)) == (old, new));
    let blocks: HashSet<_> = recoloured.map(|(x, y)| (x / EDGE, y / EDGE)).collect();
    let is_near = |&(x, y): &(i32, i32)| {
        Area::pixel(x / EDGE, y / EDGE).grown(1).points().any(|block| blocks.contains(&block))
    };
    let is_all = count * 2 > points.len() && points.iter().all(is_near);
    // Else it is a background, on which something new was drawn, or from which something was taken.
    let is_rare = |image: &Image, pixel| image.pixels().iter().filter(|each| **each == pixel).count() < count;
    let rgb = |[red, green, blue, _]: [u8; 4]| [red, green, blue];
    (is_all && is_rare(actual, old) && is_rare(approved, new))
        .then(|| Change::Colour { old: rgb(old), new: rgb(new) })
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = |[red, green, blue]: [u8; 3]| format!("#{red:02x}{green:02x}{blue:02x}");
        match *self {
            Self::CoveredText => write!(f, "the text that is covered along with a secret is another"),
            Self::Size { width, height, from } => {
                let side = |by: i32, more, less| {
                    (by != 0).then(|| format!("{} pixels {}", by.abs(), if by > 0 { more } else { less }))
                };
                let sides: Vec<_> = side(width, "wider", "narrower")
                    .into_iter()
                    .chain(side(height, "higher", "lower"))
                    .collect();
                write!(f, "it is {}, and differs from {from} pixels down", sides.join(" and "))
            }
            Self::Colour { old, new } => write!(f, "the colour {} became {}", hex(old), hex(new)),
            Self::Pixels { width, height, hash } => {
                write!(f, "an area of {width}x{height} pixels has the change {:06x}", hash >> 8)
            }
        }
    }
}
