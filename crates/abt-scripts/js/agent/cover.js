// Whether an opaque sheet, such as an error page, lies over an element. A dialog's veil does not hide what is under it.
import { blocksIn, closest, isWithin, parentOf } from '../dom/tree.js';
import { elementAt } from './reach.js';
import { alphaOf, boxOf, isShown } from './visible.js';

/** Of the window. A dialog or a menu is smaller. */
const LEAST_SHARE = 0.5;
const OPAQUE = 0.97;

/** @param {Element} element */
function isSheet(element) {
  if (!/fixed|absolute/.test(boxOf(element).position)) return false;
  const { width, height } = element.getBoundingClientRect();
  if (width * height < innerWidth * innerHeight * LEAST_SHARE || !isShown(element)) return false;
  const isFaint = (/** @type {Element} */ part) => Number(getComputedStyle(part).opacity) < OPAQUE;
  const isPainted = (/** @type {Element} */ part) => {
    const place = part.getBoundingClientRect();
    if (place.width < width - 2 || place.height < height - 2 || isFaint(part)) return false;
    const inner = part instanceof HTMLIFrameElement ? [part.contentDocument?.body ?? []].flat() : [];
    return (
      [part, ...inner].some((each) => alphaOf(getComputedStyle(each).backgroundColor) >= OPAQUE) ||
      blocksIn(part).some(isPainted)
    );
  };
  return isPainted(element) && !closest(element, isFaint);
}

/**
 * @param {Element} element It is in view.
 * @param {Element} sheet
 */
function liesUnder(element, sheet) {
  const [place, over] = [element.getBoundingClientRect(), sheet.getBoundingClientRect()];
  const [left, top] = [Math.max(place.left, 0), Math.max(place.top, 0)];
  const [right, bottom] = [Math.min(place.right, innerWidth - 20), Math.min(place.bottom, innerHeight)];
  if (left < over.left - 1 || top < over.top - 1 || right > over.right + 1 || bottom > over.bottom + 1) return false;
  // The hit test passes over what ignores the mouse, whether it is on top or not.
  if (getComputedStyle(element).pointerEvents === 'none') return false;
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const stack = root.elementsFromPoint((left + right) / 2, (top + bottom) / 2);
  const isOwn = (/** @type {Element} */ hit) =>
    isWithin(hit, element) || (isWithin(element, hit) && !isWithin(sheet, hit));
  const first = stack.find((hit) => isOwn(hit) || isWithin(hit, sheet));
  return !!first && !isOwn(first);
}

/** What is so large lies under one of a few points of the window. */
function candidates() {
  const points = [
    [2, 2],
    [1, 1],
    [3, 1],
    [1, 3],
    [3, 3],
  ].map(([x, y]) => ({ x: (innerWidth * x) / 4, y: (innerHeight * y) / 4 }));
  const around = new Set();
  for (const point of points) {
    for (const hit of [elementAt(point), ...document.elementsFromPoint(point.x, point.y)]) {
      for (let up = hit; up && !around.has(up); up = parentOf(up)) around.add(up);
    }
  }
  return [...around];
}

/**
 * The sheet that hides the element wherever the page is scrolled to.
 * @param {Element} element
 */
export function sheetOver(element) {
  const sheets = candidates().filter((each) => isSheet(each) && !isWithin(element, each) && !isWithin(each, element));
  if (!sheets.length) return null;
  const scrolled = [];
  for (let up = /** @type {Element | null} */ (element); up; up = up.parentElement) {
    scrolled.push({ part: up, left: up.scrollLeft, top: up.scrollTop });
  }
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom <= 0 || top >= innerHeight) element.scrollIntoView({ block: 'center', behavior: 'instant' });
  const sheet = sheets.find((each) => liesUnder(element, each)) ?? null;
  for (const { part, ...place } of scrolled) part.scrollTo({ ...place, behavior: 'instant' });
  return sheet;
}
