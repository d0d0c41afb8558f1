// What the page showed before the last action, and what has come and gone since.
import { now } from '../dom/clock.js';
import { plain } from '../dom/text.js';
import { isWithin, parentOf } from '../dom/tree.js';
import { LOAD, OWN } from '../watcher/protocol.js';
import { isOfAction, lastAction } from './changes.js';
import { isCalled } from './phrases.js';
import { readPage } from './snapshot.js';
import { textOf } from './text.js';
import { difference, wasShown } from './transient.js';
import { elementsMatching } from './visible.js';

/** @import { Stamp } from '../watcher/protocol.js' */

/**
 * An element that shows.
 * @typedef {object} Entry
 * @property {string} text Not folded.
 * @property {Stamp} appeared
 * @property {Stamp} since When it got this text.
 */

/** @typedef {{ element: Element, text: string, came: Stamp, went: Stamp, isGone: boolean }} Departure */

/** A message is shorter. */
const LONGEST_MESSAGE = 600;
const MOST_DEPARTURES = 2000;
/** In elements that show. */
const LARGE_PAGE = 3000;
const MOST_EDITED = 2_000_000;

/** @type {Map<Element, Entry>} */
let entries = new Map();
/** @type {string[]} The page's text, in each of its spellings. */
let spellings = [];
/** @type {{ before: string, after: string, stamp: Stamp }[]} */
let edits = [];
/** @type {Departure[]} */
let departures = [];
/** @type {Set<Stamp>} The samples since the last action. */
let recent = new Set();
/** @type {Map<number, { element: Element, named: string, own: string, root: Element, whole: string }>} */
let checked = new Map();
/** @type {number[]} */
let loads = [];
let transientsFrom = 0;
/** The last snapshot has an element or a text that the one before it lacked. */
let hasGained = true;
/** @type {{ entries: typeof entries, text: string, fields: Map<Element, string>, title: string, url: string } | null} */
let baseline = null;

/** @param {Element} element */
function likeness(element, text = '') {
  return text.trim() || `<${element.localName} ${element.id} ${element.getAttribute('class')}`;
}

/**
 * What a page arrives with was there earlier, unless an action asked for the page, or it is an alert.
 * @param {Stamp} stamp
 */
function firstStamps(stamp) {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const isAskedFor = !!document.referrer || navigation?.type === 'reload';
  const alerts = isAskedFor ? [] : [...document.querySelectorAll('[role=alert], [aria-live=assertive]')];
  const earlier = isAskedFor ? stamp : { ...stamp, action: OWN };
  return { earlier, alerts };
}

/**
 * @param {Map<Element, string>} shown
 * @param {Stamp} stamp
 * @param {(element: Element) => Stamp} stampOfNew
 */
function compareElements(shown, stamp, stampOfNew) {
  const differs = (/** @type {string} */ before, /** @type {string} */ after) =>
    Math.min(before.length, after.length) <= LONGEST_MESSAGE && before !== after;
  const left = [...entries].filter(
    ([element, { text }]) => !shown.has(element) || differs(text, shown.get(element) ?? ''),
  );
  // What is drawn anew has not come or gone.
  const twins = new Map(left.map(([element, entry]) => [likeness(element, entry.text), entry]));
  const redrawn = new Set();
  hasGained = false;
  /** @type {typeof entries} */
  const next = new Map();
  for (const [element, text] of shown) {
    const before = entries.get(element);
    const isSame = before && !differs(before.text, text);
    const twin = isSame || !twins.size ? undefined : twins.get(likeness(element, text));
    hasGained ||= !isSame;
    if (twin) redrawn.add(likeness(element, text));
    const since = (isSame ? before : twin)?.since ?? stampOfNew(element);
    next.set(element, { text, since, appeared: (before ?? twin)?.appeared ?? since });
  }
  for (const [element, { text, appeared, since }] of left) {
    if (
      departures.length >= MOST_DEPARTURES ||
      !recent.has(since) ||
      since.at < transientsFrom ||
      redrawn.has(likeness(element, text))
    )
      continue;
    const isGone = !shown.has(element) && recent.has(appeared);
    departures.push({
      element,
      text: text.length > LONGEST_MESSAGE ? '' : plain(text),
      came: since,
      went: stamp,
      isGone,
    });
  }
  entries = next;
}

/**
 * On a large page, whether the last snapshot spares a check the search for something that is not there.
 * @param {string | null} phrase
 */
export function isSurelyMissing(phrase) {
  if (entries.size < LARGE_PAGE) return false;
  return phrase === null ? !hasGained : !spellings.some((text) => text.includes(phrase));
}

/**
 * Whether the phrase has come or gone since the last action.
 * @param {string} phrase
 */
export function phraseHasMoved(phrase) {
  return edits.some(({ before, after }) => before.includes(phrase) !== after.includes(phrase));
}

/** @param {Stamp} stamp Whose work has changed the page. */
export function takeSnapshot(stamp) {
  const { shown, spellings: next } = readPage();
  const { earlier, alerts } = spellings.length ? { earlier: stamp, alerts: [] } : firstStamps(stamp);
  if (isOfAction(stamp)) recent.add(stamp);
  compareElements(shown, stamp, (element) => (alerts.some((alert) => isWithin(element, alert)) ? stamp : earlier));
  const parts = next.map((text, at) => difference(spellings[at] ?? '', text));
  const [before, after] = [0, 1].map((side) => parts.map((part) => part[side]).join('\n'));
  if (earlier !== stamp) edits.push({ before, after: alerts.flatMap((alert) => textOf(alert)).join('\n'), stamp });
  else if (before !== after) edits.push({ before, after, stamp });
  while (edits.reduce((sum, edit) => sum + edit.after.length + edit.before.length + 1000, 0) > MOST_EDITED)
    edits.shift();
  spellings = next;
}

/** @param {Element} field */
function stateOfField(field) {
  const chosen = field instanceof HTMLSelectElement ? [...field.selectedOptions].map(({ index }) => index) : '';
  return [Reflect.get(field, 'value'), Reflect.get(field, 'checked'), chosen].join('\n');
}

function fields() {
  return new Map(elementsMatching('input, select, textarea').map((field) => [field, stateOfField(field)]));
}

/** The page as of the last snapshot is what was there before the action. */
export function startHistory() {
  [edits, departures, recent, checked, loads] = [[], [], new Set(), new Map(), []];
  baseline = { entries, text: spellings.join('\n'), fields: fields(), title: document.title, url: location.href };
}

/** @param {Element | Document} scope */
export function hasEditedFields(scope = document) {
  return [...(baseline?.fields ?? [])].some(
    ([field, state]) => isWithin(field, scope) && state !== stateOfField(field),
  );
}

/** What has come and gone so far belongs to the typing, and not to its outcome. */
export function forgetTransients() {
  [edits, departures, transientsFrom] = [[], [], now()];
}

/** Null until the document has had an action. */
export function beforeAction() {
  return baseline;
}

/**
 * Whether an element had this text before the last action.
 * @param {string} wanted
 */
export function showedBefore(wanted) {
  const reads = (/** @type {Entry} */ { text }) =>
    text.length <= LONGEST_MESSAGE && isCalled([plain(text).toUpperCase()], wanted.toUpperCase());
  return [...(baseline?.entries.values() ?? [])].some(reads);
}

/**
 * The element's text before the last action, or null if it was not there.
 * @param {Element} element
 */
export function earlierTextOf(element) {
  const entry = entries.get(element);
  if (entry && recent.has(entry.appeared)) return null;
  const earlier = baseline?.entries.get(element) ?? (baseline && entry && !recent.has(entry.since) ? entry : null);
  return earlier ? plain(earlier.text) : null;
}

/**
 * Whether the last action has given the element its text, though it may have had the same before.
 * @param {Element} element
 */
export function wasRewritten(element) {
  const since = entries.get(element)?.since;
  return !!since && recent.has(since);
}

/**
 * Whether an earlier action brought the element's text up.
 * @param {Element} element
 */
export function cameByEarlierAction(element) {
  const { action = LOAD } = entries.get(element)?.since ?? {};
  const { action: shownBy = LOAD } = entries.get(element)?.appeared ?? {};
  return [action, shownBy].some((each) => each > LOAD && each < lastAction());
}

/**
 * What a row has checked may go, and so may what came with it and goes with it.
 * @param {number} check
 * @param {Element} element
 * @param {string} named The text that the row names.
 */
export function noteChecked(check, element, named) {
  const since = entries.get(element)?.since;
  let root = element;
  for (
    let up = parentOf(root);
    up && since && recent.has(since) && entries.get(up)?.appeared === since;
    up = parentOf(up)
  )
    root = up;
  const [own, whole] = [element, root].map((part) => textOf(part).join('\n'));
  checked.set(check, { element, named, own, root, whole });
}

/**
 * @param {string} text
 * @param {Element | null} element
 */
export function wasChecked(text, element) {
  return [...checked.values()].some(({ element: subject, named, own, root, whole }) => {
    if ((subject === element && own.includes(text)) || (text && named.includes(text))) return true;
    const textNow = plain(entries.get(subject)?.text);
    const isGone = !textNow || !(named ? textNow.toLowerCase().includes(named.toLowerCase()) : own.includes(textNow));
    return isGone && (text ? whole.includes(text) : isWithin(element, root));
  });
}

/**
 * @param {Stamp} came
 * @param {Stamp} went
 */
export function wentByItself(came, went) {
  return wasShown(came, went, loads);
}

/**
 * Whether the phrase came up since the last action, and went by itself.
 * @param {string} phrase
 */
export function phraseWasShown(phrase) {
  /** @type {Stamp | null} */
  let came = null;
  for (const { before, after, stamp } of edits) {
    const [was, is] = [before.includes(phrase), after.includes(phrase)];
    if (is && !was) came ??= stamp;
    if (!was || is) continue;
    if (came && wentByItself(came, stamp) && !wasChecked(phrase, null)) return true;
    came = null;
  }
  return false;
}

/** The elements and texts that came up since the last action, and went by themselves. */
export function shownDepartures() {
  return departures.filter(({ element, text, came, went }) => wentByItself(came, went) && !wasChecked(text, element));
}

export function listenToLoads() {
  const observer = new PerformanceObserver((list) => {
    const all = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
    const scripts = all.filter(
      ({ initiatorType, name }) => /script|link|iframe|other/.test(initiatorType) && !/icon/.test(name),
    );
    loads = [...loads.slice(-100), ...scripts.map(({ responseEnd }) => responseEnd)];
  });
  observer.observe({ type: 'resource' });
}

/** @param {Element} element */
export function isUncheckedMessage(element) {
  const since = entries.get(element)?.since;
  const isChecked = [...checked.values()].some(({ whole }) => whole.includes(textOf(element)[0]));
  return !!since && recent.has(since) && since.isReply && !isChecked;
}

/** The elements that show, and that the last action's work has brought. */
export function arrivalsOfLastAction() {
  const isNew = (/** @type {Stamp} */ stamp) => stamp.action > LOAD && recent.has(stamp);
  return [...recent].some(isNew)
    ? [...entries].filter(([, { appeared }]) => isNew(appeared)).map(([element]) => element)
    : [];
}
