// Recognition within one document. The host carries a search on into the frames that this reports.
import { fold } from '../dom/text.js';
import { elementsIn, innermost, isWithin } from '../dom/tree.js';
import { everElementOf } from './ids.js';
import { holdsDocument, isPresent, roleOf, targetFor } from './kinds.js';
import { optionsOf, withoutOptionHolders } from './lists.js';
import { frontOfPage } from './modal.js';
import { attributeNames, isCalled, spokenNames, visibleNames, waysOfSeeing } from './names.js';
import { rowsFor, rowsShowing } from './rows.js';
import { textOf, withText } from './text.js';
import { allElements, isShown } from './visible.js';

/** @import { Departure } from './history.js' */
/** @import { Filter, Purpose, Search, Step } from './messages.js' */
/** @typedef {Element | Document} Scope */

/** A mistake in a recognition string that only a browser can see. */
export class BadRecognition extends Error {}

/**
 * @param {Filter} filter
 * @returns {(text: string) => boolean}
 */
function testOf({ value, mode }) {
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
function narrow(filter, pool, scopes) {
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
  if (by === 'option') {
    const list = everElementOf(value);
    return list ? optionsOf(list) : [];
  }
  if (by === 'row') return rowsShowing(pool, value);
  if (by === 'text') return withText(pool, test, filter.mode === 'exact' ? value.length : Infinity);
  return pool.filter((element) => {
    if (by === 'role') return roleOf(element) === value;
    if (by === 'label' || by === 'caption') {
      const names = [...visibleNames(element), ...spokenNames(element), element.getAttribute('alt') ?? ''];
      if (by === 'caption') names.push(element.getAttribute('title') ?? '');
      if (by === 'caption' || element.matches('h1, h2, h3, h4, h5, h6, th, td')) names.push(...textOf(element));
      return filter.mode === 'exact' ? isCalled(names, value) : names.some(test);
    }
    const own = by === 'property' ? Reflect.get(element, name) : undefined;
    const actual = own ?? element.getAttribute(name) ?? element.getAttribute(name.toLowerCase());
    if (actual === null) return false;
    return test(fold(String(actual))) || (name === 'class' && element.classList.contains(value));
  });
}

/**
 * @param {Filter} filter
 */
function documentPasses(filter) {
  if (filter.by === 'attribute' && filter.name === 'name') return testOf(filter)(window.name);
  if (/^(url|href)$/i.test(filter.name)) return testOf(filter)(location.href);
  if (filter.by === 'property' && filter.name in document)
    return testOf(filter)(fold(String(Reflect.get(document, filter.name))));
  return [fold(document.title), ...(filter.by === 'text' ? textOf(document.documentElement) : [])].some(testOf(filter));
}

/** @param {Step} step */
function takesHidden(step) {
  return step.filters.some((filter) => filter.by === 'hidden');
}

/** @param {Scope[]} scopes */
function poolOf(scopes) {
  return scopes.includes(document) ? allElements() : [...new Set(scopes.flatMap((scope) => elementsIn(scope)))];
}

/**
 * @param {Step} step
 * @param {Scope[]} scopes
 * @param {Purpose} purpose
 * @param {(matches: number) => number} countOn Adds to the step's count, and gives the count before.
 * @returns {(() => Element[])[]} The matches of each rank, best first.
 */
function ranksOf(step, scopes, purpose, countOn) {
  if (step.document) {
    let matches = scopes.includes(document) && (step.document === 'any' || window === window.top);
    for (const filter of step.filters) {
      matches &&= filter.by === 'index' ? countOn(1) + 1 === Number(filter.value) : documentPasses(filter);
    }
    return [() => (matches ? [document.documentElement] : [])];
  }
  let pool = poolOf(scopes);
  // What holds a text shows it too. The innermost is meant, of those that the other qualifiers leave.
  let hasText = false;
  const meant = () => (hasText ? innermost(pool) : pool);
  for (const filter of step.filters) {
    if (filter.by === 'hidden') continue;
    if (filter.by === 'seen') {
      const byAttribute = () => pool.filter((element) => attributeNames(element).includes(filter.value));
      return [...(filter.name ? [byAttribute] : []), ...waysOfSeeing(pool, filter.value, purpose)];
    }
    if (filter.by === 'index') {
      const present = meant().filter((element) => takesHidden(step) || isPresent(element, purpose));
      const chosen = present[Number(filter.value) - 1 - countOn(present.length)];
      pool = chosen ? [chosen] : [];
    } else {
      pool = narrow(filter, pool, scopes);
      hasText ||= filter.by === 'text';
    }
  }
  return [meant];
}

/**
 * The best rank that has a visible control fit for the purpose.
 * @param {(() => Element[])[]} ranks
 * @param {Purpose} purpose
 * @param {boolean} byName
 * @param {boolean} evenHidden
 * @param {(element: Element) => boolean} counts
 */
function best(ranks, purpose, byName, evenHidden = false, counts = () => true) {
  /** @type {Set<Element>} */
  const unfit = new Set();
  /** @type {Element | null} */
  let hidden = null;
  for (const [rank, matchesOf] of ranks.entries()) {
    /** @type {Set<Element>} */
    const found = new Set();
    for (const element of matchesOf().filter(counts)) {
      const target = targetFor(element, purpose);
      if (target && (evenHidden || isPresent(target, purpose))) found.add(target);
      else if (!target && isShown(element)) unfit.add(element);
      else hidden ??= element;
    }
    if (found.size)
      return { rank, matches: byName ? withoutOptionHolders(innermost([...found])) : [...found], unfit: [], hidden };
  }
  return { rank: 0, matches: [], unfit: [...unfit], hidden };
}

/** @param {Search} search */
export function find({ steps, whole, purpose, single, entries, counts: before }) {
  const counts = steps.map((_, at) => before[at] ?? 0);
  let frames = visibleFrames().map((element) => ({ element, entries: /** @type {number[]} */ ([]) }));
  /** @type {Scope[]} */
  let scopes = [];
  let found = best([], purpose, false);
  for (const [at, step] of steps.entries()) {
    if (entries.includes(at)) scopes.push(document);
    for (const frame of frames) {
      if (scopes.some((scope) => isWithin(frame.element, scope))) frame.entries.push(at);
    }
    const last = at === steps.length - 1;
    const countOn = (/** @type {number} */ matches) => (counts[at] += matches) - matches;
    const seen = step.filters.find((filter) => filter.by === 'seen');
    if (step.filters[0]?.by === 'row' && at === steps.length - 2) {
      const around = scopes;
      const findControls = () =>
        best(
          ranksOf(steps[at + 1], around, purpose, () => 0),
          purpose,
          false,
          true,
        ).matches;
      scopes = rowsFor(poolOf(around), step.filters[0].value, findControls);
      continue;
    }
    const ranks = ranksOf(step, scopes, last ? purpose : 'text', countOn);
    if (last) {
      found = best(ranks, purpose, !!seen, takesHidden(step));
      const isInFront = single && found.matches.length ? frontOfPage() : null;
      if (!isInFront) break;
      const inFront = found.matches.every(isInFront)
        ? found
        : best(ranks, purpose, !!seen, takesHidden(step), isInFront);
      if (inFront.matches.length) [found, frames] = [inFront, frames.filter(({ element }) => isInFront(element))];
    } else {
      const matches = step.document ? ranks[0]() : windowsOf(step, ranks, scopes);
      scopes = matches.map((element) => (element === document.documentElement ? document : element));
    }
  }
  if (whole && entries.includes(0) && !found.matches.length) {
    const literal = best(
      ranksOf(whole, [document], purpose, () => 0),
      purpose,
      true,
    );
    if (literal.matches.length) found = literal;
  }
  return { ...found, counts, frames: frames.filter((frame) => frame.entries.length) };
}

/**
 * A window that is given in plain words or by a caption alone is the page with that title, or a part with that name.
 * @param {Step} step
 * @param {(() => Element[])[]} ranks
 * @param {Scope[]} scopes
 */
function windowsOf({ filters }, ranks, scopes) {
  const isTitle = filters.every((filter) => /seen|caption/.test(filter.by) && documentPasses(filter));
  if (isTitle && scopes.includes(document)) return [document.documentElement];
  return filters.some((filter) => filter.by === 'seen') ? best(ranks, 'text', false).matches : ranks[0]();
}

export function visibleFrames() {
  return allElements().filter(
    (element) => holdsDocument(element) && isShown(element) && element.clientWidth > 1 && element.clientHeight > 1,
  );
}

/**
 * Whether the search would have found an element that has gone, or that showed another text.
 * @param {Search} search
 * @param {Departure} departure
 */
export function matchesDeparted({ steps, whole }, { element, text, isGone }) {
  const passes = (/** @type {Filter} */ filter) => {
    const names = [text, ...(isGone ? [...attributeNames(element), fold(element.getAttribute('aria-label'))] : [])];
    if (/^(seen|label|caption)$/.test(filter.by)) return names.some(testOf(filter));
    if (filter.by === 'text') return testOf(filter)(text);
    if (filter.by === 'xpath' && !element.isConnected) return isOnPath(element, filter.value);
    return filter.by === 'index' ? filter.value === '1' : narrow(filter, [element], [document]).length > 0;
  };
  const fits = (/** @type {Step} */ { filters }) =>
    (isGone || filters.some(({ by }) => /^(seen|text)$/.test(by))) && filters.every(passes);
  const isInRow = steps.some(({ filters }) => filters.some(({ by }) => by === 'row'));
  return !isInRow && [steps[steps.length - 1], whole].some((step) => !!step && !step.document && fits(step));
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
