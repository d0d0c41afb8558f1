// Notices the changes of the document, and whose work they are.
import { now } from '../dom/clock.js';
import { closest, parentOf } from '../dom/tree.js';
import { LOAD, OWN, on } from '../watcher/protocol.js';
import { noteObjects } from './loading.js';
import { pauseUntilWoken, wake } from './pause.js';
import { NO_STAMP, ask } from './watcher.js';

/** @import { Stamp } from '../watcher/protocol.js' */

/** Changes are taken note of this long after the first, or later where that is slow. */
const SAMPLE_DELAY = 40;
const MOST_ATTRIBUTES = 1000;

let action = LOAD;
/** @type {Stamp | null} Of the changes since the last sample. */
let changedBy = null;
let hasChangedSinceQuery = false;
let changeCount = 0;
let reactionCount = 0;
/** @type {Set<Element>} */
let changedElements = new Set();
let isSampling = false;
let timer = 0;
let lastCost = 0;
/** Sampling may take a third of the time, and has some in hand. */
let credit = { left: 300, at: 0 };
/** @type {(stamp: Stamp, hasMutated: boolean) => void} */
let onSample = () => {};
/** @type {() => boolean} */
let isWatching = () => false;
/** @type {(records: Pick<MutationRecord, 'type' | 'target' | 'addedNodes'>[]) => void} */
let onRecords = () => {};

/** @type {WeakMap<Node, Stamp>} */
const touches = new WeakMap();
/** @type {Map<Element, Map<string, string | null>>} What attributes were before the last action. */
let attributes = new Map();
/** @type {WeakSet<Node>} */
const observed = new WeakSet();

export function lastAction() {
  return action;
}

/** @param {Stamp} stamp */
export function isOfAction({ action: id, isProbe }) {
  return id !== OWN && !isProbe;
}

/**
 * Changes that are seen together are an action's if any is, and descend from the last answer that any does.
 * @param {Stamp} first
 * @param {Stamp} second
 * @returns {Stamp}
 */
function merged(first, second) {
  const [main, other] = isOfAction(second) || !isOfAction(first) ? [second, first] : [first, second];
  const busy = [...new Set([...first.busy, ...second.busy])];
  if (other.action !== main.action) return { ...main, busy };
  const answered = other.answer > main.answer ? other : main;
  const counted = other.answers > main.answers ? other : main;
  return {
    ...counted,
    action: main.action,
    loops: main.loops,
    isProbe: main.isProbe,
    answer: answered.answer,
    isReply: answered.isReply,
    at: Math.max(main.at, other.at),
    skipped: second.skipped ?? first.skipped,
    busy,
  };
}

/** Grows with each change of the document. */
export function countChanges() {
  return changeCount;
}

/** The same, without the changes of loops and the page's own. */
export function countReactions() {
  return reactionCount;
}

/** The elements in which something has changed since the last call. */
export function takeChangedElements() {
  const taken = changedElements;
  changedElements = new Set();
  return taken;
}

/** @param {Stamp} stamp */
function noteChange(stamp) {
  changedBy = changedBy ? merged(changedBy, stamp) : stamp;
  changeCount++;
  if (isOfAction(stamp) && !stamp.loops) reactionCount++;
  hasChangedSinceQuery = true;
  wake();
  if (timer || !isSampling || !isOfAction(stamp)) return;
  timer = Number(setTimeout(() => sample(), Math.max(SAMPLE_DELAY, 8 * lastCost)));
}

/** @param {Node} node */
function noteChangeIn(node) {
  const start = node instanceof ShadowRoot ? node.host : node instanceof Element ? node : parentOf(node);
  for (let up = start; up && !changedElements.has(up); up = parentOf(up)) changedElements.add(up);
}

/** @param {MutationRecord[]} records */
function onMutations(records) {
  if (!records.length) return;
  onRecords(records);
  const stamp = ask('noteChange') ?? NO_STAMP;
  for (const { type, target, addedNodes, attributeName, oldValue } of isSampling ? records : []) {
    noteChangeIn(target);
    if (type !== 'attributes') {
      for (const node of type === 'childList' ? addedNodes : [target]) {
        if (node instanceof Element) noteObjects(node);
        touches.set(node instanceof Element ? node : (node.parentNode ?? target), stamp);
      }
    } else if (target instanceof Element && attributeName) {
      touches.set(target, stamp);
      const before = attributes.get(target) ?? new Map();
      if (!before.has(attributeName)) before.set(attributeName, oldValue);
      if (attributes.size < MOST_ATTRIBUTES) attributes.set(target, before);
    }
  }
  noteChange(stamp);
}

const observer = new MutationObserver(onMutations);

/** @param {Document | ShadowRoot} root */
export function observe(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
  });
}

/**
 * What is in it was there all along.
 * @param {ShadowRoot} root
 */
export function noteRoot(root) {
  observe(root);
  onRecords([{ type: 'childList', target: root.host, addedNodes: root.childNodes }]);
  noteChangeIn(root);
  noteChange({ ...NO_STAMP, action: OWN, at: now() });
}

/**
 * The last change of the element or, failing that, of what is around it.
 * @param {Element} element
 */
export function lastTouch(element) {
  const touched = closest(element, (up) => touches.has(up));
  return touched ? touches.get(touched) : undefined;
}

/**
 * The elements whose attributes of this kind are not what they were before the last action.
 * @param {(name: string) => boolean} counts
 */
export function withChangedAttributes(counts) {
  const differs = (/** @type {Element} */ element) =>
    [...(attributes.get(element) ?? [])].some(([name, value]) => counts(name) && element.getAttribute(name) !== value);
  return [...attributes.keys()].filter(differs);
}

/**
 * Takes note of the page as it is now.
 * @param {Stamp | null} [lastRun] Whose work has just run. It may have set a field's value, which is no mutation.
 */
export function sample(lastRun) {
  if (!document.documentElement) return;
  observe(document);
  onMutations(observer.takeRecords());
  clearTimeout(timer);
  const began = now();
  // What the page has loaded so far came before all that it shows.
  const stamp = isSampling ? changedBy : { ...NO_STAMP, answers: ask('lastRun')?.answers ?? 0, at: began };
  [changedBy, timer, isSampling] = [null, 0, true];
  if (!stamp && !isWatching()) return;
  onSample(stamp ?? lastRun ?? ask('lastRun') ?? NO_STAMP, !!stamp);
  lastCost = now() - began;
  credit = { left: creditLeft() - lastCost, at: now() };
}

function creditLeft() {
  return Math.min(credit.left + (now() - credit.at) / 3, 300);
}

/** From here on, the page's work belongs to a new action. */
export function countAction() {
  attributes = new Map();
  action = ask('beginAction') ?? action + 1;
}

export function watchForChange() {
  hasChangedSinceQuery = false;
}

/**
 * Returns at the first change since the last query. Not every change is a mutation, hence the limit.
 * @param {number} ms
 */
export async function change(ms) {
  if (!hasChangedSinceQuery) await pauseUntilWoken(ms);
}

/** @param {typeof onRecords} listener */
export function listenToMutations(listener) {
  onRecords = listener;
}

/**
 * @param {typeof onSample} listener
 * @param {typeof isWatching} wantsEveryRun
 */
export function listenToChanges(listener, wantsEveryRun) {
  [onSample, isWatching] = [listener, wantsEveryRun];
  on('progress', wake);
  on('switch', (lastRun) => {
    // Until the page has loaded, only an answer is worth telling from what went before it.
    const isReady = isSampling || (document.readyState !== 'loading' && lastRun.action !== OWN);
    // What abt's own scrolling draws matters only to the checks that stand.
    const matters = !lastRun.isProbe || isWatching();
    if (isReady && creditLeft() > 0 && (matters || !changedBy?.isProbe)) sample(lastRun);
  });
  addEventListener('load', () => {
    wake();
    if (location.href !== 'about:blank') timer ||= Number(setTimeout(() => sample(), SAMPLE_DELAY));
  });
  // What slides or fades shows differently at its end, with no mutation.
  const onMotion = (/** @type {Event} */ { target }) => {
    if (!isSampling || !(target instanceof Element)) return;
    const stamp = lastTouch(target) ?? NO_STAMP;
    const { answers, lastReply, lastReplyAt } = ask('lastRun') ?? stamp;
    noteChangeIn(target);
    noteChange({ ...stamp, answers, lastReply, lastReplyAt, busy: [], at: Math.max(stamp.at, now()) });
  };
  for (const type of ['transitionend', 'animationend']) addEventListener(type, onMotion, true);
}
