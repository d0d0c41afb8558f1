// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.
export type Advance = { 
/**
 * Whether the last click reached its control.
 */
landed: boolean, };
export type Answer = { 
/**
 * Differs for each document.
 */
document: string, waited: Array<Waited>, 
/**
 * Keys of `given_up` whose work has since ended in time.
 */
recovered: Array<string>, changes: Array<Change>, state: State, };
export type AwaitChange = { ms: number, };
export type AwaitResize = null;
export type By = "css" | "xpath" | "attribute" | "property" | "text" | "caption" | "label" | "role" | "index" | "row" | "seen" | "hidden" | "section" | "focus";
export type Cell = { row: string, column: string, };
export type Change = { check: number, reading: Reading, subject: Subject, 
/**
 * The work of the check's action did it, and not a later action or the page by itself.
 */
byAction: boolean, 
/**
 * That work descends from an answer.
 */
byAnswer: boolean, 
/**
 * What had come up has gone by itself, and so it has been shown.
 */
wasShown: boolean, };
export type Check = { id: number, negative: boolean, 
/**
 * It needs all of the matches, and not just one.
 */
counts: boolean, 
/**
 * The text that the row names, if it names one.
 */
text: string | null, };
export type ChildFrame = { id: string, entries: Array<number>, };
export type ClickResult = { landed: boolean, 
/**
 * A file chooser opened, and was given its files.
 */
chosen: boolean, 
/**
 * Whether the control is checked now, if it is still there and is wholly on or off.
 */
on: boolean | null, };
export type ClockSetting = { 
/**
 * Counts up, so that a document takes each setting once, and none after a later one.
 */
turn: number, 
/**
 * Of the machine's clock, in milliseconds.
 */
ahead: number, };
export type Commit = null;
export type ConfirmClick = null;
export type ConfirmKeys = { 
/**
 * A character that no key types, to add if every key arrived.
 */
insert: string, 
/**
 * How many were still to be typed before this run.
 */
keys: number, };
export type CopyDocument = { 
/**
 * The versions that the host has. Of a document among them, only what has changed since is sent.
 */
known: Array<string>, 
/**
 * The host cannot get at the files of style sheets, so their rules are wanted.
 */
readsSheets: boolean, };
export type Delay = { 
/**
 * A regular expression.
 */
pattern: string, ms: number, };
export type DocumentCopy = { document: string, version: string, 
/**
 * It does not build on an earlier version.
 */
isWhole: boolean, 
/**
 * JSON, which is read only if the replay is kept. abt-replay has its types.
 */
nodes: string, };
export type Documents = "top" | "any";
export type Edges = [number, number, number, number];
export type Ending = "came" | "ended" | "runEarly" | "quiet" | "givenUp";
export type EventKey = { key: string, code: string, keyCode: number, which: number, };
export type Field = { value: string, resumed: boolean, 
/**
 * How many characters of the text are in already.
 */
inserted: number, 
/**
 * The text is selected, and a key has to put the caret at its end.
 */
needsCaret: boolean, 
/**
 * A script of the page listens to its keys.
 */
isHeard: boolean, 
/**
 * A procedure follows the typing.
 */
hasFollowUp: boolean, };
export type Filter = { by: By, 
/**
 * The attribute or property.
 */
name: string, value: string, mode: Mode, };
export type FindSuccessor = { marks: Array<Marks>, purpose: Purpose, };
export type FocusedFrame = null;
export type Found = { 
/**
 * Lower is better.
 */
rank: number, count: number, 
/**
 * The first few.
 */
matches: Array<Match>, 
/**
 * Visible matches of the wrong kind.
 */
unfit: Array<string>, hidden: boolean, counts: Array<number>, 
/**
 * Of the headings that it was looked for under, those that are there or were before the last action.
 */
headings: Array<string>, 
/**
 * Another heading is missing, and the control is on the page all the same. Only negative checks ask.
 */
isElsewhere: boolean, };
export type Framing = { whole: Edges, 
/**
 * The part from the point on that is in the window.
 */
shown: Edges, window: Window, };
export type HasCanvas = null;
export type Held = { 
/**
 * A font or a picture in the window that has not arrived.
 */
loading: string | null, 
/**
 * The last action was a hover, so the mouse is to stay.
 */
hovers: boolean, 
/**
 * As `navigator.platform` names it.
 */
platform: string, pixelRatio: number, };
export type HoldStill = { 
/**
 * The controls that a look leaves out.
 */
ignored: Array<Search>, 
/**
 * Even what the last action has hovered over is not to be under the mouse.
 */
endsHover: boolean, };
export type Joint = "within" | "inline" | "block";
export type KeysResult = { seen: number, typed: number, inserted: boolean, 
/**
 * The page acts on each character a moment late.
 */
lags: boolean, 
/**
 * The next keys are guarded too.
 */
goesOn: boolean, 
/**
 * A navigation has begun.
 */
leaving: boolean, value: string, };
export type Linger = null;
export type ListNames = { purpose: Purpose, };
export type ListTexts = null;
export type Locate = { search: Search, 
/**
 * Tried in turn where its own purpose finds nothing. Their matches rank after all of the one before.
 */
otherPurposes: Array<Purpose>, };
export type Located = { rank: number, ids: Array<string>, counts: Array<number>, frames: Array<ChildFrame>, };
export type Marks = { 
/**
 * The path of its document, without numbers.
 */
page: string, kind: string, 
/**
 * Attributes such as `id=save`.
 */
keys: Array<string>, 
/**
 * The tags from the document down to it, and its place among each one's like.
 */
path: string, };
export type MaskTexts = { 
/**
 * In the order of the texts.
 */
stretches: Array<Stretch>, };
export type Match = { id: string, description: string, secret: boolean, 
/**
 * Of the only match.
 */
marks: Marks | null, };
export type Mode = "exact" | "contains" | "pattern";
export type Motif = { "is": "page" } | { "is": "overflow" } | { "is": "element", id: string, };
export type Move = { "is": "click", point: Point, double: boolean, } | { "is": "hover", point: Point, } | { "is": "drag", from: Point, to: Point, } | { "is": "press", keys: string, } | { "is": "type", text: string, } | { "is": "settle", wait: Wait, } | { "is": "end", outcome: Outcome, };
export type MoveClock = { setting: ClockSetting, 
/**
 * So many milliseconds of the change pass with their timers.
 */
by: number, };
export type Names = { element: string, seen: string | null, id: string | null, name: string | null, };
export type Outcome = { "is": "done" } | { "is": "aimed", point: Point, } | { "is": "mixed", point: Point, } | { "is": "field", field: Field, } | { "is": "focused" } | { "is": "numeric" } | { "is": "procedure" } | { "is": "read", reading: Reading, } | { "is": "prepared" } | { "is": "blocked", reason: string, away: Point | null, } | { "is": "refused", reason: string, };
export type Perform = { id: string, task: Task, 
/**
 * To find the control again if it has been replaced.
 */
search: Search | null, };
export type Piece = { text: string, joint: Joint, 
/**
 * None if it does not show.
 */
area: Edges | null, 
/**
 * Where the text itself is, if it is part of a look and not ignored.
 */
compared: Edges | null, };
export type PlacedFrame = { id: string, 
/**
 * Where its window is.
 */
window: Edges, 
/**
 * The part of that which shows.
 */
shown: Edges, 
/**
 * It is rotated or mirrored, so all that is known of a place in it is that it lies in `shown`.
 */
isTurned: boolean, };
export type Point = { x: number, y: number, };
export type Probe = { on: boolean, };
export type ProposeNames = { id: string, purpose: Purpose, };
export type Purpose = "click" | "enter" | "select" | "set" | "upload" | "value" | "text" | "table" | "items" | "any";
export type Query = { wait: Wait, timeout: number, 
/**
 * An action follows, to which the page's work belongs from now on.
 */
acts: boolean, search: Search | null, 
/**
 * Done at once if the top document has the only match.
 */
task: Task | null, read: Read | null, 
/**
 * The check that reads, if one does.
 */
check: Check | null, resources: Array<Resource>, 
/**
 * The keys of the work that has run to its bound before.
 */
givenUp: Array<string>, 
/**
 * The checks that still stand.
 */
standing: Array<number>, 
/**
 * Those that no action has followed, which hold for new documents too.
 */
inherited: Array<Watch>, 
/**
 * Some check of the last action stands, perhaps in another document.
 */
isGuarded: boolean, 
/**
 * The first that matches counts.
 */
delays: Array<Delay>, 
/**
 * The step does not wait for a reply that is being held back.
 */
goesAhead: boolean, replay: ReplayRequest | null, 
/**
 * Since the document's last answer, no worker has had anything under way.
 */
areWorkersIdle: boolean, 
/**
 * How many requests have ended, if nothing outside the document has anything under way.
 */
endedRequests: number | null, };
export type ReachThrough = { id: string, point: Point, };
export type Read = { "is": "text" } | { "is": "value" } | { "is": "attribute", name: string, } | { "is": "style", name: string, } | { "is": "state", name: string, } | { "is": "items", item: string | null, } | { "is": "table", cell: Cell | null, onlyRows: boolean, } | { "is": "count" } | { "is": "phrase", text: string, } | { "is": "pageText" } | { "is": "title" } | { "is": "address" };
export type Reading = { "is": "text", spellings: Array<string>, } | { "is": "value", kind: string, spellings: Array<string>, } | { "is": "items", items: Array<Array<string>>, } | { "is": "table", rows: Array<TableRow>, } | { "is": "count", count: number, first: string, } | { "is": "unreadable", reason: string, } | { "is": "concealed" } | { "is": "broken", why: string, };
export type Release = null;
export type ReplayAnswer = { 
/**
 * None if nothing has changed.
 */
copy: DocumentCopy | null, 
/**
 * The numbers of the nodes that the step is about.
 */
control: Array<number>, };
export type ReplayRequest = { copy: CopyDocument, 
/**
 * Without it there is a copy only if the step acts now.
 */
always: boolean, };
export type Resource = { id: string, kind: ResourceKind, url: string, age: number, };
export type ResourceKind = "script" | "frame" | "other";
export type Scroll = "top" | "bottom" | "up" | "down";
export type ScrollPage = { to: Scroll, };
export type Search = { 
/**
 * Readings that take ` in row ` or ` under ` as part of a name. They come before the steps.
 */
literal: Array<Array<Step>>, steps: Array<Step>, 
/**
 * A second reading of the same words, for where the steps find nothing.
 */
whole: Step | null, purpose: Purpose, 
/**
 * The step needs one control, and does not count them.
 */
single: boolean, 
/**
 * The steps that may start at this document. One past the last means that the name has led to this frame.
 */
entries: Array<number>, 
/**
 * For each step, how many matches its Index has passed in earlier documents.
 */
counts: Array<number>, };
export type ShowFrame = { id: string, inner: Framing, };
export type ShowMotif = { motif: Motif, x: number, y: number, };
export type State = { "is": "waiting", what: string, } | { "is": "unanswered", request: string, } | { "is": "refused", message: string, } | { "is": "errorPage" } | { "is": "ready", view: View, };
export type Step = { document: Documents | null, filters: Array<Filter>, };
export type StopLoading = null;
export type Stretch = { piece: number, start: number, end: number, 
/**
 * The mask is in an earlier piece.
 */
isRest: boolean, };
export type Subject = { element: string | null, text: string, 
/**
 * Its text before the last action, if it was there.
 */
earlier: string | null, 
/**
 * The last action has changed what is read of it.
 */
changed: boolean, };
export type Survey = { 
/**
 * The picture is to be the same for any secret, so a text's area takes in what its length would move.
 */
isForLook: boolean, 
/**
 * The picture has been taken since the last survey.
 */
isAfter: boolean, };
export type Surveyed = { pieces: Array<Piece>, 
/**
 * The texts that have changed since the survey before the picture.
 */
passing: Array<string>, 
/**
 * What shows text that no script can read, such as a PDF viewer.
 */
unread: Array<Edges>, ignored: Array<Edges>, 
/**
 * Where `MaskTexts` has put a mask.
 */
masked: Array<Edges>, frames: Array<PlacedFrame>, mayHideRoots: boolean, window: Window, };
export type TableRow = { heading: boolean, footer: boolean, 
/**
 * One cell across the columns.
 */
remark: boolean, 
/**
 * Each cell as shown, and then its other spellings.
 */
cells: Array<Array<string>>, };
export type TakeLeftOut = null;
export type Task = { "do": "signal", event: string, } | { "do": "reach" } | { "do": "scroll" } | { "do": "hover" } | { "do": "focus" } | { "do": "send", event: string, key: EventKey | null, } | { "do": "click", offset: Point | null, } | { "do": "set", on: boolean, mayBeMixed: boolean, } | { "do": "enter", text: string, 
/**
 * The text as each type of date field takes it.
 */
dates: { [key in string]: string }, 
/**
 * What the field held when typing was interrupted.
 */
resume: string | null, erase: boolean, left: number, hasWaited: boolean, } | { "do": "select", option: string, on: boolean, } | { "do": "type", text: string, } | { "do": "read", read: Read, } | { "do": "upload", uploads: Array<Upload>, } | { "do": "dropFiles", uploads: Array<Upload>, } | { "do": "lift" } | { "do": "drop" };
export type TimeUntil = { 
/**
 * In ISO 8601. Without an offset it is in the page's time zone.
 */
moment: string, };
export type Turn = { next: Move, 
/**
 * With this move the task is done, so a dialog or a new page may end the procedure.
 */
isDone: boolean, };
export type Upload = { name: string, mime: string, base64: string, };
export type View = { url: string, title: string, 
/**
 * Grows with each move through the history inside the document.
 */
traversals: number, 
/**
 * Nothing was found, and there may be closed shadow roots that the agent does not know of.
 */
mayHideRoots: boolean, frames: Array<ChildFrame>, found: Found, outcome: Outcome | null, reading: Reading | null, subject: Subject, 
/**
 * What a negative check is about came up after the action, and went by itself. This was its text.
 */
shown: string | null, 
/**
 * What a negative check has found was brought up by a reply to the action, and no row has checked it.
 */
isMessage: boolean, 
/**
 * Finishes the sentence "The page ...".
 */
broken: string | null, 
/**
 * The action's message has had no answer that changed the page, so what shows may yet be taken back.
 */
provisional: boolean, 
/**
 * A reply that the step would have waited for is being held back.
 */
isAhead: boolean, replay: ReplayAnswer | null, };
export type Wait = "action" | "check" | "negative" | "rest" | "leave" | "end";
export type Waited = { what: string, ms: number, ending: Ending, 
/**
 * By which the same work is known again.
 */
key: string, };
export type Watch = { id: number, negative: boolean, search: Search | null, read: Read, };
export type Window = { 
/**
 * The part of it that is on the screen, which is less than all on a phone that is zoomed in.
 */
edges: Edges, 
/**
 * The pixels of a screenshot for each CSS pixel. Right only for the top document.
 */
scale: number, };
type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;
export interface Api {
  query(request: Query): Reply<Answer>;
  perform(request: Perform): Reply<Outcome>;
  commit(request: Commit): Reply<boolean>;
  copyDocument(request: CopyDocument): Reply<DocumentCopy | null>;
  reachThrough(request: ReachThrough): Reply<Outcome>;
  confirmClick(request: ConfirmClick): Reply<ClickResult | null>;
  confirmKeys(request: ConfirmKeys): Reply<KeysResult | null>;
  listNames(request: ListNames): Reply<Array<Names>>;
  proposeNames(request: ProposeNames): Reply<Array<string>>;
  locate(request: Locate): Reply<Located>;
  findSuccessor(request: FindSuccessor): Reply<string | null>;
  hasCanvas(request: HasCanvas): Reply<boolean>;
  survey(request: Survey): Reply<Surveyed>;
  holdStill(request: HoldStill): Reply<Held>;
  release(request: Release): Reply<null>;
  listTexts(request: ListTexts): Reply<Array<Piece>>;
  maskTexts(request: MaskTexts): Reply<null>;
  showMotif(request: ShowMotif): Reply<Framing | null>;
  showFrame(request: ShowFrame): Reply<Framing | null>;
  advance(request: Advance): Reply<Turn | null>;
  awaitChange(request: AwaitChange): Reply<null>;
  probe(request: Probe): Reply<null>;
  timeUntil(request: TimeUntil): Reply<number>;
  moveClock(request: MoveClock): Reply<null>;
  takeLeftOut(request: TakeLeftOut): Reply<boolean>;
  awaitResize(request: AwaitResize): Reply<null>;
  linger(request: Linger): Reply<null>;
  stopLoading(request: StopLoading): Reply<null>;
  focusedFrame(request: FocusedFrame): Reply<string | null>;
  scrollPage(request: ScrollPage): Reply<null>;
}
