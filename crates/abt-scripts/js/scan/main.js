// Lists the visible controls of one document, each with ways to recognise it, the most stable first.

/** @import { Api, Found } from './messages.js' */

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
/** What frameworks count up or draw by lot, and so differs after the next release. */
const GENERATED =
  /\d{3}|[:«»]|^_r_|^(ember|mat-|mui-|radix-|react-|cdk-|headlessui-|ext-|el-id-|v-).*\d|[-_][0-9a-f]{8}/i;

/** @param {string | null | undefined} text */
function fold(text) {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/**
 * @param {ParentNode} scope
 * @returns {Element[]}
 */
function elementsIn(scope) {
  return [...scope.querySelectorAll('*')].flatMap((element) => [
    element,
    ...(element.shadowRoot ? elementsIn(element.shadowRoot) : []),
  ]);
}

/**
 * A label's own text, without the options of a list inside it.
 * @param {Node} node
 * @returns {string}
 */
function wordsOf(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  if (node.matches('select, textarea, style, script, [aria-hidden=true]')) return '';
  return [...node.childNodes].map(wordsOf).join('');
}

/**
 * @param {Element} element
 * @param {string} kind
 */
function wordingOf(element, kind) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const named =
    element
      .getAttribute('aria-labelledby')
      ?.split(/\s+/)
      .map((id) => root.getElementById(id)) ?? [];
  const labels = [
    .../** @type {HTMLInputElement} */ ((element).labels ?? []),
    ...named,
    element.querySelector(':scope > caption'),
  ];
  const ownText = element instanceof HTMLInputElement ? element.value : wordsOf(element);
  const hasOwnText =
    ['button', 'link', 'tab', 'menu item'].includes(kind) ||
    element.matches(':not(input):is([role=checkbox], [role=radio], [role=switch])');
  const wordings = [
    ...labels.map((label) => (label ? wordsOf(label) : '')),
    hasOwnText ? ownText : '',
    element.getAttribute('aria-label'),
    element.getAttribute('placeholder'),
  ];
  return wordings.map((text) => fold(text).replace(/[\s:*]+$/, '')).find(Boolean) ?? '';
}

/** @param {Element} element */
function pathOf(element) {
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    if (at.id && !GENERATED.test(at.id)) return [`#${CSS.escape(at.id)}`, ...steps].join(' > ');
    const { localName } = at;
    const siblings = [...(at.parentNode?.children ?? [])].filter((sibling) => sibling.localName === localName);
    steps.unshift(CSS.escape(localName) + (siblings.length > 1 ? `:nth-of-type(${siblings.indexOf(at) + 1})` : ''));
  }
  return steps.join(' > ');
}

/**
 * @param {Element} element
 * @param {string} kind
 * @param {Element[]} rows
 * @returns {Found | null}
 */
function describe(element, kind, rows) {
  const lasting = (/** @type {string} */ name) =>
    [fold(element.getAttribute(name))].find((value) => !GENERATED.test(value)) ?? '';
  const keys = [...TEST_ATTRIBUTES, 'id', 'name'].filter(lasting);
  const stable = keys.map((key) => `${key}=${lasting(key)}`);
  if (element.matches('[type=radio], [type=checkbox]') && lasting('name') && lasting('value')) {
    stable.push(`name=${lasting('name')};value=${lasting('value')}`);
  }
  const isContainer = element.querySelector('a, button, input, select, textarea, table, div, p, li');
  const isText = kind === 'text';
  if (isText && (isContainer || !stable.length || element.matches('label, option, iframe, svg, svg *'))) return null;
  const wording = wordingOf(element, kind);
  const hint = fold(element.getAttribute('title') ?? element.getAttribute('alt') ?? element.querySelector('img')?.alt);
  const fromKey = keys.length
    ? lasting(keys[0])
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[-_]/g, ' ')
        .toLowerCase()
    : '';
  const row = element.parentElement?.closest('tr, li, [role=row]');
  if (row && !rows.includes(row)) rows.push(row);
  return {
    kind,
    name: (/[\p{L}\p{N}]/u.test(wording) ? wording : '') || hint || fromKey || kind,
    stable,
    worded: wording && `${kind === 'link' ? 'link' : 'label'}=${wording}`,
    positional: `css=${pathOf(element)}`,
    row: row ? rows.indexOf(row) : null,
  };
}

/** @type {Api['scan']} */
export function scan({ most }) {
  /** @type {Element[]} */
  const rows = [];
  /** @type {Found[]} */
  const found = [];
  for (const element of elementsIn(document.body ?? document)) {
    const kind = KINDS.find(([, selector]) => element.matches(selector))?.[0];
    // A page that styles its checkboxes hides the real ones behind their labels.
    const faces = [element, .../** @type {HTMLInputElement} */ ((element).labels ?? [])];
    const isVisible = kind && faces.some((face) => face.checkVisibility({ visibilityProperty: true }));
    const control = isVisible ? describe(element, kind, rows) : null;
    if (control && found.push(control) >= most) break;
  }
  return found;
}
