//! Screenshots with numbered highlights on them, as one SVG.

use abt_browser::Result;
use abt_scripts::audit::{Geometry, Rect, Screenful, ScrollToScreenful, VisibleRects, WaitForPaint};
use base64::prelude::*;

use crate::finding::{Audit, Finding, Mark};
use crate::inspector::{Document, Inspector};

pub const RED: &str = "#d0102a";
pub const ORANGE: &str = "#b84a00";
/// The most screenfuls of a page that an audit examines.
pub const MOST_SCREENFULS: usize = 150;
/// The most screenfuls in one picture.
const MOST_PICTURED: usize = 8;
const MOST_MARKS: usize = 500;
const GAP: f64 = 24.0;

impl Inspector {
    /// Attaches a picture of the page with these marks, if any of them can be seen.
    pub async fn illustrate(
        &self,
        audit: &mut Audit,
        name: &str,
        marks: &[Mark],
        colour: &str,
    ) -> Result<()> {
        if let Some(svg) = annotated(self, marks, colour).await? {
            audit.attach(name, "svg", svg);
        }
        Ok(())
    }

    /// Adds findings to an audit, with their picture.
    pub async fn report(&self, audit: &mut Audit, findings: Vec<Finding>) -> Result<()> {
        let marks = audit.add(findings);
        self.illustrate(audit, "The findings, by their numbers", &marks, RED).await
    }
}

/// Scrolls a document, and the ancestors of its frame, to one of its screenfuls.
pub async fn show_screenful(
    inspector: &Inspector,
    document: &Document,
    index: usize,
) -> Result<(Screenful, Geometry)> {
    let screenful = document.call(ScrollToScreenful { index }).await?;
    let geometry = inspector.scroll_into_view(document, screenful.rect).await?;
    Ok((screenful, geometry))
}

/// The screenfuls that have a mark, one under the other. None if no mark can be seen.
async fn annotated(inspector: &Inspector, marks: &[Mark], colour: &str) -> Result<Option<String>> {
    let (mut images, mut highlights) = (Vec::new(), String::new());
    let (mut width, mut bottom, mut page_bottom) = (0.0, 0.0, None::<f64>);
    for document in &inspector.documents {
        let mut waiting: Vec<&Mark> =
            marks.iter().take(MOST_MARKS).filter(|mark| inspector.is_in(mark.id, document)).collect();
        for index in 0..MOST_SCREENFULS {
            if waiting.is_empty() || images.len() == MOST_PICTURED {
                break;
            }
            let (Screenful { count, scroll_top, .. }, geometry) =
                show_screenful(inspector, document, index).await?;
            let ids: Vec<usize> = waiting.iter().map(|mark| mark.id).collect();
            let seen = document.call(VisibleRects { ids }).await?;
            // Screenfuls that follow each other overlap as they do on the page.
            let gap =
                scroll_top.zip(page_bottom).map_or(GAP, |(scroll_top, above)| (scroll_top - above).min(GAP));
            let top = if images.is_empty() { 0.0 } else { bottom + gap };
            let (mut seen, before) = (seen.into_iter(), waiting.len());
            waiting.retain(|mark| {
                let rect = seen.next().flatten().filter(|seen| !seen.is_cut).map(|seen| seen.rect);
                let rect = rect.map(|rect| rect.translate(geometry.left, geometry.top + top));
                rect.map(|rect| highlights += &highlight(rect, geometry.width, &mark.label, colour)).is_none()
            });
            if waiting.len() < before {
                if document.owner.is_some() {
                    document.call(WaitForPaint).await?;
                }
                let png = BASE64_STANDARD.encode(inspector.page.screenshot().await?);
                let size = format!(r#"y="{top}" width="{}" height="{}""#, geometry.width, geometry.height);
                images.push(format!(r#"<image {size} href="data:image/png;base64,{png}"/>"#));
                (width, bottom) = (geometry.width, top + geometry.height);
                page_bottom = scroll_top.map(|scroll_top| scroll_top + geometry.height);
            }
            if index + 1 >= count {
                break;
            }
        }
    }
    // The upper of two screenfuls is in front, which hides a bar that sticks to the top of the lower.
    images.reverse();
    Ok((!images.is_empty()).then(|| {
        let root = format!(r#"width="{width}" height="{bottom}" viewBox="0 0 {width} {bottom}""#);
        let font = r#"font-family="Helvetica, Arial, sans-serif" font-size="12" font-weight="bold""#;
        let images = images.join("\n");
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {root} {font}>\n{images}\n{highlights}</svg>\n")
    }))
}

fn highlight(rect: Rect, window_width: f64, label: &str, colour: &str) -> String {
    let (left, top) = (rect.left - 2.0, rect.top - 2.0);
    let (width, height) = (rect.right - rect.left + 4.0, rect.bottom - rect.top + 4.0);
    let tag_width = label.chars().count() as f64 * 7.0 + 8.0;
    let (x, y) = ((left - 1.0).min(window_width - tag_width).max(0.0), (top - 15.0).max(0.0));
    format!(
        r##"<rect x="{left:.0}" y="{top:.0}" width="{width:.0}" height="{height:.0}" fill="{colour}" fill-opacity=".12" stroke="{colour}" stroke-width="2"/><rect x="{x:.0}" y="{y:.0}" width="{tag_width}" height="16" rx="3" fill="{colour}"/><text x="{:.0}" y="{:.0}" fill="#fff" text-anchor="middle">{label}</text>
"##,
        x + tag_width / 2.0,
        y + 12.0
    )
}
