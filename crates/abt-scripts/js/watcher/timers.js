// Notes the timers that an action starts.
import {
  CAUSE_WINDOW,
  DEEPEST_TIMER,
  cause,
  hasHadInput,
  isCaused,
  newId,
  noteCause,
  now,
  pending,
  progress,
} from './causes.js';
import { wrap } from './wrap.js';

const LONGEST_TIMER = 1000;
const LONGEST_FOCUS_TIMER = 100;
/** Shorter than the time between a person's keys. */
const LONGEST_KEY_TIMER = 30;

/**
 * A search's delay, or the moment after which a field moves its caret.
 * @param {number} delay
 */
function isForTyping(delay) {
  const { event } = window;
  if (event?.type === 'focus' || event?.type === 'focusin') return delay <= LONGEST_FOCUS_TIMER;
  return cause.isTyping || (event?.type === 'input' && event.isTrusted && 'inputType' in event);
}

export function watchTimers() {
  for (const name of ['setTimeout', 'setInterval']) {
    wrap(window, name, (call, args) => {
      const [callback, wait, ...rest] = args;
      if (typeof callback !== 'function') return call(args);
      const delay = Number(wait) || 0;
      const direct = hasHadInput();
      // Of an interval only the first turn counts, and not that of a clock which the page starts as it loads.
      const counts =
        delay <= LONGEST_TIMER && cause.timerDepth < DEEPEST_TIMER && (direct || name === 'setTimeout') && isCaused();
      let depth = counts ? cause.timerDepth + 1 : Infinity;
      const done = () => {
        pending.delete(`timer ${timer}`);
        // What awaits a debounce goes on after the callback has returned.
        if (depth === 1 && delay > CAUSE_WINDOW && now() - cause.inputAt < 2 * LONGEST_TIMER) noteCause();
        depth = Infinity;
        progress();
      };
      const run = (/** @type {unknown[]} */ ...given) => {
        cause.timerDepth = depth;
        try {
          return callback.apply(window, given);
        } finally {
          cause.timerDepth = 0;
          if (depth !== Infinity) done();
        }
      };
      const timer = call([run, wait, ...rest]);
      if (!counts) return timer;
      const debounces = isForTyping(delay);
      const precedesKey = debounces && delay <= LONGEST_KEY_TIMER;
      pending.set(`timer ${timer}`, { id: newId(), delay, direct, debounces, precedesKey, since: now() });
      if (precedesKey) dispatchEvent(new Event('abt:reacting'));
      return timer;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (call, args) => {
      pending.delete(`timer ${args[0]}`);
      return call(args);
    });
  }
}
