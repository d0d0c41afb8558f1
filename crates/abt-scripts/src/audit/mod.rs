//! The script that measures a page for the audits.
//!
//! An `id` in a message is the number that the script has given to an element or a range of text.

mod argument;
mod content;
mod frames;
mod keyboard;
mod layout;
mod page;

pub use self::argument::{Expression, argument};
pub use self::content::*;
pub use self::frames::*;
pub use self::keyboard::*;
pub use self::layout::*;
pub use self::page::*;

pub const SCRIPT: &str = include_str!("../../dist/audit.js");

crate::requests! {
    restore: Restore => (),
    saveScrollPositions: SaveScrollPositions => (),
    restoreScrollPositions: RestoreScrollPositions => (),
    freezeAnimations: FreezeAnimations => (),
    sleep: Sleep => (),
    recordListeners: RecordListeners => (),
    scrollToScreenful: ScrollToScreenful => Screenful,
    visibleRects: VisibleRects => Vec<Option<VisibleRect>>,

    loadLazyFrames: LoadLazyFrames => bool,
    listenForSignal: ListenForSignal => (),
    signalledControl: SignalledControl => Option<NamedElement>,
    signalledFrame: SignalledFrame => Option<FrameOwner>,
    initFrame: InitFrame => bool,
    uncheckedFrames: UncheckedFrames => Vec<Finding>,
    scrollFrameIntoView: ScrollFrameIntoView => Rect,
    topGeometry: TopGeometry => Geometry,
    frameGeometry: FrameGeometry => Geometry,
    setGeometry: SetGeometry => (),
    waitForPaint: WaitForPaint => (),

    beginTraversal: BeginTraversal => usize,
    focusSentinel: FocusSentinel => (),
    focusElement: FocusElement => (),
    clearFocus: ClearFocus => (),
    hasFocus: HasFocus => bool,
    readFocus: ReadFocus => Focus,
    waitForFocus: WaitForFocus => Focus,
    indicatorRect: IndicatorRect => Option<Rect>,
    describeCycle: DescribeCycle => Cycle,
    indexOfFirst: IndexOfFirst => usize,
    isAloneInDialog: IsAloneInDialog => bool,
    beforeEscape: BeforeEscape => (),
    afterEscape: AfterEscape => DialogState,
    unreachableControls: UnreachableControls => Vec<Finding>,
    annotatedMarkup: AnnotatedMarkup => String,

    waitForResources: WaitForResources => (),
    textInViewport: TextInViewport => VisibleText,
    paintText: PaintText => (),
    areIntended: AreIntended => Vec<bool>,
    clippedText: ClippedText => Vec<Finding>,
    overflowingText: OverflowingText => Vec<Finding>,
    brokenImages: BrokenImages => Vec<Finding>,
    horizontalOverflow: HorizontalOverflow => Vec<Finding>,

    runAxe: RunAxe => AxeResults,
    usedFeatures: UsedFeatures => Features,
    areSupported: AreSupported => Vec<bool>,
    loadTimings: LoadTimings => Vec<Timing>,
    readNavigator: ReadNavigator => NavigatorInfo,
    readSecurity: ReadSecurity => SecurityInfo,
    formsToScan: FormsToScan => Vec<Form>,
    formFindings: FormFindings => Vec<Finding>,
    readLinks: ReadLinks => Links,
    readabilityFindings: ReadabilityFindings => Vec<Finding>,
    headFindings: HeadFindings => Vec<Finding>,
    markupFindings: MarkupFindings => Vec<Finding>,
    fileSizes: FileSizes => Vec<FileSize>,
}
