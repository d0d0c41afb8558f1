// The list of what the actions have under way.
import { now } from '../dom/clock.js';
import { isOwn, latestCause } from './causes.js';
import { emit } from './protocol.js';

/** @import { Cause } from './causes.js' */
/** @import { Fact } from './protocol.js' */
/** @typedef {Omit<Fact, 'id' | 'action' | 'age' | 'loopAge' | 'key'> & { key?: string }} Description */

/** @type {Map<string, () => Fact>} */
const pending = new Map();
/** @type {Set<() => Description>} What the page has under way by itself. */
const ownWork = new Set();
/** @type {Set<string>} The keys of work that has ended in good time. */
const answered = new Set();
const MOST_ANSWERED = 200;
const GOOD_TIME = 2000;
let nextId = 0;
let lastActivityAt = 0;

/** An action has had input, or an answer. */
export function noteActivity() {
  lastActivityAt = now();
}

/**
 * @param {Cause} cause
 * @param {() => Description} describe It is asked anew for each report.
 * @param {number} since
 * @returns {{ id: string, end: (isAnswered?: boolean) => void }}
 */
export function begin(cause, describe, since = now()) {
  const id = String(nextId++);
  if (isOwn(cause)) {
    ownWork.add(describe);
  } else {
    pending.set(id, () => {
      const { action, loop } = cause;
      const looping = loop && { loopAge: now() - loop.since, poll: loop.poll };
      return { id, key: '', action: action.id, age: now() - since, ...looping, ...describe() };
    });
  }
  const end = (isAnswered = false) => {
    ownWork.delete(describe);
    const fact = isAnswered ? pending.get(id)?.() : null;
    if (fact) noteAnswered(fact.key, fact.age);
    if (!pending.delete(id)) return;
    if (isAnswered && !cause.loop && !cause.isAdopted && !isOwn(cause)) noteActivity();
    emit('progress');
  };
  return { id, end };
}

/**
 * @param {string} key
 * @param {number} after
 */
export function noteAnswered(key, after) {
  if (after < GOOD_TIME && answered.size < MOST_ANSWERED) answered.add(key);
}

/** @param {number} ms */
export function isOwnWorkDueIn(ms) {
  return [...ownWork].some((describe) => (describe().dueIn ?? 0) <= ms);
}

export function report() {
  const keys = [...answered];
  answered.clear();
  const [action, age] = [latestCause().action.id, now() - lastActivityAt];
  /** @type {Fact} */
  const grace = { id: 'grace', kind: 'grace', what: 'a late reaction', key: '', action, age };
  return { facts: [...[...pending.values()].map((read) => read()), grace], answered: keys };
}

/**
 * A short mark of what is sent, which leaves out time stamps and gives no secret away.
 * @param {unknown} data
 */
export function digest(data) {
  const text = textOf(data).replace(/\d{10,}/g, '');
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash.toString(36);
}

/**
 * The start of a message. Only the first level of an object is read, since it may be huge.
 * @param {unknown} data
 */
export function textOf(data) {
  if (data instanceof URLSearchParams) return String(data).slice(0, 2000);
  if (typeof data !== 'object' || !data) return String(data).slice(0, 2000);
  if (Object.getPrototypeOf(data) !== Object.prototype) return '';
  const parts = Object.keys(data).slice(0, 20);
  const plain = (/** @type {unknown} */ value) => (typeof value === 'object' ? '' : String(value).slice(0, 100));
  return parts.map((key) => `${key}:${plain(Object.getOwnPropertyDescriptor(data, key)?.value)}`).join();
}
