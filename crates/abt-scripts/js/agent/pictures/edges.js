// Rectangles in the window, and how much of them shows.
import { closest, parentOf } from '../../dom/tree.js';

/** @import { Edges, Window } from '../messages.js' */

const TOP_LAYER = ':modal, :popover-open';

/** @type {Map<Element, Edges>} */
let clips = new Map();

export function forgetClips() {
  clips = new Map();
}

/**
 * @param {DOMRectReadOnly} rect
 * @returns {Edges}
 */
export function edgesOf({ left, top, right, bottom }) {
  return [left, top, right, bottom];
}

/**
 * @param {Edges} a
 * @param {Edges} b
 * @returns {Edges}
 */
export function common(a, b) {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/**
 * @param {Edges} a
 * @param {Edges} b
 * @returns {Edges}
 */
export function hull(a, b) {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

/**
 * @param {Edges} edges
 * @param {number} x
 * @returns {Edges}
 */
export function grown([left, top, right, bottom], x, y = x) {
  return [left - x, top - y, right + x, bottom + y];
}

/** @param {Edges} edges */
export function hasArea([left, top, right, bottom]) {
  return right > left && bottom > top;
}

/** @returns {Window} */
export function windowNow() {
  const view = window === window.top ? visualViewport : null;
  if (!view) return { edges: [0, 0, innerWidth, innerHeight], scale: devicePixelRatio };
  const { offsetLeft: left, offsetTop: top, width, height, scale } = view;
  return { edges: [left, top, left + width, top + height], scale: scale * devicePixelRatio };
}

/**
 * The part of an element inside its borders and scroll bars.
 * @param {Element} element
 * @param {boolean} [lacksPadding]
 * @returns {Edges}
 */
export function insideOf(element, lacksPadding = false) {
  const rect = element.getBoundingClientRect();
  if (!(element instanceof HTMLElement) || !element.clientWidth || !element.offsetHeight) return edgesOf(rect);
  const { clientLeft, clientTop, clientWidth, clientHeight, offsetWidth, offsetHeight } = element;
  const style = lacksPadding ? getComputedStyle(element) : null;
  const padding = (/** @type {string} */ side) => parseFloat(style?.getPropertyValue(`padding-${side}`) ?? '') || 0;
  const x = (/** @type {number} */ at) => rect.left + (at * rect.width) / offsetWidth;
  const y = (/** @type {number} */ at) => rect.top + (at * rect.height) / offsetHeight;
  return [
    x(clientLeft + padding('left')),
    y(clientTop + padding('top')),
    x(clientLeft + clientWidth - padding('right')),
    y(clientTop + clientHeight - padding('bottom')),
  ];
}

/**
 * The ancestor whose overflow can cut the element off. In doubt it is one further out.
 * @param {Element} element
 */
export function holderOf(element) {
  const { position } = getComputedStyle(element);
  if (position === 'fixed' || element.matches(TOP_LAYER)) return null;
  const holds = (/** @type {Element} */ up) =>
    position !== 'absolute' || up === document.documentElement || getComputedStyle(up).position !== 'static';
  return closest(parentOf(element), holds);
}

/**
 * Its `overflow` across and down, as far as that has an effect on the element itself.
 * @param {Element} element
 */
export function overflowOf(element) {
  const [root, { display, overflowX, overflowY }] = [document.documentElement, getComputedStyle(element)];
  const isForWindow = element === root || (element === document.body && getComputedStyle(root).overflow === 'visible');
  const hasEffect =
    element instanceof HTMLElement && !isForWindow && !/^(inline|contents|table-.*(row|group))$/.test(display);
  return hasEffect ? [overflowX, overflowY] : ['visible', 'visible'];
}

/**
 * The part of the window in which an element's content can show.
 * @param {Element | null} element
 * @returns {Edges}
 */
export function clipWithin(element) {
  if (!element) return [0, 0, innerWidth, innerHeight];
  let clip = clips.get(element);
  if (!clip) {
    clip = clipWithin(holderOf(element));
    // What `clip` cuts off can still show in a margin.
    const cuts = overflowOf(element).some((overflow) => overflow !== 'visible' && overflow !== 'clip');
    if (cuts) clip = common(clip, edgesOf(element.getBoundingClientRect()));
    clips.set(element, clip);
  }
  return clip;
}

/**
 * The part of these edges of an element that shows, or null.
 * @param {Element} element
 */
export function shownPart(element, edges = edgesOf(element.getBoundingClientRect())) {
  const part = common(edges, clipWithin(holderOf(element)));
  return hasArea(part) ? part : null;
}

/**
 * False only if it surely is not drawn.
 * @param {Element} element
 */
export function mayShow(element) {
  const box = closest(element, (up) => getComputedStyle(up).display !== 'contents') ?? element;
  if (getComputedStyle(element).visibility === 'visible' && box.checkVisibility({ checkOpacity: true })) return true;
  // What is being animated may show by the time of the picture. A dialog shows even in a parent that is transparent.
  const isAnimated = (/** @type {Element} */ up) => up.getAnimations().some(({ playState }) => playState === 'running');
  return !!closest(
    element,
    (up) => isAnimated(up) || (up.matches(TOP_LAYER) && box.checkVisibility({ checkVisibilityCSS: true })),
  );
}
