// Ends the listening to workers, once the host has found that they have nothing under way.
import { now } from '../dom/clock.js';

/** @import { Fact } from '../watcher/protocol.js' */

/** The host looks at the workers between two queries, so what it tells holds for what they said before this. */
let lastQueryEnd = 0;

export function noteQueryEnd() {
  lastQueryEnd = now();
}

/** @param {Fact} fact */
export function isAnsweredByWorker({ toWorker, quiet }) {
  return !!toWorker && quiet !== undefined;
}

/**
 * Whether idle workers have no more to say to it.
 * @param {Fact} fact
 */
export function isHeardOut(fact) {
  return isAnsweredByWorker(fact) && Number(fact.quiet) > now() - lastQueryEnd;
}
