//! Screenshots with numbered highlights on them, as one SVG.

use abt_browser::Result;
use abt_scripts::audit::{Geometry, Screenful, ScrollToScreenful, VisibleRects, WaitForPaint};
use base64::prelude::*;

use crate::finding::{Audit, Finding, Mark};
use crate::highlights;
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
    let (mut images, mut marked) = (Vec::new(), Vec::new());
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
                rect.map(|rect| marked.push((rect, mark.label.as_str()))).is_none()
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
    Ok((!images.is_empty()).then(|| highlights::draw(&images, (width, bottom), &marked, colour)))
}
