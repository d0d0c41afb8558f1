// Lets time pass at once, where the page cannot tell that from a wait.
import { isOwn, latestCause } from './causes.js';
import { skewDates } from './dates.js';
import { SOON } from './protocol.js';
import { pageNow, spare } from './skipped.js';
import { allTimers } from './timers.js';

/**
 * Stops at the next timer of an action, so that what each one shows is seen. Other timers keep to real time.
 * @param {number} ms
 * @returns {number} How much has passed.
 */
export function hasten(ms) {
  const soon = allTimers().filter(({ cause, due }) => !isOwn(cause) && due() - pageNow() <= SOON);
  if ([latestCause(), ...soon.map(({ cause }) => cause)].some(({ action }) => action.needsRealTime)) return 0;
  soon.sort((a, b) => a.due() - b.due());
  const passed = Math.min(ms, soon.length ? soon[0].due() - pageNow() : ms);
  if (passed < 1) return 0;
  skewDates();
  spare(passed);
  for (const timer of soon) timer.bringForward(passed);
  return passed;
}
