// Puts the clock forward, one timer at a time.
import { now } from '../dom/clock.js';
import { setClock } from './dates.js';
import { pageNow, skip, skippedTime } from './skipped.js';
import { allTimers, startTimers, stopTimers } from './timers.js';

/** @import { MoveClock } from '../agent/messages.js' */
/** @import { Timer } from './timers.js' */

/** A timer that repeats more often in one advance gets one last round at the end, as on a computer that has slept. */
const MOST_ROUNDS = 10_000;
/** So does every timer that repeats, once the advance has taken this long. */
const LONGEST = 10_000;

/**
 * @typedef {object} Advance
 * @property {number} end The timers that are due by then are run.
 * @property {number} goal How much will have been skipped in all.
 * @property {number} began
 * @property {Map<string, number>} rounds By the kind of timer.
 */

/** @type {Advance | null} */
let advance = null;
let hasLeftOut = false;

/**
 * Gives whether timers are to be run.
 * @param {MoveClock} request
 */
export function moveClock({ setting, by }) {
  const owed = advance ? advance.goal - skippedTime() : 0;
  if (!setClock(setting, by + owed) || !by) return false;
  if (!advance) stopTimers(pageNow());
  const { end, goal } = advance ?? { end: pageNow(), goal: skippedTime() };
  advance = { end: end + by, goal: goal + by, began: now(), rounds: new Map() };
  return true;
}

/**
 * Runs the timer that is due first, and gives which round of its kind that was. Zero when the advance is over.
 * @returns {number}
 */
export function runNextTimer() {
  if (!advance) return 0;
  const { end, goal, began, rounds } = advance;
  const most = now() - began > LONGEST ? 2 : MOST_ROUNDS;
  const roundsOf = (/** @type {Timer} */ { kind }) => rounds.get(kind) ?? 0;
  const timeOf = (/** @type {Timer} */ timer) => (roundsOf(timer) >= most ? end : timer.due());
  const due = allTimers().filter((timer) => timer.due() <= end);
  if (!due.length) {
    skip(goal - skippedTime());
    advance = null;
    startTimers();
    return 0;
  }
  const next = due.reduce((first, timer) =>
    (timeOf(timer) - timeOf(first) || timer.due() - first.due()) < 0 ? timer : first,
  );
  const [at, round] = [timeOf(next), roundsOf(next) + 1];
  hasLeftOut ||= at > next.due();
  rounds.set(next.kind, round);
  skip(Math.min(Math.max(at - pageNow(), 0), goal - skippedTime()));
  next.runAt(at);
  return round;
}

/** Whether rounds of a timer have been left out since the last call. */
export function takeLeftOut() {
  const had = hasLeftOut;
  hasLeftOut = false;
  return had;
}
