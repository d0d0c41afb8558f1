//! What all audits use: findings, rectangles, scrolling, and restoring the page.

use super::Expression;

messages! {
    pub struct Finding {
        pub rule: String,
        pub element: String,
        pub message: String,
        /// The ids of what to highlight in the picture.
        pub marks: Vec<usize>,
    }

    pub struct NamedElement {
        pub id: usize,
        /// Such as `button "Save"`.
        pub name: String,
    }

    /// In CSS pixels, from the corner of the viewport of the document that runs the script.
    #[derive(Copy)]
    pub struct Rect {
        pub left: f64,
        pub top: f64,
        pub right: f64,
        pub bottom: f64,
    }

    /// Undoes all that the audit has changed in the page.
    pub struct Restore;

    pub struct SaveScrollPositions;

    pub struct RestoreScrollPositions;

    /// Finishes short animations, and stops the others where they are.
    pub struct FreezeAnimations;

    pub struct Sleep {
        pub milliseconds: u32,
    }

    /// Records which events each element listens for.
    pub struct RecordListeners {
        /// From the command line API of Chromium's DevTools.
        #[cfg_attr(test, ts(type = "(target: EventTarget) => Record<string, unknown>"))]
        pub get_event_listeners: Expression,
    }

    pub struct ScrollToScreenful {
        /// From 0. Those of the document come first, and then those of each scroll container.
        pub index: usize,
    }

    pub struct Screenful {
        /// How many the document has.
        pub count: usize,
        /// Of the page. Absent in a scroll container or a frame.
        pub scroll_top: Option<f64>,
        /// What the ancestors of a frame must scroll into view.
        pub rect: Rect,
    }

    /// The part of each that is in the viewport now, if any is.
    pub struct VisibleRects {
        pub ids: Vec<usize>,
    }

    pub struct VisibleRect {
        pub rect: Rect,
        /// The next screenful shows more of it.
        pub is_cut: bool,
    }
}

impl Rect {
    pub fn translate(self, x: f64, y: f64) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn contains(&self, x: f64, y: f64) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }
}
