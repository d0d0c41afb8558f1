// What is common to all that the page sends to a server.
import { now } from '../dom/clock.js';
import { derive, isOwn, latestCause } from './causes.js';
import { LOAD } from './protocol.js';

/** @import { Cause } from './causes.js' */

/** A queue is flushed this soon after the action that filled it. */
export const QUEUE_DELAY = 4000;
const MOST_KNOWN = 1000;

/** @type {Set<string>} What the page has sent by itself. */
const routine = new Set();

/**
 * The cause of a request or a message. An action may only fill a queue, which a timer of the page then sends. So
 * a change that the page has never sent by itself before is the last action's.
 * @param {string} kind
 * @param {string} exact
 * @param {boolean} saves
 * @returns {Cause}
 */
export function causeOfSending(kind, exact, saves) {
  const cause = derive(kind, exact);
  const { action } = latestCause();
  if (!saves || (!isOwn(cause) && cause.action.id !== LOAD) || routine.has(kind)) return cause;
  if (isOwn(cause) && action.id !== LOAD && now() - action.at < QUEUE_DELAY && !routine.has(`${action.id} ${kind}`)) {
    if (routine.size < MOST_KNOWN) routine.add(`${action.id} ${kind}`);
    return { ...cause, action, isAdopted: true };
  }
  if (routine.size < MOST_KNOWN) routine.add(kind);
  return cause;
}

/**
 * How long to hold back what a timer sends when it is run early. A server that is working on the action's
 * earlier request must get the time that it would have had.
 * @param {Cause} cause
 */
export function holdFor(cause) {
  if (cause.action.id <= LOAD) return 0;
  const hold = Math.max(cause.lead - (cause.action.firstLead ??= cause.lead), 0);
  cause.lead -= hold;
  return hold;
}
