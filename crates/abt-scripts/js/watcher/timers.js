// Follows timers, and runs them early: an action's when a case ends, and any that fall due as the clock is advanced.
import { now } from '../dom/clock.js';
import { currentCause, derive, enter, isOwn, latestCause, looping, ownCause } from './causes.js';
import { skewDates } from './dates.js';
import { LOAD, LONGEST_KEY_TIMER, emit } from './protocol.js';
import { QUEUE_DELAY } from './sending.js';
import { pageNow } from './skipped.js';
import { begin } from './work.js';
import { wrap } from './wrap.js';

/** @import { Cause } from './causes.js' */

/**
 * @typedef {object} Timer
 * @property {Cause} cause
 * @property {string} kind
 * @property {string} exact
 * @property {string} workId
 * @property {() => number} due
 * @property {() => void} runEarly
 * @property {(at: number) => void} runAt As the work of the action that advances the clock.
 * @property {(ms: number) => void} bringForward
 * @property {() => void} stop Takes it from the browser.
 * @property {() => void} start Has it run when it is due.
 * @property {() => void} forget
 */

const LONGEST_FOCUS_TIMER = 100;
/** Libraries pass all their brief timers through one function, so two of those in a row are no loop. */
const SHORTEST_PERIOD = 50;
/** Browsers take a longer delay for none. */
const LONGEST_DELAY = 2 ** 31 - 1;
const { toString } = Function.prototype;
const { eval: runCode, reportError } = window;

/** @type {Map<unknown, Timer>} */
const timers = new Map();
/** @type {Set<string>} The page's own timers that have been cleared. Such a watchdog may be put off again, so it is never run early. */
const restarted = new Set();
const MOST_KNOWN = 100;
let isRunningEarly = false;
/** @type {number | null} While the clock is advanced no timer runs by itself, and new ones count from this time. */
let stoppedAt = null;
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
  const parent = isRestart ? ownCause : currentCause();
  // A loop stays whose it was, though an advance of the clock has run a round of it.
  const isNextRound = parent.advanced?.trail.some(([earlier]) => earlier === kind);
  const cause = derive(kind, delay >= SHORTEST_PERIOD ? exact : '', (isNextRound && parent.advanced) || parent);
  cause.chain += Math.max(delay, 1);
  return { cause: repeats ? looping(cause) : cause, kind, exact };
}

/**
 * @param {(args: unknown[]) => unknown} set
 * @param {any[]} args
 * @param {boolean} repeats
 */
function follow(set, [callback, wait, ...rest], repeats) {
  const [delay, fixed] = [Math.max(Number(wait) || 0, 0), typeof callback !== 'function'];
  const debounces = isForTyping(delay);
  const { cause, kind, exact } = causeFor(callback, delay, repeats);
  let due = stoppedAt === null ? pageNow() + cause.lead + delay : stoppedAt + Math.max(delay, 1);
  let isTaken = false;
  const what = `${repeats ? 'an interval' : 'a timer'} of ${delay} ms`;
  const work = begin(cause, () => {
    const dueIn = due - pageNow();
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
  const run = (/** @type {Cause} */ as) => {
    enter(as);
    const [at, period] = [stoppedAt ?? pageNow() + as.lead, Math.max(delay, 4)];
    // An interval keeps its beat after a late round, as it would in the browser's hands.
    const lateness = isTaken && stoppedAt === null ? Math.max(at - due, 0) % period : 0;
    due = at + period - lateness;
    cause.chain += period;
    if (!repeats) forget();
    else if (isTaken && stoppedAt === null) start();
    if (!fixed) Reflect.apply(callback, window, rest);
    else if (isTaken) runCode(callback);
  };
  const onTime = () => {
    if (!timers.has(id)) return;
    const isAhead = isRunningEarly && due - pageNow() > delay / 2 + SHORTEST_PERIOD;
    if (!isAhead) run({ ...cause, lead: 0 });
    else if (!repeats || isTaken) second = setTimeout(onTime, Math.min(due - pageNow(), SHORTEST_PERIOD));
  };
  const runEarly = () => {
    if (!timers.has(id)) return;
    if (!repeats) clearTimeout(id);
    run({ ...cause, lead: Math.max(due - pageNow(), 0) });
  };
  const runAt = (/** @type {number} */ at) => {
    stoppedAt = at;
    try {
      run({ ...derive(kind, '', latestCause()), advanced: cause });
    } catch (error) {
      reportError(error);
    }
  };
  const stop = () => {
    isTaken = true;
    clearTimeout(id);
    clearTimeout(second);
  };
  const start = () => {
    clearTimeout(second);
    second = setTimeout(onTime, Math.min(due - pageNow(), LONGEST_DELAY));
  };
  const bringForward = (/** @type {number} */ ms) => {
    due -= ms;
    stop();
    start();
  };
  // Code that is given as text cannot be wrapped, so a timer of ours runs just before it.
  if (fixed) second = set([onTime, wait]);
  const id = /** @type {number} */ (set(fixed ? [callback, wait] : [onTime, wait]));
  timers.set(id, {
    cause,
    kind,
    exact,
    workId: work.id,
    due: () => due,
    runEarly,
    runAt,
    bringForward,
    stop,
    start,
    forget,
  });
  if (stoppedAt !== null) stop();
  if (debounces && delay <= LONGEST_KEY_TIMER && !isOwn(cause)) emit('keyTimer');
  return id;
}

/** @param {string} workId */
export function runEarly(workId) {
  isRunningEarly = true;
  skewDates();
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
  const isDue = (/** @type {Timer} */ { cause, due }) => isOwn(cause) && due() - pageNow() < QUEUE_DELAY;
  const due = now() - action.at < QUEUE_DELAY ? [...timers.values()].filter(isDue) : [];
  for (const { workId } of due) runEarly(workId);
  return due.length > 0;
}

export function resumeTime() {
  isRunningEarly = false;
}

/** Oldest first. */
export function allTimers() {
  return [...timers.values()];
}

/** @param {number} at */
export function stopTimers(at) {
  stoppedAt = at;
  for (const timer of timers.values()) timer.stop();
}

export function startTimers() {
  stoppedAt = null;
  for (const timer of timers.values()) timer.start();
}

export function watchTimers() {
  wrap(window, 'setTimeout', (call, args) => (args.length ? follow(call, args, false) : call(args)));
  wrap(window, 'setInterval', (call, args) => (args.length ? follow(call, args, true) : call(args)));
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (call, args) => {
      const timer = timers.get(Number(args[0]));
      if (timer && isOwn(timer.cause)) cleared = { exact: timer.exact, by: currentCause() };
      if (timer && timer.cause.action.id <= LOAD && restarted.size < MOST_KNOWN) restarted.add(timer.exact);
      timer?.forget();
      return call(args);
    });
  }
}
