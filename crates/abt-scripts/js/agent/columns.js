// The cells of a row that a column's header names.
import { closest, elementsIn } from '../dom/tree.js';
import { rectOf } from './looks.js';
import { CELLS, HEADERS, TABLES } from './roles.js';
import { spellingsOf } from './text.js';

/**
 * Sortable headers add an arrow.
 * @param {string[]} spellings
 * @param {string} wanted
 */
export function isHeaderOf(spellings, wanted) {
  return spellings.some((text) => text.replace(/^[ ▲▼△▽↑↓↕⇅]+|[ :*▲▼△▽↑↓↕⇅]+$/g, '') === wanted);
}

/**
 * The headers that stand over a cell. They may be in a table of their own.
 * @param {Element} cell
 */
export function headersOver(cell) {
  const table = closest(cell, (up) => up.matches(TABLES));
  let holder = table;
  for (let level = 0; holder && level < 2 && !holder.querySelector(HEADERS); level++) holder = holder.parentElement;
  const { left, width, top } = rectOf(cell);
  const isOver = (/** @type {Element} */ header) => {
    const rect = rectOf(header);
    // A pinned column lies over those that scroll.
    if (header.ariaColIndex && cell.ariaColIndex && header.matches(':not([aria-colspan])'))
      return Math.abs(rect.left - left) < 3;
    return rect.left <= left + width / 2 && rect.right >= left + width / 2 && rect.top !== top;
  };
  const headers = holder?.shadowRoot ? elementsIn(holder) : [...(holder?.querySelectorAll(HEADERS) ?? [])];
  return headers.filter((header) => header.matches(`:is(${HEADERS}):not([scope=row])`) && isOver(header));
}

/**
 * @param {Element[]} pool What is in the row.
 * @param {string} wanted
 */
export function cellsUnder(pool, wanted) {
  const isUnder = (/** @type {Element} */ cell) =>
    headersOver(cell).some((header) => isHeaderOf(spellingsOf(header), wanted));
  return pool.filter((element) => element.matches(CELLS) && isUnder(element));
}
