// The rows and cells of a table, as far as they are drawn.
import { blocksIn, closest, elementsIn, parentOf } from '../dom/tree.js';
import { isOn, isToggle } from './kinds.js';
import { rectOf, shareLine } from './looks.js';
import { tooltipNames } from './names.js';
import { Unreadable } from './outcome.js';
import { CELLS, HEADERS, HEADINGS, PRESSABLE, TABLES, TABLE_ROWS } from './roles.js';
import { recordsIn } from './sections.js';
import { surfacesOf } from './surfaces.js';
import { spellingsOf, textNodesIn, textOf } from './text.js';
import { boxOf, isShown } from './visible.js';

/** @import { TableRow } from './messages.js' */
/** @typedef {TableRow & { element: Element }} DrawnRow A cell that is not drawn leaves a hole. */

const TICKED = ['✓', '✔', 'on', 'yes', 'Yes'];
const UNTICKED = ['✗', '✘', '×', 'x', 'off', 'no', 'No'];

/**
 * The parts of a list or table that belong to it, not to one nested in it.
 * @param {Element} holder
 * @param {string} selector
 * @param {(part: Element) => boolean} counts
 */
export function partsOf(holder, selector, counts = isShown) {
  return elementsIn(holder).filter(
    (part) =>
      part.matches(selector) &&
      closest(parentOf(part), (up) => up === holder || up.matches(selector)) === holder &&
      counts(part),
  );
}

/**
 * An empty or transparent cell still keeps the later ones in their columns.
 * @param {Element} cell
 */
function takesUpColumn(cell) {
  const { display, position } = boxOf(cell);
  return position === 'absolute' ? isShown(cell) : cell.checkVisibility() || display === 'contents';
}

/**
 * @param {Element} row
 * @param {Element[]} cells
 * @param {boolean} isFirst
 */
function isHeading(row, cells, isFirst) {
  const isHeader = (/** @type {Element} */ cell) => cell.matches(HEADERS);
  if (row.parentElement?.matches('thead') || cells.every(isHeader)) return true;
  // The corner is often a plain cell, empty or with a checkbox.
  return isFirst && isHeader(cells[cells.length - 1]) && cells.every((cell) => isHeader(cell) || !textOf(cell)[0]);
}

/** @param {Element} row */
function holdsOnlyButtons(row) {
  const isButton = (/** @type {Element} */ part) => part.matches('button, [role=button], [type=submit], [type=button]');
  return elementsIn(row).some(isButton) && !textOf(row, { values: true, skip: (part) => part.matches(PRESSABLE) })[0];
}

/**
 * An icon of a font or a style sheet has no content of its own.
 * @param {Element} part
 */
function isPicture(part) {
  if (part.matches('svg, img, canvas')) return isShown(part);
  if (part.firstChild || !part.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })) return false;
  const { backgroundImage, maskImage } = getComputedStyle(part);
  const writes = (/** @type {string} */ pseudo) => /^["u].*[^\s"]/.test(getComputedStyle(part, pseudo).content);
  return (isShown(part) && `${backgroundImage}${maskImage}`.includes('url')) || writes('::before') || writes('::after');
}

/**
 * A cell's text or, where it has none, what its checkbox or picture says.
 * @param {Element} cell
 */
export function spellingsOfCell(cell) {
  const text = textOf(cell, { values: true, exact: true });
  if (text[0]) return [...text, ...spellingsOf(cell, null, true).filter(Boolean)];
  const parts = elementsIn(cell);
  const toggle = parts.find((part) => isToggle(part) && (surfacesOf(part).length || isShown(parentOf(part) ?? part)));
  if (toggle) return isOn(toggle) === false ? ['off', '', ...UNTICKED] : isOn(toggle) ? ['on', ...TICKED] : ['mixed'];
  const picture = parts.find(isPicture);
  if (!picture) return text;
  const around = [picture, ...elementsIn(picture), parentOf(picture) ?? picture];
  const names = around.flatMap((part) => [
    ...['alt', 'title', 'aria-label'].map((name) => part.getAttribute(name)),
    part.localName === 'title' ? part.textContent : '',
    ...tooltipNames(part),
  ]);
  const words = around
    .flatMap((part) =>
      ['class', 'src', 'href', 'alt', 'data-icon', 'data-testid'].map((name) =>
        part.getAttribute(name)?.split('/').pop(),
      ),
    )
    .join(' ');
  const says = (/** @type {RegExp} */ kind) =>
    words
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .split(/[^a-z]+/)
      .some((word) => kind.test(word));
  const mark = says(/^(check|checkmark|tick|done|yes|true)$/)
    ? TICKED
    : says(/^(x|xmark|cross|times|close|no|false)$/)
      ? UNTICKED
      : [];
  return [...names.flatMap((name) => name || []), ...mark, '(a picture)'];
}

/**
 * The rows from top to bottom, in whatever order a grid keeps them.
 * @param {Element} table
 */
export function rowsOf(table) {
  const rows = partsOf(table, TABLE_ROWS);
  return rows.some((row) => boxOf(row).position === 'absolute' || row.ariaRowIndex)
    ? rows.sort((a, b) => Number(a.ariaRowIndex) - Number(b.ariaRowIndex) || rectOf(a).top - rectOf(b).top)
    : rows;
}

/**
 * The blocks that stand side by side in a record.
 * @param {Element} record
 * @returns {Element[]}
 */
function cellsOfBlock(record) {
  const cells = blocksIn(record).filter(takesUpColumn);
  return cells.length === 1 && cells[0].firstElementChild ? cellsOfBlock(cells[0]) : cells;
}

/**
 * Repeated blocks as a table. Its headers are a first block that is bolder than the next, or a line right above them.
 * @param {Element} holder
 * @returns {DrawnRow[]}
 */
function gridOfBlocks(holder) {
  const blocks = recordsIn(holder);
  const isBold = (/** @type {Element} */ record) =>
    textNodesIn(record).every((node) => Number(getComputedStyle(parentOf(node) ?? record).fontWeight) >= 600);
  const isLine = (/** @type {Element} */ block) => {
    const texts = textNodesIn(block).map(rectOf);
    return texts.length > 1 && texts.every((text) => shareLine(text, texts[0])) && !block.matches(HEADINGS);
  };
  const own = isBold(blocks[0]) && !isBold(blocks[1]) ? blocks.shift() : null;
  const header =
    own ?? [blocks[0], holder].map((block) => block.previousElementSibling).find((block) => block && isLine(block));
  const columns = header ? cellsOfBlock(header).filter((cell) => textOf(cell)[0]) : [];
  const overlap = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const under = (/** @type {Element[]} */ cells, /** @type {Element} */ column) =>
    cells.toSorted((a, b) => overlap(rectOf(b), rectOf(column)) - overlap(rectOf(a), rectOf(column)))[0];
  return [...(header ? [header] : []), ...blocks].map((element) => {
    const cells = cellsOfBlock(element);
    const placed = header && cells.length ? columns.map((column) => under(cells, column)) : cells;
    return { element, cells: placed.map(spellingsOfCell), heading: element === header, footer: false, remark: false };
  });
}

/**
 * Some grids number their cells by all columns, and their headers by those that are drawn. Then a cell's place decides.
 * @param {Element[]} rows
 * @returns {(cell: Element) => number} From 1. It is 0 for a cell whose header is not drawn.
 */
function columnNumbers(rows) {
  const numbered = rows.flatMap((row) => blocksIn(row).filter((cell) => cell.ariaColIndex));
  const headers = numbered
    .filter((cell) => cell.matches('[role=columnheader]'))
    .map((cell) => ({ number: Number(cell.ariaColIndex), left: rectOf(cell).left }));
  const over = (/** @type {Element} */ cell) => {
    const { left } = rectOf(cell);
    return headers.filter((header) => Math.abs(header.left - left) < 3).map(({ number }) => number);
  };
  const disagrees = (/** @type {Element} */ cell) =>
    over(cell).length > 0 && !over(cell).includes(Number(cell.ariaColIndex));
  if (!numbered.slice(-30).some(disagrees)) return (cell) => Number(cell.ariaColIndex);
  return (cell) =>
    over(cell).includes(Number(cell.ariaColIndex)) ? Number(cell.ariaColIndex) : Math.max(0, ...over(cell));
}

/**
 * A cell that spans is repeated in each place that it covers.
 * @param {Element} table
 * @returns {DrawnRow[]}
 */
export function drawnRowsOf(table) {
  const rows = rowsOf(table);
  const isTable = [table, ...elementsIn(table)].some((part) => part.matches(`${TABLES}, tbody, [role=rowgroup]`));
  const holder = rows.length || isTable ? null : [table, ...elementsIn(table)].find((part) => recordsIn(part).length);
  if (holder) return gridOfBlocks(holder);
  if (!rows.length && !isTable && textOf(table)[0])
    throw new Unreadable('is not a table. A list has `check items`, and anything else `check count`');
  const numberOf = columnNumbers(rows);
  /** @type {DrawnRow[]} */
  const grid = rows.map((element) => ({ element, heading: false, footer: false, remark: false, cells: [] }));
  for (const [top, row] of rows.entries()) {
    const cells = partsOf(row, CELLS, takesUpColumn);
    grid[top].heading = isHeading(row, cells, top === 0);
    grid[top].remark = cells.length === 1 && Number(cells[0].getAttribute('colspan') ?? cells[0].ariaColSpan) > 1;
    grid[top].footer = !!row.parentElement?.matches('tfoot') || (grid[top].remark && holdsOnlyButtons(row));
    let left = 0;
    for (const cell of cells) {
      while (grid[top].cells[left]) left++;
      if (cell.ariaColIndex) left = numberOf(cell) - 1;
      if (left < 0) {
        left = 0;
        continue;
      }
      const { colSpan, rowSpan } = cell instanceof HTMLTableCellElement ? cell : { colSpan: 1, rowSpan: 1 };
      const text = grid[top].heading
        ? [...textOf(cell, { values: true, exact: true }), ...spellingsOf(cell), cell.ariaLabel ?? '']
        : spellingsOfCell(cell);
      for (const covered of grid.slice(top, top + (rowSpan || grid.length))) {
        for (let across = 0; across < colSpan; across++) covered.cells[left + across] = text;
      }
    }
  }
  // Pinned columns are rows of their own, with the same number.
  const isSame = (/** @type {number} */ at) =>
    at > 0 && !!rows[at].ariaRowIndex && rows[at].ariaRowIndex === rows[at - 1].ariaRowIndex;
  for (let at = grid.length - 1; at > 0; at--) if (isSame(at)) grid[at - 1] = joined(grid[at - 1], grid[at]);
  return grid.filter((_, at) => !isSame(at));
}

/**
 * Two readings of one row as one.
 * @param {DrawnRow} earlier
 * @param {DrawnRow} later
 */
export function joined(earlier, later) {
  const cells = earlier.cells.slice();
  later.cells.forEach((cell, at) => (cells[at] = cell[0] || !cells[at] ? cell : cells[at]));
  const [first, second] = [earlier, later].map(({ cells }) => cells.length > 0);
  return { ...later, cells, heading: (!first || earlier.heading) && (!second || later.heading) };
}

/**
 * @param {DrawnRow[]} rows
 * @returns {TableRow[]}
 */
export function asTable(rows) {
  return rows.map(({ heading, footer, remark, cells }) => ({
    heading,
    footer,
    remark,
    cells: Array.from(cells, (cell) => cell ?? ['']),
  }));
}
