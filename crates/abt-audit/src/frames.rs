//! Frames that the page's script cannot reach. Each gets its own copy of the script.

use abt_browser::{Frame, Result};
use abt_scripts::audit::{
    FrameGeometry, FrameOwner, Geometry, InitFrame, ListenForSignal, LoadLazyFrames, Rect,
    ScrollFrameIntoView, SetGeometry, SignalledFrame, TopGeometry, UncheckedFrames,
};

use crate::inspector::{Document, Inspector, LIMIT};

/// Each document numbers its elements from a multiple of this, so an id tells whose it is.
const IDS_OF_A_DOCUMENT: usize = 1 << 24;

/// Which frames get their own copy of the script.
#[derive(Clone, Copy, PartialEq)]
pub enum FrameScope {
    CrossOrigin,
    All,
}

impl Inspector {
    /// Enters the frames that show now, in place of any that were entered before.
    pub async fn enter_frames(&mut self, scope: FrameScope) -> Result<()> {
        self.leave_frames().await;
        if self.top().call(LoadLazyFrames).await? {
            self.page.settle().await?;
        }
        // By depth, the index of the document whose script reaches the frame there, if any does.
        let mut ancestors = vec![Some(0)];
        for frame in self.page.with_timeout(LIMIT).frames().await?.into_iter().skip(1) {
            ancestors.truncate(frame.depth());
            // An error page has no address. A frame that fails here is reported as not checked.
            let index = match ancestors.last().copied().flatten().filter(|_| !frame.url.is_empty()) {
                Some(parent) => self.enter_frame(frame, parent, scope).await.ok().flatten(),
                None => None,
            };
            ancestors.push(index);
        }
        let entered: Vec<usize> = self.frames().map(|(owner, _)| owner.id).collect();
        for document in &self.documents {
            let request =
                UncheckedFrames { entered: entered.clone(), includes_same_origin: scope == FrameScope::All };
            self.unchecked_frames.extend(document.findings(request).await?);
        }
        Ok(())
    }

    async fn enter_frame(&mut self, frame: Frame, parent: usize, scope: FrameScope) -> Result<Option<usize>> {
        self.documents[parent].call(ListenForSignal).await?;
        frame.signal("abt-audit").await?;
        let Some(owner) = self.documents[parent].call(SignalledFrame).await? else {
            return Ok(None);
        };
        if !owner.is_cross_origin && scope == FrameScope::CrossOrigin {
            return Ok(Some(parent));
        }
        let (index, mut document) = (self.documents.len(), Document::enter(frame).await?);
        let first_id = index * IDS_OF_A_DOCUMENT;
        document.has_tab_stops = document.call(InitFrame { owner: owner.clone(), first_id }).await?;
        document.owner = Some(owner);
        self.documents.push(document);
        Ok(Some(index))
    }

    pub async fn leave_frames(&mut self) {
        for document in self.documents.split_off(1) {
            // A frame that has gone has nothing to put back.
            document.leave().await.ok();
        }
    }

    pub fn frames(&self) -> impl Iterator<Item = (&FrameOwner, &Document)> {
        self.documents.iter().filter_map(|document| Some((document.owner.as_ref()?, document)))
    }

    /// The document that an id belongs to.
    pub fn document_of(&self, id: usize) -> &Document {
        self.documents.get(id / IDS_OF_A_DOCUMENT).unwrap_or(self.top())
    }

    pub fn is_in(&self, id: usize, document: &Document) -> bool {
        std::ptr::eq(self.document_of(id), document)
    }

    /// The id, and those of the frames around it, from the inside out.
    pub fn with_frame_owners(&self, id: usize) -> Vec<usize> {
        std::iter::successors(Some(id), |id| Some(self.document_of(*id).owner.as_ref()?.id)).collect()
    }

    /// The ids that are inside a document. One that is in a child frame becomes the id of that frame's owner.
    pub fn retarget(&self, document: &Document, ids: &[usize]) -> Vec<usize> {
        ids.iter()
            .filter_map(|id| self.with_frame_owners(*id).into_iter().find(|id| self.is_in(*id, document)))
            .collect()
    }

    /// The ids of the frames around a document, from the inside out.
    fn owners_of(&self, document: &Document) -> Vec<usize> {
        document.owner.as_ref().map(|owner| self.with_frame_owners(owner.id)).unwrap_or_default()
    }

    pub async fn geometry_of(&self, document: &Document) -> Result<Geometry> {
        let mut geometry = self.top().call(TopGeometry).await?;
        for id in self.owners_of(document).into_iter().rev() {
            geometry = self.document_of(id).call(FrameGeometry { id, parent: geometry }).await?;
        }
        Ok(geometry)
    }

    /// Scrolls a frame's ancestors so that this part of it shows.
    pub async fn scroll_into_view(&self, document: &Document, mut rect: Rect) -> Result<Geometry> {
        for id in self.owners_of(document) {
            rect = self.document_of(id).call(ScrollFrameIntoView { id, rect }).await?;
        }
        let geometry = self.geometry_of(document).await?;
        if document.owner.is_some() {
            document.call(SetGeometry { geometry: geometry.clone() }).await?;
        }
        Ok(geometry)
    }
}
