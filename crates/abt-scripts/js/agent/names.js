// What a person calls a control.
import { plain } from '../dom/text.js';
import { parentOf } from '../dom/tree.js';
import { isField, isOperable, isToggle, isTypable } from './kinds.js';
import { PRESSABLE, roleOf } from './roles.js';
import { mayShow, spellingsOf, textOf } from './text.js';
import { labelsFor } from './visible.js';

/** @param {Element} element */
export function labelsOf(element) {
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
  names.push(plain(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? ''));
  return names.filter(Boolean);
}

/**
 * The names that only a screen reader gives.
 * @param {Element} element
 * @param {string} wanted Names that cannot be this one may be left out.
 */
export function spokenNames(element, wanted = '') {
  const spoken = (/** @type {Element} */ label) =>
    label.textContent?.trim() || (label.querySelector('img[alt]')?.getAttribute('alt') ?? '');
  const labels = labelsOf(element).map(spoken);
  const names = [element.getAttribute('aria-label') ?? '', labels.join(' '), ...labels];
  const isUnseen = element.matches(PRESSABLE) && mayShow(element, wanted) && !textOf(element)[0];
  if (isUnseen) names.push(element.textContent ?? '');
  return names.map(plain).filter(Boolean);
}

/** @param {Element} element */
export function attributeNames(element) {
  return ['id', 'name', 'title', 'value', 'alt'].map((name) => plain(element.getAttribute(name) ?? '')).filter(Boolean);
}

/**
 * The names of a control with no text: a tooltip that a script shows, or the name of its picture.
 * @param {Element} element
 */
export function tooltipNames(element) {
  if (!element.hasAttributes() && !element.firstElementChild) return [];
  const tips = element.getAttributeNames().filter((name) => /^data-.*(tooltip|title|tip\b|tippy)/.test(name));
  const pictures =
    element.firstElementChild && element.matches(PRESSABLE)
      ? [...element.querySelectorAll('img[alt], svg > title, [title], [aria-label]')]
      : [];
  const ofPicture = (/** @type {Element} */ picture) =>
    picture.localName === 'title'
      ? [picture.textContent]
      : ['alt', 'title', 'aria-label'].map((name) => picture.getAttribute(name));
  return [...tips.map((name) => element.getAttribute(name)), ...pictures.flatMap(ofPicture)].map(plain).filter(Boolean);
}

/**
 * The text beside a field that the page did not tie to a label: before it, or after a checkbox.
 * @param {Element} field
 */
export function neighbourNames(field) {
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
      const names = node instanceof Element ? textOf(node) : [plain(node instanceof Text ? node.data : '')];
      if (names[0]) return names;
    }
  }
  return [];
}

/**
 * The text that goes on from a checkbox, of which its label may be only the start: each longer reading of it, and the
 * field at which it ends.
 * @param {Element} toggle
 */
export function lineAfter(toggle) {
  const [label, readings] = [toggle.closest('label'), ['']];
  for (let node = label ?? toggle.nextSibling; node; node = node.nextSibling) {
    const isEnd =
      node instanceof Element &&
      node !== label &&
      (node.matches('br, div, p, input, select, textarea') || node.querySelector('input, select'));
    if (isEnd) return { readings, field: /** @type {Element} */ (node) };
    const text = node instanceof Element ? textOf(node)[0] : node instanceof Text ? node.data : '';
    readings.push(plain(`${readings.at(-1)} ${text}`));
  }
  return { readings, field: null };
}

/** @param {Element} element */
export function isControl(element) {
  return isOperable(element) || element.matches('img, area[href]');
}

/** @type {Record<string, string>} */
const PLAIN_ROLES = { combobox: 'list', listbox: 'list', radio: 'radio button', img: 'image', listitem: 'list item' };

/** @param {Element} element */
export function kindOf(element) {
  const role = roleOf(element);
  return isTypable(element) ? 'field' : (PLAIN_ROLES[role] ?? (role || `<${element.localName}>`));
}

/**
 * An element in a message: its kind, its name and, where it helps, its row.
 * @param {Element} element
 */
export function describe(element) {
  const shorten = (/** @type {string} */ text) => (text.length > 60 ? `${[...text].slice(0, 57).join('')}...` : text);
  const name = visibleNames(element)[0] ?? spokenNames(element)[0] ?? textOf(element)[0];
  const key = ['id', 'name', 'class'].find((attribute) => element.getAttribute(attribute));
  const row = parentOf(element)?.closest('tr, li');
  const dialog = parentOf(element)?.closest('dialog, [role=dialog], [role=alertdialog]');
  return [
    kindOf(element),
    name && `"${shorten(name)}"`,
    key && `(${key}=${shorten(element.getAttribute(key) ?? '')})`,
    row && textOf(row)[0] !== name && `in row "${shorten(textOf(row)[0])}"`,
    dialog && 'in a dialog',
  ]
    .filter(Boolean)
    .join(' ');
}
