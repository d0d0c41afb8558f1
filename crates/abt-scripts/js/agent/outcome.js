// How a task ends when it cannot be done. Each reason finishes a sentence about the control.

/** @import { Outcome, Point } from './messages.js' */
/** @typedef {Extract<Outcome, { is: 'blocked' }>} Blocked */

/**
 * It may pass with time.
 * @param {string} reason
 * @param {Point | null} away Where the mouse is to go, if it rests on what is in the way.
 * @returns {Blocked}
 */
export function blocked(reason, away = null) {
  return { is: 'blocked', reason, away };
}

/**
 * @param {string} reason
 * @returns {Outcome}
 */
export function refused(reason) {
  return { is: 'refused', reason };
}

/** A control cannot be read in this way now. The message finishes a sentence about it. */
export class Unreadable extends Error {}

/** @type {Outcome} */
export const DONE = { is: 'done' };
