// What checks read from a control.
import { fold } from '../dom/text.js';
import { blocksIn, closest, elementsIn, focusedElement, innermost, isWithin, parentOf } from '../dom/tree.js';
import {
  isDisabled,
  isField,
  isOn,
  isOperable,
  isPresent,
  isReadOnly,
  isToggle,
  isTypable,
  radiosIn,
} from './kinds.js';
import { fieldLabelledBy } from './labels.js';
import { clickableAround, isGreyedOut } from './looks.js';
import { Unreadable } from './outcome.js';
import { CELLS, OPTIONS, TABLE_ROWS } from './roles.js';
import { faceOf } from './surfaces.js';
import { asTable, drawnRowsOf, partsOf, spellingsOfCell } from './tables.js';
import { textOf } from './text.js';
import { valueOf } from './values.js';
import { isShown } from './visible.js';
import { namesOfOption, namesOfRadio, shownOptions } from './widgets/options.js';

/** @import { Read, Reading } from './messages.js' */

/** @param {Element} part */
function isMarkedSelected(part) {
  if (
    part.matches(
      '[aria-selected=true], [aria-checked=true], [aria-pressed=true], [aria-current]:not([aria-current=false]), :checked',
    )
  )
    return true;
  const classes = part.matches('[aria-selected], [aria-current], input') ? '' : (part.getAttribute('class') ?? '');
  return /(^|\s|(?<!not?|non)[_-])(selected|active)(\s|$)/i.test(classes);
}

/** @param {Element} named The control, or something that is wrapped round one. */
function statesOf(named) {
  const isGroup = named.matches('fieldset, form');
  const inner =
    isOperable(named) || isGroup
      ? []
      : innermost(elementsIn(named).filter((part) => isOperable(part) && isPresent(part, 'any')));
  // A text that labels a field, or lies in a button, stands for it.
  const meant = () =>
    isOperable(named) || isGroup || inner.length ? null : (closest(named, isOperable) ?? fieldLabelledBy(named, 'any'));
  const element = inner.length === 1 ? inner[0] : (meant() ?? named);
  // Links have no `disabled`, so style sheets take the mouse away from them.
  const link = closest(element, (up) => up.matches('a, [role=button], [role=link]'));
  const ignoresMouse = (/** @type {Element | null} */ part) =>
    !!part && getComputedStyle(part).pointerEvents === 'none';
  const enabled =
    !isDisabled(element) &&
    !element.querySelector(':scope > [aria-disabled=true]:last-child') &&
    !isGreyedOut(faceOf(element)) &&
    !(link && ignoresMouse(link) && !ignoresMouse(parentOf(link)));
  const marked = [named, element, named.closest('[role=treeitem]') ?? named];
  return {
    enabled: enabled && (inner.length > 1 || element.matches('label')) ? null : enabled,
    editable: isTypable(element) ? enabled && !isReadOnly(element) : null,
    checked: isToggle(element) ? (isOn(element) ?? 'partly checked') : null,
    focused: isWithin(focusedElement(), named) || (isField(element) && isWithin(focusedElement(), faceOf(element))),
    required: isField(element) ? element.matches(':required, [aria-required=true]') : null,
    valid:
      isField(element) || isGroup
        ? !marked.some((part) => part.matches(':invalid, [aria-invalid=true], .is-invalid'))
        : null,
    expanded: marked.some((part) => part.matches('[aria-expanded], details, summary'))
      ? marked.some((part) => part.matches('[aria-expanded=true], details[open], details[open] > summary'))
      : null,
    selected: [...marked, clickableAround(named), named.closest(`li, ${TABLE_ROWS}, ${OPTIONS}`)].some(
      (part) => part && isMarkedSelected(part),
    ),
  };
}

/**
 * The items of a list that is in view, as far as they are drawn.
 * @param {Element} list
 */
export function itemsOf(list) {
  const items = partsOf(list, 'li, [role=listitem], [role=option], [role=menuitem], [role=tab], [role=treeitem]');
  let holder = list;
  // A virtual list wraps its rows in a box of their whole height.
  while (
    !items.length &&
    holder.childElementCount === 1 &&
    blocksIn(holder)[0].childElementCount > 0 &&
    holder.scrollHeight > list.clientHeight + 1
  )
    holder = blocksIn(holder)[0];
  return items.length
    ? items
    : blocksIn(holder).filter((child) => isShown(child) && (holder === list || textOf(child)[0]));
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
      return { is: 'value', ...valueOf(element) };
    case 'attribute':
      return text(element.getAttribute(read.name));
    case 'style':
      return text(getComputedStyle(element).getPropertyValue(read.name));
    case 'state':
      return text(Reflect.get(statesOf(element), read.name));
    case 'items':
      if (radiosIn(element).length) return { is: 'items', items: radiosIn(element).map(namesOfRadio) };
      return {
        is: 'items',
        items:
          element instanceof HTMLSelectElement
            ? shownOptions(element).map(({ label }) => [fold(label)])
            : itemsOf(element).map(namesOfOption),
      };
    case 'table':
      return { is: 'table', rows: asTable(drawnRowsOf(element)) };
    default: {
      const isFormField = element.matches('select') || (isTypable(element) && element.matches('input, textarea'));
      if (isFormField) return text(fold(valueOf(element).spellings[0]));
      return text(
        ...(element.matches(CELLS) && !textOf(element)[0]
          ? spellingsOfCell(element)
          : textOf(element, { exact: true })),
      );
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
