//! Text that meets an edge, is cut off or is too faint; broken images; and pages that scroll sideways.

mod glyphs;
mod sightings;

use std::str::FromStr;

use abt_browser::Result;
use abt_scripts::audit::{
    AreIntended, BrokenImages, ClippedText, CollisionPoint, Geometry, HorizontalOverflow, OverflowingText,
    PaintText, ScrollToScreenful, Sleep, TextInViewport, TextRun, VisibleText, WaitForResources,
};

use self::glyphs::{Collision, Screenshots};
use self::sightings::Sightings;
use crate::finding::NOT_CHECKED;
use crate::frames::FrameScope;
use crate::inspector::{Document, Inspector};
use crate::picture::{MOST_SCREENFULS, RED, show_screenful};
use crate::pixels::Image;
use crate::{Audit, Auditor, Finding, listed};

/// Below this, text is hard to read for everyone. WCAG's 4.5 is for the accessibility check.
const LEAST_CONTRAST: f64 = 2.0;

/// Widths and heights, from a list such as `1280x800, 375x667`.
#[derive(Clone, Debug, Default)]
pub struct Viewports(Vec<(u32, u32)>);

impl FromStr for Viewports {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|pixels| (100..=10_000).contains(pixels));
        let size = |text: &str| {
            let sides = text
                .split_once(['x', 'X', '×', '*'])
                .and_then(|(width, height)| side(width).zip(side(height)));
            sides.ok_or_else(|| {
                format!(
                    "`{text}` is no viewport; write a width and a height from 100 to 10000, as in 375x667"
                )
            })
        };
        listed(text).map(size).collect::<Result<_, _>>().map(Self)
    }
}

impl Auditor {
    /// With no viewports, at the one that the page has.
    pub async fn layout(&self, Viewports(viewports): &Viewports) -> Result<Audit> {
        let mut inspector = self.inspector().await?;
        let (mut audit, original) = (self.empty_audit(), self.page.screen());
        let mut outcome = examine_all(&mut inspector, viewports, &mut audit).await;
        if !viewports.is_empty() {
            outcome = outcome.and(self.page.set_screen(original).await).and(self.page.settle().await);
        }
        inspector.conclude(outcome.map(|()| audit)).await
    }
}

async fn examine_all(inspector: &mut Inspector, viewports: &[(u32, u32)], audit: &mut Audit) -> Result<()> {
    if viewports.is_empty() {
        let findings = examine(inspector, audit).await?;
        return inspector.report(audit, findings).await;
    }
    let mut sightings = Sightings::default();
    for (width, height) in viewports {
        inspector.page.set_viewport(*width, *height).await?;
        inspector.top().call(Sleep { milliseconds: 100 }).await?;
        inspector.page.settle().await?;
        let size = format!("{width}x{height}");
        let findings = examine(inspector, audit).await?;
        findings.iter().for_each(|finding| sightings.add(finding, &size));
        let marks = audit.add(findings);
        inspector
            .illustrate(audit, &format!("The findings at {size}, by their numbers"), &marks, RED)
            .await?;
    }
    for finding in audit.findings.iter_mut().chain(&mut audit.accepted) {
        finding.message = sightings.message(finding);
    }
    Ok(())
}

async fn examine(inspector: &mut Inspector, audit: &Audit) -> Result<Vec<Finding>> {
    inspector.enter_frames(FrameScope::CrossOrigin).await?;
    let mut findings = Vec::new();
    for document in &inspector.documents {
        let mut seen = examine_screenfuls(inspector, document, audit).await?;
        document.call(ScrollToScreenful { index: 0 }).await?;
        let clipped = document.findings(ClippedText).await?;
        seen.splice(0..0, document.findings(OverflowingText).await?);
        // Text that is cut off meets an edge too, which is the same fault.
        seen.retain(|finding| clipped.iter().all(|clipped| clipped.marks != finding.marks));
        findings.extend(seen.into_iter().chain(clipped));
        findings.extend(document.findings(BrokenImages).await?);
        if document.owner.is_none() {
            findings.extend(document.findings(HorizontalOverflow).await?);
        }
    }
    Ok(findings)
}

/// What the screenshots of each screenful show.
async fn examine_screenfuls(
    inspector: &Inspector,
    document: &Document,
    audit: &Audit,
) -> Result<Vec<Finding>> {
    let mut seen = Vec::new();
    for index in 0..MOST_SCREENFULS {
        let (screenful, geometry) = show_screenful(inspector, document, index).await?;
        if screenful.count > MOST_SCREENFULS {
            let name = document.owner.as_ref().map_or("page", |owner| &owner.name);
            let message = format!("With its panes it has {} screenfuls, which is too many.", screenful.count);
            let rest =
                Finding::new(NOT_CHECKED, format!("{name} past {MOST_SCREENFULS} screenfuls"), message);
            let is_refused = !audit.accepts(&rest);
            seen.push(rest);
            if is_refused {
                break;
            }
        }
        document.call(WaitForResources).await?;
        let mut found = examine_viewport(inspector, document, &geometry, index > 0).await?;
        if !found.is_empty() {
            // Only what is found twice in the same place counts, since a script may be moving things.
            let again = examine_viewport(inspector, document, &geometry, index > 0).await?;
            found.retain(|(finding, collision)| {
                again.iter().any(|other| other.0.marks == finding.marks && other.1 == *collision)
            });
        }
        seen.extend(found.into_iter().map(|(finding, _)| finding));
        if index + 1 >= screenful.count {
            break;
        }
    }
    Ok(seen)
}

async fn examine_viewport(
    inspector: &Inspector,
    document: &Document,
    geometry: &Geometry,
    is_scrolled: bool,
) -> Result<Vec<(Finding, Option<Collision>)>> {
    let VisibleText { texts, decoration } = document.call(TextInViewport { is_scrolled }).await?;
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let painted = async |colour: &str| {
        document.call(PaintText { colour: Some(colour.into()) }).await?;
        Image::decode(&inspector.screenshot_of(document).await?, geometry)
    };
    let screenshots = Screenshots {
        black: painted("black").await?,
        white: painted("white").await?,
        background: painted("transparent").await?,
    };
    document.call(PaintText { colour: None }).await?;

    let collisions =
        |text| screenshots.collisions(text, &decoration).into_iter().map(move |collision| (text, collision));
    let collisions: Vec<(&TextRun, Collision)> = texts.iter().flat_map(collisions).collect();
    let points: Vec<_> = collisions
        .iter()
        .map(|(text, collision)| CollisionPoint { id: text.id, x: collision.x, y: collision.y })
        .collect();
    let intended = document.call(AreIntended { collisions: points }).await?;
    let mut found = Vec::new();
    for ((text, collision), _) in collisions.into_iter().zip(intended).filter(|(_, intended)| !intended) {
        let edge = if collision.is_vertical { "the side" } else { "the top or bottom" };
        let message = format!("It touches or crosses {edge} of a box, or a line.");
        found.push((Finding::new("text meets edge", &text.name, message).at(text.id), Some(collision)));
    }
    for text in &texts {
        if let Some(ratio) = screenshots.contrast(text).filter(|ratio| *ratio < LEAST_CONTRAST) {
            let ratio = (ratio * 10.0).floor() / 10.0;
            let message = format!(
                "It is too faint to read: its contrast is {ratio:.1} to 1, and {LEAST_CONTRAST} is the least."
            );
            found.push((Finding::new("faint text", &text.name, message).at(text.id), None));
        }
    }
    Ok(found)
}
