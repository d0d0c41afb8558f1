// The time that this document has skipped: by `advance clock`, and in waits that were cut short.
import { now } from '../dom/clock.js';

let skipped = 0;
let spared = 0;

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

/** How far `performance.now` is ahead. */
export function gainedTime() {
  return skipped + spared;
}

/**
 * Such time leaves the date alone, which has to agree with the server's and with that of the next page.
 * @param {number} ms
 */
export function spare(ms) {
  spared += ms;
}
