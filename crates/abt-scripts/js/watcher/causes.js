// Which action the running script descends from.
//
// A callback is given the cause that was current when it was set up. `await` cannot be wrapped, so a cause stays
// current until the end of the task, through all of its promises. What the page does by itself always starts from
// a timer or a channel, so a task of unknown origin belongs to the last action.
import { now } from '../dom/clock.js';
import { LOAD, OWN, emit } from './protocol.js';
import { gainedTime } from './skipped.js';

/** @import { Stamp } from './protocol.js' */

/**
 * @typedef {object} Action
 * @property {number} id
 * @property {number} at
 * @property {boolean} hasReacted It has started work, or changed the page.
 * @property {boolean} [needsRealTime] Its work has read the date, or a server may be working on what it sent.
 * @property {number} [firstLead] The lead that its first request had.
 */

/**
 * What has come of a request or a message.
 * @typedef {object} Source
 * @property {boolean} [shown] Its answer has changed the page.
 * @property {number} [status]
 * @property {number} [repliedAt]
 */

/**
 * @typedef {object} Cause
 * @property {Action} action
 * @property {[kind: string, exact: string][]} trail The last work that it descends from, oldest first.
 * @property {number} depth How much work lies between it and the action.
 * @property {number} answer
 * @property {boolean} isReply
 * @property {number} lead How far ahead of the clock it runs.
 * @property {number} chain The delays of its timers since the action or the last answer.
 * @property {{ since: number, poll?: { what: string, key: string } }} [loop] With the request that it repeats.
 * @property {boolean} [isTyping]
 * @property {boolean} [isProbe]
 * @property {boolean} [isAdopted]
 * @property {number} [queuedAt] For a task that frameworks fill with whatever has changed by then.
 * @property {Source} [source]
 * @property {Cause} [advanced] Of the timer that it descends from, if an advance of the clock ran that.
 */

const LONGEST_TRAIL = 24;
/** Work of one kind that differs in its details, such as a poll with a cursor, loops after so many rounds. */
const LIKE_ROUNDS = 8;
/** Any other work does at this depth. */
const DEEPEST = 200;
/** What timers put off by so long is no part of the same change. */
const LATER = 100;
/** Frameworks draw what has changed within this long. */
const BATCH = 400;

/** @type {Action} */
const own = { id: OWN, at: 0, hasReacted: true };

/**
 * @param {Action} action
 * @returns {Cause}
 */
function rootOf(action) {
  return { action, trail: [], depth: 0, answer: 0, isReply: false, lead: 0, chain: 0 };
}

export const ownCause = rootOf(own);
let latest = rootOf({ id: LOAD, at: 0, hasReacted: true, needsRealTime: true });
/** @type {Cause | null} */
let running = null;
let lastRun = latest;
let lastOfAction = { cause: latest, at: 0 };
/** @type {Map<number, number>} By action. */
const lastWorkAt = new Map();
let runs = 0;
let [answers, lastReply, lastReplyAt] = [0, 0, 0];

const { port1, port2 } = new MessageChannel();
const postEndOfTask = port2.postMessage.bind(port2, null);
let posted = 0;
port1.onmessage = () => {
  if (--posted === 0) running = null;
};

/** For a task that the browser starts. It may come before the message that ends the last one's cause. */
export function enterUnknownTask() {
  running = null;
  runs++;
}

/** Grows with each callback that is followed. */
export function countRuns() {
  return runs;
}

export function currentCause() {
  return running ?? latest;
}

export function latestCause() {
  return latest;
}

export function lastRunCause() {
  return lastRun;
}

/** @param {Cause} cause */
export function isOwn(cause) {
  return cause.action === own;
}

/** Keeps the waits for the running action's work from being cut short. */
export function needRealTime() {
  currentCause().action.needsRealTime = true;
}

export function currentLead() {
  return running?.lead ?? 0;
}

/**
 * @param {Cause} cause
 * @returns {Stamp}
 */
export function stampOf({ action, loop, isProbe = false, answer, isReply, lead }) {
  for (const [id, at] of lastWorkAt) if (now() - at > BATCH) lastWorkAt.delete(id);
  const busy = [...lastWorkAt.keys()];
  return {
    action: action.id,
    loops: !!loop,
    isProbe,
    answer,
    isReply,
    answers,
    lastReply,
    lastReplyAt,
    busy,
    at: now() + lead,
    skipped: gainedTime(),
  };
}

/**
 * Makes a cause the current one. The agent first takes note of what other work has changed.
 * @param {Cause} cause
 */
export function enter(cause) {
  const isOther = cause.action !== lastRun.action || cause.isProbe !== lastRun.isProbe;
  const isLater = cause.answer !== lastRun.answer || cause.lead > 0 || (!cause.loop && cause.chain >= LATER);
  if (isOther || (!isOwn(cause) && isLater)) emit('switch', stampOf(lastRun));
  running = lastRun = cause;
  runs++;
  if (cause.depth && !cause.loop && !cause.isProbe && !isOwn(cause)) lastWorkAt.set(cause.action.id, now());
  if (!isOwn(cause) && !cause.loop) lastOfAction = { cause, at: now() };
  // The action's input stays current, as a task of unknown origin belongs to that action anyway.
  if (posted > 1 || (cause.trail === latest.trail && !cause.depth && !cause.answer)) return;
  posted++;
  postEndOfTask();
}

/**
 * Enters the work that an answer sets going.
 * @param {Cause} cause Of what was asked.
 * @param {boolean} isReply It comes from outside the page.
 * @param {Cause['source']} [source]
 */
export function enterAnswer(cause, isReply, source = cause.source) {
  const answer = answers + 1;
  const answered = { ...cause, answer, source, queuedAt: undefined };
  enter(isReply ? { ...answered, isReply, chain: 0, isTyping: false } : answered);
  answers = answer;
  if (isReply && cause.action === latest.action) [lastReply, lastReplyAt] = [answer, now() + cause.lead];
}

/**
 * The cause for work that starts now. A loop that the load started is the page's own.
 * @param {string} kind
 * @param {string} exact Work loops when it descends from the same again. Empty for what is too common to tell.
 * @param {Cause} parent
 * @returns {Cause}
 */
export function derive(kind, exact, parent = currentCause()) {
  parent.action.hasReacted = true;
  const alike = parent.trail.filter((earlier) => earlier[0] === kind);
  const loops =
    parent.depth > DEEPEST || alike.length >= LIKE_ROUNDS || (!!exact && alike.some((earlier) => earlier[1] === exact));
  /** @type {Cause} */
  const cause = {
    ...parent,
    trail: [...parent.trail.slice(-LONGEST_TRAIL), [kind, exact]],
    depth: parent.depth + 1,
    queuedAt: undefined,
  };
  if (!loops) return /^(timer|frame)/.test(parent.trail.at(-1)?.[0] ?? '') ? cause : { ...cause, loop: undefined };
  // The first round of such a loop shows itself by starting the second.
  if (isOfPage(parent) && parent.trail.at(-1)?.[0] === kind) parent.action = own;
  return looping(cause);
}

/** The cause for a task that only carries on the current one, as a framework's scheduler does. */
export function continued() {
  const parent = currentCause();
  const cause = { ...parent, depth: parent.depth + 1, queuedAt: now() };
  return cause.depth > DEEPEST ? looping(cause) : cause;
}

/** @param {Cause} cause */
function isOfPage(cause) {
  return cause.action.id === LOAD || !!cause.isAdopted;
}

/**
 * @param {Cause} cause
 * @returns {Cause}
 */
export function looping(cause) {
  return isOfPage(cause) ? { ...cause, action: own } : { ...cause, loop: cause.loop ?? { since: now() } };
}

export function beginAction() {
  latest = rootOf({ id: latest.action.id + 1, at: now(), hasReacted: false });
  enter(latest);
  return latest.action.id;
}

/** @param {boolean} isProbe */
export function probe(isProbe) {
  // A page may act on scrolling only after a delay, as it does on typing.
  latest = { ...latest, isProbe: isProbe || undefined, isTyping: isProbe };
  enter(latest);
}

/** Tells whose work has just changed the page. */
export function noteChange() {
  let cause = currentCause();
  if (isOwn(cause) && lastOfAction.at > (cause.queuedAt ?? Infinity)) cause = lastOfAction.cause;
  cause.action.hasReacted = true;
  if (cause.source) cause.source.shown = true;
  return cause;
}
