//! Which covered parts of two pictures are left out of their comparison.

use crate::{Area, Cover, Image};

/// Paints over both pictures what is not to be compared.
///
/// - What the row ignores now is left out. So is what it ignored in the approved picture, if that is the same control
///   in another size, or if a control to ignore is absent now.
/// - What was a secret in the approved picture is left out, since a run may learn only later that it is one. A secret
///   in a new place is a change.
pub fn even_out(approved: &mut Image, actual: &mut Image, lacks_ignored: bool) {
    let meets = |part: &[(i32, i32)], other: &Image, cover: Cover| {
        part.iter().any(|(x, y)| other.at(*x, *y) == cover.pixel())
    };
    let mut left_out = parts(actual, Cover::Ignored);
    left_out.extend(parts(approved, Cover::Secret));
    left_out.extend(
        parts(approved, Cover::Ignored)
            .into_iter()
            .filter(|part| lacks_ignored || meets(part, actual, Cover::Ignored)),
    );
    left_out
        .extend(parts(actual, Cover::Secret).into_iter().filter(|part| meets(part, approved, Cover::Secret)));
    for (x, y) in left_out.into_iter().flatten() {
        approved.cover(Area::pixel(x, y), Cover::Ignored);
        actual.cover(Area::pixel(x, y), Cover::Ignored);
    }
}

/// The pixels of each connected part that has this cover.
fn parts(image: &Image, cover: Cover) -> Vec<Vec<(i32, i32)>> {
    let (area, pixel) = (image.area(), cover.pixel());
    if !image.pixels().contains(&pixel) {
        return Vec::new();
    }
    let mut is_left: Vec<bool> = image.pixels().iter().map(|each| *each == pixel).collect();
    let mut take = |(x, y): (i32, i32)| {
        Area::pixel(x, y).common(area).is_some() && std::mem::take(&mut is_left[image.index(x, y)])
    };
    let mut parts = Vec::new();
    for start in area.points() {
        if !take(start) {
            continue;
        }
        let (mut part, mut done) = (vec![start], 0);
        while let Some(&(x, y)) = part.get(done) {
            part.extend(
                [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(|next| take(*next)),
            );
            done += 1;
        }
        parts.push(part);
    }
    parts
}
