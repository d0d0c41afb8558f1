// Which table row or list item `in row` means.
import { fold } from '../dom/text.js';
import { closest, innermost, isWithin, parentOf } from '../dom/tree.js';
import { mayShow, textOf } from './text.js';

const TABLE_ROWS = 'tr, [role=row]';
const LIST_ITEMS = 'li, [role=listitem]';
/** Part of a word, in the scripts that put spaces between words. */
const LETTER =
  '(?:(?![\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}])[\\p{L}\\p{M}\\p{N}])';

/**
 * Bob is not Bobby, Ann is not Ann-Marie, 12 is not 12.50, and ann@x.org is not jo.ann@x.org.
 * @param {string} wanted
 */
function asWholeWords(wanted) {
  const escaped = wanted.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  /** @type {(edge: string) => [joint: string, goesOn: string]} */
  const bondAt = (edge) => {
    if (/\w[.@]\w/.test(wanted) && /\p{L}/u.test(wanted)) return ['[.@_+-]', LETTER];
    if (!/\d/.test(edge)) return ['-', '\\p{L}'];
    // Beside a time or an amount, a dash starts a range.
    return [/^\d+$/.test(wanted) ? '[.,:/-]' : '[.,:/]', '\\d'];
  };
  const [before, after] = [bondAt(wanted[0]).reverse().join(''), bondAt(wanted.slice(-1)).join('')];
  return new RegExp(`(?<!${LETTER}|${before})${escaped}(?!${LETTER}|${after})`, 'u');
}

/**
 * Rows that show the text as a whole cell or, if there are none, as whole words.
 * @param {Element[]} pool
 * @param {string} wanted
 * @param {string} kinds
 */
export function rowsShowing(pool, wanted, kinds = `${TABLE_ROWS}, ${LIST_ITEMS}`) {
  const words = asWholeWords(wanted);
  /** @type {Element[]} */
  const exact = [];
  const loose = pool.filter((row) => {
    if (!row.matches(kinds) || !mayShow(row, wanted)) return false;
    /** @type {string[]} */
    const parts = [];
    textOf(row, { values: true, visit: (_, wording) => parts.push(...wording.map(fold)) });
    if (parts.includes(wanted)) exact.push(row);
    return parts.some((text) => words.test(text));
  });
  return innermost(exact.length ? exact : loose);
}

/**
 * As `rowsShowing`, but a list with no such control, such as a menu or the tags in a cell, gives way to a table of records.
 * @param {Element[]} pool
 * @param {string} wanted
 * @param {() => Element[]} findControls What the row is to hold, wherever it is.
 */
export function rowsFor(pool, wanted, findControls) {
  const rows = rowsShowing(pool, wanted);
  if (!rows.length || rows.some((row) => row.matches(TABLE_ROWS))) return rows;
  const controls = findControls();
  const lists = [...new Set(rows.map((item) => parentOf(item) ?? item))];
  if (lists.some((list) => controls.some((control) => isWithin(control, list)))) return rows;
  const holders = controls.map((control) => closest(control, (up) => up.matches(TABLE_ROWS)));
  // A table that only lays the page out has no headers, and no rows that are alike.
  const isRecord = (/** @type {Element} */ row) =>
    !!row.closest('table, [role=table], [role$=grid]')?.querySelector('th, [role=columnheader]') ||
    holders.some((other) => other && other !== row && parentOf(other) === parentOf(row));
  const records = rowsShowing(pool, wanted, TABLE_ROWS).filter(isRecord);
  return records.length ? records : rows;
}
