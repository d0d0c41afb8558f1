// The options of lists: of a `<select>`, and of one that the page draws itself.
import { fold } from '../dom/text.js';
import { elementsIn, isWithin, parentOf } from '../dom/tree.js';
import { textOf } from './text.js';
import { allElements, boxOf, isShown, standInFor } from './visible.js';

const MOST_OFFERED = 20;

/**
 * The options that a `<select>` shows when it is open.
 * @param {HTMLSelectElement} list
 */
export function shownOptions(list) {
  const isHidden = (/** @type {Element | null} */ part) =>
    !!part && part !== list && (part.matches('[hidden]') || boxOf(part).display === 'none');
  return [...list.options].filter((option) => !isHidden(option) && !isHidden(option.parentElement));
}

/**
 * Options in a message.
 * @param {Element[]} options
 */
export function offered(options) {
  const nameOf = (/** @type {Element} */ option) =>
    option instanceof HTMLOptionElement ? fold(option.label) : textOf(option)[0];
  return (
    options
      .slice(0, MOST_OFFERED)
      .map((option) => `"${nameOf(option)}"`)
      .join(', ') || 'nothing'
  );
}

/**
 * The element that holds a drawn list's options, shown or not, where the list names one.
 * @param {Element} list
 */
export function holderOfOptions(list) {
  if (list.matches('[role=listbox]')) return list;
  const face = standInFor(list) ?? list;
  for (const part of [list, face, ...elementsIn(face)]) {
    const root = /** @type {Document | ShadowRoot} */ (part.getRootNode());
    const ids = `${part.getAttribute('aria-controls') ?? ''} ${part.getAttribute('aria-owns') ?? ''}`
      .trim()
      .split(/\s+/);
    const holder = ids.map((id) => root.getElementById(id)).find((named) => named && optionsIn(named).length);
    if (holder) return holder;
  }
  return null;
}

/** @param {Element} holder */
export function optionsIn(holder) {
  return elementsIn(holder).filter((part) => part.matches('[role=option]'));
}

/**
 * The options that a drawn list shows now. One that names no holder may own any on the page.
 * @param {Element} list
 */
export function optionsOf(list) {
  const holder = holderOfOptions(list);
  return (holder ? optionsIn(holder) : allElements().filter((part) => part.matches('[role=option]'))).filter(isShown);
}

/** @param {Element} list */
export function isOpen(list) {
  const holder = holderOfOptions(list);
  if (holder) return holder === list || optionsIn(holder).some(isShown);
  return [list, standInFor(list)].some((part) => part?.matches('[aria-expanded=true]'));
}

/**
 * Whether a click would take the option out again. In a list of one choice, `aria-selected` is often just the highlight.
 * @param {Element} option
 * @param {Element} list
 */
export function isAmongChosen(option, list) {
  if (list instanceof HTMLSelectElement) {
    return list.multiple && [...list.selectedOptions].some((chosen) => textOf(option).includes(fold(chosen.label)));
  }
  return option.matches('[aria-multiselectable=true] :is([aria-selected=true], [aria-checked=true])');
}

/**
 * A list and the box of its options often share a label, and are one control.
 * @param {Element[]} matches
 */
export function withoutOptionHolders(matches) {
  const holders = matches.filter((match) => match.matches('[role=combobox]')).map(holderOfOptions);
  return matches.filter((match) => !holders.some((holder) => holder && isWithin(match, holder)));
}

/**
 * The choice that a searchable list draws over its empty field.
 * @param {Element} field
 */
export function choiceShownOver(field) {
  const cell = parentOf(field);
  const place = cell?.getBoundingClientRect();
  const isOver = (/** @type {Element} */ part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const [x, y] = [Number(place?.left) + 5, (Number(place?.top) + Number(place?.bottom)) / 2];
    return x >= left - 10 && x <= right && y >= top && y <= bottom;
  };
  const around = [field, cell].flatMap((part) =>
    [...(part?.parentElement?.children ?? [])].filter((other) => other !== part),
  );
  const choices = around.filter((part) => !part.matches('label, fieldset, [class*=placeholder i]') && isOver(part));
  return choices.map((part) => textOf(part)[0]).find(Boolean) ?? '';
}
