// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.
export type AfterEscape = { id: number, };
export type AnnotatedMarkup = { 
/**
 * Each with the id of its stop.
 */
labels: Array<[number, string]>, };
export type AreIntended = { collisions: Array<CollisionPoint>, };
export type AreSupported = { 
/**
 * Properties with their values.
 */
declarations: Array<[string, string]>, };
export type AxeResults = { findings: Array<Finding>, 
/**
 * The rules that axe-core could not decide, each with its number of elements.
 */
incomplete: Array<string>, };
export type BeforeEscape = { id: number, };
export type BeginTraversal = null;
export type BrokenImages = null;
export type ClearFocus = null;
export type ClippedText = null;
export type CollisionPoint = { id: number, x: number, y: number, };
export type Cycle = { 
/**
 * The dialog that contains them all.
 */
dialog: NamedElement | null, hasCloseButton: boolean, isWholePage: boolean, };
export type DescribeCycle = { 
/**
 * Those of its stops that are in this document, if any.
 */
ids: Array<number>, };
export type DialogState = "open" | "reopened" | "gone";
export type Features = { 
/**
 * The addresses of the style sheets.
 */
sheets: Array<string>, 
/**
 * The text of each style element.
 */
styles: Array<string>, html: Array<HtmlFeature>, };
export type FileSize = { address: string, 
/**
 * As it was sent. 0 for another origin's file without Timing-Allow-Origin.
 */
bytes: number, };
export type FileSizes = null;
export type Finding = { rule: string, element: string, message: string, 
/**
 * The ids of what to highlight in the picture.
 */
marks: Array<number>, };
export type Focus = { sentinel: Sentinel | null, stop: TabStop | null, 
/**
 * Whatever got the focus since it was last read.
 */
visited: Array<number>, };
export type FocusElement = { id: number, };
export type FocusIndicator = "shown" | "unsure" | "invisible";
export type FocusSentinel = { sentinel: Sentinel, };
export type Form = { name: string, target: string, 
/**
 * Without what a person has typed, and without the choices that sign out.
 */
markup: string, signsOut: boolean, };
export type FormFindings = null;
export type FormsToScan = { 
/**
 * A regular expression for the markup of what signs out.
 */
signOutPattern: string, };
export type FrameGeometry = { id: number, 
/**
 * Of the document that is asked.
 */
parent: Geometry, };
export type FrameOwner = { id: number, name: string, isCrossOrigin: boolean, isSkippedByTab: boolean, isAriaHidden: boolean, 
/**
 * The most of the frame's height that its ancestors can show at once.
 */
maxVisibleHeight: number, };
export type FreezeAnimations = null;
export type Geometry = { left: number, top: number, 
/**
 * Of the top-level viewport, as the height is.
 */
width: number, height: number, 
/**
 * The part that shows, in the document's own coordinates.
 */
visible: Rect, 
/**
 * The fixed and sticky elements of its ancestors that lie over it.
 */
overlays: Array<Rect>, };
export type HasFocus = { id: number, };
export type HeadFindings = null;
export type HorizontalOverflow = null;
export type HtmlFeature = { 
/**
 * In MDN's browser-compat-data.
 */
key: string, name: string, 
/**
 * The first element that uses it.
 */
id: number, };
export type IndexOfFirst = { ids: Array<number>, };
export type IndicatorRect = { id: number, };
export type InitFrame = { owner: FrameOwner, firstId: number, };
export type IsAloneInDialog = { id: number, };
export type Link = { id: number, name: string, address: string, 
/**
 * Its markup says so, as `data-method` does.
 */
hasSideEffects: boolean, };
export type Links = { 
/**
 * Those that need no request.
 */
findings: Array<Finding>, links: Array<Link>, };
export type ListenForSignal = null;
export type LoadLazyFrames = null;
export type LoadTimings = null;
export type MarkupFindings = null;
export type NamedElement = { id: number, 
/**
 * Such as `button "Save"`.
 */
name: string, };
export type NavigatorInfo = { userAgent: string, 
/**
 * As in an Accept-Language header.
 */
languages: string, };
export type OverflowingText = null;
export type PaintText = { colour: string | null, };
export type PasswordField = { id: number, name: string, 
/**
 * Where its form is sent.
 */
target: string, byGet: boolean, };
export type Position = { id: number, first: Rect, last: Rect, };
export type ReadFocus = null;
export type ReadLinks = null;
export type ReadNavigator = null;
export type ReadSecurity = null;
export type ReadabilityFindings = null;
export type RecordListeners = { 
/**
 * From the command line API of Chromium's DevTools.
 */
getEventListeners: (target: EventTarget) => Record<string, unknown>, };
export type Rect = { left: number, top: number, right: number, bottom: number, };
export type Restore = null;
export type RestoreScrollPositions = null;
export type RunAxe = { 
/**
 * A function that runs axe-core's source.
 */
load: (setTimeout: unknown) => void, tags: Array<string>, 
/**
 * Whether Tab can come into this document.
 */
isFocusable: boolean, };
export type SaveScrollPositions = null;
export type Screenful = { 
/**
 * How many the document has.
 */
count: number, 
/**
 * Of the page. Absent in a scroll container or a frame.
 */
scrollTop: number | null, 
/**
 * What the ancestors of a frame must scroll into view.
 */
rect: Rect, };
export type ScrollFrameIntoView = { id: number, 
/**
 * In the frame's own coordinates.
 */
rect: Rect, };
export type ScrollToScreenful = { 
/**
 * From 0. Those of the document come first, and then those of each scroll container.
 */
index: number, };
export type SecurityInfo = { passwords: Array<PasswordField>, 
/**
 * Each `http:` address that the page loads from or sends to.
 */
httpAddresses: Array<string>, 
/**
 * The content security policies in meta elements.
 */
metaPolicies: Array<string>, };
export type Sentinel = "first" | "last";
export type SetGeometry = { geometry: Geometry, };
export type SignalledControl = null;
export type SignalledFrame = null;
export type Sleep = { milliseconds: number, };
export type TabStop = { id: number, 
/**
 * The same for all members of a radio group or a composite widget.
 */
group: number, name: string, 
/**
 * How many more presses may stay on it, as they do in a date field.
 */
innerStops: number, indicator: FocusIndicator, 
/**
 * It was not visible when the traversal began.
 */
appearedLater: boolean, 
/**
 * For an invisible stop, its outermost ancestor that is invisible too.
 */
hiddenAncestor: NamedElement | null, 
/**
 * A CSS float with several controls, such as a table of contents.
 */
floatAncestor: number | null, 
/**
 * From the outermost scroll container to the stop itself. Empty if it is fixed, sticky or invisible.
 */
positions: Array<Position>, landmark: number | null, isField: boolean, rightToLeft: boolean, };
export type TextFill = { colour: [number, number, number], opacity: number, };
export type TextInViewport = { 
/**
 * Leaves out fixed and sticky text, which the first screenful has shown.
 */
isScrolled: boolean, };
export type TextRun = { id: number, name: string, lines: Array<Rect>, 
/**
 * Absent if the text is disabled, or has effects that change its contrast.
 */
fill: TextFill | null, };
export type Timing = { name: string, 
/**
 * From the start of the navigation.
 */
milliseconds: number, };
export type TopGeometry = null;
export type UncheckedFrames = { entered: Array<number>, includesSameOrigin: boolean, };
export type UnreachableControls = { 
/**
 * The stops that Tab came to.
 */
ids: Array<number>, };
export type UsedFeatures = null;
export type VisibleRect = { rect: Rect, 
/**
 * The next screenful shows more of it.
 */
isCut: boolean, };
export type VisibleRects = { ids: Array<number>, };
export type VisibleText = { texts: Array<TextRun>, 
/**
 * Where an edge may touch text by design.
 */
decoration: Array<Rect>, };
export type WaitForFocus = { milliseconds: number, };
export type WaitForPaint = null;
export type WaitForResources = null;
type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;
export interface Api {
  restore(request: Restore): Reply<null>;
  saveScrollPositions(request: SaveScrollPositions): Reply<null>;
  restoreScrollPositions(request: RestoreScrollPositions): Reply<null>;
  freezeAnimations(request: FreezeAnimations): Reply<null>;
  sleep(request: Sleep): Reply<null>;
  recordListeners(request: RecordListeners): Reply<null>;
  scrollToScreenful(request: ScrollToScreenful): Reply<Screenful>;
  visibleRects(request: VisibleRects): Reply<Array<VisibleRect | null>>;
  loadLazyFrames(request: LoadLazyFrames): Reply<boolean>;
  listenForSignal(request: ListenForSignal): Reply<null>;
  signalledControl(request: SignalledControl): Reply<NamedElement | null>;
  signalledFrame(request: SignalledFrame): Reply<FrameOwner | null>;
  initFrame(request: InitFrame): Reply<boolean>;
  uncheckedFrames(request: UncheckedFrames): Reply<Array<Finding>>;
  scrollFrameIntoView(request: ScrollFrameIntoView): Reply<Rect>;
  topGeometry(request: TopGeometry): Reply<Geometry>;
  frameGeometry(request: FrameGeometry): Reply<Geometry>;
  setGeometry(request: SetGeometry): Reply<null>;
  waitForPaint(request: WaitForPaint): Reply<null>;
  beginTraversal(request: BeginTraversal): Reply<number>;
  focusSentinel(request: FocusSentinel): Reply<null>;
  focusElement(request: FocusElement): Reply<null>;
  clearFocus(request: ClearFocus): Reply<null>;
  hasFocus(request: HasFocus): Reply<boolean>;
  readFocus(request: ReadFocus): Reply<Focus>;
  waitForFocus(request: WaitForFocus): Reply<Focus>;
  indicatorRect(request: IndicatorRect): Reply<Rect | null>;
  describeCycle(request: DescribeCycle): Reply<Cycle>;
  indexOfFirst(request: IndexOfFirst): Reply<number>;
  isAloneInDialog(request: IsAloneInDialog): Reply<boolean>;
  beforeEscape(request: BeforeEscape): Reply<null>;
  afterEscape(request: AfterEscape): Reply<DialogState>;
  unreachableControls(request: UnreachableControls): Reply<Array<Finding>>;
  annotatedMarkup(request: AnnotatedMarkup): Reply<string>;
  waitForResources(request: WaitForResources): Reply<null>;
  textInViewport(request: TextInViewport): Reply<VisibleText>;
  paintText(request: PaintText): Reply<null>;
  areIntended(request: AreIntended): Reply<Array<boolean>>;
  clippedText(request: ClippedText): Reply<Array<Finding>>;
  overflowingText(request: OverflowingText): Reply<Array<Finding>>;
  brokenImages(request: BrokenImages): Reply<Array<Finding>>;
  horizontalOverflow(request: HorizontalOverflow): Reply<Array<Finding>>;
  runAxe(request: RunAxe): Reply<AxeResults>;
  usedFeatures(request: UsedFeatures): Reply<Features>;
  areSupported(request: AreSupported): Reply<Array<boolean>>;
  loadTimings(request: LoadTimings): Reply<Array<Timing>>;
  readNavigator(request: ReadNavigator): Reply<NavigatorInfo>;
  readSecurity(request: ReadSecurity): Reply<SecurityInfo>;
  formsToScan(request: FormsToScan): Reply<Array<Form>>;
  formFindings(request: FormFindings): Reply<Array<Finding>>;
  readLinks(request: ReadLinks): Reply<Links>;
  readabilityFindings(request: ReadabilityFindings): Reply<Array<Finding>>;
  headFindings(request: HeadFindings): Reply<Array<Finding>>;
  markupFindings(request: MarkupFindings): Reply<Array<Finding>>;
  fileSizes(request: FileSizes): Reply<Array<FileSize>>;
}
