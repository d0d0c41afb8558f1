// Moves through the page a screenful at a time, and then through each scroll container.
import { isFrame, parentOf } from '../dom/tree.js';
import { elementOf, targetOf } from './ids.js';
import { hasArea, intersection } from './rects.js';
import { delay, freezeAnimations, openModal, restoreScrollPositions, wasScrolled } from './state.js';
import { allElements, styleOf } from './tree.js';
import {
  clipsOf,
  isViewportScroller,
  isVisible,
  paddingRectOf,
  rectOf,
  toViewport,
  viewportRect,
  visiblePart,
} from './visibility.js';

/** @import { Api, Geometry, Rect } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

/** Screenfuls overlap, so that each line of text is whole in one of them. */
const SCREENFUL_OVERLAP = 100;
const SMALLEST_SCROLL_CONTAINER = 20;

/** The screenful that shows now. `maxVisibleHeight` is the most of this frame that its ancestors can show at once. */
export const screenful = {
  maxVisibleHeight: Infinity,
  geometry: /** @type {Geometry | null} */ (null),
  scrollContainer: /** @type {AnyElement | null} */ (null),
  hasMoreBelow: false,
};

/** @type {Api['setGeometry']} */
export function setGeometry({ geometry }) {
  screenful.geometry = geometry;
}

/** The part of the document that a screenshot shows now. */
export function screenshotRect() {
  return intersection(viewportRect(), screenful.geometry?.visible ?? viewportRect());
}

/** @param {AnyElement | null} scrollContainer Null stands for the page. */
function scrollerOf(scrollContainer) {
  const inner = scrollContainer ? scrollContainer.contentDocument : document;
  return /** @type {AnyElement} */ (inner?.scrollingElement ?? scrollContainer ?? document.documentElement);
}

/** @param {AnyElement} element */
function isScrollContainer(element) {
  const { scrollHeight, clientHeight } = scrollerOf(element);
  if (
    scrollHeight <= clientHeight + 1 ||
    clientHeight < SMALLEST_SCROLL_CONTAINER ||
    element.matches('textarea, select')
  )
    return false;
  const scrolls = isFrame(element)
    ? element.getAttribute('scrolling') !== 'no'
    : /auto|scroll/.test(styleOf(element).overflowY);
  return scrolls && !isViewportScroller(element) && isVisible(element);
}

/** @param {AnyElement | null} scrollContainer */
function scrollRangeOf(scrollContainer) {
  const scroller = scrollerOf(scrollContainer);
  const height = Math.max(
    SMALLEST_SCROLL_CONTAINER,
    Math.min(scroller.clientHeight, innerHeight, screenful.maxVisibleHeight),
  );
  const step = Math.max(height - SCREENFUL_OVERLAP, height / 2);
  // A reversed column starts at its end, and its scroll offsets are negative.
  const start =
    scrollContainer && styleOf(scrollContainer).flexDirection === 'column-reverse'
      ? scroller.clientHeight - scroller.scrollHeight
      : 0;
  // The top of a scroll container has shown in the page's own screenfuls.
  const skipped = scrollContainer && !start && !wasScrolled(scroller) ? 1 : 0;
  const count = Math.ceil(Math.max(0, scroller.scrollHeight - height - 1) / step) + 1 - skipped;
  return {
    scrollContainer,
    scroller,
    height,
    count,
    topOf: (/** @type {number} */ index) => start + (index + skipped) * step,
  };
}

/**
 * Scrolls an element's ancestors, to put a part of it in the middle of the viewport.
 * @param {AnyElement} element
 * @param {() => Rect} partNow
 */
export function centreInViewport(element, partNow) {
  const parent = parentOf(element);
  const scrollContainers = (parent ? clipsOf(parent) : []).filter((clip) => clip.scrollsX || clip.scrollsY);
  for (const { element: scrollContainer, rect } of [...scrollContainers, { element: null, rect: viewportRect() }]) {
    const part = partNow();
    const left = part.left < rect.left || part.right > rect.right ? part.left - rect.left : 0;
    scrollerOf(scrollContainer).scrollBy({
      left,
      top: (part.top + part.bottom - rect.top - rect.bottom) / 2,
      behavior: 'instant',
    });
  }
}

/** @type {Api['scrollToScreenful']} */
export async function scrollToScreenful({ index }) {
  const before = scrollY;
  if (!index) restoreScrollPositions();
  const scrollRanges = [null, ...allElements(openModal() ?? undefined).filter(isScrollContainer)].map(scrollRangeOf);
  const count = scrollRanges.reduce((sum, scrollRange) => sum + scrollRange.count, 0);
  let rest = Math.min(index, count - 1);
  const scrollRange = scrollRanges.find((each) => (rest -= each.count) < 0) ?? scrollRanges[0];
  const { scrollContainer, scroller, height } = scrollRange;
  const top = scrollRange.topOf(rest + scrollRange.count);
  scroller.scrollTo({ left: 0, top, behavior: 'instant' });
  const partNow = () => {
    const rect = scrollContainer ? paddingRectOf(scrollContainer) : viewportRect();
    const from = Math.min(rect.top + top - scroller.scrollTop, rect.bottom - height);
    return { ...rect, top: from, bottom: from + height };
  };
  if (scrollContainer) centreInViewport(scrollContainer, partNow);
  Object.assign(screenful, { scrollContainer, hasMoreBelow: !scrollContainer && rest < -1 });
  // Lazy images and scroll effects start within the next animation frames.
  if (scrollContainer || scrollY !== before) await delay(40);
  freezeAnimations();
  return { count, scrollTop: scrollContainer || window !== window.top ? null : scroller.scrollTop, rect: partNow() };
}

/** @type {Api['visibleRects']} */
export function visibleRects({ ids }) {
  const view = screenshotRect();
  return ids.map((id) => {
    const [target, element] = [targetOf(id), elementOf(id)];
    if (!element?.isConnected) return null;
    const isText = target !== element;
    const rect = isText ? toViewport(target.getBoundingClientRect(), element) : rectOf(element);
    const part = intersection(visiblePart(rect, isText ? element : parentOf(element)), view);
    const isCut = screenful.hasMoreBelow && rect.bottom > view.bottom && rect.top > view.bottom - SCREENFUL_OVERLAP;
    return hasArea(part) ? { rect: part, isCut } : null;
  });
}
