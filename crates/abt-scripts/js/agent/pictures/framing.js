// Scrolls what a look is of through the window, one screenful at a time.
import { closest, isWithin } from '../../dom/tree.js';
import { elementOf } from '../ids.js';
import { allElements, forgetLayout, mainScroller } from '../visible.js';
import { common, edgesOf, holderOf, insideOf, overflowOf, windowNow } from './edges.js';
import { noteScrolling } from './stillness.js';
import { changeUntilRelease, restyle } from './undo.js';

/** @import { Api, Edges, Framing } from '../messages.js' */

/** A smaller part that scrolls is a widget, and not the page. */
const LEAST_SHARE_OF_MAIN_PART = 1 / 3;
const FAR = 1e9;

/** @type {WeakMap<Element, { left: number, top: number }>} The scroll positions at which contents begin. */
const origins = new WeakMap();

const pageScroller = () => document.scrollingElement ?? document.documentElement;
const scrolls = (/** @type {string} */ overflow) => overflow === 'auto' || overflow === 'scroll';

/** @param {Element} scroller */
function positionOf(scroller) {
  if (scroller !== pageScroller()) return { left: scroller.scrollLeft, top: scroller.scrollTop };
  return { left: visualViewport?.pageLeft ?? scrollX, top: visualViewport?.pageTop ?? scrollY };
}

/**
 * @param {Element} scroller
 * @param {{ left: number, top: number }} to
 */
function scrollTo(scroller, to) {
  (scroller === pageScroller() ? window : scroller).scrollTo({ ...to, behavior: 'instant' });
  if (scroller !== pageScroller() || (visualViewport?.width ?? innerWidth) > innerWidth - 1) return;
  // A phone shows only a part of a window that is too wide for it, and nothing but `scrollIntoView` moves that part.
  const left = Math.max(Math.min(to.left, scroller.scrollWidth - 1), Math.min(scrollX, 0));
  const top = Math.max(Math.min(to.top, scroller.scrollHeight - 1), 0);
  const mark = document.documentElement.appendChild(document.createElement('span'));
  mark.style.cssText = `all: initial; direction: ltr; position: absolute; inset: ${top}px auto auto ${left}px; padding: .5px`;
  mark.scrollIntoView({ block: 'start', inline: 'start', behavior: 'instant' });
  mark.remove();
}

/**
 * Gives how far it went.
 * @param {Element} scroller
 * @param {number} left
 * @param {number} top
 */
function scrollBy(scroller, left, top) {
  const before = positionOf(scroller);
  if (!left && !top) return [0, 0];
  changeUntilRelease(scroller, () => () => scrollTo(scroller, before));
  scrollTo(scroller, { left: before.left + left, top: before.top + top });
  const after = positionOf(scroller);
  if (after.left !== before.left || after.top !== before.top) noteScrolling();
  return [after.left - before.left, after.top - before.top];
}

/**
 * Whether a person can scroll it across, and down.
 * @param {Element} scroller
 */
function axesOf(scroller) {
  if (scroller !== pageScroller()) return overflowOf(scroller).map(scrolls);
  const own = getComputedStyle(document.documentElement);
  const style = own.overflow === 'visible' && document.body ? getComputedStyle(document.body) : own;
  return [style.overflowX, style.overflowY].map((overflow) => overflow === 'visible' || scrolls(overflow));
}

/**
 * All that can be scrolled into a scroller's view.
 * @param {Element} scroller
 * @param {boolean} isFirst
 * @returns {Edges}
 */
function contentOf(scroller, isFirst) {
  const [across, down] = axesOf(scroller);
  if (isFirst) {
    // Content that is written from the right, or stacked from the bottom, begins below zero.
    scrollBy(scroller, across ? -FAR : 0, down ? -FAR : 0);
    origins.set(scroller, positionOf(scroller));
  }
  const port = scroller === pageScroller() ? windowNow().edges : insideOf(scroller);
  const [now, origin] = [positionOf(scroller), origins.get(scroller) ?? positionOf(scroller)];
  const [left, top] = [port[0] - now.left + origin.left, port[1] - now.top + origin.top];
  const width = Math.max(across ? scroller.scrollWidth : 0, port[2] - port[0]);
  return [left, top, left + width, top + Math.max(down ? scroller.scrollHeight : 0, port[3] - port[1])];
}

/**
 * Keeps what stays in the window from hiding the motif, and from showing in each of its screenfuls.
 * @param {Element} motif
 * @param {Element | null} scroller The one whose content the motif is.
 * @param {boolean} isFirst
 */
function clearTheWay(motif, scroller, isFirst) {
  for (const element of allElements()) {
    const { position } = getComputedStyle(element);
    if ((position !== 'fixed' && position !== 'sticky') || isWithin(motif, element)) continue;
    if (position === 'sticky') {
      const around = closest(holderOf(element), (up) => overflowOf(up).some(scrolls));
      const staysPut = around && around !== scroller && isWithin(around, motif);
      if (!staysPut) restyle(element, { top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' });
    } else if (!(isFirst && isWithin(element, motif))) {
      // Under a transform it scrolls as anything does.
      const holder = element instanceof HTMLElement && element.offsetParent;
      if (!holder || holder === document.body) restyle(element, { opacity: '0' });
    }
  }
}

/**
 * Scrolls as much of `wanted` into the window as fits, from its top left corner on.
 * @param {Element | null} innermost The first element that can scroll it, or cut it off.
 * @param {Edges} whole
 * @param {Edges} wanted
 * @returns {Framing}
 */
function bringIn(innermost, whole, wanted) {
  /** @type {(scroller: Element, port: () => Edges, cuts: boolean[]) => void} */
  const through = (scroller, port, cuts) => {
    const [before, axes] = [port(), axesOf(scroller)];
    const fits = (/** @type {number} */ axis) =>
      wanted[axis] > before[axis] - 0.5 && wanted[axis + 2] < before[axis + 2] + 0.5;
    const [left, top] = [0, 1].map((axis) => (fits(axis) || !axes[axis] ? 0 : Math.floor(wanted[axis] - before[axis])));
    const moved = scrollBy(scroller, left, top);
    // On a phone the window can move over the page, which stays where it is.
    const after = port();
    const shift = (/** @type {Edges} */ edges) =>
      /** @type {Edges} */ (edges.map((edge, at) => edge - moved[at % 2] + after[at % 2] - before[at % 2]));
    const limits = /** @type {Edges} */ (after.map((edge, at) => (cuts[at % 2] ? edge : at < 2 ? -FAR : FAR)));
    [whole, wanted] = [shift(whole), common(shift(wanted), limits)];
  };
  let isOnPage = false;
  for (let up = innermost; up; up = holderOf(up)) {
    const [scroller, cuts] = [up, overflowOf(up).map((overflow) => overflow !== 'visible')];
    if (cuts.includes(true)) through(scroller, () => insideOf(scroller), cuts);
    isOnPage = up === document.documentElement;
  }
  if (isOnPage) through(pageScroller(), () => windowNow().edges, [true, true]);
  return { whole, shown: common(wanted, windowNow().edges), window: windowNow() };
}

function mainPart() {
  const part = mainScroller();
  const isLarge = part.clientWidth * part.clientHeight >= innerWidth * innerHeight * LEAST_SHARE_OF_MAIN_PART;
  return part !== pageScroller() && isLarge && axesOf(part)[1] ? part : null;
}

/** @type {Api['showMotif']} */
export function showMotif({ motif, x, y }) {
  forgetLayout();
  const isFirst = !x && !y;
  const from = (/** @type {Edges} */ whole) => common(whole, [whole[0] + x, whole[1] + y, FAR, FAR]);
  if (motif.is === 'element') {
    const element = elementOf(motif.id);
    if (!element) return null;
    clearTheWay(element, null, isFirst);
    const whole = boundsOf(element);
    return bringIn(element === document.documentElement ? element : holderOf(element), whole, from(whole));
  }
  const [root, part] = [document.documentElement, mainPart()];
  if (motif.is === 'page') {
    if (part) contentOf(part, true);
    const whole = contentOf(pageScroller(), isFirst);
    const [width, height, port] = [whole[2] - whole[0], whole[3] - whole[1], windowNow().edges];
    if (width > port[2] - port[0] + 1 || height > port[3] - port[1] + 1) clearTheWay(root, pageScroller(), isFirst);
    return bringIn(root, whole, from(whole));
  }
  if (!part) return { whole: [0, 0, 0, 0], shown: [0, 0, 0, 0], window: windowNow() };
  clearTheWay(part, part, false);
  const whole = contentOf(part, false);
  whole[1] += part.clientHeight;
  return bringIn(part, whole, from(whole));
}

/**
 * An element with no box of its own is as large as what it holds.
 * @param {Element} element
 */
export function boundsOf(element) {
  const [rect, range] = [element.getBoundingClientRect(), document.createRange()];
  range.selectNodeContents(element);
  return edgesOf(rect.width && rect.height ? rect : range.getBoundingClientRect());
}

/** @type {Api['showFrame']} */
export function showFrame({ id, inner }) {
  forgetLayout();
  const frame = elementOf(id);
  if (!frame) return null;
  clearTheWay(frame, null, false);
  const [port, size] = [insideOf(frame, true), inner.window.edges];
  const outer = (/** @type {Edges} */ edges) =>
    /** @type {Edges} */ (
      edges.map((edge, at) => port[at % 2] + (edge * (port[(at % 2) + 2] - port[at % 2])) / size[(at % 2) + 2])
    );
  return bringIn(holderOf(frame), outer(inner.whole), outer(inner.shown));
}
