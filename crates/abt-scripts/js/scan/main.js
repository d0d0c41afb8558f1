// Lists the visible controls of one document, each with ways to recognise it, the most stable first.
import { fold } from '../dom/text.js';
import { elementsIn } from '../dom/tree.js';
import { isGenerated, selectorOf } from './selectors.js';

/** @import { Api, ScannedControl } from './messages.js' */

const KINDS = Object.entries({
  button: 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image]), [role=button]',
  checkbox: 'input[type=checkbox], [role=checkbox], [role=switch]',
  'radio button': 'input[type=radio], [role=radio]',
  list: 'select, [role=combobox], [role=listbox]',
  field: 'input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false]), [role=textbox]',
  tab: '[role=tab]',
  'menu item': '[role=menuitem]',
  link: 'a[href], [role=link]',
  table: 'table, [role=grid]',
  text: 'output, [role=alert], [role=status], [data-testid], [id]',
});
const TEST_ATTRIBUTES = ['data-testid', 'data-test', 'data-test-id', 'data-cy', 'data-qa'];

/** @param {Element & Partial<Pick<HTMLInputElement, 'labels'>>} element */
function labelsOf(element) {
  return element.labels ?? [];
}

/**
 * A label's own text, without the options of a list inside it.
 * @param {Node} node
 * @returns {string}
 */
function textOf(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (node.matches('select, textarea, style, script, [aria-hidden=true]')) return '';
  return [...node.childNodes].map(textOf).join('');
}

/**
 * @param {Element} element
 * @param {string} kind
 */
function nameOf(element, kind) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named =
    element
      .getAttribute('aria-labelledby')
      ?.split(/\s+/)
      .map((id) => root.getElementById(id)) ?? [];
  const labels = [...labelsOf(element), ...named, element.querySelector(':scope > caption')];
  const ownText = element instanceof HTMLInputElement ? element.value : textOf(element);
  const hasOwnText =
    ['button', 'link', 'tab', 'menu item'].includes(kind) ||
    element.matches(':not(input):is([role=checkbox], [role=radio], [role=switch])');
  const candidates = [
    ...labels.map((label) => (label ? textOf(label) : '')),
    hasOwnText ? ownText : '',
    element.getAttribute('aria-label'),
    element.getAttribute('placeholder'),
  ];
  return candidates.map((text) => fold(text).replace(/[\s:*]+$/, '')).find(Boolean) ?? '';
}

/**
 * @param {Element} element
 * @param {string} kind
 * @param {Element[]} rows
 * @returns {ScannedControl | null}
 */
function describe(element, kind, rows) {
  const stableValue = (/** @type {string} */ name) =>
    [fold(element.getAttribute(name))].find((value) => !isGenerated(value)) ?? '';
  const keys = [...TEST_ATTRIBUTES, 'id', 'name'].filter(stableValue);
  const stable = keys.map((key) => `${key}=${stableValue(key)}`);
  if (element.matches('[type=radio], [type=checkbox]') && stableValue('name') && stableValue('value')) {
    stable.push(`name=${stableValue('name')};value=${stableValue('value')}`);
  }
  const isContainer = element.querySelector('a, button, input, select, textarea, table, div, p, li');
  const isText = kind === 'text';
  if (isText && (isContainer || !stable.length || element.matches('label, option, iframe, svg, svg *'))) return null;
  const label = nameOf(element, kind);
  const hint = fold(element.getAttribute('title') ?? element.getAttribute('alt') ?? element.querySelector('img')?.alt);
  const fromKey = keys.length
    ? stableValue(keys[0])
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[-_]/g, ' ')
        .toLowerCase()
    : '';
  const row = element.parentElement?.closest('tr, li, [role=row]');
  if (row && !rows.includes(row)) rows.push(row);
  return {
    kind,
    name: (/[\p{L}\p{N}]/u.test(label) ? label : '') || hint || fromKey || kind,
    stable,
    byLabel: label && `${kind === 'link' ? 'link' : 'label'}=${label}`,
    byPosition: `css=${selectorOf(element)}`,
    row: row ? rows.indexOf(row) : null,
  };
}

/** @type {Api['scan']} */
export function scan({ limit }) {
  /** @type {Element[]} */
  const rows = [];
  /** @type {ScannedControl[]} */
  const found = [];
  for (const element of elementsIn(document.body ?? document)) {
    const kind = KINDS.find(([, selector]) => element.matches(selector))?.[0];
    // A page that styles its checkboxes hides the real ones behind their labels.
    const parts = [element, ...labelsOf(element)];
    const isVisible = kind && parts.some((part) => part.checkVisibility({ visibilityProperty: true }));
    const control = isVisible ? describe(element, kind, rows) : null;
    if (control && found.push(control) >= limit) break;
  }
  return found;
}
