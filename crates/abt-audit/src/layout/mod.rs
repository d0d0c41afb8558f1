//! Text that meets an edge, is cut off or is too faint; broken images; and pages that scroll sideways.

mod ink;

use std::str::FromStr;

use abt_browser::Result;
use serde::Deserialize;
use serde_json::json;

use self::ink::{Shots, Text, Touch};
use crate::finding::NOT_CHECKED;
use crate::frames::Apart;
use crate::picture::{MOST_VIEWS, RED, View};
use crate::pixels::{Area, Image};
use crate::probe::{Document, Probe};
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

#[derive(Deserialize)]
struct InView {
    texts: Vec<Text>,
    decoration: Vec<Area>,
}

impl Auditor {
    /// With no viewports, at the one that the page has.
    pub async fn layout(&self, Viewports(viewports): &Viewports) -> Result<Audit> {
        let mut probe = self.probe().await?;
        let (mut audit, original) = (self.empty_audit(), self.page.screen());
        let mut outcome = examine_all(&mut probe, viewports, &mut audit).await;
        if !viewports.is_empty() {
            outcome = outcome.and(self.page.set_screen(original).await).and(self.page.settle().await);
        }
        probe.conclude(outcome.map(|()| audit)).await
    }
}

async fn examine_all(probe: &mut Probe, viewports: &[(u32, u32)], audit: &mut Audit) -> Result<()> {
    if viewports.is_empty() {
        let findings = examine(probe, audit).await?;
        return probe.report(audit, findings).await;
    }
    for (width, height) in viewports {
        probe.page.set_viewport(*width, *height).await?;
        probe.top().run("sleep", [100]).await?;
        probe.page.settle().await?;
        let size = format!("{width}x{height}");
        let mut findings = examine(probe, audit).await?;
        findings.iter_mut().for_each(|finding| finding.message += &format!(" (At {size}.)"));
        let marks = audit.add(findings);
        probe.illustrate(audit, &format!("The findings at {size}, by their numbers"), &marks, RED).await?;
    }
    Ok(())
}

async fn examine(probe: &mut Probe, audit: &Audit) -> Result<Vec<Finding>> {
    probe.enter_frames(Apart::OtherOrigins).await?;
    let mut findings = Vec::new();
    for document in &probe.documents {
        let mut seen = look_through(probe, document, audit).await?;
        document.run("showView", [0]).await?;
        let clipped: Vec<Finding> = document.call("clippedText", ()).await?;
        seen.splice(0..0, document.call::<Vec<Finding>>("spilledText", ()).await?);
        // Text that is cut off meets an edge too, which is the same fault.
        seen.retain(|finding| clipped.iter().all(|clipped| clipped.marks != finding.marks));
        findings.extend(seen.into_iter().chain(clipped));
        findings.extend(document.call::<Vec<Finding>>("brokenImages", ()).await?);
        if document.holder.is_none() {
            findings.extend(document.call::<Vec<Finding>>("sidewaysOverflow", ()).await?);
        }
    }
    Ok(findings)
}

/// What the screenshots of each screenful show.
async fn look_through(probe: &Probe, document: &Document, audit: &Audit) -> Result<Vec<Finding>> {
    let mut seen = Vec::new();
    for index in 0..MOST_VIEWS {
        let view = View::show(probe, document, index).await?;
        if view.count > MOST_VIEWS {
            let name = document.holder.as_ref().map_or("page", |holder| &holder.name);
            let message = format!("With its panes it has {} screenfuls, which is too many.", view.count);
            let rest = Finding::new(NOT_CHECKED, format!("{name} past {MOST_VIEWS} screenfuls"), message);
            let is_refused = !audit.accepts(&rest);
            seen.push(rest);
            if is_refused {
                break;
            }
        }
        document.run("untilDrawn", ()).await?;
        let mut found = look(probe, document, &view, index > 0).await?;
        if !found.is_empty() {
            // What a script moves is somewhere else the second time.
            let again = look(probe, document, &view, index > 0).await?;
            found.retain(|(finding, touch)| {
                again.iter().any(|other| other.0.marks == finding.marks && other.1 == *touch)
            });
        }
        seen.extend(found.into_iter().map(|(finding, _)| finding));
        if index + 1 >= view.count {
            break;
        }
    }
    Ok(seen)
}

async fn look(
    probe: &Probe,
    document: &Document,
    view: &View,
    is_scrolled: bool,
) -> Result<Vec<(Finding, Option<Touch>)>> {
    let InView { texts, decoration } = document.call("textInView", [is_scrolled]).await?;
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let painted = async |colour: &str| {
        document.run("paintText", [colour]).await?;
        Image::decode(&probe.screenshot_of(document).await?, &view.placement)
    };
    let shots = Shots {
        black: painted("black").await?,
        white: painted("white").await?,
        bare: painted("transparent").await?,
    };
    document.run("paintText", [(); 1]).await?;

    let touches = |text| shots.touches(text, &decoration).into_iter().map(move |touch| (text, touch));
    let touches: Vec<(&Text, Touch)> = texts.iter().flat_map(touches).collect();
    let points: Vec<_> =
        touches.iter().map(|(text, touch)| json!({ "id": text.id, "x": touch.x, "y": touch.y })).collect();
    let intended: Vec<bool> = document.call("areIntended", [points]).await?;
    let mut found = Vec::new();
    for ((text, touch), _) in touches.into_iter().zip(intended).filter(|(_, intended)| !intended) {
        let edge = if touch.upright { "the side" } else { "the top or bottom" };
        let message = format!("It touches or crosses {edge} of a box, or a line.");
        found.push((Finding::new("text meets edge", &text.name, message).at(text.id), Some(touch)));
    }
    for text in &texts {
        if let Some(ratio) = shots.contrast(text).filter(|ratio| *ratio < LEAST_CONTRAST) {
            let ratio = (ratio * 10.0).floor() / 10.0;
            let message = format!(
                "It is too faint to read: its contrast is {ratio:.1} to 1, and {LEAST_CONTRAST} is the least."
            );
            found.push((Finding::new("faint text", &text.name, message).at(text.id), None));
        }
    }
    Ok(found)
}
