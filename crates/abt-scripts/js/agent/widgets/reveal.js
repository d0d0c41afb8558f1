// Reads what is not in the document until a control is opened or scrolled through.
import { plain } from '../../dom/text.js';
import { beginAction } from '../actions.js';
import { sample } from '../changes.js';
import { isHeaderOf } from '../columns.js';
import { forgetTransients } from '../history.js';
import { isTypable, leavesPage, radiosIn } from '../kinds.js';
import { clickableAround, rectOf } from '../looks.js';
import { Unreadable } from '../outcome.js';
import { itemsOf } from '../read.js';
import { CHOOSERS, OPENERS } from '../roles.js';
import { mayDrawMore, notePlace, scrollTo } from '../scrolling.js';
import { editorOf, standInFor } from '../surfaces.js';
import { asTable, drawnRowsOf, joined, rowsOf } from '../tables.js';
import { textNodesIn } from '../text.js';
import { drawnPartOf, hasUndrawnRows, scrollerAround, sidewaysScrollerOf, viewOf } from '../virtual.js';
import { ask } from '../watcher.js';
import { readEditor } from './editors.js';
import { readOptions } from './lists.js';
import { isAlwaysOpen, namesOfOption } from './options.js';
import { REACTION, settle, timeLeft, waitFor } from './procedure.js';
import { Collection, sweep } from './sweep.js';

/** @import { Cell, Read, Reading } from '../messages.js' */
/** @import { DrawnRow } from '../tables.js' */
/** @import { Procedure } from './procedure.js' */

/** @type {Reading} */
const UNFINISHED = { is: 'unreadable', reason: 'could not be scrolled to its end within the timeout' };

/**
 * The element that a click opens, if this is a list to choose from.
 * @param {Element} element
 */
function openerOf(element) {
  if (element instanceof HTMLSelectElement) return standInFor(element) && element;
  if (isAlwaysOpen(element) || radiosIn(element).length) return null;
  if (
    isTypable(element) ||
    element.matches(`:is(${CHOOSERS}, ${OPENERS}):not([role=listbox], [role=menu], [role=treeitem], ul, ol)`)
  )
    return element;
  const box = clickableAround(element);
  return box &&
    !leavesPage(box) &&
    !box.matches('ul, ol, [role=list], [role=tablist]') &&
    !box.querySelector('li:not([hidden])')?.checkVisibility() &&
    textNodesIn(box).length <= (box.matches('[role=listbox], [role=menu]') ? 10 : 2) &&
    textNodesIn(box).length + Number(!box.matches('[role=listbox]')) > 0
    ? box
    : null;
}

/**
 * Whether scrolling would bring more of these rows.
 * @param {Element[]} rows
 * @param {Element} list
 */
function hasMoreRows(rows, list) {
  const scroller = rows.length ? scrollerAround(rows[rows.length - 1]) : null;
  return !!scroller && mayDrawMore(scroller) && hasUndrawnRows(rows, list);
}

/**
 * @param {DrawnRow[]} rows
 * @param {Cell} cell
 */
function hasCell(rows, { row, column }) {
  const at =
    rows
      .flatMap(({ heading, cells }) =>
        heading ? cells.findIndex((cell) => cell && isHeaderOf(cell.map(plain), column)) : [],
      )
      .find((index) => index >= 0) ?? Number(column) - 1;
  return rows.some(
    ({ heading, cells }) => !heading && cells[at] && cells.some((cell) => cell.map(plain).includes(row)),
  );
}

/** @param {Element} table */
function scrollerOfTable(table) {
  const last = rowsOf(table).at(-1) ?? table;
  const scroller = scrollerAround(last);
  return scroller === document.scrollingElement ? (sidewaysScrollerOf(table) ?? scroller) : scroller;
}

/**
 * @param {Element} element
 * @param {Read} read
 * @param {boolean} counts The check needs all the matches.
 */
export function isConcealed(element, read, counts) {
  switch (read.is) {
    case 'value':
    case 'text':
      return !!editorOf(element);
    case 'items':
      return !!openerOf(element) || hasMoreRows(itemsOf(element), element);
    case 'table': {
      const isPartial =
        hasMoreRows(rowsOf(element), element) || (!read.onlyRows && !!sidewaysScrollerOf(scrollerOfTable(element)));
      return isPartial && !(read.cell && hasCell(drawnRowsOf(element), read.cell));
    }
    case 'count': {
      const scroller = scrollerAround(element);
      return counts && mayDrawMore(scroller) && drawnPartOf(scroller) !== null;
    }
    default:
      return false;
  }
}

/**
 * Gives each column one place however the grid is scrolled. Some number their columns anew, so it goes by the headers.
 * @param {DrawnRow[]} rows
 * @param {string[]} columns Those that have been seen. It adds to them.
 */
function byHeaders(rows, columns) {
  const headers = rows.findLast(({ heading }) => heading)?.cells ?? [];
  const names = headers.map(
    (cell, at) => `${cell[0]}\n${headers.slice(0, at).filter((other) => other[0] === cell[0]).length}`,
  );
  names.forEach((name) => columns.includes(name) || columns.push(name));
  return rows.map((row) => {
    /** @type {string[][]} */
    const cells = [];
    row.cells.forEach((cell, at) => names[at] && (cells[columns.indexOf(names[at])] = cell));
    return headers.length ? { ...row, cells } : row;
  });
}

/**
 * A grid that numbers its rows is counted by its first row and its last. Null unless its height agrees.
 * @param {Element} table
 * @param {Element} scroller
 * @returns {Procedure<number | null>}
 */
async function* countByNumbers(table, scroller) {
  const body = () =>
    drawnRowsOf(table)
      .filter(({ heading, element }) => !heading && scroller.contains(element))
      .map(({ element }) => element);
  const numbers = () => body().map(({ ariaRowIndex }) => Number(ariaRowIndex ?? NaN));
  const isRun = () => numbers().length > 1 && numbers().every((number, at, [first]) => number === first + at);
  if (!isRun() || drawnRowsOf(table).some(({ heading, footer }) => !heading && footer)) return null;
  const [scrollBack, height, ends] = [notePlace(scroller), scroller.scrollHeight, /** @type {number[]} */ ([])];
  const rowHeight = rectOf(body()[0]).height;
  for (const top of [0, height]) {
    await scrollTo(scroller, { top });
    const view = () => viewOf(scroller);
    const fillsEdge = () =>
      isRun() &&
      (top
        ? rectOf(body().at(-1) ?? table).bottom >= view().bottom - 30
        : rectOf(body()[0]).top <= view().top + scroller.clientHeight / 2);
    if (yield* waitFor(fillsEdge, Math.max(timeLeft() / 4, REACTION))) ends.push(Number(numbers().at(top ? -1 : 0)));
  }
  yield* settle('check');
  const isSure =
    ends.length === 2 &&
    scroller.scrollHeight < height + rowHeight &&
    Math.abs((ends[1] - ends[0] + 1) * rowHeight - height) < 200;
  await scrollBack();
  return isSure ? ends[1] - ends[0] + 1 : null;
}

/**
 * @param {Element} table
 * @param {Extract<Read, { is: 'table' }>} read
 * @returns {Procedure<Reading>}
 */
async function* readTable(table, { cell, onlyRows }) {
  const scroller = scrollerOfTable(table);
  const count = onlyRows ? yield* countByNumbers(table, scroller) : null;
  if (count !== null) return { is: 'count', count, first: '' };
  const isWide = !!sidewaysScrollerOf(scroller);
  /** @type {[Collection<DrawnRow>, DrawnRow[], string[]]} */
  const [body, headings, columns] = [new Collection(joined), [], []];
  /** @type {DrawnRow[]} */
  let rows = [];
  const drawn = () => {
    rows = isWide ? byHeaders(drawnRowsOf(table), columns) : drawnRowsOf(table);
    rows.filter(({ heading }) => heading).forEach((row, at) => (headings[at] = joined(headings[at] ?? row, row)));
    return rows.filter(({ heading }) => !heading).map((value) => ({ element: value.element, value }));
  };
  const isFound = () => !!cell && hasCell([...headings, ...body.values()], cell);
  const showsRow = () =>
    !onlyRows && (!cell || rows.some(({ cells }) => cells.some((each) => each.map(plain).includes(cell.row))));
  let result = yield* sweep(scroller, timeLeft(), body, drawn, isFound, showsRow);
  // The row's text may be in a column further right.
  if (result === 'ended' && isWide && cell) result = yield* sweep(scroller, timeLeft(), body, drawn, isFound);
  return result === 'unfinished' ? UNFINISHED : { is: 'table', rows: asTable([...headings, ...body.values()]) };
}

/**
 * @param {() => Element[]} drawn
 * @param {string | null} sought
 * @returns {Procedure<string[][] | null>} Null if the end was not reached.
 */
async function* collect(drawn, sought) {
  const [items, scroller] = [new Collection(), scrollerAround(drawn().at(-1) ?? document.body)];
  const read = () => drawn().map((element) => ({ element, value: namesOfOption(element) }));
  const isFound = () => sought !== null && read().some(({ value }) => value.map(plain).includes(sought));
  const result = yield* sweep(scroller, timeLeft(), items, read, isFound);
  return result === 'unfinished' ? null : items.values();
}

/**
 * @param {Element} element
 * @param {Read} read
 * @param {() => Element[]} findAll
 * @returns {Procedure<Reading>}
 */
async function* readByScrolling(element, read, findAll) {
  ask('probe', true);
  try {
    if (read.is === 'table') return yield* readTable(element, read);
    const items = yield* read.is === 'items' ? collect(() => itemsOf(element), read.item) : collect(findAll, null);
    if (!items) return UNFINISHED;
    return read.is === 'items' ? { is: 'items', items } : { is: 'count', count: items.length, first: '' };
  } catch (error) {
    if (error instanceof Unreadable) return { is: 'unreadable', reason: error.message };
    throw error;
  } finally {
    ask('probe', false);
  }
}

/**
 * @param {Element} element
 * @param {Read} read
 * @param {() => Element[]} findAll
 * @returns {Procedure}
 */
export async function* reveal(element, read, findAll) {
  const opener = read.is === 'items' ? openerOf(element) : null;
  if (!opener && !editorOf(element)) return { is: 'read', reading: yield* readByScrolling(element, read, findAll) };
  // What this input brings up is no outcome of the row before.
  beginAction();
  const reading = yield* opener && read.is === 'items' ? readOptions(opener, read.item) : readEditor(element);
  sample();
  forgetTransients();
  return { is: 'read', reading };
}
