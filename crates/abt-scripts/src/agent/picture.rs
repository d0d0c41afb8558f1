//! What a picture of a document shows where, and how the document is readied for one.

use super::Search;

messages! {
    /// Left, top, right and bottom, in the CSS pixels of a document's window.
    #[derive(Copy, PartialEq)]
    pub struct Edges(pub f64, pub f64, pub f64, pub f64);

    /// Asks for the texts that the window shows, and where each is.
    pub struct Survey {
        /// The picture is to be the same for any secret, so a text's area takes in what its length would move.
        pub is_for_look: bool,
        /// The picture has been taken since the last survey.
        pub is_after: bool,
    }

    /// How a piece of text follows the one before it.
    #[derive(Copy, PartialEq)]
    pub enum Joint {
        /// It is the same text.
        Within,
        Inline,
        Block,
    }

    pub struct Piece {
        pub text: String,
        pub joint: Joint,
        /// None if it does not show.
        pub area: Option<Edges>,
        /// Where the text itself is, if it is part of a look and not ignored.
        pub compared: Option<Edges>,
    }

    pub struct PlacedFrame {
        pub id: String,
        /// Where its window is.
        pub window: Edges,
        /// The part of that which shows.
        pub shown: Edges,
        /// It is rotated or mirrored, so all that is known of a place in it is that it lies in `shown`.
        pub is_turned: bool,
    }

    pub struct Surveyed {
        pub pieces: Vec<Piece>,
        /// The texts that have changed since the survey before the picture.
        pub passing: Vec<String>,
        /// What shows text that no script can read, such as a PDF viewer.
        pub unread: Vec<Edges>,
        pub ignored: Vec<Edges>,
        /// Where `MaskTexts` has put a mask.
        pub masked: Vec<Edges>,
        pub frames: Vec<PlacedFrame>,
        pub may_hide_roots: bool,
        pub window: Window,
    }

    #[derive(Copy, PartialEq)]
    pub struct Window {
        /// The part of it that is on the screen, which is less than all on a phone that is zoomed in.
        pub edges: Edges,
        /// The pixels of a screenshot for each CSS pixel. Right only for the top document.
        pub scale: f64,
    }

    /// Stops what moves by itself, until `Release`. It can be repeated for what is new.
    pub struct HoldStill {
        /// The controls that a look leaves out.
        pub ignored: Vec<Search>,
        /// Even what the last action has hovered over is not to be under the mouse.
        pub ends_hover: bool,
    }

    pub struct Held {
        /// A font or a picture in the window that has not arrived.
        pub loading: Option<String>,
        /// The last action was a hover, so the mouse is to stay.
        pub hovers: bool,
        /// As `navigator.platform` names it.
        pub platform: String,
        pub pixel_ratio: f64,
    }

    pub struct Release;

    /// Asks for all texts that `MaskTexts` can change, each whole.
    pub struct ListTexts;

    /// Replaces stretches of the listed texts, until `Release`.
    pub struct MaskTexts {
        /// In the order of the texts.
        pub stretches: Vec<Stretch>,
    }

    /// In UTF-16 units.
    pub struct Stretch {
        pub piece: usize,
        pub start: usize,
        pub end: usize,
        /// The mask is in an earlier piece.
        pub is_rest: bool,
    }

    /// What a look is of.
    #[derive(PartialEq)]
    #[serde(tag = "is")]
    pub enum Motif {
        Page,
        /// What the page's main part holds beyond its first screenful, where that part scrolls and the window does not.
        Overflow,
        Element { id: String },
    }

    /// Scrolls a motif into the window, from a point of it on. There is no answer if it has gone.
    pub struct ShowMotif {
        pub motif: Motif,
        pub x: f64,
        pub y: f64,
    }

    /// Does the same for the frame that holds the motif.
    pub struct ShowFrame {
        pub id: String,
        pub inner: Framing,
    }

    #[derive(Copy, PartialEq)]
    pub struct Framing {
        pub whole: Edges,
        /// The part from the point on that is in the window.
        pub shown: Edges,
        pub window: Window,
    }
}
