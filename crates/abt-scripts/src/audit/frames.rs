//! What a frame with its own copy of the script and its parent document must know of each other.

use super::Rect;

messages! {
    /// Loads the visible frames that have `loading=lazy`. The reply is whether there were any.
    pub struct LoadLazyFrames;

    /// Listens for the event `abt-audit`, by which a control or a frame identifies its element to the script.
    pub struct ListenForSignal;

    /// The control that sent the event. Its id is that of its group, if it is in one.
    pub struct SignalledControl;

    /// The frame that sent the event, if a user can get at it.
    pub struct SignalledFrame;

    /// An `iframe` or `frame` element.
    pub struct FrameOwner {
        pub id: usize,
        pub name: String,
        pub is_cross_origin: bool,
        pub is_skipped_by_tab: bool,
        pub is_aria_hidden: bool,
        /// The most of the frame's height that its ancestors can show at once.
        pub max_visible_height: f64,
    }

    /// Tells the script in a frame about its owner. The reply is whether the frame has a tab stop.
    pub struct InitFrame {
        pub owner: FrameOwner,
        pub first_id: usize,
    }

    /// A finding for each frame that needs a copy of the script and has none.
    pub struct UncheckedFrames {
        pub entered: Vec<usize>,
        pub includes_same_origin: bool,
    }

    /// Scrolls a part of a frame into the viewport. The reply is where that part is then.
    pub struct ScrollFrameIntoView {
        pub id: usize,
        /// In the frame's own coordinates.
        pub rect: Rect,
    }

    /// Where a document lies in the top-level viewport.
    pub struct Geometry {
        pub left: f64,
        pub top: f64,
        /// Of the top-level viewport, as the height is.
        pub width: f64,
        pub height: f64,
        /// The part that shows, in the document's own coordinates.
        pub visible: Rect,
        /// The fixed and sticky elements of its ancestors that lie over it.
        pub overlays: Vec<Rect>,
    }

    pub struct TopGeometry;

    pub struct FrameGeometry {
        pub id: usize,
        /// Of the document that is asked.
        pub parent: Geometry,
    }

    pub struct SetGeometry {
        pub geometry: Geometry,
    }

    /// A cross-site frame is painted by another process, for which a screenshot does not wait.
    pub struct WaitForPaint;
}
