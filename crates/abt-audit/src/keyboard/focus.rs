//! Where the focus is, in the page or in any of its frames.

use abt_browser::Result;
use abt_scripts::audit::{
    ClearFocus, Focus, FocusElement, FocusSentinel, ReadFocus, Sentinel, TabStop, WaitForFocus,
};

use crate::inspector::Inspector;

/// The focus moves between cross-origin frames asynchronously, so it is polled.
const MOST_POLLS: usize = 40;
/// In milliseconds.
const POLL_INTERVAL: u32 = 50;

/// A stop of a frame, with the positions and the ancestors of the frame's owner.
fn nested_in(mut stop: TabStop, owner: &TabStop) -> TabStop {
    if owner.positions.is_empty() {
        stop.positions.clear();
    } else if !stop.positions.is_empty() {
        stop.positions.splice(0..0, owner.positions.iter().copied());
    }
    TabStop {
        landmark: stop.landmark.or(owner.landmark),
        float_ancestor: stop.float_ancestor.or(owner.float_ancestor),
        ..stop
    }
}

/// `wait` is the milliseconds that the page gets to move the focus itself.
pub async fn read_focus(inspector: &Inspector, mut wait: u32) -> Result<Focus> {
    let mut visited = Vec::new();
    let mut polls = 0;
    loop {
        let mut focus = inspector.top().call(WaitForFocus { milliseconds: wait }).await?;
        visited.append(&mut focus.visited);
        let mut is_in_transit = false;
        for (owner, document) in inspector.frames() {
            let inner = document.call(ReadFocus).await?;
            visited.extend(inner.visited);
            visited.retain(|id| *id != owner.id);
            match (&focus.stop, inner.stop) {
                (Some(frame), Some(stop)) if frame.id == owner.id => {
                    focus.stop = Some(nested_in(stop, frame))
                }
                (Some(frame), None) if frame.id == owner.id => is_in_transit = document.has_tab_stops,
                (None, _) => is_in_transit = focus.sentinel.is_none(),
                _ => {}
            }
        }
        if !is_in_transit || polls == MOST_POLLS {
            return Ok(Focus { visited, ..focus });
        }
        (wait, polls) = (POLL_INTERVAL, polls + 1);
    }
}

pub async fn focus_element(inspector: &Inspector, id: usize) -> Result<Focus> {
    for id in inspector.with_frame_owners(id).into_iter().rev() {
        inspector.document_of(id).call(FocusElement { id }).await?;
    }
    Ok(Focus { visited: Vec::new(), ..read_focus(inspector, 0).await? })
}

pub async fn focus_sentinel(inspector: &Inspector, sentinel: Sentinel) -> Result<Focus> {
    inspector.top().call(FocusSentinel { sentinel }).await?;
    Ok(Focus { visited: Vec::new(), ..read_focus(inspector, 0).await? })
}

/// From the inside out, since a frame loses track of its focus once the page has taken it away.
pub async fn clear_focus(inspector: &Inspector) -> Result<()> {
    for document in inspector.documents.iter().rev() {
        document.call(ClearFocus).await?;
    }
    Ok(())
}
