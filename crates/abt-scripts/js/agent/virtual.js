// Tells a virtual list, which draws only the rows in view, by the blank space in which the others would be.
import { closest, elementsIn } from '../dom/tree.js';
import { CELLS, TABLES } from './roles.js';
import { boxOf } from './visible.js';

/** In pixels. Smaller gaps are margins. */
const LEAST_BLANK = 100;
/** More than any list draws at once. */
const MOST_DRAWN = 6000;

/** @param {Element} scroller */
export function viewOf(scroller) {
  return scroller === document.scrollingElement
    ? new DOMRect(0, 0, innerWidth, innerHeight)
    : scroller.getBoundingClientRect();
}

/**
 * The stretches in which a scroller has nothing drawn, in pixels from the top of its view.
 * @param {Element} scroller
 */
function blanksIn(scroller) {
  if (scroller.getElementsByTagName('*').length > MOST_DRAWN) return [];
  const { top } = viewOf(scroller);
  const isDrawn = (/** @type {Element} */ part) =>
    part.matches('img, svg, canvas, video, iframe, input, textarea, select') ||
    [...part.childNodes].some((node) => node instanceof Text && node.data.trim());
  const rects = elementsIn(scroller)
    .filter(isDrawn)
    .map((part) => part.getBoundingClientRect())
    .filter(({ height }) => height > 0);
  const end = scroller.scrollHeight - scroller.scrollTop;
  const stretches = [
    ...rects.map((rect) => [rect.top - top, rect.bottom - top]).sort((a, b) => a[0] - b[0]),
    [end, end],
  ];
  const blanks = [];
  let reached = -scroller.scrollTop;
  for (const [from, to] of stretches) {
    if (from - reached > LEAST_BLANK) blanks.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  return blanks;
}

/**
 * Where the drawn rows of a virtual list begin and end, in pixels from the top of its view. Null for any other scroller.
 * @param {Element} scroller
 */
export function drawnPartOf(scroller) {
  const { clientHeight, scrollHeight, scrollTop } = scroller;
  const blanks = blanksIn(scroller);
  if (!blanks.some(({ from, to }) => to - from > clientHeight)) return null;
  const from = blanks.findLast(({ from }) => from < 0)?.to ?? -scrollTop;
  const to = blanks.find((blank) => blank.from > from)?.from ?? scrollHeight - scrollTop;
  return from < clientHeight / 2 && to > clientHeight / 2 ? { from, to } : null;
}

/**
 * It shows nothing yet, or the same word for each row, such as "Loading".
 * @param {Element} scroller
 */
export function isViewBlank(scroller) {
  const { clientHeight } = scroller;
  const lines =
    scroller instanceof HTMLElement && scroller !== document.scrollingElement
      ? scroller.innerText
          .trim()
          .split(/\s*\n\s*/)
          .slice(-6)
      : [];
  if (lines.length > 2 && new Set(lines).size === 1 && /\.\.\.|…|load/i.test(lines[0])) return true;
  const hasRoom = (/** @type {{ from: number, to: number }} */ { from, to }) =>
    Math.min(to, clientHeight) - Math.max(from, 0) > Math.max(clientHeight / 2, LEAST_BLANK);
  return scroller !== document.scrollingElement && blanksIn(scroller).some(hasRoom);
}

/**
 * What scrolls an element up and down.
 * @param {Element} element
 */
export function scrollerAround(element) {
  const scrolls = (/** @type {Element} */ up) =>
    up !== element &&
    !up.matches('body, html') &&
    up.scrollHeight > up.clientHeight + 1 &&
    (boxOf(up).scrolls || boxOf(up).scrollsByScript);
  return closest(element, scrolls) ?? document.scrollingElement ?? document.documentElement;
}

/**
 * Whether there is room for more of these rows than are drawn.
 * @param {Element[]} rows From top to bottom.
 * @param {Element} list What holds them all.
 */
export function hasUndrawnRows(rows, list) {
  if (!rows.length) return false;
  const scroller = scrollerAround(rows[rows.length - 1]);
  if (scroller.scrollHeight <= scroller.clientHeight + 1) return false;
  const rects = rows.filter((row) => scroller.contains(row)).map((row) => row.getBoundingClientRect());
  if (!rects.length) return false;
  const top = viewOf(scroller).top - scroller.scrollTop;
  const room = list.contains(scroller) ? scroller.scrollHeight : list.getBoundingClientRect().height;
  const tops = new Map(rects.map((rect) => [Math.round(rect.top - top), rect.height]));
  const filled = [...tops.values()].reduce((sum, height) => sum + height, 0);
  const pitch = filled / tops.size;
  const spaced = Math.min(rects[rects.length - 1].bottom - rects[0].top, filled * 1.5);
  return room - Math.max(filled, spaced) > 1.5 * pitch + (list.contains(scroller) ? 0 : LEAST_BLANK);
}

/**
 * What scrolls a grid sideways, if it draws only the columns in view.
 * @param {Element} scroller
 */
export function sidewaysScrollerOf(scroller) {
  const grid =
    scroller === document.scrollingElement ? null : (scroller.closest(TABLES) ?? scroller.querySelector(TABLES));
  const cell = [...(grid?.querySelectorAll(CELLS) ?? [])].findLast((each) => !each.matches('th, [role=columnheader]'));
  const row = cell?.closest('[role=row]');
  if (!grid || !cell || !row) return null;
  const count = Number(grid.ariaColCount);
  const columns = new Set([...grid.querySelectorAll('[aria-colindex]')].map(({ ariaColIndex }) => ariaColIndex));
  if (!(count > columns.size)) return null;
  const scrolls = (/** @type {Element} */ part) =>
    part.scrollWidth > part.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(part).overflowX);
  return [scroller, ...elementsIn(scroller)].find((part) => scrolls(part) && part.querySelector(CELLS)) ?? null;
}
