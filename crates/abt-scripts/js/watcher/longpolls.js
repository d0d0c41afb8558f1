// A request that the page keeps open by itself, and makes again at once, is a channel as a socket is.
import { now } from '../dom/clock.js';
import { currentCause, isOwn, ownCause } from './causes.js';
import { newChannel, onMessage, openChannel } from './channels.js';
import { LOAD } from './protocol.js';

/** @import { Cause } from './causes.js' */
/** @import { Channel } from './channels.js' */
/** @typedef {{ channel: Channel, since: number, isLong?: boolean }} Line */

/** A request that has been open for so long when an action sends something is waiting for news. */
const LONG = 200;
/** A poll that waits longer between its rounds is no long one. */
const LONGEST_PAUSE = 50;

/** @type {Map<string, Line>} */
const lines = new Map();

/**
 * The line that a request may belong to, and the cause that it has on it.
 * @param {string} request
 * @param {Cause} cause
 * @returns {{ line?: Line, cause: Cause }}
 */
export function lineFor(request, cause) {
  const known = lines.get(request);
  const isByItself = (isOwn(cause) || cause.action.id === LOAD) && cause.chain < LONGEST_PAUSE;
  if (!isByItself && !known?.isLong) return { cause };
  const line = known ?? { channel: newChannel(`the long poll ${request}`, true), since: 0 };
  line.since = now();
  lines.set(request, line);
  return { line, cause: line.isLong ? ownCause : cause };
}

export function openLongPolls() {
  for (const line of lines.values()) {
    line.isLong ||= now() - line.since > LONG;
    if (line.isLong) openChannel(line.channel);
  }
}

/**
 * The cause of the work that a line's answer sets going.
 * @param {string} request
 * @param {Line} line
 * @param {Cause} cause Of the request.
 */
export function answerOn(request, line, cause) {
  if (!line.isLong) {
    lines.delete(request);
    return cause;
  }
  onMessage(line.channel, '');
  return currentCause();
}
