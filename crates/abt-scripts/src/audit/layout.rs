//! Where the text is, and the faults of layout that need no screenshot.

use super::Rect;

messages! {
    /// Waits, within a bound, for fonts and for the images in the viewport.
    pub struct WaitForResources;

    pub struct TextInViewport {
        /// Leaves out fixed and sticky text, which the first screenful has shown.
        pub is_scrolled: bool,
    }

    pub struct VisibleText {
        pub texts: Vec<TextRun>,
        /// Where an edge may touch text by design.
        pub decoration: Vec<Rect>,
    }

    pub struct TextRun {
        pub id: usize,
        pub name: String,
        pub lines: Vec<Rect>,
        /// Absent if the text is disabled, or has effects that change its contrast.
        pub fill: Option<TextFill>,
    }

    pub struct TextFill {
        pub colour: [u8; 3],
        pub opacity: f64,
    }

    /// Gives all text one CSS colour, or with none its own colours back.
    pub struct PaintText {
        pub colour: Option<String>,
    }

    /// For each, whether the edge belongs to an overlay, to a picture behind the text, or to something that moves.
    pub struct AreIntended {
        pub collisions: Vec<CollisionPoint>,
    }

    /// Where the text with this id meets an edge.
    pub struct CollisionPoint {
        pub id: usize,
        pub x: f64,
        pub y: f64,
    }

    pub struct ClippedText;

    /// Text that runs out of the bottom of its box. The border may pass between two lines and touch no letter.
    pub struct OverflowingText;

    pub struct BrokenImages;

    pub struct HorizontalOverflow;
}
