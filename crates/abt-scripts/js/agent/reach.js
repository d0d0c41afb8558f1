// Finding a point at which the pointer reaches a control.
import { closest, isWithin, parentOf, shadowRootOf } from '../dom/tree.js';
import { describe } from './names.js';
import { blocked } from './outcome.js';
import { nextFrame } from './pause.js';
import { PRESSABLE } from './roles.js';
import { standInFor, surfacesOf } from './surfaces.js';
import { boxOf, forgetLayout } from './visible.js';

/** @import { Outcome, Point } from './messages.js' */
/** @typedef {Extract<Outcome, { is: 'aimed' | 'blocked' }>} Reach */

/** @param {Point} point */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/**
 * The small mark that a page draws over its checkbox or radio button.
 * @param {Element} hit
 * @param {Element} target
 */
function isMarkOf(hit, target) {
  if (!target.matches('input:is([type=checkbox], [type=radio])') || hit.textContent?.trim()) return false;
  const { width, height } = hit.getBoundingClientRect();
  return width <= 100 && height <= 50 && isWithin(hit, target.nextElementSibling ?? target);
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
  if (taker ? isWithin(target, taker) : isMarkOf(hit, target)) return true;
  // Text that is slotted into a component's button is hit as the component.
  return !!shadowRootOf(hit) && isWithin(target, hit) && !!target.querySelector('slot');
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
    const shares = [
      [0.5, 0.5],
      [0.1, 0.5],
      [0.9, 0.5],
      [0.5, 0.2],
      [0.5, 0.8],
    ];
    return shares.map(([x, y]) => ({ x: Math.floor(left + width * x), y: Math.floor(top + height * y) }));
  });
}

/**
 * The middle of an area of an image map, then that of each corner's triangle, for a shape with a hollow.
 * @param {Element} area
 * @param {Element} image
 * @returns {Point[]}
 */
function pointsInArea(area, image) {
  const { left, top } = image.getBoundingClientRect();
  const numbers =
    area
      .getAttribute('coords')
      ?.match(/-?[\d.]+/g)
      ?.map(Number) ?? [];
  const corners = Array.from({ length: numbers.length >> 1 }, (_, at) => ({
    x: left + numbers[2 * at],
    y: top + numbers[2 * at + 1],
  }));
  const middleOf = (/** @type {Point[]} */ points) => ({
    x: Math.floor(points.reduce((sum, { x }) => sum + x, 0) / points.length),
    y: Math.floor(points.reduce((sum, { y }) => sum + y, 0) / points.length),
  });
  return corners.length
    ? [corners, ...corners.map((_, at) => corners.slice(at, at + 3))].map(middleOf)
    : pointsOn(image);
}

/**
 * @param {Element | null} hit
 * @param {Element} target
 */
function obstacle(hit, target) {
  if (!hit) return blocked('is outside the window, and scrolling does not bring it in');
  if (getComputedStyle(target).pointerEvents === 'none' || target.closest('[inert]')) {
    return blocked('does not respond to the mouse');
  }
  const cover = layerOver(target, hit) ?? hit;
  // A toast stays for as long as the mouse rests on it.
  const corners = [1, innerHeight - 2].flatMap((y) => [1, innerWidth - 20].map((x) => ({ x, y })));
  const away = cover.matches(':hover') ? corners.find((corner) => !isWithin(elementAt(corner), cover)) : null;
  return blocked(`is covered by ${describe(cover)}`, away);
}

/**
 * The dialog, banner or header that `hit` belongs to and `target` does not.
 * @param {Element} target
 * @param {Element | null} hit
 */
function layerOver(target, hit) {
  const layer = closest(hit, (up) => /fixed|sticky/.test(boxOf(up).position));
  return layer && !isWithin(target, layer) ? layer : null;
}

/**
 * As `reach`, for a file field. Pages cover those with their own buttons, so only a layer over most of the page is in the way.
 * @param {Element} field
 */
export function obstacleToChoosing(field) {
  const [surface] = surfacesOf(field);
  const way = surface && reach(field);
  const isVeiled = (/** @type {Point} */ point) =>
    Number(layerOver(field, elementAt(point))?.clientHeight) > innerHeight / 2;
  return way && way.is === 'blocked' && pointsOn(surface).some(isVeiled) ? way : null;
}

/** @type {(ScrollLogicalPosition | null)[]} */
const ALIGNMENTS = [null, 'center', 'end', 'start'];

/**
 * Scrolls only if it must, and then until the control is clear of fixed headers and footers.
 * @param {Element} target
 * @returns {Reach}
 */
export function reach(target) {
  return reachAligned(target, ALIGNMENTS);
}

/**
 * A page hears of scrolling only with its next frame. Were that after the click, it would close the menu that the
 * click has opened.
 * @param {Element} target
 * @returns {Promise<boolean>} Whether it had to scroll, after which the page may have drawn the control anew.
 */
export async function scrollIntoReach(target) {
  if (reachAligned(target, [null]).is === 'aimed' || reach(target).is === 'blocked') return false;
  await nextFrame();
  forgetLayout();
  return true;
}

/**
 * @param {Element} target
 * @param {typeof ALIGNMENTS} alignments
 * @returns {Reach}
 */
function reachAligned(target, alignments) {
  /** @type {Element | null} */
  let inTheWay = null;
  const surfaces = surfacesOf(target);
  for (const block of alignments) {
    for (const surface of surfaces) {
      if (block) surface.scrollIntoView({ block, inline: block, behavior: 'instant' });
      const isArea = target.localName === 'area';
      const points = isArea ? pointsInArea(target, surface) : pointsOn(surface);
      for (const point of points) {
        const hit = elementAt(point);
        if (lands(hit, target)) return { is: 'aimed', point };
        if (block) inTheWay ??= hit;
      }
      // Firefox names the image, and tells the area only as it is clicked.
      if (isArea && points.length && elementAt(points[0]) === surface) return { is: 'aimed', point: points[0] };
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
  return lands(elementAt(point), target)
    ? { is: 'aimed', point }
    : blocked(`cannot be reached at ${offset.x}, ${offset.y}`);
}

/**
 * Turns a point inside a frame into a point of this document, at which nothing covers the frame.
 * @param {Element} frame
 * @param {Point} inner
 * @returns {Promise<Reach>}
 */
export async function reachThrough(frame, inner) {
  const style = getComputedStyle(frame);
  const outer = () => {
    const rect = frame.getBoundingClientRect();
    const scale = rect.width / /** @type {HTMLElement} */ (frame).offsetWidth;
    return {
      x: Math.round(rect.left + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * scale),
      y: Math.round(rect.top + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * scale),
    };
  };
  const isInView = elementAt(outer()) === frame;
  for (let up = parentOf(frame); up && elementAt(outer()) !== frame; up = parentOf(up)) {
    const { x, y } = outer();
    const isPage = up === document.documentElement;
    const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : up.getBoundingClientRect();
    const [left, top] = [x - view.left - view.width / 2, y - view.top - view.height / 2];
    if (isPage || boxOf(up).scrolls) (isPage ? window : up).scrollBy({ left, top, behavior: 'instant' });
  }
  // The page around the frame must hear of the scrolling, as in `scrollIntoReach`.
  if (!isInView) await nextFrame();
  const hit = elementAt(outer());
  return hit === frame ? { is: 'aimed', point: outer() } : obstacle(hit, frame);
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
