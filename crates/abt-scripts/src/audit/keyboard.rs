//! Following the focus while Rust presses Tab.

use super::{NamedElement, Rect};

messages! {
    /// Adds the sentinels and starts to record focus events. The reply is the number of elements.
    pub struct BeginTraversal;

    /// The tab stops that the script adds before and after the page's own.
    #[derive(Copy, PartialEq)]
    pub enum Sentinel {
        First,
        Last,
    }

    pub struct FocusSentinel {
        pub sentinel: Sentinel,
    }

    pub struct FocusElement {
        pub id: usize,
    }

    pub struct ClearFocus;

    pub struct HasFocus {
        pub id: usize,
    }

    pub struct ReadFocus;

    /// Reads the focus after the page has had time to move it.
    pub struct WaitForFocus {
        pub milliseconds: u32,
    }

    pub struct Focus {
        pub sentinel: Option<Sentinel>,
        pub stop: Option<TabStop>,
        /// Whatever got the focus since it was last read.
        pub visited: Vec<usize>,
    }

    pub struct TabStop {
        pub id: usize,
        /// The same for all members of a radio group or a composite widget.
        pub group: usize,
        pub name: String,
        /// How many more presses may stay on it, as they do in a date field.
        pub inner_stops: usize,
        pub indicator: FocusIndicator,
        /// It was not visible when the traversal began.
        pub appeared_later: bool,
        /// For an invisible stop, its outermost ancestor that is invisible too.
        pub hidden_ancestor: Option<NamedElement>,
        /// A CSS float with several controls, such as a table of contents.
        pub float_ancestor: Option<usize>,
        /// From the outermost scroll container to the stop itself. Empty if it is fixed, sticky or invisible.
        pub positions: Vec<Position>,
        pub landmark: Option<usize>,
        pub is_field: bool,
        pub right_to_left: bool,
        /// The presses that it took to get here, which Rust counts.
        #[serde(skip)]
        pub presses: usize,
    }

    /// What computed styles tell of whether the focus shows.
    #[derive(Copy, PartialEq)]
    pub enum FocusIndicator {
        Shown,
        Unsure,
        Invisible,
    }

    /// An element's first and last line boxes, in the content of its scroll container.
    #[derive(Copy)]
    pub struct Position {
        pub id: usize,
        pub first: Rect,
        pub last: Rect,
    }

    /// Where a stop's focus indicator could be. No reply if nothing of the stop is visible.
    pub struct IndicatorRect {
        pub id: usize,
    }

    pub struct DescribeCycle {
        /// Those of its stops that are in this document, if any.
        pub ids: Vec<usize>,
    }

    /// Stops that Tab goes round without end.
    pub struct Cycle {
        /// The dialog that contains them all.
        pub dialog: Option<NamedElement>,
        pub has_close_button: bool,
        pub is_whole_page: bool,
    }

    /// Which of these comes first in tree order.
    pub struct IndexOfFirst {
        pub ids: Vec<usize>,
    }

    /// Whether it is the only stop of a modal dialog.
    pub struct IsAloneInDialog {
        pub id: usize,
    }

    /// Starts to record changes of attributes, so that the dialog can be opened again.
    pub struct BeforeEscape {
        pub id: usize,
    }

    /// Tells whether Escape closed the dialog, and opens it again if it was only hidden.
    pub struct AfterEscape {
        pub id: usize,
    }

    pub enum DialogState {
        Open,
        Reopened,
        Gone,
    }

    /// What a mouse can operate or scroll, and the keyboard cannot get to.
    pub struct UnreachableControls {
        /// The stops that Tab came to.
        pub ids: Vec<usize>,
    }

    /// The document's markup, with each stop's label in a `data-tab-stop` attribute.
    pub struct AnnotatedMarkup {
        /// Each with the id of its stop.
        pub labels: Vec<(usize, String)>,
    }
}

impl Focus {
    pub fn is_on(&self, id: usize) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.id == id)
    }
}
