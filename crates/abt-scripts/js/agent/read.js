// What checks read from a control.
import { fold } from '../dom/text.js';
import { closest, elementsIn, focusedElement, innermost, isWithin, parentOf } from '../dom/tree.js';
import { isDisabled, isField, isOn, isOperable, isPresent, isReadOnly, isToggle, isTypable } from './kinds.js';
import { choiceShownOver, holderOfOptions, isOpen, optionsIn, optionsOf, shownOptions } from './lists.js';
import { spellingsOf, textOf } from './text.js';
import { boxOf, isShown } from './visible.js';

/** @import { Read, Reading } from './messages.js' */

/** A control cannot be read in this way now. The message finishes a sentence about it. */
class Unreadable extends Error {}

/**
 * @param {Element} element
 * @returns {string[]} The value as a person would put it, then other spellings that a check accepts.
 */
export function valueOf(element) {
  if (isToggle(element)) return [{ true: 'on', false: 'off', null: 'mixed' }[`${isOn(element)}`]];
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions];
    const [shown, value] = [
      chosen.map((option) => option.label).join('; '),
      chosen.map((option) => option.value).join('; '),
    ];
    // A value that is another option's text would mean that one.
    return [...element.options].some((option) => fold(option.label) === value) ? [shown] : [shown, value];
  }
  if (element instanceof HTMLInputElement && element.files)
    return [[...element.files].map((file) => file.name).join('; ')];
  if (element.matches('input[role=combobox]') && !Reflect.get(element, 'value')) return [choiceShownOver(element)];
  if (element.matches('input, textarea, button:not([role]), output, progress, meter')) {
    return [String(Reflect.get(element, 'value'))];
  }
  const number = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  return number === null ? textOf(element) : [number];
}

/**
 * The parts of a list or table that belong to it, not to one nested in it.
 * @param {Element} holder
 * @param {string} selector
 * @param {(part: Element) => boolean} counts
 */
function partsOf(holder, selector, counts = isShown) {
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
  const isHeader = (/** @type {Element} */ cell) => cell.matches('th, [role=columnheader]');
  if (row.parentElement?.matches('thead') || cells.every(isHeader)) return true;
  // The corner is often a plain cell, empty or with a checkbox.
  return isFirst && isHeader(cells[cells.length - 1]) && cells.every((cell) => isHeader(cell) || !textOf(cell)[0]);
}

/**
 * A table as a full grid: a cell that spans is repeated in each place that it covers.
 * @param {Element} table
 */
function gridOf(table) {
  const rows = partsOf(table, 'tr, [role=row]');
  const isTable = [table, ...elementsIn(table)].some((part) =>
    part.matches('table, tbody, [role=table], [role$=grid], [role=rowgroup]'),
  );
  if (!rows.length && !isTable && textOf(table)[0])
    throw new Unreadable('is not a table. A list has `check items`, and anything else `check count`');
  const grid = rows.map(() => ({
    heading: false,
    footer: false,
    remark: false,
    cells: /** @type {string[][]} */ ([]),
  }));
  for (const [top, row] of rows.entries()) {
    const cells = partsOf(
      row,
      'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]',
      takesUpColumn,
    );
    grid[top].heading = isHeading(row, cells, top === 0);
    grid[top].footer = !!row.parentElement?.matches('tfoot');
    grid[top].remark = cells.length === 1 && Number(cells[0].getAttribute('colspan') ?? cells[0].ariaColSpan) > 1;
    let left = 0;
    for (const cell of cells) {
      while (grid[top].cells[left]) left++;
      const { colSpan, rowSpan } = cell instanceof HTMLTableCellElement ? cell : { colSpan: 1, rowSpan: 1 };
      const text = [...textOf(cell, { values: true }), ...(grid[top].heading ? spellingsOf(cell) : [])];
      for (const covered of grid.slice(top, top + (rowSpan || grid.length))) {
        for (let across = 0; across < colSpan; across++) covered.cells[left + across] = text;
      }
    }
  }
  return grid.map((row) => ({ ...row, cells: Array.from(row.cells, (cell) => cell ?? ['']) }));
}

/** @param {Element} named The control, or something that is wrapped round one. */
function statesOf(named) {
  const isGroup = named.matches('fieldset, form');
  const inner =
    isOperable(named) || isGroup
      ? []
      : innermost(elementsIn(named).filter((part) => isOperable(part) && isPresent(part, 'any')));
  const element = inner.length === 1 ? inner[0] : named;
  // Links have no `disabled`, so style sheets take the mouse away from them.
  const link = closest(element, (up) => up.matches('a, [role=button], [role=link]'));
  const ignoresMouse = (/** @type {Element | null} */ part) =>
    !!part && getComputedStyle(part).pointerEvents === 'none';
  const enabled = !isDisabled(element) && !(link && ignoresMouse(link) && !ignoresMouse(parentOf(link)));
  const marked = [named, element];
  return {
    enabled: inner.length > 1 && enabled ? null : enabled,
    editable: isTypable(element) ? enabled && !isReadOnly(element) : null,
    checked: isToggle(element) ? (isOn(element) ?? 'partly checked') : null,
    focused: isWithin(focusedElement(), named),
    required: isField(element) ? element.matches(':required, [aria-required=true]') : null,
    valid:
      isField(element) || isGroup
        ? !marked.some((part) => part.matches(':invalid, [aria-invalid=true], .is-invalid'))
        : null,
    expanded: marked.some((part) => part.matches('[aria-expanded], details, summary'))
      ? marked.some((part) => part.matches('[aria-expanded=true], details[open], details[open] > summary'))
      : null,
    selected: marked.some((part) =>
      part.matches('[aria-selected=true], [aria-current]:not([aria-current=false]), :checked'),
    ),
  };
}

/** @param {Element} list */
function itemsOf(list) {
  if (list instanceof HTMLSelectElement) {
    return shownOptions(list).map((option) => [fold(option.label)]);
  }
  if (list.matches('[role=combobox], [aria-haspopup=listbox]')) {
    if (isOpen(list)) return optionsOf(list).map((option) => textOf(option));
    const holder = holderOfOptions(list);
    if (!holder) throw new Unreadable('has its options only while it is open. Add a row that clicks it');
    return optionsIn(holder).map((option) => [fold(option.textContent ?? '')]);
  }
  const items = partsOf(list, 'li, [role=listitem], [role=option], [role=menuitem], [role=tab]');
  return (items.length ? items : [...list.children].filter(isShown)).map((item) => spellingsOf(item));
}

/**
 * @param {Element} element
 * @param {Read} read
 * @returns {Reading}
 */
function readingOf(element, read) {
  /** @type {(...spellings: unknown[]) => Reading} */
  const text = (...spellings) => ({ is: 'text', spellings: spellings.filter((each) => each !== null).map(String) });
  switch (read.is) {
    case 'value':
      return {
        is: 'value',
        kind: element instanceof HTMLInputElement ? element.type : '',
        spellings: valueOf(element),
      };
    case 'attribute':
      return text(element.getAttribute(read.name));
    case 'style':
      return text(getComputedStyle(element).getPropertyValue(read.name));
    case 'state':
      return text(Reflect.get(statesOf(element), read.name));
    case 'items':
      return { is: 'items', items: itemsOf(element) };
    case 'table':
      return { is: 'table', rows: gridOf(element) };
    default: {
      const isFormField = element.matches('select') || (isTypable(element) && element.matches('input, textarea'));
      return isFormField ? text(fold(valueOf(element)[0])) : text(...textOf(element));
    }
  }
}

/**
 * @param {Element} element
 * @param {Read} read
 * @returns {Reading}
 */
export function readControl(element, read) {
  try {
    return readingOf(element, read);
  } catch (error) {
    if (error instanceof Unreadable) return { is: 'unreadable', reason: error.message };
    throw error;
  }
}
