//! Draws numbered highlights over screenshots, so that each number can be read.

use abt_scripts::audit::Rect;

/// The height of a number's letters, in a picture that is no wider than [`USUAL_WIDTH`].
const FONT_SIZE: f64 = 14.0;
/// A report scales a wider picture down further, so its numbers are drawn larger.
const USUAL_WIDTH: f64 = 1280.0;
/// How much of the page is shown around the highlights.
const MARGIN: f64 = 160.0;

/// `images` are SVG elements that fill `size`. The picture is the part of them that has the highlights.
pub fn draw(images: &[String], size: (f64, f64), marked: &[(Rect, &str)], colour: &str) -> String {
    let font_size = (FONT_SIZE * (size.0 / USUAL_WIDTH).max(1.0)).round();
    let frames: Vec<Rect> = marked.iter().map(|(rect, _)| grown(*rect, 2.0)).collect();
    let mut tags = Vec::new();
    for (frame, (_, label)) in frames.iter().zip(marked) {
        let tag = ((label.chars().count() as f64 * 0.6 + 0.6) * font_size, 1.3 * font_size);
        let wanted = wanted_place(*frame, (tag.0.round(), tag.1.round()), size.0, &frames);
        tags.push(free_place(wanted, size.0, &tags));
    }
    let mut parts = images.to_vec();
    let outline = format!(r#"stroke="{colour}" stroke-width="2""#);
    for (frame, tag) in frames.iter().zip(&tags) {
        parts.push(format!(r#"<rect {} fill="{colour}" fill-opacity=".12" {outline}/>"#, placed(*frame)));
        let (x, y) = centre(*tag);
        let (to_x, to_y) = (x.max(frame.left).min(frame.right), y.max(frame.top).min(frame.bottom));
        parts.push(format!(r#"<path d="M{x:.0} {y:.0}L{to_x:.0} {to_y:.0}" {outline}/>"#));
    }
    // Last, so that no frame or line crosses a number.
    for (tag, (_, label)) in tags.iter().zip(marked) {
        let (x, y) = centre(*tag);
        parts.push(format!(r##"<rect {} rx="3" fill="{colour}" stroke="#fff"/>"##, placed(*tag)));
        parts.push(format!(
            r##"<text x="{x:.0}" y="{:.0}" fill="#fff">{label}</text>"##,
            y + 0.35 * font_size
        ));
    }
    let page = Rect { left: 0.0, top: 0.0, right: size.0, bottom: size.1 };
    let around = frames.iter().map(|frame| within(grown(*frame, MARGIN), page));
    let Rect { left, top, right, bottom } = around.chain(tags).reduce(union).unwrap_or(page);
    let (width, height) = (right - left, bottom - top);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="{left:.0} {top:.0} {width:.0} {height:.0}" font-family="Helvetica, Arial, sans-serif" font-size="{font_size}" font-weight="bold" text-anchor="middle">
{}
</svg>
"#,
        parts.join("\n")
    )
}

/// Left of its frame, since a field's label is mostly above it. Where there is no room, on the frame's upper edge.
fn wanted_place(frame: Rect, (width, height): (f64, f64), page_width: f64, frames: &[Rect]) -> Rect {
    let at = |left: f64, top: f64| {
        let (left, top) = (left.min(page_width - width).max(0.0).floor(), top.max(0.0).floor());
        Rect { left, top, right: left + width, bottom: top + height }
    };
    let beside = at(frame.left - width, frame.top);
    let is_in_the_way = frames.iter().any(|other| meet(beside, *other));
    if is_in_the_way { at(frame.left - 1.0, frame.top - height) } else { beside }
}

/// The place that is wanted, or else the nearest that no other number has.
fn free_place(wanted: Rect, page_width: f64, taken: &[Rect]) -> Rect {
    let (width, height) = (wanted.right - wanted.left, wanted.bottom - wanted.top);
    let last_left = (page_width - width).max(0.0);
    let place = |(across, down): (i32, i32)| {
        wanted.translate(f64::from(across) * (width + 2.0), f64::from(down) * (height + 2.0))
    };
    let ring = |distance: i32| {
        let sideways = (0..=distance).rev().flat_map(|across| [across, -across]);
        sideways.flat_map(move |across| [-1, 1].map(|way| (across, way * (distance - across.abs()))))
    };
    let is_free = |tag: &Rect| {
        (0.0..=last_left).contains(&tag.left)
            && tag.top >= 0.0
            && !taken.iter().any(|other| meet(*tag, *other))
    };
    (0..).flat_map(ring).map(place).find(is_free).expect("there is always room further down")
}

fn meet(a: Rect, b: Rect) -> bool {
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

fn grown(rect: Rect, by: f64) -> Rect {
    Rect { left: rect.left - by, top: rect.top - by, right: rect.right + by, bottom: rect.bottom + by }
}

fn within(a: Rect, b: Rect) -> Rect {
    Rect {
        left: a.left.max(b.left),
        top: a.top.max(b.top),
        right: a.right.min(b.right),
        bottom: a.bottom.min(b.bottom),
    }
}

fn union(a: Rect, b: Rect) -> Rect {
    Rect {
        left: a.left.min(b.left),
        top: a.top.min(b.top),
        right: a.right.max(b.right),
        bottom: a.bottom.max(b.bottom),
    }
}

fn centre(rect: Rect) -> (f64, f64) {
    (rect.left.midpoint(rect.right), rect.top.midpoint(rect.bottom))
}

fn placed(Rect { left, top, right, bottom }: Rect) -> String {
    format!(r#"x="{left:.0}" y="{top:.0}" width="{:.0}" height="{:.0}""#, right - left, bottom - top)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_never_cover_each_other_or_leave_the_page() {
        for (left, top) in [(0.0, 0.0), (370.0, 3.0), (100.0, 300.0)] {
            let mut tags = Vec::new();
            for index in 0..60 {
                let left = left + f64::from(index % 3);
                let frame = Rect { left, top, right: left + 4.0, bottom: top + 4.0 };
                let size = (17.0 + f64::from(index % 5) * 9.0, 18.0);
                let tag = free_place(wanted_place(frame, size, 375.0, &[frame]), 375.0, &tags);
                assert!(tag.left >= 0.0 && tag.right <= 375.0 && tag.top >= 0.0, "{tag:?}");
                assert!(!tags.iter().any(|other| meet(tag, *other)), "{tag:?}");
                tags.push(tag);
            }
        }
    }

    #[test]
    fn the_picture_is_the_part_with_the_highlights_and_its_numbers_grow_with_the_window() {
        let marked = [(Rect { left: 602.0, top: 2002.0, right: 698.0, bottom: 2038.0 }, "1")];
        let svg = draw(&[], (1280.0, 4000.0), &marked, "red");
        assert!(svg.contains(r#"viewBox="440 1840 420 360""#) && svg.contains(r#"font-size="14""#), "{svg}");
        assert!(draw(&[], (2560.0, 4000.0), &marked, "red").contains(r#"font-size="28""#));
    }
}
