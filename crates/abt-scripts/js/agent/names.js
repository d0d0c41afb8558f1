// What a person calls a control.
import { fold } from '../dom/text.js';
import { innermost, parentOf } from '../dom/tree.js';
import { PRESSABLE, isField, isOperable, isToggle, isTypable, roleOf } from './kinds.js';
import { mayShow, spellingsOf, textOf, withText } from './text.js';
import { labelsFor } from './visible.js';

/** @import { Purpose } from './messages.js' */

/** @param {Element} element */
function labelsOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const referenced = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const captioned = element.localName === 'fieldset' || element.localName === 'table';
  const caption = captioned ? element.querySelector(':scope > :is(legend, caption)') : null;
  const labels = [...labelsFor(element), ...referenced.map((id) => root.getElementById(id)), caption];
  return labels.filter((label) => label !== null);
}

/**
 * A control's label, placeholder or own text.
 * @param {Element} element
 * @param {string} wanted Names that cannot be this one may be left out.
 */
export function visibleNames(element, wanted = '') {
  const holders = labelsOf(element);
  if (element.matches(PRESSABLE)) holders.push(element);
  const names = holders.filter((holder) => mayShow(holder, wanted)).flatMap((holder) => spellingsOf(holder, element));
  names.push(fold(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? ''));
  return names.filter(Boolean);
}

/**
 * The names that only a screen reader gives.
 * @param {Element} element
 * @param {string} wanted Names that cannot be this one may be left out.
 */
export function spokenNames(element, wanted = '') {
  const labels = labelsOf(element).map((label) => label.textContent ?? '');
  const names = [element.getAttribute('aria-label') ?? '', labels.join(' '), ...labels];
  const isUnseen = element.matches(PRESSABLE) && mayShow(element, wanted) && !textOf(element)[0];
  if (isUnseen) names.push(element.textContent ?? '');
  return names.map(fold).filter(Boolean);
}

/** @param {Element} element */
export function attributeNames(element) {
  return ['id', 'name', 'title', 'value', 'alt'].map((name) => fold(element.getAttribute(name) ?? '')).filter(Boolean);
}

/**
 * The text beside a field that the page did not tie to a label: before it, or after a checkbox.
 * @param {Element} field
 */
function neighbourNames(field) {
  if (!isField(field) || labelsOf(field).length) return [];
  const side = isToggle(field) ? 'nextSibling' : 'previousSibling';
  /** @type {Element | null} */
  let from = field;
  for (let level = 0; from && level < 3 && !from.matches('tr, li, form'); level++, from = parentOf(from)) {
    for (let node = from[side]; node; node = node[side]) {
      if (node instanceof Element) {
        const fields = 'input:not([type=hidden]), select, textarea, button, label[for]';
        if (node.matches(fields) || node.querySelector(fields)) return [];
      }
      const names = node instanceof Element ? textOf(node) : [fold(node instanceof Text ? node.data : '')];
      if (names[0]) return names;
    }
  }
  return [];
}

/**
 * @param {string[]} names
 * @param {string} wanted
 */
export function isCalled(names, wanted) {
  return names.some((name) => name.startsWith(wanted) && /^[\s:：*]*$/.test(name.slice(wanted.length)));
}

/**
 * The ways of matching what a person sees, best first. Each gives its matches when asked.
 * @param {Element[]} pool
 * @param {string} wanted
 * @param {Purpose} purpose
 * @returns {(() => Element[])[]}
 */
export function waysOfSeeing(pool, wanted, purpose) {
  const nameable =
    `${PRESSABLE}, input, textarea, select, output, progress, meter, fieldset, table, ` +
    '[aria-label], [aria-labelledby], [aria-placeholder], [placeholder]';
  const named = pool.filter((element) => element.matches(nameable) || (element.id && labelsFor(element).length));
  const seen = named.filter((element) => isCalled(visibleNames(element, wanted), wanted));
  // A search box and its button often share a name, and a click means the button.
  const pressed = purpose === 'click' || purpose === 'upload';
  const preferred = pressed ? seen.filter((element) => element.matches(`${PRESSABLE}, [type=file]`)) : seen;
  const pointed = pressed || purpose === 'any';
  return [
    () => preferred,
    () =>
      named.filter(
        (element) => pressed && element.matches(PRESSABLE) && isCalled(spokenNames(element, wanted), wanted),
      ),
    () => seen,
    () => named.filter((element) => isCalled(spokenNames(element, wanted), wanted)),
    () => pool.filter((element) => attributeNames(element).includes(wanted) && (!pointed || isControl(element))),
    () =>
      pointed
        ? innermost(withText(pool, (text) => text === wanted, wanted.length))
        : pool.filter((element) => isCalled(neighbourNames(element), wanted)),
    () => pool.filter((element) => pointed && attributeNames(element).includes(wanted)),
  ];
}

/** @param {Element} element */
export function isControl(element) {
  return isOperable(element) || element.matches('img, area[href]');
}

/** @type {Record<string, string>} */
const PLAIN_ROLES = { combobox: 'list', listbox: 'list', radio: 'radio button', img: 'image', listitem: 'list item' };

/**
 * An element in a message: its kind, its name and, where it helps, its row.
 * @param {Element} element
 */
export function describe(element) {
  const shorten = (/** @type {string} */ text) => (text.length > 60 ? `${[...text].slice(0, 57).join('')}...` : text);
  const role = roleOf(element);
  const kind = isTypable(element) ? 'field' : (PLAIN_ROLES[role] ?? (role || `<${element.localName}>`));
  const name = visibleNames(element)[0] ?? spokenNames(element)[0] ?? textOf(element)[0];
  const key = ['id', 'name', 'class'].find((attribute) => element.getAttribute(attribute));
  const row = parentOf(element)?.closest('tr, li');
  const dialog = parentOf(element)?.closest('dialog, [role=dialog], [role=alertdialog]');
  return [
    kind,
    name && `"${shorten(name)}"`,
    key && `(${key}=${shorten(element.getAttribute(key) ?? '')})`,
    row && textOf(row)[0] !== name && `in row "${shorten(textOf(row)[0])}"`,
    dialog && 'in a dialog',
  ]
    .filter(Boolean)
    .join(' ');
}
