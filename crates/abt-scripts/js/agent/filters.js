// The qualifiers of a recognition string, each as a test of elements.
import { plain } from '../dom/text.js';
import { focusedElement } from '../dom/tree.js';
import { isTypable } from './kinds.js';
import { attributeNames, spokenNames, visibleNames } from './names.js';
import { isCalled } from './phrases.js';
import { roleOf } from './roles.js';
import { anyRowsShowing } from './rows.js';
import { headingsCalled } from './sections.js';
import { textOf, withText } from './text.js';
import { allElements } from './visible.js';

/** @import { Departure } from './history.js' */
/** @import { Filter, Search, Step } from './messages.js' */
/** @typedef {Element | Document} Scope */

/** A mistake in a recognition string that only a browser can see. */
export class BadRecognition extends Error {}

/**
 * @param {Filter} filter
 * @returns {(text: string) => boolean}
 */
function testOf({ value: written, mode }) {
  const value = mode === 'pattern' ? written : plain(written);
  if (mode === 'pattern') return (text) => new RegExp(value, 'su').test(text);
  return mode === 'contains' ? (text) => text.includes(value) : (text) => text === value;
}

/**
 * @param {string} path
 * @param {Scope[]} scopes
 */
function byXPath(path, scopes) {
  const found = new Set();
  for (const scope of scopes) {
    const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    for (let at = 0; at < result.snapshotLength; at++) found.add(result.snapshotItem(at));
  }
  return found;
}

/**
 * @param {Filter} filter
 * @param {Element[]} pool
 * @param {Scope[]} scopes
 */
export function narrow(filter, pool, scopes) {
  const { by, name, value } = filter;
  const test = testOf(filter);
  if (by === 'css' || by === 'xpath') {
    try {
      if (by === 'css') return pool.filter((element) => element.matches(value));
      const found = byXPath(value, scopes);
      return pool.filter((element) => found.has(element));
    } catch {
      throw new BadRecognition(`\`${value}\` is not ${by === 'css' ? 'a CSS selector' : 'an XPath to an element'}.`);
    }
  }
  if (by === 'focus')
    return pool.filter((element) => element === focusedElement() && isTypable(element) && document.hasFocus());
  if (by === 'row') return anyRowsShowing(pool, plain(value));
  if (by === 'section') return headingsCalled(plain(value));
  if (by === 'text') return withText(pool, test, filter.mode === 'exact' ? plain(value).length : Infinity);
  return pool.filter((element) => {
    if (by === 'role') return roleOf(element) === value;
    if (by === 'label' || by === 'caption') {
      const names = [...visibleNames(element), ...spokenNames(element), element.getAttribute('alt') ?? ''];
      if (by === 'caption') names.push(element.getAttribute('title') ?? '');
      if (by === 'caption' || element.matches('h1, h2, h3, h4, h5, h6, th, td')) names.push(...textOf(element));
      return filter.mode === 'exact' ? isCalled(names, plain(value)) : names.some(test);
    }
    const own = by === 'property' ? Reflect.get(element, name) : undefined;
    const actual = own ?? element.getAttribute(name) ?? element.getAttribute(name.toLowerCase());
    if (actual === null) return false;
    return test(plain(String(actual))) || (name === 'class' && element.classList.contains(value));
  });
}

/**
 * @param {Filter} filter
 */
export function documentPasses(filter) {
  if (filter.by === 'attribute' && filter.name === 'name') return testOf(filter)(window.name);
  if (/^(url|href)$/i.test(filter.name)) return testOf(filter)(location.href);
  if (filter.by === 'property' && filter.name in document)
    return testOf(filter)(plain(String(Reflect.get(document, filter.name))));
  return [plain(document.title), ...(filter.by === 'text' ? textOf(document.documentElement) : [])].some(
    testOf(filter),
  );
}

/**
 * Whether the search would have found an element that has gone, or that showed another text.
 * @param {Search} search
 * @param {Departure} departure
 */
export function matchesDeparted({ literal, steps, whole }, { element, text, isGone }) {
  const passes = (/** @type {Filter} */ filter) => {
    const names = [text, ...(isGone ? [...attributeNames(element), plain(element.getAttribute('aria-label'))] : [])];
    if (/^(seen|label|caption)$/.test(filter.by)) return names.some(testOf(filter));
    if (filter.by === 'text') return testOf(filter)(text);
    if (filter.by === 'xpath' && !element.isConnected) return isOnPath(element, filter.value);
    return filter.by === 'index' ? filter.value === '1' : narrow(filter, [element], [document]).length > 0;
  };
  const fits = (/** @type {Step} */ { filters }) =>
    (isGone || filters.some(({ by }) => /^(seen|text)$/.test(by))) && filters.every(passes);
  const isNarrowed = (/** @type {Step} */ { filters }) => filters.some(({ by }) => by === 'row' || by === 'section');
  const readings = [...literal, steps, ...(whole ? [[whole]] : [])].filter((reading) => !reading.some(isNarrowed));
  return readings.map((reading) => reading[reading.length - 1]).some((step) => !step.document && fits(step));
}

/**
 * For an element that is in no document any more.
 * @param {Element} element
 * @param {string} path
 */
function isOnPath(element, path) {
  const root = /** @type {Element} */ (element.getRootNode());
  return byXPath(path.replace(/(^|[(|]\s*)\/\//g, '$1descendant-or-self::'), [root]).has(element);
}

/**
 * A key that is no attribute on the page, with a value that names a control, is a misspelt one.
 * @param {Search} search
 */
export function refuseUnknownKeys({ steps }) {
  for (const { filters } of steps) {
    for (const { name, value } of filters.filter(({ by, name }) => by === 'attribute' && /^[a-z]+$/.test(name))) {
      const kinds = filters.filter(({ by }) => by === 'css' || by === 'role');
      const pool = kinds.reduce((left, kind) => narrow(kind, left, [document]), kinds.length ? allElements() : []);
      const isKnown = (/** @type {Element} */ element) => element.hasAttribute(name) || name in element;
      if (name === 'class' || !pool.length || allElements().some(isKnown)) continue;
      if (
        pool.some((element) =>
          [...textOf(element), ...visibleNames(element), ...attributeNames(element)].includes(value),
        )
      ) {
        throw new BadRecognition(
          `\`${name}=\` is no key, and no attribute on the page, but a control is called "${value}".`,
        );
      }
    }
  }
}
