// Where a text shows. Text nodes are sifted first, so that little of a large page has to be measured.
import { plain } from '../dom/text.js';
import { childrenOf, parentOf } from '../dom/tree.js';
import { textOf } from './text.js';

/** A label may hold a link, a count or an icon's name beside its words. */
const MOST_EXTRA = 80;
const LONGEST_SOURCE = 5000;

/** @type {WeakMap<Element[], { wanted: string, starts: Text[] }>} A pool lasts only until the page runs again. */
const sifted = new WeakMap();

/** @param {string} text */
function keyOf(text) {
  return plain(text).toUpperCase().replaceAll(' ', '');
}

/**
 * The text nodes with which the text could begin.
 * @param {Element[]} pool
 * @param {string} wanted
 */
export function startsOf(pool, wanted) {
  const known = sifted.get(pool);
  if (known?.wanted === wanted) return known.starts;
  const key = keyOf(wanted);
  const isAscii = /^\w/.test(key);
  /** @type {Text[]} */
  const starts = [];
  for (const element of pool) {
    for (const child of childrenOf(element)) {
      const first = child.nodeType === Node.TEXT_NODE && /\S/.exec(/** @type {Text} */ (child).data)?.[0];
      if (!first || (isAscii && first < '\x7f' && first.toUpperCase() !== key[0])) continue;
      const own = keyOf(/** @type {Text} */ (child).data.trimStart().slice(0, 4 * wanted.length + LONGEST_SOURCE));
      if (own && (key.startsWith(own) || own.startsWith(key))) starts.push(/** @type {Text} */ (child));
    }
  }
  sifted.set(pool, { wanted, starts });
  return starts;
}

/**
 * The elements whose text could be this one, perhaps with a little more, in the order of the pool.
 * @param {Element[]} pool
 * @param {string} wanted
 */
export function possibleHolders(pool, wanted) {
  const holders = new Set();
  for (const start of startsOf(pool, wanted)) {
    for (let up = parentOf(start); up && !holders.has(up); up = parentOf(up)) {
      if (Number(up.textContent?.length) > LONGEST_SOURCE + wanted.length && !up.matches('select, optgroup')) break;
      holders.add(up);
      if (textOf(up)[0].length > wanted.length + MOST_EXTRA) break;
    }
  }
  return holders.size ? pool.filter((element) => holders.has(element)) : [];
}

/**
 * A closing `:` or `*` may be left out.
 * @param {string[]} names
 * @param {string} wanted
 */
export function isCalled(names, wanted) {
  return names.some((name) => name.startsWith(wanted) && /^[\s:：*]*$/.test(name.slice(wanted.length)));
}

/**
 * A label may go on with a remark in brackets, such as "(optional)".
 * @param {string[]} names
 * @param {string} wanted
 */
export function hasRemark(names, wanted) {
  return names.some((name) => name.startsWith(wanted) && /^[\s:*]*\(.*\)[\s:*]*$/.test(name.slice(wanted.length)));
}
