// The time that `advance clock` has skipped in this document.
import { now } from '../dom/clock.js';

let skipped = 0;

export function skippedTime() {
  return skipped;
}

/** The time by which timers fall due. */
export function pageNow() {
  return now() + skipped;
}

/** @param {number} ms */
export function skip(ms) {
  skipped += ms;
}
