// The facts about the document's own coming and going.
import { isForeign, urlOf } from '../dom/address.js';
import { now } from '../dom/clock.js';
import { LOAD } from '../watcher/protocol.js';
import { isPlugIn } from './kinds.js';

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Resource } from './messages.js' */

/** A driver that waits for navigations hears of one this much later than the page. */
const DRIVER_DELAY = 500;
/** A refresh that has brought no page by then has led to a download. */
const REFRESH_DELAY = 1000;

let parsedAt = Infinity;
let loadedAt = Infinity;
let leavingUntil = 0;
/** @type {Map<Element, number>} When each `<object>` that is loading was added. */
const objects = new Map();

/**
 * For back ends that cannot see a navigation start.
 * @param {boolean} driverWaits It hears of the navigation a moment later, and then holds the next step back.
 */
export function watchLeaving(driverWaits) {
  addEventListener('beforeunload', () => (leavingUntil = driverWaits ? now() + DRIVER_DELAY : Infinity));
  addEventListener('pageshow', stayed);
}

/** The navigation came to nothing, as one to a download does. */
export function stayed() {
  leavingUntil = 0;
}

export function isLeaving() {
  return now() < leavingUntil;
}

/**
 * Not every browser's protocol tells of the page that an `<object>` loads.
 * @param {Element} added
 */
export function noteObjects(added) {
  for (const object of [added, ...added.querySelectorAll('object')]) {
    if (object.localName !== 'object' || !object.getAttribute('data') || isPlugIn(object) || !object.checkVisibility())
      continue;
    objects.set(object, now());
    for (const type of ['load', 'error']) object.addEventListener(type, () => objects.delete(object));
  }
}

/** @returns {Resource[]} */
function loadingObjects() {
  for (const object of objects.keys()) if (!object.isConnected) objects.delete(object);
  return [...objects].map(([object, at]) => ({
    id: `object ${at}`,
    kind: 'frame',
    url: object.getAttribute('data') ?? '',
    age: now() - at,
  }));
}

/** @param {string} address */
function nameOf(address) {
  const url = urlOf(address);
  return `${isForeign(url) ? url.host : ''}${url.pathname}`.slice(0, 200);
}

/**
 * @param {Resource[]} resources
 * @param {number} action
 * @returns {Fact}
 */
function loadFact(resources, action) {
  if (document.readyState === 'interactive' || window !== window.top) parsedAt = Math.min(parsedAt, now());
  const pictures = resources.length
    ? []
    : [...document.images].filter(({ complete, loading }) => !complete && loading !== 'lazy');
  const names = [
    ...new Set([...resources.map(({ url }) => url), ...pictures.map(({ src }) => src)].map(nameOf)),
  ].sort();
  const what = names.length ? `the page to load ${names.slice(0, 3).join(', ')}` : 'the page to load';
  // A page that is still arriving is never given up on here.
  const isParsed = parsedAt !== Infinity;
  const key = isParsed ? `load of ${names.join() || location.pathname} at ${location.host}` : '';
  return { id: 'load', kind: isParsed ? 'load' : 'navigation', what, key, action, age: Math.max(now() - parsedAt, 0) };
}

/**
 * A page that says "Please wait", and sends the browser on.
 * @returns {Fact[]}
 */
function refreshFacts() {
  const content = document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '';
  const delay = Number(/^\s*(\d+)\s*[;,]\s*\S/.exec(content)?.[1]) * 1000;
  const dueIn = loadedAt + delay + REFRESH_DELAY - now();
  if (!(dueIn > 0)) return [];
  return [
    {
      id: 'refresh',
      kind: 'timer',
      what: 'the next page',
      key: '',
      action: LOAD,
      age: 0,
      delay,
      chain: delay,
      dueIn,
      fixed: true,
    },
  ];
}

/**
 * @param {Resource[]} resources
 * @param {number} action The last one.
 * @returns {Fact[]}
 */
export function loadingFacts(resources, action) {
  if (isLeaving()) return [{ id: 'leaving', kind: 'navigation', what: 'the next page', key: '', action, age: 0 }];
  if (document.readyState !== 'complete') return [loadFact(resources, action)];
  loadedAt = Math.min(loadedAt, now());
  const called = [...resources, ...loadingObjects()].filter(({ kind }) => kind !== 'other');
  return refreshFacts().concat(
    called.map(({ id, kind, url, age }) => {
      const [what, foreign] = [`the ${kind} ${nameOf(url)}`, isForeign(urlOf(url))];
      return {
        id: `resource ${id}`,
        kind: 'resource',
        what,
        key: `${what} at ${location.host}`,
        action,
        age,
        foreign,
        href: url,
      };
    }),
  );
}
