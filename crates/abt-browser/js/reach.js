// Finding a point at which the pointer reaches a control.
import { PRESSABLE } from './kinds.js';
import { describe } from './names.js';
import { closest, isWithin, parentOf } from './tree.js';
import { boxOf, standInFor, surfacesOf } from './visible.js';

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ point: Point } | { blocked: string }} Reach */

/** @param {Point} point */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/**
 * Whether a press on `hit` operates `target`.
 * @param {Element | null} hit
 * @param {Element} target
 */
export function lands(hit, target) {
  if (!hit) return false;
  if (isWithin(hit, standInFor(target) ?? target)) return true;
  // A link inside a label takes the click for itself.
  const taker = closest(hit, (up) => up.matches(`label, ${PRESSABLE}`));
  if (taker instanceof HTMLLabelElement) return taker.control === target;
  if (taker && isWithin(target, taker)) return true;
  // Text that is slotted into a component's button is hit as the component.
  return !!hit.shadowRoot && isWithin(target, hit) && !!target.querySelector('slot');
}

/**
 * The middle of each part of an element that is in view, then points towards its edges.
 * @param {Element} element
 * @returns {Point[]}
 */
function pointsOn(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  const hasArea = (/** @type {DOMRect} */ rect) => rect.width > 0 && rect.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  const rects = own.length ? own : [...range.getClientRects()].filter(hasArea);
  return rects.slice(0, 4).flatMap((rect) => {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
    if (width < 1 || height < 1) return [];
    const shares = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.2], [0.5, 0.8]];
    return shares.map(([x, y]) => ({ x: Math.floor(left + width * x), y: Math.floor(top + height * y) }));
  });
}

/**
 * @param {Element | null} hit
 * @param {Element} target
 */
function obstacle(hit, target) {
  if (!hit) return { blocked: 'is outside the window, and scrolling does not bring it in' };
  if (getComputedStyle(target).pointerEvents === 'none' || target.closest('[inert]')) {
    return { blocked: 'does not respond to the mouse' };
  }
  const layer = closest(hit, (up) => /fixed|sticky/.test(boxOf(up).position));
  return { blocked: `is covered by ${describe(layer && !isWithin(target, layer) ? layer : hit)}` };
}

/** @type {(ScrollLogicalPosition | null)[]} */
const ALIGNMENTS = [null, 'center', 'end', 'start'];

/**
 * Scrolls only if it must, and then until the control is clear of fixed headers and footers.
 * @param {Element} target
 * @returns {Reach}
 */
export function reach(target) {
  /** @type {Element | null} */
  let inTheWay = null;
  const surfaces = surfacesOf(target);
  for (const block of ALIGNMENTS) {
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: block, behavior: 'instant' });
      for (const point of pointsOn(surface)) {
        const hit = elementAt(point);
        if (lands(hit, target)) return { point };
        if (block) inTheWay ??= hit;
      }
    }
  }
  return obstacle(inTheWay, target);
}

/**
 * As `reach`, for one point of a control that is in view.
 * @param {Element} target
 * @param {Point} offset From its top left corner.
 * @returns {Reach}
 */
export function reachAt(target, offset) {
  const { left, top } = target.getBoundingClientRect();
  const point = { x: Math.ceil(left + offset.x), y: Math.ceil(top + offset.y) };
  return lands(elementAt(point), target) ? { point } : { blocked: `cannot be reached at ${offset.x}, ${offset.y}` };
}

/**
 * Turns a point inside a frame into a point of this document, at which nothing covers the frame.
 * @param {Element} frame
 * @param {Point} inner
 * @returns {Reach}
 */
export function reachThrough(frame, inner) {
  const style = getComputedStyle(frame);
  const outer = () => {
    const rect = frame.getBoundingClientRect();
    const scale = rect.width / /** @type {HTMLElement} */ (frame).offsetWidth;
    return {
      x: Math.round(rect.left + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * scale),
      y: Math.round(rect.top + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * scale),
    };
  };
  for (let up = parentOf(frame); up && elementAt(outer()) !== frame; up = parentOf(up)) {
    const { x, y } = outer();
    const isPage = up === document.documentElement;
    const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : up.getBoundingClientRect();
    const [left, top] = [x - view.left - view.width / 2, y - view.top - view.height / 2];
    if (isPage || boxOf(up).scrolls) (isPage ? window : up).scrollBy({ left, top, behavior: 'instant' });
  }
  const hit = elementAt(outer());
  return hit === frame ? { point: outer() } : obstacle(hit, frame);
}

/**
 * @param {Element} target
 * @param {Point} point
 */
export function isUnder(target, { x, y }) {
  return surfacesOf(target).some((surface) => {
    const rect = surface.getBoundingClientRect();
    return x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom;
  });
}
