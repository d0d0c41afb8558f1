// The rows that this document has recorded. Each is sent at once, since the page may be gone a moment later, and is
// amended or taken back when it turns out to be part of something else.
import { agent } from './agent.js';
import { report, warn } from './host.js';

/** @import { Cell, Naming, Row } from './messages.js' */
/** @typedef {{ id: string, row: Row }} Entry */
/** @typedef {string | Cell | Naming} Argument */

/** @type {Entry[]} */
let entries = [];
let count = 0;

/**
 * @param {string} word
 * @param {Argument[]} cells
 * @returns {Row}
 */
export function rowOf(word, ...cells) {
  /** @type {(cell: Argument) => Cell} */
  const cellOf = (cell) =>
    typeof cell === 'string' ? { is: 'text', text: cell } : 'is' in cell ? cell : { is: 'control', naming: cell };
  return { word, cells: cells.map(cellOf) };
}

/** @param {Row} row */
export function put(row) {
  const entry = { id: `${agent.DOCUMENT_ID}.${++count}`, row };
  entries.push(entry);
  report({ is: 'put', ...entry });
  return entry;
}

/**
 * @param {Entry} entry
 * @param {Row} row
 */
export function amend(entry, row) {
  if (JSON.stringify(entry.row) === JSON.stringify(row)) return entry;
  entry.row = row;
  report({ is: 'put', ...entry });
  return entry;
}

/** @param {Entry | null | undefined} entry */
export function retract(entry) {
  if (!entry || !entries.includes(entry)) return;
  entries = entries.filter((other) => other !== entry);
  report({ is: 'retract', id: entry.id });
}

/**
 * Makes several rows one, in the place of the last.
 * @param {Entry[]} parts
 * @param {Row} row
 */
export function collapse(parts, row) {
  const last = parts.at(-1);
  parts.slice(0, -1).forEach(retract);
  return last ? amend(last, row) : put(row);
}

export function lastEntry() {
  return entries.at(-1) ?? null;
}

/** Gives a function that tells the rows that have come since. */
export function mark() {
  const earlier = new Set(entries);
  return () => entries.filter((entry) => !earlier.has(entry));
}

/** No row so far is changed any more. */
export function closeRows() {
  entries = [];
}

/**
 * @param {string} what
 * @param {Element} element
 */
export function warnOfUnnamed(what, element) {
  warn(`${what} has no row, because no name finds that ${agent.kindOf(element)}.`);
}
