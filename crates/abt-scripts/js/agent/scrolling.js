// Scrolls through a page for what it draws only then, and back to where it was.
import { now } from '../dom/clock.js';
import { closest, isWithin } from '../dom/tree.js';
import { SCROLLING } from './bounds.js';
import { countChanges } from './changes.js';
import { nextFrame, nextTask } from './pause.js';
import { isGivenUp, noteWait } from './settle.js';
import { allElements, boxOf, forgetLayout, isShown } from './visible.js';
import { ask } from './watcher.js';

/** @import { Wait } from './messages.js' */

const MOST_SCROLLERS = 6;
/** How often a feed may grow before it is taken for endless, and how often once it is known to be. */
const MOST_GROWTHS = { unknown: 12, endless: 3 };
/** A page that does not react is crossed in so many steps. */
const QUIET_STEPS = 12;
const POP_UPS = ':popover-open, dialog:modal, [aria-modal=true], [role=menu], [role=listbox], [role=tooltip]';

/** The count of changes at which scrolling through the page last changed nothing. */
let quietAt = -1;

/** @param {Element} scroller */
function interestIn(scroller) {
  scroller.dispatchEvent(new Event('abt:scroller', { composed: true }));
  const { isHeard = false, next = null } = ask('interestInScroller') ?? {};
  return { isHeard: isHeard || !!scroller.querySelector('iframe[loading=lazy]'), next };
}

/** @param {Element} scroller */
function mayDrawMore(scroller) {
  const { isHeard, next } = interestIn(scroller);
  return isHeard || next !== null;
}

/**
 * How far to scroll next: a screen while the page is reacting, and otherwise to where it may.
 * @param {Element} scroller
 * @param {boolean} hasChanged
 */
function stride(scroller, hasChanged) {
  const screen = Math.max(scroller.clientHeight * 0.9, 50);
  const { isHeard, next } = interestIn(scroller);
  const usual = !isHeard ? Infinity : hasChanged ? screen : Math.max(screen, scroller.scrollHeight / QUIET_STEPS);
  return Math.min(usual, (next ?? Infinity) + screen, scroller.scrollHeight);
}

/** Scrolling what lies behind a pop-up would close it. */
function scrollers() {
  const floats = (/** @type {Element} */ part) => !!closest(part, (up) => /fixed|absolute/.test(boxOf(up).position));
  const popUps = allElements().filter((part) => part.matches(POP_UPS) && isShown(part) && floats(part));
  const page = document.scrollingElement ?? document.documentElement;
  const scrolls = (/** @type {Element} */ part) => boxOf(part).scrolls || boxOf(part).scrollsByScript;
  const parts = allElements().filter(
    (part) => part !== page && scrolls(part) && !part.matches('textarea, select') && isShown(part),
  );
  const isInFront = (/** @type {Element} */ part) =>
    popUps.some((popUp) => isWithin(part, popUp) || (part !== page && isWithin(popUp, part) && floats(part)));
  const moving = [page, ...parts].filter(
    (part) => part.scrollHeight > part.clientHeight + 1 && (!popUps.length || isInFront(part)),
  );
  return moving
    .filter(mayDrawMore)
    .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)
    .slice(0, MOST_SCROLLERS);
}

/**
 * @param {Element} scroller
 * @param {number} top
 */
async function scrollTo(scroller, top) {
  scroller.scrollTo({ top, behavior: 'instant' });
  await nextFrame();
  // Observers are told in a task after the frame.
  await nextTask();
  await nextTask();
}

/**
 * @typedef {object} Sweep
 * @property {(wait: Wait) => Promise<boolean>} settle Gives false if the page has not settled yet.
 * @property {() => Element | null} find
 * @property {() => boolean} isWanted The step still waits for it.
 * @property {boolean} negative
 */

/**
 * @param {Element} scroller
 * @param {Sweep} sweep
 * @param {number} until
 * @param {number} mostGrowths
 * @returns {Promise<'found' | 'ended' | 'endless'>}
 */
async function sweepOne(scroller, { settle, find, isWanted }, until, mostGrowths) {
  // A "Back to top" button is there only while the page is scrolled.
  const isFound = () => {
    forgetLayout();
    const element = find();
    const layer = closest(element, (up) => boxOf(up).position === 'fixed');
    return !!element && (!layer || isWithin(scroller, layer));
  };
  let [height, growths] = [scroller.scrollHeight, 0];
  let hasChanged;
  for (
    let top = scroller.scrollTop > 0 ? 0 : stride(scroller, true);
    ;
    top = scroller.scrollTop + stride(scroller, hasChanged)
  ) {
    const before = countChanges();
    if (now() > until || growths > mostGrowths || !isWanted()) return 'endless';
    await scrollTo(scroller, top);
    const isAtEnd = () => scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2;
    const hasStopped = scroller.scrollTop < top - 2;
    while (!(await settle(isAtEnd() ? 'check' : 'negative')) && now() < until);
    hasChanged = countChanges() > before;
    if (hasChanged && isFound()) return 'found';
    if (scroller.scrollHeight > height) [height, growths] = [scroller.scrollHeight, growths + 1];
    else if (hasStopped || isAtEnd()) return 'ended';
  }
}

/**
 * Stays where it has found something.
 * @param {Sweep} sweep
 * @returns {Promise<boolean>} Whether the page may have changed by it.
 */
export async function scrollThrough(sweep) {
  const before = countChanges();
  const all = sweep.negative && before === quietAt ? [] : scrollers();
  if (!all.length) return false;
  const [began, key] = [now(), `the end of ${location.pathname} at ${location.host}\nscrolling`];
  const isEndless = sweep.negative && isGivenUp(key);
  const mostGrowths = sweep.negative ? MOST_GROWTHS[isEndless ? 'endless' : 'unknown'] : Infinity;
  ask('probe', true);
  try {
    for (const scroller of all) {
      const start = scroller.scrollTop;
      const result = await sweepOne(scroller, sweep, began + SCROLLING / (isEndless ? 3 : 1), mostGrowths);
      if (result === 'found') break;
      await scrollTo(scroller, start);
      const isNews = result === 'endless' && sweep.negative && !isGivenUp(key);
      if (isNews) noteWait('the end of a page that goes on as it is scrolled', now() - began, 'givenUp', key);
    }
  } finally {
    ask('probe', false);
  }
  if (countChanges() === before) quietAt = before;
  return quietAt !== before || !!document.querySelector('iframe[loading=lazy]');
}
