// What a finding calls an element. Testers accept findings by these names, so they contain nothing that changes between runs.
import { fold } from '../dom/text.js';
import { isElement } from '../dom/tree.js';
import { idOf } from './ids.js';

/** @import { Finding } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const LONGEST_NAME = 40;
const KINDS = [
  ['button, [role=button], input:is([type=button], [type=submit], [type=reset], [type=image])', 'button'],
  ['a[href], area, [role=link]', 'link'],
  ['[type=checkbox], [role=checkbox]', 'checkbox'],
  ['[type=radio], [role=radio]', 'radio button'],
  ['select', 'list'],
  ['input, textarea', 'field'],
  ['iframe, frame', 'frame'],
  ['img', 'image'],
  ['dialog, [role=dialog], [role=alertdialog]', 'dialog'],
  ['h1, h2, h3, h4, h5, h6', 'heading'],
  ['p', 'paragraph'],
  ['html', 'page'],
];

/** @param {string} text */
export function quoted(text) {
  const letters = [...fold(text)];
  return `"${letters.slice(0, LONGEST_NAME).join('').trim()}${letters.length > LONGEST_NAME ? '…' : ''}"`;
}

/**
 * The name that labels or ARIA give an element.
 * @param {AnyElement} element
 */
export function labelOf(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const labels = (element.getAttribute('aria-labelledby') ?? '').split(/\s+/).map((id) => root.getElementById(id));
  /** @param {Iterable<Element | null>} elements */
  const textOf = (elements) => fold([...elements].map((each) => each && ownText(each)).join(' '));
  return textOf(labels) || fold(element.getAttribute('aria-label')) || textOf(element.labels ?? []);
}

/**
 * Its text and the names of its pictures, without what is typed or chosen in a field inside it.
 * @param {Node} node
 * @returns {string}
 */
export function ownText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.textContent ?? '';
  const element = /** @type {AnyElement} */ (node);
  if (!isElement(node) || element.matches('select, textarea, script, style')) return '';
  if (element.matches('img, svg[aria-label]'))
    return ` ${element.getAttribute('alt') ?? element.getAttribute('aria-label') ?? ''} `;
  return [...element.childNodes].map(ownText).join('');
}

let frameSuffix = '';

/** @param {string} frame The name of the frame owner, which every name in this document then ends with. */
export function setFrameName(frame) {
  frameSuffix = ` in ${frame}`;
}

/** @param {string} text */
export function describeText(text) {
  return `text ${quoted(text)}${frameSuffix}`;
}

/**
 * Such as `button "Save"`, `field "City"` or `div#menu`.
 * @param {AnyElement} element
 */
export function describe(element) {
  return ownName(element) + frameSuffix;
}

/** @param {AnyElement} element */
function ownName(element) {
  const kind = KINDS.find(([selector]) => element.matches(selector))?.[1];
  if (kind === 'page') return kind;
  const tag = element.localName;
  const id = element.getAttribute('id');
  const showsValue = element.matches('input:is([type=button], [type=submit], [type=reset])');
  const text = element.isContentEditable || element.matches('iframe, form') ? '' : fold(ownText(element));
  const attributes = ['alt', 'title', 'placeholder', 'name'].map((name) => fold(element.getAttribute(name)));
  const name = labelOf(element) || text || (showsValue && element.value) || attributes.find(Boolean);
  if (id && !name) return kind ? `${kind} #${id}` : `${tag}#${id}`;
  if (id && !kind && text.length > LONGEST_NAME) return `${tag}#${id}`;
  if (name) return `${kind ?? tag} ${quoted(name)}`;
  const address = ['src', 'href', 'action'].map((name) => element.getAttribute(name)).find(Boolean);
  const file = address?.split(/[?#]/)[0].split('/').filter(Boolean).pop();
  if (file && !address?.startsWith('data:')) return `${kind ?? tag} ${quoted(file)}`;
  return element.classList.length ? `${tag}.${element.classList[0]}` : (kind ?? tag);
}

/**
 * @param {string} rule
 * @param {AnyElement} element
 * @param {string} message
 * @returns {Finding}
 */
export function finding(rule, element, message) {
  const marks = element.localName === 'html' ? [] : [idOf(element)];
  return { rule, element: describe(element), message, marks };
}
