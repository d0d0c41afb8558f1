// Where elements are in the viewport, and whether they can be seen.
import { isElement, parentOf } from '../dom/tree.js';
import { hasArea, intersection, translate } from './rects.js';
import { childrenAcrossFrames, frameOf, inclusiveAncestors, styleOf } from './tree.js';

/** @import { Rect } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

/**
 * A side that does not clip is infinite.
 * @typedef {{ element: AnyElement, rect: Rect, scrollsX: boolean, scrollsY: boolean }} Clip
 */

/**
 * @param {Rect} rect As the node's own document measures it.
 * @param {Node} node
 * @returns {Rect}
 */
export function toViewport(rect, node) {
  const frame = frameOf(node);
  const origin = frame ? paddingRectOf(frame) : { left: 0, top: 0 };
  return translate(rect, origin.left, origin.top);
}

/** @param {Element} element */
export function rectOf(element) {
  return toViewport(element.getBoundingClientRect(), element);
}

/**
 * Inside its borders and scroll bars: the padding box.
 * @param {AnyElement} element
 * @returns {Rect}
 */
export function paddingRectOf(element) {
  const outer = rectOf(element);
  const zoom = element.offsetWidth ? (outer.right - outer.left) / element.offsetWidth : 1;
  const [left, top] = [outer.left + element.clientLeft * zoom, outer.top + element.clientTop * zoom];
  return { left, top, right: left + element.clientWidth * zoom, bottom: top + element.clientHeight * zoom };
}

/** @returns {Rect} */
export function viewportRect() {
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  return { left: 0, top: 0, right: Math.min(clientWidth, innerWidth), bottom: Math.min(clientHeight, innerHeight) };
}

/**
 * The overflow of the root, or else that of the body, propagates to the viewport.
 * @param {AnyElement} element
 */
export function isViewportScroller(element) {
  const { body, documentElement } = element.ownerDocument;
  return element === documentElement || (element === body && styleOf(documentElement).overflow === 'visible');
}

/**
 * Whatever cuts off the content of an element, the element itself included.
 * @param {Element} start
 */
export function clipsOf(start) {
  /** @type {Clip[]} */
  const clips = [];
  let position = 'static';
  for (const element of inclusiveAncestors(start)) {
    const style = styleOf(element);
    if (element !== start && element.contentDocument) {
      const scrolls = element.getAttribute('scrolling') !== 'no';
      clips.push({ element, rect: paddingRectOf(element), scrollsX: scrolls, scrollsY: scrolls });
      position = style.position;
      continue;
    }
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && style.transform === 'none') continue;
    position = element.matches(':modal, :popover-open') ? 'fixed' : style.position;
    if (
      style.overflow === 'visible' ||
      /^(inline|contents|table-row)/.test(style.display.replace('inline-', '')) ||
      isViewportScroller(element)
    )
      continue;
    const rect = paddingRectOf(element);
    if (style.overflowX === 'visible') Object.assign(rect, { left: -Infinity, right: Infinity });
    if (style.overflowY === 'visible') Object.assign(rect, { top: -Infinity, bottom: Infinity });
    clips.push({
      element,
      rect,
      scrollsX: /auto|scroll/.test(style.overflowX),
      scrollsY: /auto|scroll/.test(style.overflowY),
    });
  }
  return clips;
}

/**
 * The part of a box inside an element that is in the viewport now.
 * @param {Rect} rect
 * @param {Element | null} container
 */
export function visiblePart(rect, container) {
  return (container ? clipsOf(container) : []).reduce(
    (part, clip) => intersection(part, clip.rect),
    intersection(rect, viewportRect()),
  );
}

/**
 * Laid out, and neither transparent nor clipped to nothing, as text for screen readers only is.
 * @param {Element} element
 * @returns {boolean}
 */
export function isRendered(element) {
  const [parent, frame] = [parentOf(element), frameOf(element)];
  if (styleOf(element).display === 'contents') return !!parent && isRendered(parent);
  if (!element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })) return false;
  const masked = inclusiveAncestors(element).some((each) => {
    const style = styleOf(each);
    const clipped =
      /absolute|fixed/.test(style.position) && /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'));
    return clipped || /^inset\((50|100)%\)$/.test(style.clipPath);
  });
  return !masked && (!frame || isRendered(frame));
}

/**
 * Whether a box inside an element can be seen, if need be after scrolling.
 * @param {Rect} rect
 * @param {AnyElement} container
 */
export function canBeSeen(rect, container) {
  for (const clip of clipsOf(container)) {
    if (clip.scrollsX) rect = { ...rect, left: clip.rect.left, right: clip.rect.left + rect.right - rect.left };
    if (clip.scrollsY) rect = { ...rect, top: clip.rect.top, bottom: clip.rect.top + rect.bottom - rect.top };
    rect = intersection(rect, clip.rect);
    if (!hasArea(rect)) return false;
  }
  const page = document.scrollingElement ?? document.documentElement;
  const left = (styleOf(page).direction === 'rtl' ? page.clientWidth - page.scrollWidth : 0) - scrollX;
  const whole = {
    left,
    top: -scrollY,
    right: left + page.scrollWidth,
    bottom: Math.max(page.scrollHeight, innerHeight) - scrollY,
  };
  const isFixed = inclusiveAncestors(container).some((each) => styleOf(each).position === 'fixed');
  return hasArea(intersection(rect, isFixed ? viewportRect() : whole));
}

/**
 * An element with no area of its own still shows what overflows it.
 * @param {AnyElement} element
 * @returns {boolean}
 */
export function isVisible(element) {
  if (!isRendered(element)) return false;
  if (hasArea(rectOf(element))) return canBeSeen(rectOf(element), element);
  return childrenAcrossFrames(element).some(
    (child) => isElement(child) && isVisible(/** @type {AnyElement} */ (child)),
  );
}
