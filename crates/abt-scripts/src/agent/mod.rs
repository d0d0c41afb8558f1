//! The agent finds, reads and guards controls. The watcher runs among the page's own scripts, and follows their work.

mod picture;
mod query;
mod reading;
mod replay;
mod search;
mod task;

pub use self::picture::*;
pub use self::query::*;
pub use self::reading::*;
pub use self::replay::*;
pub use self::search::*;
pub use self::task::*;

pub const SCRIPT: &str = include_str!("../../dist/agent.js");
pub const WATCHER: &str = include_str!("../../dist/watcher.js");
/// Runs in a worker before its script. It calls `abtWorker` with `idle`, `listening` or `busy`.
pub const WORKER_WATCHER: &str = include_str!("../../dist/worker.js");

messages! {
    /// Does a task to a control that a query has found.
    pub struct Perform {
        pub id: String,
        pub task: Task,
        /// To find the control again if it has been replaced.
        pub search: Option<Search>,
    }

    /// Makes the change that a task has prepared, and gives whether its control was still there.
    pub struct Commit;

    /// Carries a point inside a frame out to this document.
    pub struct ReachThrough {
        pub id: String,
        pub point: Point,
    }

    pub struct ConfirmClick;

    pub struct ClickResult {
        pub landed: bool,
        /// A file chooser opened, and was given its files.
        pub chosen: bool,
        /// Whether the control is checked now, if it is still there and is wholly on or off.
        pub on: Option<bool>,
    }

    pub struct ConfirmKeys {
        /// A character that no key types, to add if every key arrived.
        pub insert: String,
        /// How many were still to be typed before this run.
        pub keys: usize,
    }

    pub struct KeysResult {
        pub seen: usize,
        pub typed: usize,
        pub inserted: bool,
        /// The page acts on each character a moment late.
        pub lags: bool,
        /// The next keys are guarded too.
        pub goes_on: bool,
        /// A navigation has begun.
        pub leaving: bool,
        pub value: String,
    }

    /// Asks for every name that would find a control here.
    pub struct ListNames {
        pub purpose: Purpose,
    }

    pub struct Names {
        pub element: String,
        pub seen: Option<String>,
        pub id: Option<String>,
        pub name: Option<String>,
    }

    /// Asks for ways to name an element, the plainest first. They have not been tried.
    pub struct ProposeNames {
        pub id: String,
        pub purpose: Purpose,
    }

    /// Searches the document as it is now, without waiting or scrolling.
    pub struct Locate {
        pub search: Search,
        /// Tried in turn where its own purpose finds nothing. Their matches rank after all of the one before.
        pub other_purposes: Vec<Purpose>,
    }

    pub struct Located {
        pub rank: usize,
        pub ids: Vec<String>,
        pub counts: Vec<usize>,
        pub frames: Vec<ChildFrame>,
    }

    /// Asks for the element that has taken the place of one with these marks.
    pub struct FindSuccessor {
        pub marks: Vec<Marks>,
        pub purpose: Purpose,
    }

    /// Asks whether a canvas shows that is large enough for text.
    pub struct HasCanvas;

    /// Asks the running procedure for its next move. There is none in a new document.
    pub struct Advance {
        /// Whether the last click reached its control.
        pub landed: bool,
    }

    /// Returns at the first change since the last query, or after this long.
    pub struct AwaitChange {
        pub ms: u64,
    }

    /// While it is on, what scripts change is no work of the last action.
    pub struct Probe {
        pub on: bool,
    }

    /// Asks how many milliseconds it is from the machine's time to a moment.
    pub struct TimeUntil {
        /// In ISO 8601. Without an offset it is in the page's time zone.
        pub moment: String,
    }

    #[derive(Copy, Default)]
    pub struct ClockSetting {
        /// Counts up, so that a document takes each setting once, and none after a later one.
        pub turn: u32,
        /// Of the machine's clock, in milliseconds.
        pub ahead: f64,
    }

    /// It returns at once. Queries then wait until the timers have been run.
    pub struct MoveClock {
        pub setting: ClockSetting,
        /// So many milliseconds of the change pass with their timers.
        pub by: f64,
    }

    /// Asks whether advancing the clock has left out rounds of a timer.
    pub struct TakeLeftOut;

    /// Returns once the page has been told of its new size, which happens as it is drawn.
    pub struct AwaitResize;

    /// Rests in the middle of a drag.
    pub struct Linger;

    /// Gives up a load that does not end.
    pub struct StopLoading;

    /// Asks for the frame that holds the keyboard focus, if it is not this document.
    pub struct FocusedFrame;

    pub struct ScrollPage {
        pub to: Scroll,
    }

    #[derive(Copy, PartialEq)]
    pub enum Scroll {
        Top,
        Bottom,
        /// By most of a window's height.
        Up,
        Down,
    }
}

crate::requests! {
    query: Query => Answer,
    perform: Perform => Outcome,
    commit: Commit => bool,
    copyDocument: CopyDocument => Option<DocumentCopy>,
    reachThrough: ReachThrough => Outcome,
    confirmClick: ConfirmClick => Option<ClickResult>,
    confirmKeys: ConfirmKeys => Option<KeysResult>,
    listNames: ListNames => Vec<Names>,
    proposeNames: ProposeNames => Vec<String>,
    locate: Locate => Located,
    findSuccessor: FindSuccessor => Option<String>,
    hasCanvas: HasCanvas => bool,
    survey: Survey => Surveyed,
    holdStill: HoldStill => Held,
    release: Release => (),
    listTexts: ListTexts => Vec<Piece>,
    maskTexts: MaskTexts => (),
    showMotif: ShowMotif => Option<Framing>,
    showFrame: ShowFrame => Option<Framing>,
    advance: Advance => Option<Turn>,
    awaitChange: AwaitChange => (),
    probe: Probe => (),
    timeUntil: TimeUntil => f64,
    moveClock: MoveClock => (),
    takeLeftOut: TakeLeftOut => bool,
    awaitResize: AwaitResize => (),
    linger: Linger => (),
    stopLoading: StopLoading => (),
    focusedFrame: FocusedFrame => Option<String>,
    scrollPage: ScrollPage => (),
}
