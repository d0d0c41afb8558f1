// Moves through the page a screenful at a time, and then through each pane that scrolls.
import { boxOf, clipsOf, hasArea, innerBox, isPage, isShown, onScreen, overlap, seenPart, windowBox } from './boxes.js';
import { holdStill, openModal, scrollBack, sleep, wasScrolled } from './state.js';
import { elementOf, everything, isFrame, parentOf, styleOf, thingOf } from './tree.js';

/** @import { Any } from './tree.js' */
/** @import { Box } from './boxes.js' */
/**
 * Where a document lies in the browser's window.
 * @typedef {object} Placement
 * @property {number} left
 * @property {number} top
 * @property {number} width Of the browser's window.
 * @property {number} height
 * @property {Box} seen The part that shows, in the document's own pixels.
 * @property {Box[]} covers The bars of the pages around it that lie over it.
 */

/** Views overlap, so that each line of text is whole in one of them. */
const VIEW_OVERLAP = 100;
const SMALLEST_PANE = 20;

/** `room` is the most of a frame that the pages around it can show at once. */
export const viewing = {
  room: Infinity,
  placement: /** @type {Placement | null} */ (null),
  pane: /** @type {Any | null} */ (null),
  hasMoreBelow: false,
};

/** @param {Placement} placement */
export function placeAt(placement) {
  viewing.placement = placement;
}

/** The part of the document that a screenshot shows now. */
export function viewBox() {
  return overlap(windowBox(), viewing.placement?.seen ?? windowBox());
}

/** @param {Any | null} pane Null stands for the page. */
function scrollerOf(pane) {
  const inner = pane ? pane.contentDocument : document;
  return /** @type {Any} */ (inner?.scrollingElement ?? pane ?? document.documentElement);
}

/** @param {Any} element */
function isPane(element) {
  const { scrollHeight, clientHeight } = scrollerOf(element);
  if (scrollHeight <= clientHeight + 1 || clientHeight < SMALLEST_PANE || element.matches('textarea, select'))
    return false;
  const scrolls = isFrame(element)
    ? element.getAttribute('scrolling') !== 'no'
    : /auto|scroll/.test(styleOf(element).overflowY);
  return scrolls && !isPage(element) && isShown(element);
}

/** @param {Any | null} pane */
function screenfulsOf(pane) {
  const scroller = scrollerOf(pane);
  const height = Math.max(SMALLEST_PANE, Math.min(scroller.clientHeight, innerHeight, viewing.room));
  const step = Math.max(height - VIEW_OVERLAP, height / 2);
  // Such a pane starts at its end, and scrolls to negative places.
  const start =
    pane && styleOf(pane).flexDirection === 'column-reverse' ? scroller.clientHeight - scroller.scrollHeight : 0;
  // The top of a pane has been seen with the page.
  const skipped = pane && !start && !wasScrolled(scroller) ? 1 : 0;
  const count = Math.ceil(Math.max(0, scroller.scrollHeight - height - 1) / step) + 1 - skipped;
  return { pane, scroller, height, count, topOf: (/** @type {number} */ index) => start + (index + skipped) * step };
}

/**
 * Scrolls whatever is around an element, to put a part of it in the middle of the window.
 * @param {Any} element
 * @param {() => Box} partNow
 */
export function bringIntoView(element, partNow) {
  const parent = parentOf(element);
  const panes = (parent ? clipsOf(parent) : []).filter((clip) => clip.scrollsX || clip.scrollsY);
  for (const { element: pane, box } of [...panes, { element: null, box: windowBox() }]) {
    const part = partNow();
    const left = part.left < box.left || part.right > box.right ? part.left - box.left : 0;
    scrollerOf(pane).scrollBy({ left, top: (part.top + part.bottom - box.top - box.bottom) / 2, behavior: 'instant' });
  }
}

/**
 * Scrolls to a screenful, counting from 0. Its `part` is what the pages around a frame must then show.
 * @param {number} index
 */
export async function showView(index) {
  const before = scrollY;
  if (!index) scrollBack();
  const stretches = [null, ...everything(openModal() ?? undefined).filter(isPane)].map(screenfulsOf);
  const count = stretches.reduce((sum, stretch) => sum + stretch.count, 0);
  let rest = Math.min(index, count - 1);
  const stretch = stretches.find((each) => (rest -= each.count) < 0) ?? stretches[0];
  const { pane, scroller, height } = stretch;
  const top = stretch.topOf(rest + stretch.count);
  scroller.scrollTo({ left: 0, top, behavior: 'instant' });
  const partNow = () => {
    const box = pane ? innerBox(pane) : windowBox();
    const from = Math.min(box.top + top - scroller.scrollTop, box.bottom - height);
    return { ...box, top: from, bottom: from + height };
  };
  if (pane) bringIntoView(pane, partNow);
  Object.assign(viewing, { pane, hasMoreBelow: !pane && rest < -1 });
  // Lazy images and effects that wait for their turn start with the next frames.
  if (pane || scrollY !== before) await sleep(40);
  holdStill();
  return { count, scrolled: pane || window !== window.top ? null : scroller.scrollTop, part: partNow() };
}

/**
 * The part of each that is in the window now. One that is `cut` shows better in the next view.
 * @param {number[]} ids
 */
export function seenBoxes(ids) {
  const view = viewBox();
  return ids.map((id) => {
    const [thing, element] = [thingOf(id), elementOf(id)];
    if (!element?.isConnected) return null;
    const isText = thing !== element;
    const box = isText ? onScreen(thing.getBoundingClientRect(), element) : boxOf(element);
    const part = overlap(seenPart(box, isText ? element : parentOf(element)), view);
    const cut = viewing.hasMoreBelow && box.bottom > view.bottom && box.top > view.bottom - VIEW_OVERLAP;
    return hasArea(part) ? { ...part, cut } : null;
  });
}
