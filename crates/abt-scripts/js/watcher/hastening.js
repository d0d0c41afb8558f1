// Lets time pass at once, where the page cannot tell that from a wait.
import { isOwn, latestCause } from './causes.js';
import { skewDates } from './dates.js';
import { SOON } from './protocol.js';
import { pageNow, spare } from './skipped.js';
import { allTimers } from './timers.js';

/**
 * Stops at the next timer of an action, so that what each one shows is seen. The page's own keep to real time.
 * @param {number} ms
 * @returns {number} How much has passed.
 */
export function hasten(ms) {
  const timers = allTimers().filter(({ cause }) => !isOwn(cause));
  const dueIn = (/** @type {(typeof timers)[number]} */ { due }) => due() - pageNow();
  const isInTheWay = timers.some((timer) => timer.cause.action.needsRealTime && dueIn(timer) <= SOON);
  if (isInTheWay || latestCause().action.needsRealTime) return 0;
  const free = timers.filter(({ cause }) => !cause.action.needsRealTime).sort((a, b) => a.due() - b.due());
  const passed = Math.min(ms, free.length ? dueIn(free[0]) : ms);
  if (passed < 1) return 0;
  skewDates();
  spare(passed);
  for (const timer of free) timer.bringForward(passed);
  return passed;
}
