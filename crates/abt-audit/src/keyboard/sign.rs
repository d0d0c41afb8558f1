//! Whether a person can see where the focus is.

use std::collections::HashMap;

use abt_browser::Result;

use super::focus::{Sign, Stop, look, put_at, put_on};
use crate::Finding;
use crate::pixels::{Area, Image, distance};
use crate::probe::Probe;

/// A sign of the focus changes at least this many pixels, each by at least this much.
const FEWEST_PIXELS: usize = 4;
const LEAST_CHANGE: u8 = 12;
const RULE: &str = "focus not visible";

pub async fn unseen(probe: &Probe, stops: &[Stop]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut hidden = HashMap::<usize, Vec<usize>>::new();
    for (stop, (holder, _)) in stops.iter().filter_map(|stop| Some((stop, stop.hidden_in.as_ref()?))) {
        hidden.entry(*holder).or_default().push(stop.id);
    }
    for (index, stop) in stops.iter().enumerate().filter(|(_, stop)| stop.sign != Sign::Shown) {
        // A closed menu that still takes the focus is one fault, for which its first stop stands.
        let menu =
            stop.hidden_in.as_ref().map(|(id, name)| (name, &hidden[id])).filter(|(_, ids)| ids.len() > 2);
        if menu.is_some_and(|(_, ids)| ids[0] != stop.id) {
            continue;
        }
        let invisible = "Tab stops on it though it cannot be seen, so the focus seems to vanish.";
        let message = match (come_to(probe, stop, stops[..index].last()).await?, stop.sign) {
            (Arrival::Stayed, _) if changes_visibly(probe, stop).await? => continue,
            (Arrival::Stayed, Sign::Invisible) => invisible,
            (Arrival::Stayed, _) => "Nothing that one can see changes when it gets the focus.",
            (Arrival::Dropped, Sign::Invisible) => "It throws the focus away as soon as it gets it.",
            (Arrival::Dropped | Arrival::PassedOn, _) => continue,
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

enum Arrival {
    Stayed,
    /// As the guards around a dialog do.
    PassedOn,
    Dropped,
}

/// By a real Tab where that is possible, since pages show the focus only to those who use the keyboard.
async fn come_to(probe: &Probe, stop: &Stop, before: Option<&Stop>) -> Result<Arrival> {
    match before {
        Some(before) => put_on(probe, before.id).await?,
        None => put_at(probe, "first").await?,
    };
    probe.press("Tab").await?;
    let mut focus = look(probe, 30).await?;
    if !focus.is_on(stop.id) || !probe.of(stop.id).call::<bool>("hasFocus", [stop.id]).await? {
        probe.of(stop.id).run("putFocus", [stop.id]).await?;
        focus = look(probe, 30).await?;
    }
    Ok(match &focus.stop {
        Some(now) if now.id == stop.id => Arrival::Stayed,
        Some(_) => Arrival::PassedOn,
        None => Arrival::Dropped,
    })
}

async fn changes_visibly(probe: &Probe, stop: &Stop) -> Result<bool> {
    let document = probe.of(stop.id);
    let Some(area) = document.call::<Option<Area>>("surroundings", [stop.id]).await? else {
        return Ok(false);
    };
    let mut placement = probe.reveal(document, area).await?;
    let mut with = probe.screenshot_of(document).await?;
    // The page around a frame scrolls to the focus when word of it arrives, which may be only now.
    if document.holder.is_some() && probe.placement_of(document).await?.top != placement.top {
        placement = probe.reveal(document, area).await?;
        with = probe.screenshot_of(document).await?;
    }
    document.run("dropFocus", ()).await?;
    let without = probe.screenshot_of(document).await?;
    if with == without {
        return Ok(false);
    }
    let (with, without) = (Image::decode(&with, &placement)?, Image::decode(&without, &placement)?);
    let mut changed =
        with.points(area).filter(|(x, y)| distance(with.at(*x, *y), without.at(*x, *y)) >= LEAST_CHANGE);
    Ok(changed.nth(FEWEST_PIXELS - 1).is_some())
}
