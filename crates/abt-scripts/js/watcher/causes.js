// Whether what the page starts now follows from input, and the list of what is under way.

/** @import { Activity } from '../settle.js' */

/** What begins within this many milliseconds of input, or of a reply, follows from it. */
export const CAUSE_WINDOW = 150;
const CAUSE_TICKS = 3;
export const DEEPEST_TIMER = 3;

export const now = performance.now.bind(performance);
export const startTimer = setTimeout.bind(window);

/** @type {Map<number | string, Omit<Activity, 'age'> & { since: number }>} */
export const pending = new Map();
export const cause = {
  inputAt: -Infinity,
  /** The last cause was a key that edits text. */
  isTyping: false,
  /** 0 outside timers, and Infinity inside one that no action started. */
  timerDepth: 0,
};
let nextId = 0;
let ticksLeft = 0;

export function newId() {
  return nextId++;
}

// The window is counted in timers, not on the clock: however slow the machine, a cause's own tasks run inside it.
function tick() {
  startTimer(() => --ticksLeft && tick(), CAUSE_WINDOW / (CAUSE_TICKS - 1));
}

export function noteCause() {
  if (!ticksLeft) tick();
  ticksLeft = CAUSE_TICKS;
}

export function isSoonAfterCause() {
  return ticksLeft > 0;
}

/** The page may still be about to act on the last cause, by a way that cannot be watched, such as its database. */
export function mayYetReact() {
  return ticksLeft > 1;
}

export function isCaused() {
  if (cause.timerDepth) return cause.timerDepth <= DEEPEST_TIMER;
  // The last events of a click or a key may come after the window that its first one opened.
  const isInInput = /^(submit|change|input|key|pointerup|mouseup)/.test(window.event?.type ?? '');
  return isSoonAfterCause() || isInInput || document.readyState !== 'complete';
}

export function hasHadInput() {
  return cause.inputAt >= 0;
}

export function progress() {
  dispatchEvent(new Event('abt:progress'));
}
