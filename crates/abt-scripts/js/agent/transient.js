// Whether something that came up and went again has been shown, or was a sign of work, such as a spinner.
import { OWN } from '../watcher/protocol.js';

/** @import { Stamp } from '../watcher/protocol.js' */

/** What frameworks draw on their way to the next state lasts less than this. */
const SHORTEST_SHOWN = 50;
/** A spinner that a timer takes away does not outlast its answer by more. */
const LONGEST_LINGER = 2000;

/**
 * @param {Stamp} came
 * @param {Stamp} went
 * @param {number[]} loads When scripts arrived, which are answers that the watcher does not see.
 */
export function wasShown(came, went, loads) {
  const lasted = went.at - came.at + (went.skipped ?? 0) - (came.skipped ?? 0);
  if (came.action === OWN || came.isProbe || went.isProbe || lasted < SHORTEST_SHOWN) return false;
  // On a busy machine a spinner may be drawn only after the answer that then takes it away.
  if (went.answer > came.answer) return false;
  // What a reply brings up is no spinner for a later request that has nothing to do with its going.
  const wasAwaiting =
    (went.lastReply > came.answers && went.at - went.lastReplyAt < LONGEST_LINGER) ||
    loads.some((at) => at > came.at && at <= went.at);
  return came.isReply || !wasAwaiting;
}

/**
 * The part in which two texts differ, with enough around it to hold any phrase that lies across its edge.
 * @param {string} before
 * @param {string} after
 * @returns {[before: string, after: string]}
 */
export function difference(before, after, margin = 300) {
  if (before === after) return ['', ''];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const cut = (/** @type {string} */ text) => text.slice(Math.max(head - margin, 0), text.length - tail + margin);
  return [cut(before), cut(after)];
}
