//! Frames that the page's script cannot see into. Each gets the script for itself.

use abt_browser::{Frame, Result};
use serde::{Deserialize, Serialize};

use crate::Finding;
use crate::pixels::Area;
use crate::probe::{Document, LIMIT, Probe};

/// Each document numbers its elements from a multiple of this, so an id tells whose it is.
const IDS_OF_A_DOCUMENT: usize = 1 << 24;

/// Which frames are audited apart from the document around them.
#[derive(Clone, Copy, PartialEq)]
pub enum Apart {
    OtherOrigins,
    EveryFrame,
}

/// The element that holds a frame.
#[derive(Clone, Deserialize, Serialize)]
pub struct Holder {
    pub id: usize,
    pub name: String,
    is_foreign: bool,
    pub is_skipped_by_tab: bool,
    pub is_hidden_from_readers: bool,
    room: f64,
    #[serde(skip)]
    pub has_stops: bool,
}

/// Where a document lies in the window. `js/views.js` describes it.
#[derive(Deserialize, Serialize)]
pub struct Placement {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    seen: Area,
    covers: Vec<Area>,
}

impl Probe {
    /// Enters the frames that show now, in place of any that were entered before.
    pub async fn enter_frames(&mut self, apart: Apart) -> Result<()> {
        self.leave_frames().await;
        if self.call("wakeFrames", ()).await? {
            self.page.settle().await?;
        }
        // By depth, the document that sees into the frame there, if any does.
        let mut around = vec![Some(0)];
        for frame in self.page.with_timeout(LIMIT).frames().await?.into_iter().skip(1) {
            around.truncate(frame.depth());
            // An error page has no address. A frame that fails here is among those left out.
            let index = match around.last().copied().flatten().filter(|_| !frame.url.is_empty()) {
                Some(parent) => self.enter_frame(frame, parent, apart).await.ok().flatten(),
                None => None,
            };
            around.push(index);
        }
        let entered: Vec<usize> = self.frames().map(|(holder, _)| holder.id).collect();
        for document in &self.documents {
            let left_out: Vec<Finding> =
                document.call("framesLeftOut", (&entered, apart == Apart::EveryFrame)).await?;
            self.left_out.extend(left_out);
        }
        Ok(())
    }

    async fn enter_frame(&mut self, frame: Frame, parent: usize, apart: Apart) -> Result<Option<usize>> {
        self.documents[parent].run("awaitSignal", ()).await?;
        frame.signal("abt-audit").await?;
        let Some(holder) = self.documents[parent].call::<Option<Holder>>("signalledFrame", ()).await? else {
            return Ok(None);
        };
        if !holder.is_foreign && apart == Apart::OtherOrigins {
            return Ok(Some(parent));
        }
        let (index, mut document) = (self.documents.len(), Document::enter(frame, None).await?);
        let has_stops = document.call("belongTo", (&holder, index * IDS_OF_A_DOCUMENT)).await?;
        document.holder = Some(Holder { has_stops, ..holder });
        self.documents.push(document);
        Ok(Some(index))
    }

    pub async fn leave_frames(&mut self) {
        for document in self.documents.split_off(1) {
            // A frame that has gone has nothing to put back.
            document.leave().await.ok();
        }
    }

    pub fn frames(&self) -> impl Iterator<Item = (&Holder, &Document)> {
        self.documents.iter().filter_map(|document| Some((document.holder.as_ref()?, document)))
    }

    /// The document that an id belongs to.
    pub fn of(&self, id: usize) -> &Document {
        self.documents.get(id / IDS_OF_A_DOCUMENT).unwrap_or(self.top())
    }

    pub fn is_in(&self, id: usize, document: &Document) -> bool {
        std::ptr::eq(self.of(id), document)
    }

    /// The id, and those of the frames around it, from the inside out.
    pub fn lineage(&self, id: usize) -> Vec<usize> {
        std::iter::successors(Some(id), |id| Some(self.of(*id).holder.as_ref()?.id)).collect()
    }

    /// Those that lie in a document, with each one in a frame standing as that frame.
    pub fn seen_from(&self, document: &Document, ids: &[usize]) -> Vec<usize> {
        ids.iter()
            .filter_map(|id| self.lineage(*id).into_iter().find(|id| self.is_in(*id, document)))
            .collect()
    }

    /// The ids of the frames around a document, from the inside out.
    fn holders_of(&self, document: &Document) -> Vec<usize> {
        document.holder.as_ref().map(|holder| self.lineage(holder.id)).unwrap_or_default()
    }

    pub async fn placement_of(&self, document: &Document) -> Result<Placement> {
        let mut placement: Placement = self.call("topPlacement", ()).await?;
        for id in self.holders_of(document).into_iter().rev() {
            placement = self.of(id).call("placementOfFrame", (id, &placement)).await?;
        }
        Ok(placement)
    }

    /// Scrolls the pages around a frame so that this part of it shows.
    pub async fn reveal(&self, document: &Document, mut part: Area) -> Result<Placement> {
        for id in self.holders_of(document) {
            part = self.of(id).call("revealInFrame", (id, part)).await?;
        }
        let placement = self.placement_of(document).await?;
        if document.holder.is_some() {
            document.run("placeAt", [&placement]).await?;
        }
        Ok(placement)
    }
}
