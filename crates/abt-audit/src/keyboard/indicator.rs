//! Whether a person can see where the focus is.

use std::collections::HashMap;

use abt_browser::Result;
use abt_scripts::audit::{
    ClearFocus, FocusElement, FocusIndicator, HasFocus, IndicatorRect, Sentinel, TabStop,
};

use super::focus::{focus_element, focus_sentinel, read_focus};
use crate::Finding;
use crate::inspector::Inspector;
use crate::pixels::{Image, distance};

/// A focus indicator changes at least this many pixels, each by at least this much.
const FEWEST_PIXELS: usize = 4;
const LEAST_CHANGE: u8 = 12;
const RULE: &str = "focus not visible";

pub async fn missing_indicators(inspector: &Inspector, stops: &[TabStop]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut hidden = HashMap::<usize, Vec<usize>>::new();
    for (stop, ancestor) in stops.iter().filter_map(|stop| Some((stop, stop.hidden_ancestor.as_ref()?))) {
        hidden.entry(ancestor.id).or_default().push(stop.id);
    }
    for (index, stop) in stops.iter().enumerate().filter(|(_, stop)| stop.indicator != FocusIndicator::Shown)
    {
        // A closed menu that still takes the focus is one fault, for which its first stop stands.
        let menu = stop
            .hidden_ancestor
            .as_ref()
            .map(|ancestor| (&ancestor.name, &hidden[&ancestor.id]))
            .filter(|(_, ids)| ids.len() > 2);
        if menu.is_some_and(|(_, ids)| ids[0] != stop.id) {
            continue;
        }
        let invisible = "Tab stops on it though it cannot be seen, so the focus seems to vanish.";
        let message = match (tab_to(inspector, stop, stops[..index].last()).await?, stop.indicator) {
            (FocusResult::Kept, _) if changes_visibly(inspector, stop).await? => continue,
            (FocusResult::Kept, FocusIndicator::Invisible) => invisible,
            (FocusResult::Kept, _) => "Nothing that one can see changes when it gets the focus.",
            (FocusResult::Blurred, FocusIndicator::Invisible) => {
                "It throws the focus away as soon as it gets it."
            }
            (FocusResult::Blurred | FocusResult::Redirected, _) => continue,
        };
        findings.push(match menu {
            Some((name, ids)) => {
                let message = format!(
                    "It cannot be seen, but Tab makes {} stops in it, from {} on.",
                    ids.len(),
                    stop.name
                );
                Finding::new(RULE, name, message)
            }
            None => Finding::new(RULE, &stop.name, message).at(stop.id),
        });
    }
    Ok(findings)
}

enum FocusResult {
    Kept,
    /// The page moved the focus on, as a dialog's focus guards do.
    Redirected,
    Blurred,
}

/// By a real Tab where that is possible, since `:focus-visible` matches only after the keyboard.
async fn tab_to(inspector: &Inspector, stop: &TabStop, before: Option<&TabStop>) -> Result<FocusResult> {
    match before {
        Some(before) => focus_element(inspector, before.id).await?,
        None => focus_sentinel(inspector, Sentinel::First).await?,
    };
    inspector.press("Tab").await?;
    let mut focus = read_focus(inspector, 30).await?;
    if !focus.is_on(stop.id) || !inspector.document_of(stop.id).call(HasFocus { id: stop.id }).await? {
        inspector.document_of(stop.id).call(FocusElement { id: stop.id }).await?;
        focus = read_focus(inspector, 30).await?;
    }
    Ok(match &focus.stop {
        Some(now) if now.id == stop.id => FocusResult::Kept,
        Some(_) => FocusResult::Redirected,
        None => FocusResult::Blurred,
    })
}

async fn changes_visibly(inspector: &Inspector, stop: &TabStop) -> Result<bool> {
    let document = inspector.document_of(stop.id);
    let Some(rect) = document.call(IndicatorRect { id: stop.id }).await? else {
        return Ok(false);
    };
    let mut geometry = inspector.scroll_into_view(document, rect).await?;
    let mut with = inspector.screenshot_of(document).await?;
    // A frame's parent scrolls to the focus asynchronously, and may have done so only now.
    if document.owner.is_some() && inspector.geometry_of(document).await?.top != geometry.top {
        geometry = inspector.scroll_into_view(document, rect).await?;
        with = inspector.screenshot_of(document).await?;
    }
    document.call(ClearFocus).await?;
    let without = inspector.screenshot_of(document).await?;
    if with == without {
        return Ok(false);
    }
    let (with, without) = (Image::decode(&with, &geometry)?, Image::decode(&without, &geometry)?);
    let mut changed =
        with.points(rect).filter(|(x, y)| distance(with.at(*x, *y), without.at(*x, *y)) >= LEAST_CHANGE);
    Ok(changed.nth(FEWEST_PIXELS - 1).is_some())
}
