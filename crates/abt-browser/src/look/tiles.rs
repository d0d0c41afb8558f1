//! Pictures what is larger than the window, one screenful at a time.
//!
//! To enlarge the window instead would change the layout, and to paint beyond it leaves out what a page draws or
//! loads only when it is scrolled to.

use abt_picture::{Area, Cover, Image, Lettering};
use abt_scripts::agent::{Framing, Motif, ShowFrame, ShowMotif};

use super::stillness::Stillness;
use crate::backend::Fault;
use crate::page::pictures::{Placement, unreadable};
use crate::page::wait::Attempt;
use crate::{Error, Page};

/// A window of 1280x800 takes some 40 screenfuls for this.
const MOST_PIXELS: i64 = 40_000_000;
const MOST_TILES: usize = 200;
/// What arrives can move the motif, which brings more into the window.
const MOST_SCROLLS: usize = 5;

pub struct Tile {
    image: Image,
    /// Where it was in its screenshot, and where it goes in the picture.
    part: Area,
    area: Area,
    lettering: Lettering,
    masked: Vec<Area>,
}

/// A motif in the window, in the pixels of a screenshot.
#[derive(Clone, Copy, PartialEq)]
struct View {
    whole: Area,
    shown: Area,
    /// For each CSS pixel of the motif's document.
    scale: f64,
}

/// Adds the motif below the tiles that there are.
pub async fn add_tiles(
    page: &Page,
    stillness: &mut Stillness<'_>,
    frame: &[String],
    motif: &Motif,
    tiles: &mut Vec<Tile>,
) -> Attempt<()> {
    let above = tiles.iter().map(|tile| tile.area.bottom).max().unwrap_or(0);
    let (mut x, mut y, mut next_y, mut scale, mut indent) = (0, 0, 0, 1.0, None);
    loop {
        // A pixel earlier, so that no rounding leaves a gap.
        let css = |at: i32| if at == 0 { 0.0 } else { (f64::from(at - 1) / scale).max(0.5) };
        let request = ShowMotif { motif: motif.clone(), x: css(x), y: css(y) };
        let Some(View { whole, shown, scale: own }) = steady_view(page, stillness, frame, &request).await?
        else {
            return Ok(());
        };
        if i64::from(whole.width()) * i64::from(whole.height() + above) > MOST_PIXELS
            || tiles.len() == MOST_TILES
        {
            let message = format!(
                "At {}x{} pixels, this is too large for a look.",
                whole.width(),
                whole.height() + above
            );
            return Err(Error::action(message)
                .with_hint("Name a smaller part of the page as the control.")
                .into());
        }
        let Some(part) = shown.common(Area { left: whole.left + x, top: whole.top + y, ..whole }) else {
            // Something that cannot be scrolled cuts the rest off.
            if x == 0 || next_y >= whole.height() {
                return Ok(());
            }
            (x, y) = (0, next_y);
            continue;
        };
        let shot = page.shoot(true).await?;
        let mut screenshot = Image::decode(&shot.png).map_err(unreadable)?;
        shot.ignored.iter().for_each(|area| screenshot.cover(*area, Cover::Ignored));
        // The rest of a page's main part goes right below its start.
        let indent = *indent.get_or_insert(if *motif == Motif::Overflow { whole.left.max(0) } else { 0 });
        let (by_x, by_y) = (indent - whole.left, above - whole.top);
        let area = part.moved(by_x, by_y);
        tiles.push(Tile {
            image: screenshot.cropped(part),
            area,
            lettering: shot.lettering,
            masked: shot
                .masked
                .iter()
                .filter_map(|each| Some(each.common(part)?.moved(by_x, by_y)))
                .collect(),
            part,
        });
        next_y = part.bottom - whole.top;
        (x, y) = if part.right < whole.right { (part.right - whole.left, y) } else { (0, next_y) };
        if y >= whole.height() {
            return Ok(());
        }
        scale = own;
        stillness.end_hover();
    }
}

/// None if the motif has no size.
async fn steady_view(
    page: &Page,
    stillness: &mut Stillness<'_>,
    frame: &[String],
    request: &ShowMotif,
) -> Attempt<Option<View>> {
    let mut view = show(page, frame, request).await?;
    for _ in 0..MOST_SCROLLS {
        if view.whole.is_empty() && request.motif == Motif::Overflow {
            return Ok(None);
        }
        stillness.renew().await?;
        let before = view;
        view = show(page, frame, request).await?;
        if view == before {
            break;
        }
    }
    Ok(Some(view))
}

async fn show(page: &Page, frame: &[String], request: &ShowMotif) -> Attempt<View> {
    let own = page.call(frame, request).await?.ok_or(Fault::Gone)?;
    let mut framing: Framing = own;
    for depth in (0..frame.len()).rev() {
        let request = ShowFrame { id: frame[depth].clone(), inner: framing };
        framing = page.call(&frame[..depth], &request).await?.ok_or(Fault::Gone)?;
    }
    let place = Placement::of_top(framing.window);
    let [whole, shown] = [framing.whole, framing.shown].map(|edges| Area::nearest(place.pixels(edges)));
    let scale = framing.window.scale * (framing.whole.2 - framing.whole.0).max(1.0)
        / (own.whole.2 - own.whole.0).max(1.0);
    Ok(View { whole, shown, scale })
}

/// The picture, its letterings, and where it has masks.
pub fn joined(tiles: Vec<Tile>) -> Result<(Image, Vec<Lettering>, Vec<Area>), Error> {
    let bounds = tiles.iter().map(|tile| tile.area).reduce(Area::hull);
    let bounds =
        bounds.ok_or_else(|| Error::action("No part of the control can be brought into the window."))?;
    let (mut image, mut letterings, mut masked) =
        (Image::white(bounds.width(), bounds.height()), vec![], vec![]);
    for tile in tiles {
        let Area { left, top, .. } = tile.area.moved(-bounds.left, -bounds.top);
        image.paste(&tile.image, tile.image.area(), left, top);
        letterings.push(tile.lettering.of_part(tile.part, left, top));
        masked.extend(tile.masked.iter().map(|area| area.moved(-bounds.left, -bounds.top)));
    }
    Ok((image, letterings, masked))
}
