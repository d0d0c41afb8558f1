//! Screenshots with numbered frames on them, as one SVG.

use abt_browser::Result;
use base64::prelude::*;
use serde::Deserialize;

use crate::frames::Placement;
use crate::pixels::Area;
use crate::probe::{Document, Probe};

pub const RED: &str = "#d0102a";
pub const ORANGE: &str = "#b84a00";
/// An audit looks at no more screenfuls of a page than this, and a picture has no more than that.
pub const MOST_VIEWS: usize = 150;
const MOST_PICTURED: usize = 8;
const MOST_MARKS: usize = 500;
const GAP: f64 = 24.0;

pub struct Mark {
    pub id: usize,
    /// Numbers and signs only.
    pub label: String,
}

/// A screenful of a document.
pub struct View {
    /// How many the document has.
    pub count: usize,
    /// How far the page is scrolled. None in a pane or a frame.
    scrolled: Option<f64>,
    pub placement: Placement,
}

impl View {
    pub async fn show(probe: &Probe, document: &Document, index: usize) -> Result<Self> {
        #[derive(Deserialize)]
        struct Shown {
            count: usize,
            scrolled: Option<f64>,
            part: Area,
        }
        let Shown { count, scrolled, part } = document.call("showView", [index]).await?;
        Ok(Self { count, scrolled, placement: probe.reveal(document, part).await? })
    }
}

#[derive(Deserialize)]
struct Seen {
    #[serde(flatten)]
    area: Area,
    /// The next view has more of it.
    cut: bool,
}

/// The screenfuls that have a mark, one under the other. None if no mark can be seen.
pub async fn annotated(probe: &Probe, marks: &[Mark], colour: &str) -> Result<Option<String>> {
    let (mut images, mut frames) = (Vec::new(), String::new());
    let (mut width, mut bottom, mut page_bottom) = (0.0, 0.0, None::<f64>);
    for document in &probe.documents {
        let mut waiting: Vec<&Mark> =
            marks.iter().take(MOST_MARKS).filter(|mark| probe.is_in(mark.id, document)).collect();
        for index in 0..MOST_VIEWS {
            if waiting.is_empty() || images.len() == MOST_PICTURED {
                break;
            }
            let View { count, scrolled, placement } = View::show(probe, document, index).await?;
            let ids: Vec<usize> = waiting.iter().map(|mark| mark.id).collect();
            let seen: Vec<Option<Seen>> = document.call("seenBoxes", [ids]).await?;
            // Views that follow each other overlap as they do on the page.
            let gap = scrolled.zip(page_bottom).map_or(GAP, |(scrolled, above)| (scrolled - above).min(GAP));
            let top = if images.is_empty() { 0.0 } else { bottom + gap };
            let (mut seen, before) = (seen.into_iter(), waiting.len());
            waiting.retain(|mark| {
                let area = seen.next().flatten().filter(|seen| !seen.cut).map(|seen| seen.area);
                let area = area.map(|area| area.shifted(placement.left, placement.top + top));
                area.map(|area| frames += &frame(area, placement.width, &mark.label, colour)).is_none()
            });
            if waiting.len() < before {
                if document.holder.is_some() {
                    document.run("untilPainted", ()).await?;
                }
                let png = BASE64_STANDARD.encode(probe.page.screenshot().await?);
                let size = format!(r#"y="{top}" width="{}" height="{}""#, placement.width, placement.height);
                images.push(format!(r#"<image {size} href="data:image/png;base64,{png}"/>"#));
                (width, bottom) = (placement.width, top + placement.height);
                page_bottom = scrolled.map(|scrolled| scrolled + placement.height);
            }
            if index + 1 >= count {
                break;
            }
        }
    }
    // The upper of two views is in front, which hides a bar that sticks to the top of the lower.
    images.reverse();
    Ok((!images.is_empty()).then(|| {
        let root = format!(r#"width="{width}" height="{bottom}" viewBox="0 0 {width} {bottom}""#);
        let font = r#"font-family="Helvetica, Arial, sans-serif" font-size="12" font-weight="bold""#;
        let images = images.join("\n");
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {root} {font}>\n{images}\n{frames}</svg>\n")
    }))
}

fn frame(area: Area, window_width: f64, label: &str, colour: &str) -> String {
    let (left, top) = (area.left - 2.0, area.top - 2.0);
    let (width, height) = (area.right - area.left + 4.0, area.bottom - area.top + 4.0);
    let tag_width = label.chars().count() as f64 * 7.0 + 8.0;
    let (x, y) = ((left - 1.0).min(window_width - tag_width).max(0.0), (top - 15.0).max(0.0));
    format!(
        r##"<rect x="{left:.0}" y="{top:.0}" width="{width:.0}" height="{height:.0}" fill="{colour}" fill-opacity=".12" stroke="{colour}" stroke-width="2"/><rect x="{x:.0}" y="{y:.0}" width="{tag_width}" height="16" rx="3" fill="{colour}"/><text x="{:.0}" y="{:.0}" fill="#fff" text-anchor="middle">{label}</text>
"##,
        x + tag_width / 2.0,
        y + 12.0
    )
}
