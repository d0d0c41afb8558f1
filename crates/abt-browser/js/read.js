// What checks read from a control.
import { isDisabled, isOn, isReadOnly, isToggle, isTypable } from './kinds.js';
import { textOf } from './text.js';
import { closest, elementsIn, fold, isWithin, parentOf } from './tree.js';
import { isShown } from './visible.js';

/**
 * @param {Element} element
 * @returns {string[]} The value as a person would put it, then other spellings that a check accepts.
 */
export function valueOf(element) {
  if (isToggle(element)) return [isOn(element) ? 'on' : 'off'];
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions];
    return [chosen.map((option) => option.label).join('; '), chosen.map((option) => option.value).join('; ')];
  }
  if (element instanceof HTMLInputElement && element.files) return [[...element.files].map((file) => file.name).join('; ')];
  if (element.matches('input, textarea, button:not([role]), output, progress, meter')) {
    return [String(Reflect.get(element, 'value'))];
  }
  const number = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  return number === null ? textOf(element) : [number];
}

export function focusedElement() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/**
 * The parts of a list or table that belong to it, not to one nested in it.
 * @param {Element} holder
 * @param {string} selector
 */
function partsOf(holder, selector) {
  return elementsIn(holder).filter(
    (part) =>
      part.matches(selector) &&
      closest(parentOf(part), (up) => up === holder || up.matches(selector)) === holder &&
      isShown(part),
  );
}

/**
 * A table as a full grid: a cell that spans is repeated in each place that it covers.
 * @param {Element} table
 */
function gridOf(table) {
  const rows = partsOf(table, 'tr, [role=row]');
  const grid = rows.map(() => ({ heading: false, footer: false, cells: /** @type {string[][]} */ ([]) }));
  for (const [top, row] of rows.entries()) {
    const cells = partsOf(row, 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]');
    grid[top].heading =
      !!row.parentElement?.matches('thead') || cells.every((cell) => cell.matches('th, [role=columnheader]'));
    grid[top].footer = !!row.parentElement?.matches('tfoot');
    let left = 0;
    for (const cell of cells) {
      while (grid[top].cells[left]) left++;
      const { colSpan, rowSpan } = cell instanceof HTMLTableCellElement ? cell : { colSpan: 1, rowSpan: 1 };
      const text = textOf(cell, { values: true });
      for (const covered of grid.slice(top, top + (rowSpan || grid.length))) {
        for (let across = 0; across < colSpan; across++) covered.cells[left + across] = text;
      }
    }
  }
  return grid.map((row) => ({ ...row, cells: Array.from(row.cells, (cell) => cell ?? ['']) }));
}

/** @type {Record<string, (element: Element, name: string) => unknown>} */
export const READERS = {
  text: (element) => {
    const isFormField = element.matches('select') || (isTypable(element) && element.matches('input, textarea'));
    return isFormField ? [fold(valueOf(element)[0])] : textOf(element);
  },
  value: valueOf,
  attribute: (element, name) => element.getAttribute(name),
  style: (element, name) => getComputedStyle(element).getPropertyValue(name),
  states: (element) => ({
    enabled: !isDisabled(element),
    editable: isTypable(element) ? !isDisabled(element) && !isReadOnly(element) : null,
    checked: isToggle(element) ? isOn(element) : null,
    focused: isWithin(focusedElement(), element),
    required: element.matches(':required, [aria-required=true]'),
    valid: !element.matches(':invalid, [aria-invalid=true]'),
    expanded: element.matches('[aria-expanded], details, summary')
      ? element.matches('[aria-expanded=true], details[open], details[open] > summary')
      : null,
    selected: element.matches('[aria-selected=true], [aria-current]:not([aria-current=false]), :checked'),
  }),
  items: (element) => {
    if (element instanceof HTMLSelectElement) {
      return [...element.options].filter((option) => !option.hidden).map((option) => [fold(option.label)]);
    }
    const items = partsOf(element, 'li, [role=listitem], [role=option], [role=menuitem], [role=tab]');
    return (items.length ? items : [...element.children].filter(isShown)).map((item) => textOf(item));
  },
  table: gridOf,
};
