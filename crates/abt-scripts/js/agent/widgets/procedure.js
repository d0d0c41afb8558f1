// A task that takes several moves is a generator. It yields each move, and the host makes it with real input.
import { now } from '../../dom/clock.js';
import { beginAction, continueAction } from '../actions.js';
import { aim } from '../aim.js';
import { ACTION_TIMER, OPEN_ENDED } from '../bounds.js';
import { blocked } from '../outcome.js';
import { LATEST_FRAME, pauseUntilWoken } from '../pause.js';
import { scrollIntoReach } from '../reach.js';
import { timeoutOfStep, watchedFacts } from '../settle.js';
import { typedIn } from '../text.js';
import { placeCaret, takeFocus } from '../typing.js';
import { forgetLayout } from '../visible.js';

/** @import { Api, Move, Outcome, Point, Wait } from '../messages.js' */
/**
 * @template [Result=Outcome]
 * @typedef {AsyncGenerator<Move, Result, boolean>} Procedure
 */

/** What a click sets going has this long to show, however short the timeout is. */
export const REACTION = 600;
const MOST_CLICKS = 4;

/** @type {Procedure | null} */
let running = null;
let isDone = false;
let startedAt = 0;

/** Ends a procedure from any depth. */
export class Stop extends Error {
  /** @param {Outcome} outcome */
  constructor(outcome) {
    super();
    this.outcome = outcome;
  }
}

/**
 * @param {Procedure} procedure
 * @param {boolean} isFollowUp The task has been done, and this only tidies up.
 * @returns {Outcome}
 */
export function start(procedure, isFollowUp = false) {
  [running, isDone, startedAt] = [procedure, isFollowUp, now()];
  return { is: 'procedure' };
}

/** @type {Api['advance']} */
export async function advance({ landed }) {
  if (!running) return null;
  forgetLayout();
  try {
    const turn = await running.next(landed);
    continueAction();
    return { next: turn.done ? { is: 'end', outcome: turn.value } : turn.value, isDone };
  } catch (error) {
    if (error instanceof Stop) return { next: { is: 'end', outcome: error.outcome }, isDone };
    throw error;
  }
}

/** The next input is the one that the row is about. Checks are about its work, and not about the way there. */
export function commit() {
  beginAction();
  isDone = true;
}

/** Of the step's timeout. */
export function timeLeft() {
  return Math.max(startedAt + timeoutOfStep() - now(), 0);
}

/**
 * @param {Wait} wait
 * @returns {Procedure<void>}
 */
export async function* settle(wait = 'action') {
  yield { is: 'settle', wait };
}

/** A pop-up may be placed and revealed over several frames, of which an action waits for only the first. */
function isDrawing() {
  return watchedFacts().some(
    ({ kind, delay, loopAge, age }) =>
      (kind === 'task' || (kind === 'timer' && Number(delay) <= ACTION_TIMER)) &&
      loopAge === undefined &&
      age < LATEST_FRAME,
  );
}

/**
 * Looks whenever the page has settled, until there is something, or the time is up and the page has been drawn.
 * @template Found
 * @param {() => Found} look
 * @param {number} ms
 * @returns {Procedure<Found>}
 */
export async function* waitFor(look, ms = REACTION) {
  let wasDrawing = isDrawing();
  yield* settle();
  for (const until = now() + ms; ;) {
    const found = look();
    const patience = wasDrawing || isDrawing() ? OPEN_ENDED : 0;
    if (found || now() >= until + patience) return found;
    if (now() < until || isDrawing()) await pauseUntilWoken(50);
    wasDrawing = isDrawing();
    yield* settle();
  }
}

/**
 * @param {() => Element | null} find It is asked again if the click misses.
 * @param {{ double?: boolean, commits?: boolean, offset?: (target: Element) => Point | null }} how
 * @returns {Procedure<void>}
 */
export async function* click(find, { double = false, commits = false, offset } = {}) {
  let obstacle = blocked('keeps being replaced');
  for (let round = 0; round < MOST_CLICKS; round++) {
    let target = find();
    if (target?.isConnected && (await scrollIntoReach(target))) target = find();
    const way = target?.isConnected ? aim(target, find, { offset: offset?.(target) }) : obstacle;
    if (way.is === 'blocked') {
      obstacle = way;
      if (way.away) yield { is: 'hover', point: way.away };
      await pauseUntilWoken(50);
    } else {
      const wasDone = isDone;
      if (commits) commit();
      if (yield { is: 'click', point: way.point, double }) return;
      isDone = wasDone;
    }
    yield* settle();
  }
  throw new Stop(obstacle);
}

/**
 * @param {string} keys As the word `press` takes them.
 * @returns {Procedure<void>}
 */
export async function* press(keys) {
  yield { is: 'press', keys };
}

/**
 * @param {string} text
 * @returns {Procedure<void>}
 */
export async function* type(text) {
  // No key puts a tab into a field.
  for (const [at, part] of text.split('\t').entries()) {
    if (at) document.execCommand('insertText', false, '\t');
    if (part) yield { is: 'type', text: part };
  }
}

/**
 * Types in place of what a field holds.
 * @param {Element} field
 * @param {string} text
 * @returns {Procedure<void>}
 */
export async function* retype(field, text) {
  takeFocus(field);
  if (typedIn(field)) placeCaret(field, true);
  // In an empty field that key would take out a tag.
  if (text) yield* type(text);
  else if (typedIn(field)) yield* press('Backspace');
}

/** Editors that keep their own selection take only the keys. */
export function selectAll() {
  return press(/Mac/.test(navigator.platform) ? 'Meta+A' : 'Ctrl+A');
}
