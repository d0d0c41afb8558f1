// Follows timers, and runs those of an action early when a case ends.
import { now } from '../dom/clock.js';
import { currentCause, currentLead, derive, enter, isOwn, latestCause, looping, ownCause } from './causes.js';
import { LOAD, LONGEST_KEY_TIMER, emit } from './protocol.js';
import { QUEUE_DELAY } from './sending.js';
import { begin } from './work.js';
import { wrap } from './wrap.js';

/** @import { Cause } from './causes.js' */

/**
 * @typedef {object} Timer
 * @property {Cause} cause
 * @property {string} exact
 * @property {string} workId
 * @property {() => number} dueIn
 * @property {() => void} runEarly
 * @property {() => void} forget
 */

const LONGEST_FOCUS_TIMER = 100;
/** Libraries pass all their brief timers through one function, so two of those in a row are no loop. */
const SHORTEST_PERIOD = 50;
const { toString } = Function.prototype;

/** @type {Map<unknown, Timer>} */
const timers = new Map();
/** @type {Set<string>} The page's own timers that have been cleared. Such a watchdog may be put off again, so it is never run early. */
const restarted = new Set();
const MOST_KNOWN = 100;
let isRunningEarly = false;
let hasSkewedDates = false;
/** The page's own timer that has just been cleared. To set it again is to restart it. */
let cleared = { exact: '', by: ownCause };

/**
 * A search's delay, or the moment after which a field moves its caret.
 * @param {number} delay
 */
function isForTyping(delay) {
  const { event } = window;
  if (event?.type === 'focus' || event?.type === 'focusin') return delay <= LONGEST_FOCUS_TIMER;
  return !!currentCause().isTyping;
}

/**
 * @param {unknown} callback
 * @param {number} delay
 * @param {boolean} repeats
 */
function causeFor(callback, delay, repeats) {
  const source = typeof callback === 'function' ? toString.call(callback) : String(callback);
  const kind = `timer ${source.length} ${source.slice(0, 80)}`;
  const exact = `${kind} ${delay}`;
  const isRestart = cleared.exact === exact && cleared.by === currentCause();
  const cause = derive(kind, delay >= SHORTEST_PERIOD ? exact : '', isRestart ? ownCause : currentCause());
  cause.chain += Math.max(delay, 1);
  return { cause: repeats ? looping(cause) : cause, exact };
}

/**
 * @param {(args: unknown[]) => unknown} set
 * @param {any[]} args
 * @param {boolean} repeats
 */
function start(set, [callback, wait, ...rest], repeats) {
  const [delay, fixed] = [Math.max(Number(wait) || 0, 0), typeof callback !== 'function'];
  const debounces = isForTyping(delay);
  const { cause, exact } = causeFor(callback, delay, repeats);
  let due = now() + cause.lead + delay;
  const what = `${repeats ? 'an interval' : 'a timer'} of ${delay} ms`;
  const work = begin(cause, () => {
    const dueIn = due - now();
    return {
      kind: 'timer',
      what,
      key: `${what} on ${location.pathname}`,
      delay,
      dueIn,
      chain: cause.chain,
      debounces,
      fixed: fixed || restarted.has(exact),
    };
  });
  /** @type {any} Stands in for the page's own id, where that was of no use. */
  let second;
  const forget = () => {
    timers.delete(id);
    clearTimeout(second);
    work.end();
  };
  const run = (/** @type {number} */ lead) => {
    enter({ ...cause, lead });
    due = now() + lead + Math.max(delay, 4);
    cause.chain += Math.max(delay, 4);
    if (!repeats) forget();
    if (!fixed) Reflect.apply(callback, window, rest);
  };
  const onTime = () => {
    if (!timers.has(id)) return;
    const isAhead = isRunningEarly && due - now() > delay / 2 + SHORTEST_PERIOD;
    if (!isAhead) run(0);
    else if (!repeats) second = setTimeout(onTime, Math.min(due - now(), SHORTEST_PERIOD));
  };
  const runEarly = () => {
    if (!timers.has(id)) return;
    if (!repeats) clearTimeout(id);
    run(Math.max(due - now(), 0));
  };
  // Code that is given as text cannot be wrapped, so a timer of ours runs just before it.
  if (fixed) second = set([onTime, wait]);
  const id = /** @type {number} */ (set(fixed ? [callback, wait] : [onTime, wait]));
  timers.set(id, { cause, exact, workId: work.id, dueIn: () => due - now(), runEarly, forget });
  if (debounces && delay <= LONGEST_KEY_TIMER && !isOwn(cause)) emit('keyTimer');
  return id;
}

/** @param {string} workId */
export function runEarly(workId) {
  isRunningEarly = true;
  if (!hasSkewedDates) skewDates();
  const timer = [...timers.values()].find((each) => each.workId === workId);
  setTimeout(() => {
    emit('progress');
    timer?.runEarly();
  });
}

/**
 * Typing may only have marked the page as changed, for an interval of its own to save. Runs the next round of each.
 * @returns {boolean} Whether there is any.
 */
export function flushQueues() {
  const { action } = latestCause();
  const isDue = (/** @type {Timer} */ { cause, dueIn }) => isOwn(cause) && dueIn() < QUEUE_DELAY;
  const due = now() - action.at < QUEUE_DELAY ? [...timers.values()].filter(isDue) : [];
  for (const { workId } of due) runEarly(workId);
  return due.length > 0;
}

export function resumeTime() {
  isRunningEarly = false;
}

function skewDates() {
  hasSkewedDates = true;
  window.Date = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [target.now()], newTarget),
  });
  Date.prototype.constructor = Date;
}

export function watchTimers() {
  wrap(window, 'setTimeout', (call, args) => (args.length ? start(call, args, false) : call(args)));
  wrap(window, 'setInterval', (call, args) => (args.length ? start(call, args, true) : call(args)));
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (call, args) => {
      const timer = timers.get(Number(args[0]));
      if (timer && isOwn(timer.cause)) cleared = { exact: timer.exact, by: currentCause() };
      if (timer && timer.cause.action.id <= LOAD && restarted.size < MOST_KNOWN) restarted.add(timer.exact);
      timer?.forget();
      return call(args);
    });
  }
  // A timer that is run early sees the time at which it was due. Debounces would otherwise start over.
  wrap(Date, 'now', (call, args) => call(args) + Math.ceil(currentLead()));
  wrap(Performance.prototype, 'now', (call, args) => call(args) + currentLead());
}
