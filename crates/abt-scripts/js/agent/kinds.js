// What sort of control an element is, and which actions it fits.
import { closest, elementsIn, isFrame, parentOf } from '../dom/tree.js';
import { clickableAround, isBoxed, rectOf } from './looks.js';
import { CELLS, CHOOSERS, HEADINGS, OPENERS, OPTIONS, PRESSABLE, TOGGLES } from './roles.js';
import { editorOf, surfacesOf } from './surfaces.js';
import { textOf } from './text.js';
import { isRendered, isShown, labelsFor } from './visible.js';

/** @import { Purpose } from './messages.js' */

/**
 * A frame, or an `<object>` or `<embed>` that shows a page.
 * @param {Element} element
 */
export function holdsDocument(element) {
  if (isFrame(element)) return true;
  if (element instanceof HTMLObjectElement) return !isPlugIn(element) && !!element.contentWindow;
  return element.localName === 'embed' && element.hasAttribute('src') && !isPlugIn(element);
}

/** @param {Element} element An `<object>` or `<embed>`. */
export function isPlugIn(element) {
  const address = element.getAttribute('data') ?? element.getAttribute('src') ?? '';
  return /pdf|image|video|audio/.test(element.getAttribute('type') ?? '') || /\.(pdf|svg)($|[?#])/i.test(address);
}

/** @param {Element} element */
export function isTypable(element) {
  if (element instanceof HTMLInputElement) {
    return !/^(button|submit|reset|image|checkbox|radio|file|hidden)$/.test(element.type);
  }
  if (element instanceof HTMLTextAreaElement || Reflect.get(element, 'editContext')) return true;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  const parent = parentOf(element);
  return element === document.body || !(parent instanceof HTMLElement && parent.isContentEditable);
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement & { type: 'file' }}
 */
export function isFileField(element) {
  return element instanceof HTMLInputElement && element.type === 'file';
}

/**
 * Search boxes say `new-password` to keep the browser from filling them in, so that alone makes no secret.
 * @param {Element} element
 */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.matches('[type=password], [autocomplete$=current-password]')) return true;
  const isMasked = !/^(none|)$/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  const names = [
    element.id,
    element.name,
    element.placeholder,
    ...labelsFor(element).map((label) => label.textContent),
  ];
  return (
    isMasked ||
    (element.matches('[autocomplete$=new-password]') && /pass|pwd|secret|kennwort|contrase|senha/i.test(names.join()))
  );
}

/**
 * A frame whose whole document is an editor.
 * @param {Element} element
 */
export function isEditorFrame(element) {
  return element instanceof HTMLIFrameElement && !!element.contentDocument?.body?.isContentEditable;
}

/**
 * The parts of a date or a time that is typed in segments.
 * @param {Element} element
 */
export function segmentsOf(element) {
  if (!element.matches('[role=group]')) return [];
  const segments = elementsIn(element).filter((part) => part.matches('[role=spinbutton]:not(input)'));
  const isOwn = (/** @type {Element} */ segment) => segment.closest('[role=group]') === element;
  return segments.length > 1 && segments.every(isOwn) ? segments : [];
}

/**
 * The radio buttons of a group, which a person takes for one list. None for an element that holds other fields too.
 * @param {Element} group
 */
export function radiosIn(group) {
  const fields = elementsIn(group).filter((part) =>
    part.matches('input:not([type=hidden]), select, textarea, [role=radio]'),
  );
  const radios = fields.filter((field) => field.matches('[type=radio]:not([role=radio] *), [role=radio]'));
  const isOneGroup =
    fields.every((field) => field.matches('[type=radio], [role=radio]')) &&
    new Set(radios.map((radio) => radio.getAttribute('name'))).size === 1;
  return group.matches('[role=radiogroup]') || (radios.length > 1 && isOneGroup) ? radios : [];
}

/**
 * What `enter` can give a value.
 * @param {Element} element
 */
function takesValue(element) {
  return (
    isTypable(element) || element.matches('[role=slider]') || isEditorFrame(element) || segmentsOf(element).length > 0
  );
}

/** @param {Element} element */
export function isField(element) {
  return takesValue(element) || isFileField(element) || element.matches(`${CHOOSERS}, ${TOGGLES}`);
}

/**
 * A field that shows several lines, and that a script may tamper with.
 * @param {Element} field
 */
export function isEditor(field) {
  if (field instanceof HTMLInputElement) return false;
  return !!editorOf(field) || field.matches('textarea, body, [aria-multiline=true]') || rectOf(field).height >= 40;
}

/** @param {Element} element */
export function isOperable(element) {
  return isField(element) || element.matches(PRESSABLE);
}

/**
 * A click on it would send a form or follow a link, and nothing says that it opens a list.
 * @param {Element} element
 */
export function leavesPage(element) {
  const pressed = element.closest('a[href], button, input');
  if (!pressed || pressed.matches(`${OPENERS}, ${CHOOSERS}`) || labelsFor(pressed).length) return false;
  const leaves =
    pressed instanceof HTMLAnchorElement
      ? !/^(#|javascript:|$)/.test(pressed.getAttribute('href') ?? '')
      : !!Reflect.get(pressed, 'form') && /submit|reset|image/.test(Reflect.get(pressed, 'type'));
  const hasArrow =
    /[▾▼▽⌄˅]/.test(pressed.textContent ?? '') ||
    !!pressed.querySelector('[class*=caret i], [class*=down i]:not([class*=download i])');
  return leaves && !hasArrow && !pressed.querySelector('li');
}

/**
 * @param {Element} element
 * @param {Purpose} purpose
 */
function fits(element, purpose) {
  if (purpose === 'enter') return takesValue(element);
  if (purpose === 'select') return element.matches(`${CHOOSERS}, [role=radiogroup]`);
  if (purpose === 'set') return element.matches(TOGGLES);
  if (purpose === 'items') return !leavesPage(element);
  if (purpose !== 'value') return true;
  return (
    isField(element) || element.matches('input, button, output, progress, meter, [aria-valuenow], [role=radiogroup]')
  );
}

/**
 * The control that an action on this element goes to: itself, a label's field, or the one field
 * inside a web component or a wrapper.
 * @param {Element} element
 * @param {Purpose} purpose
 * @returns {Element | null}
 */
export function targetFor(element, purpose) {
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  if (purpose === 'upload' && labelled && isFileField(labelled)) return labelled;
  const replacement = /^(enter|value|items|select)$/.test(purpose) ? replacementOf(element) : null;
  if (replacement) return replacement;
  if (fits(element, purpose)) return element;
  if (labelled) return fits(labelled, purpose) ? labelled : null;
  return onlyFitting(element, purpose);
}

/**
 * A field's own parts and its buttons make it no less the only one.
 * @param {Element} wrapper
 * @param {Purpose} purpose
 */
function onlyFitting(wrapper, purpose) {
  const all = elementsIn(wrapper).filter((inner) => fits(inner, purpose) && isPresent(inner, purpose));
  const fitting = all.length > 1 ? all.filter((inner) => !inner.matches('button')) : all;
  return fitting.length && fitting.every((inner) => fitting[0].contains(inner)) ? fitting[0] : null;
}

/**
 * The editor or picker that a script has put beside a field that it has hidden. It sends nothing, so it has no name.
 * @param {Element} original
 */
function replacementOf(original) {
  if (!original.matches('input, textarea') || isPresent(original, 'any')) return null;
  const [next, previous] = [original.nextElementSibling, original.previousElementSibling];
  const field =
    (next && (takesValue(next) ? next : onlyFitting(next, 'enter'))) ?? (previous && onlyFitting(previous, 'enter'));
  return field && !field.matches('[name], input[id]') && !labelsFor(field).length && isPresent(field, 'enter')
    ? field
    : null;
}

/**
 * What has no markup for the purpose, and may yet behave so: a box that opens a list, or a cell that opens an editor.
 * @param {Element} element
 * @param {Purpose} purpose
 * @param {(element: Element) => boolean} isOwnName Whether the row has named the element by its own text.
 * @returns {Element | null}
 */
export function standInTarget(element, purpose, isOwnName) {
  if (!/^(enter|select|value)$/.test(purpose)) return null;
  if (purpose !== 'enter' && radiosIn(element).length) return element;
  if (element.matches(CELLS)) return element;
  if (purpose === 'select' && isTypable(element)) return element.matches('textarea') ? null : element;
  if (isField(element))
    return purpose === 'enter' && element.matches(CHOOSERS) && !element.matches('select') ? element : null;
  if (
    purpose === 'value' &&
    !isOwnName(element) &&
    !closest(element, isField) &&
    !element.querySelector('input:not([type=hidden]), select, textarea') &&
    textOf(element)[0]
  )
    return element;
  const box = clickableAround(element) ?? (isBoxed(element) && !isOwnName(element) ? element : null);
  if (
    !box ||
    (purpose !== 'value' && leavesPage(box)) ||
    (purpose === 'value' && box.matches('a[href]') && !box.matches(OPENERS)) ||
    box.matches(`label, :is(${OPTIONS}):not([aria-haspopup]), [role=tab]`)
  )
    return null;
  if (box.matches(OPENERS) || !isOwnName(element)) return box;
  if (box.closest(HEADINGS) || (purpose === 'value' && !isBoxed(box))) return null;
  // A plain button or link would do its own work.
  const isPlain = box.matches('a[href]:not([href^="#"]), input, [type=submit], form button:not([type])');
  const hasArrow =
    /[▾▼▽⌄˅]/.test(box.textContent ?? '') || !!box.querySelector('svg, i, [class*=caret i], [class*=arrow i]');
  return purpose !== 'enter' && !isPlain && (hasArrow || !box.matches(PRESSABLE)) ? box : null;
}

/**
 * @param {Element} element
 * @param {Purpose} purpose
 */
export function isPresent(element, purpose) {
  if (surfacesOf(element).length) return true;
  // Pages hide file fields behind their own buttons, and an empty message has no size.
  if (purpose === 'upload') {
    const panel = closest(element, (up) => up.matches('dialog, [popover], [role=dialog], [role=tabpanel]'));
    return isFileField(element) && (!panel || isShown(panel));
  }
  return /^(text|value|table|items)$/.test(purpose) && isRendered(element) && !element.textContent?.trim();
}

/** @param {Element} element */
export function isDisabled(element) {
  if (element.matches(':disabled')) return true;
  return (
    closest(element, (up) =>
      up.matches('button:disabled, [aria-disabled=true], :is(a, [role=button])[disabled]:not([disabled=false])'),
    ) !== null
  );
}

/** @param {Element} element */
export function isReadOnly(element) {
  return element.matches('input[readonly], textarea[readonly], [aria-readonly=true]');
}

/**
 * Null for a box that is partly checked.
 * @param {Element} element
 */
export function isOn(element) {
  if (element.matches('[type=checkbox]:indeterminate, [aria-checked=mixed], [aria-pressed=mixed]')) return null;
  // A drawn switch may cancel the click on its hidden box, and keep only its role up to date.
  const isDrawn = element.matches('[role=switch][aria-checked]') && !isShown(element);
  if (element instanceof HTMLInputElement && !isDrawn) return element.checked;
  return element.matches('[aria-checked=true], [aria-pressed=true]');
}

/** @param {Element} element */
export function isToggle(element) {
  return element.matches(TOGGLES);
}
