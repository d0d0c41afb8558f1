// Carries out the decisions on what to wait for, and keeps a record of them.
import { now } from '../dom/clock.js';
import { clockFacts } from './advancing.js';
import { lastAction, sample } from './changes.js';
import { decide } from './decide.js';
import { isHeld, withoutDelays } from './delays.js';
import { timeToSpare } from './hastening.js';
import { loadingFacts } from './loading.js';
import { finishAnimation, hastenAnimations, motionFacts } from './motion.js';
import { nextFrame, nextTask, pause, pauseUntilWoken } from './pause.js';
import { hasOutlastedFrames, letFramesPass, markOfQuiet, needsFrames } from './quiet.js';
import { guards, hasChanges } from './standing.js';
import { ask } from './watcher.js';
import { isAnsweredByWorker, isHeardOut } from './workers.js';

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Hold } from './decide.js' */
/** @import { Ending, Query, State, Wait, Waited } from './messages.js' */

/** The host gets an answer this often, so that it can tell a busy page from a hung one. */
const SLICE = 250;
/** Only the host knows when a resource has come, or a worker is idle. */
const HOST_SLICE = 10;
const TWO_FRAMES = 34;
const MOST_RECORDED = 50;

/** @type {Map<string, { what: string, since: number, ending: Ending }>} What has held the step so far. */
const awaited = new Map();
/** @type {Waited[]} */
let record = [];
/** @type {Set<string>} */
let givenUp = new Set();
/** @type {Set<string>} */
const answered = new Set();
/** @type {Set<string>} Requests that have been reported as unanswered. */
const reported = new Set();

/** @returns {Fact[]} */
export function watchedFacts() {
  const report = ask('report');
  report?.answered.forEach((key) => answered.add(key));
  return (report?.facts ?? []).filter(({ id }) => !reported.has(id));
}

/**
 * @param {string} what
 * @param {number} ms
 * @param {Ending} ending
 * @param {string} key
 */
export function noteWait(what, ms, ending, key = '') {
  if (ending === 'givenUp') givenUp.add(key);
  const isRepeat = record.at(-1)?.what === what && record.at(-1)?.ending === ending;
  if (key || (!isRepeat && record.length < MOST_RECORDED)) record.push({ what, ms, ending, key });
}

/** @param {string} key */
export function isGivenUp(key) {
  return givenUp.has(key);
}

/** @param {string[]} keys What the host remembers. */
export function remember(keys) {
  givenUp = new Set([...keys, ...record.map(({ key }) => key)]);
}

export function takeRecord() {
  const waited = record;
  const isNew = (/** @type {string} */ key) => waited.some((each) => each.key === key);
  const recovered = [...givenUp].filter(
    (key) => answered.has(key.split('\n')[0]) && /\n(brief|reply)$/.test(key) && !isNew(key),
  );
  record = [];
  answered.clear();
  return { waited, recovered };
}

/**
 * How a wait for this ends, if it does so by itself.
 * @param {Fact} fact
 * @returns {Ending}
 */
function endingOf({ kind, quiet, poll }) {
  const comes = kind === 'navigation' || (kind === 'request' && !poll) || (kind === 'message' && quiet === undefined);
  return comes ? 'came' : 'ended';
}

/** @param {Hold[]} holds */
function noteEndings(holds) {
  // The rounds of a loop are one wait.
  const nameOf = (/** @type {Hold} */ { fact, key }) => (fact.loopAge !== undefined && key) || fact.id;
  for (const [name, { what, since, ending }] of awaited) {
    const same = holds.filter((hold) => nameOf(hold) === name);
    if (same.some(({ left }) => left > 0)) continue;
    awaited.delete(name);
    const [hold] = same;
    noteWait(
      hold?.what ?? what,
      now() - since,
      hold ? (hold.key && !hold.isQuiet ? 'givenUp' : 'quiet') : ending,
      hold?.key,
    );
  }
  for (const hold of holds.filter(({ left, isEarly }) => left > 0 && !isEarly)) {
    if (!awaited.has(nameOf(hold)))
      awaited.set(nameOf(hold), { what: hold.what, since: now(), ending: endingOf(hold.fact) });
  }
}

/** @param {Hold} hold */
function isBusyTask({ fact, left }) {
  return fact.kind === 'task' && left > 0;
}

/**
 * @param {Fact} animation
 * @param {Hold} hold
 */
function endsWith(animation, { fact, isEarly }) {
  return !!isEarly && fact.kind === 'animation' && fact.dueIn === animation.dueIn;
}

/** @type {Query | null} */
let lastQuery = null;
let hasAwaitedMotion = false;
let isEarly = false;

/** Whether the step goes on while a delayed reply that it would wait for is held. */
export function isAheadOfReply() {
  return isEarly;
}

/** Of the step that is running. */
export function timeoutOfStep() {
  return lastQuery?.timeout ?? 0;
}

/**
 * Waits within a step, without the host. False if the page has not settled yet.
 * @param {Wait} wait
 */
export async function settleAgain(wait) {
  return !lastQuery || !(await settle({ ...lastQuery, resources: [], goesAhead: false }, wait));
}

/**
 * Null once the step may go on.
 * @param {Query} query
 * @param {Wait} wait
 * @returns {Promise<State | null>}
 */
export async function settle(query, wait) {
  const { timeout, resources, isGuarded, delays, goesAhead, areWorkersIdle, endedRequests } = (lastQuery = query);
  const began = now();
  const page = location.pathname + location.search;
  let hasRunEarly = false;
  // Frameworks draw a task after the event or the reply that they act on.
  let isDrawn = wait === 'action' || wait === 'leave';
  for (;;) {
    const action = lastAction();
    const facts = withoutDelays(
      [...loadingFacts(resources, action), ...clockFacts(action), ...watchedFacts(), ...motionFacts(wait, action)],
      delays,
    ).filter((fact) => !(areWorkersIdle && isHeardOut(fact)));
    const held = goesAhead ? facts.filter(isHeld) : [];
    const situation = { wait, timeout, givenUp, page, lastAction: action, guards: guards(isGuarded, timeout) };
    const decideWithout = (/** @type {Fact[]} */ ...others) =>
      decide(
        facts.filter((fact) => !others.includes(fact)),
        situation,
      );
    const decision = decideWithout(...held);
    const grace = decision.reason?.fact.kind === 'grace' ? decision.reason : null;
    const quiet = grace ? markOfQuiet(facts, grace.left, endedRequests) : '';
    const { next, reason, holds } = grace && hasOutlastedFrames(quiet) ? decideWithout(...held, grace.fact) : decision;
    isEarly = held.length > 0 && decide(held, situation).holds.some(({ fact }) => !fact.poll);
    noteEndings(holds);
    if (!reason && wait === 'end' && situation.guards.length && ask('flushQueues')) {
      [isDrawn, hasRunEarly] = [false, true];
      await pause(0);
      continue;
    }
    const last = wait === 'end' && holds.find((hold) => hold.fact.kind === 'grace' && (!reason || reason === hold));
    if (last && (needsFrames(action) || (quiet && last.left > TWO_FRAMES))) {
      await letFramesPass(quiet, action);
      hasAwaitedMotion = false;
      // Only the host knows whether they have had the browser load something.
      return { is: 'waiting', what: last.what };
    }
    // An animation can be over before the frame that tells the page so, also between two of the host's questions.
    // The next one starts with that frame.
    if (!reason && hasAwaitedMotion) {
      hasAwaitedMotion = false;
      await nextFrame();
      continue;
    }
    if (!reason) {
      if (isDrawn) return null;
      if (wait === 'rest' || hasRunEarly) await nextFrame();
      await nextTask();
      isDrawn = true;
      continue;
    }
    const { fact, what, left } = reason;
    hasAwaitedMotion ||= fact.kind === 'animation';
    if (next === 'fail') {
      reported.add(fact.id);
      return { is: 'unanswered', request: what };
    }
    const spare = wait === 'end' ? 0 : timeToSpare(facts, holds);
    if (spare || (next === 'runEarly' && (fact.loopAge === undefined || Number(fact.delay) >= SLICE))) {
      // What the timer takes away would have shown until then, and it may take the whole page.
      sample();
      if (hasChanges()) return { is: 'waiting', what };
    }
    const slice = fact.kind === 'resource' || (areWorkersIdle && isAnsweredByWorker(fact)) ? HOST_SLICE : SLICE;
    if (now() - began > slice) return { is: 'waiting', what };
    isDrawn = false;
    hasRunEarly ||= next === 'runEarly';
    if (next === 'runEarly') noteWait(what, 0, 'runEarly');
    const passed = spare && (ask('hasten', spare) ?? 0);
    if (passed) {
      hastenAnimations(passed);
      // The timers that are due now come first.
      await pause(0);
    } else if (fact.kind === 'animation' && (next === 'runEarly' || !holds.some(isBusyTask))) {
      if (next === 'runEarly')
        holds.filter((hold) => endsWith(fact, hold)).forEach((hold) => finishAnimation(hold.fact.id));
      await nextFrame();
    } else {
      const woken = pauseUntilWoken(Math.min(left + 1, slice, 50));
      if (next === 'runEarly') ask('runEarly', fact.id);
      await woken;
    }
  }
}
