// Waiting until the document has loaded, and what the last action started has come to an end.
import { giveUpOn, inMotion } from './motion.js';

/** @typedef {'action' | 'check' | 'negative' | 'leave' | 'end'} Care */

/**
 * What the watcher reports as under way.
 * @typedef {object} Activity
 * @property {number} id
 * @property {number} age
 * @property {number} [delay] For a timer.
 * @property {boolean} [debounces] Typing, or the focus that it needs, set the timer.
 * @property {boolean} [precedesKey] Such a timer that ends before a person's next key.
 * @property {string} [request] For a request: its method and path.
 * @property {boolean} [direct] Input started it, not the loading of the page.
 * @property {boolean} [repeats] It follows the end of one like it.
 * @property {boolean} [openEnded] Its end may never come, so the watcher drops it after a while.
 * @property {boolean} [own] It goes to the application's own site.
 * @property {boolean} [saves] It changes something there.
 */

/** In milliseconds: the longest timer that is waited for, and the age up to which most requests are. */
const BOUNDS = {
  action: { timer: 20, request: 2000 },
  check: { timer: 100, request: 5000 },
  negative: { timer: 1000, request: 5000 },
  leave: { timer: 100, request: 5000 },
};
/** A dialog that comes this soon after a case's last input belongs to that case. */
const LAST_TIMER = 500;
const SUBRESOURCE_BOUND = 5000;
const REPLY_BOUND = 10000;
const MOTION_BOUND = 3000;
/** The host gets an answer this often, so that it can tell a busy page from a hung one. */
const SLICE = 250;

/** Requests that outlasted their bound once, and are taken for long polls unless input starts them. */
const longPolls = new Set();
const givenUp = new Set();
let parsedAt = Infinity;
let refreshSeenAt = Infinity;
let leavingUntil = 0;
/** @type {(() => void) | null} */
let wake = null;
let changed = false;

// Taken before the watcher wraps it, so that our own timers do not count as the page's.
const startTimer = setTimeout.bind(window);

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => startTimer(resolve, ms));
}

/** @param {number} ms */
function pauseUntilWoken(ms) {
  return new Promise((resolve) => {
    const timer = startTimer(resolve, ms);
    wake = () => {
      clearTimeout(timer);
      resolve(null);
    };
  });
}

function onProgress() {
  wake?.();
}

function nextTask() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

export function nextFrame() {
  // A frame that is out of view is never drawn.
  return Promise.race([new Promise(requestAnimationFrame), pause(100)]);
}

/** The watcher lives among the page's own scripts, so the two talk through events. */
function activities() {
  /** @type {Activity[]} */
  let answer = [];
  const hear = (/** @type {Event} */ event) => (answer = JSON.parse(/** @type {CustomEvent} */ (event).detail));
  addEventListener('abt:answer', hear);
  dispatchEvent(new Event('abt:ask'));
  removeEventListener('abt:answer', hear);
  return answer;
}

export function hasTypingTimer() {
  return activities().some(({ debounces }) => debounces);
}

/** Waits for what the page does between two keys of a person. */
export async function betweenKeys() {
  addEventListener('abt:progress', onProgress);
  const until = performance.now() + SLICE;
  while (activities().some(({ precedesKey }) => precedesKey) && performance.now() < until) await pauseUntilWoken(10);
}

/** Tells the watcher of input that is not made of trusted events. */
export function announceInput() {
  dispatchEvent(new Event('abt:input'));
}

/**
 * For back ends that cannot see a navigation start.
 * @param {boolean} driverWaits It hears of the navigation a moment later, and then holds the next step back.
 */
export function watchLeaving(driverWaits) {
  addEventListener('beforeunload', () => (leavingUntil = driverWaits ? performance.now() + 2 * SLICE : Infinity));
  addEventListener('pageshow', stayed);
}

/** The navigation came to nothing, as one to a download does. */
export function stayed() {
  leavingUntil = 0;
}

/**
 * A page that says "Please wait", and sends the browser on within a second.
 * @param {number} now
 */
function isAboutToRefresh(now) {
  const content = document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '';
  if (!/^\s*[01]\s*[;,]\s*\S/.test(content)) return false;
  // It may lead to a download, after which the page stays.
  refreshSeenAt = Math.min(refreshSeenAt, now);
  return now - refreshSeenAt < 2 * BOUNDS.negative.timer;
}

/**
 * @param {Care} asked
 * @param {number} timeout
 * @returns {{ busy: string, aside?: boolean } | { unanswered: string } | null} What is `aside` may have nothing to do with the step.
 */
function underWay(asked, timeout) {
  const care = asked === 'end' ? 'leave' : asked;
  const now = performance.now();
  if (now < leavingUntil) return { busy: 'the next page' };
  if (document.readyState !== 'complete' && care !== 'leave') {
    const isTop = window === window.top;
    if (document.readyState === 'interactive' || !isTop) parsedAt = Math.min(parsedAt, now);
    if (now - parsedAt < SUBRESOURCE_BOUND) return { busy: 'the page to load' };
  }
  if (care === 'negative' && isAboutToRefresh(now)) return { busy: 'the next page' };
  let aside = null;
  for (const { id, age, delay, debounces, request, direct, repeats, openEnded, own, saves } of activities()) {
    if (!request) {
      const longest = asked === 'end' && direct ? LAST_TIMER : BOUNDS[care].timer;
      if (debounces || Number(delay) <= longest) return { busy: 'a timer of the page' };
      continue;
    }
    if (openEnded) {
      if (care === 'negative') aside = request;
      continue;
    }
    const isLongPoll = longPolls.has(request) && (!direct || repeats);
    if (givenUp.has(id) || isLongPoll) continue;
    // Another site's request may be a tracker's, which never answers behind a firewall.
    const patient = direct && (own || care === 'negative');
    const bound = patient ? Math.max(timeout, REPLY_BOUND) : BOUNDS[care].request;
    if (age < bound && (direct || care !== 'leave')) {
      if (age < BOUNDS.action.request || (own && (direct || !repeats))) return { busy: `the reply to ${request}` };
      aside = request;
      continue;
    }
    // A later check may still have to wait for it, or to report it.
    if (patient ? saves && care === 'action' : direct || care === 'action' || care === 'leave') continue;
    givenUp.add(id);
    longPolls.add(request);
    if (direct && saves && care !== 'leave') return { unanswered: request };
  }
  return aside === null ? null : { busy: `the reply to ${aside}`, aside: true };
}

/**
 * @param {Care} care
 * @returns {Promise<boolean>} Whether there was any motion to wait for.
 */
export async function comeToRest(care) {
  if (care !== 'action' && care !== 'negative') return false;
  const since = performance.now();
  let moving = inMotion(care);
  if (!moving.length) return false;
  for (; moving.length && performance.now() < since + MOTION_BOUND; moving = inMotion(care)) {
    await nextFrame();
    // The end of one animation starts the next at the following frame.
    if (!inMotion(care).length) await nextFrame();
  }
  giveUpOn(moving);
  return true;
}

/**
 * @param {Care} care
 * @param {number} timeout
 */
export async function settle(care, timeout) {
  addEventListener('abt:progress', onProgress);
  addEventListener('load', onProgress);
  const until = performance.now() + SLICE;
  // Frameworks draw a task or a frame after the event or the reply that they act on.
  let drawn = care !== 'check' && care !== 'negative';
  let hasRested = false;
  for (;;) {
    const activity = underWay(care, timeout);
    if (activity) {
      if ('unanswered' in activity || performance.now() > until) return activity;
      drawn = false;
      await pauseUntilWoken(50);
    } else if (!drawn) {
      if (care === 'negative') await nextFrame();
      await nextTask();
      drawn = true;
    } else if (hasRested || !(await comeToRest(care))) {
      return null;
    } else {
      // What moved may have started a request as it arrived.
      hasRested = true;
    }
  }
}

const observer = new MutationObserver(() => {
  observer.disconnect();
  changed = true;
  wake?.();
});

export function watchForChange() {
  changed = false;
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

/**
 * Returns at the first change since the last look. Not every change is a mutation, hence the limit.
 * @param {number} ms
 */
export async function change(ms) {
  if (!changed) await pauseUntilWoken(ms);
}
