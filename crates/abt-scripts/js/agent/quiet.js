// Fits the time for late reactions to the page: shorter if it has nothing left to react to, longer if its frames are late.
//
// Observers, scrolling and hovering tell a page by the next frame or the one after. Slower news needs a timer,
// the network, another window, or something that plays.
import { LOAD } from '../watcher/protocol.js';
import { countChanges, countReactions } from './changes.js';
import { isSureOfFrames, nextFrame, nextTask } from './pause.js';
import { elementsMatching, forgetLayout } from './visible.js';
import { ask } from './watcher.js';

/** @import { Fact } from '../watcher/protocol.js' */

const PLAYING = 'audio, video, marquee, animate, animateMotion, animateTransform, set';

const MOST_ROUNDS = 6;

/** How the page stood before its last two frames, and how many such rounds the action has had. */
let before = { mark: '', action: NaN, reactions: 0, rounds: 0 };

/**
 * @param {Fact} fact
 * @param {number} within
 */
function isAtRest({ kind, action, quiet, dueIn = 0 }, within) {
  // What comes after the load's first answer is the page's own news, against which no check stands.
  const isAnswered = kind === 'message' && action === LOAD && quiet !== undefined;
  return kind === 'grace' || isAnswered || dueIn > within;
}

/**
 * Stays the same for as long as nothing happens. Empty if something may, within so many milliseconds.
 * @param {Fact[]} facts
 * @param {number} within
 * @param {number | null} requests
 */
export function markOfQuiet(facts, within, requests) {
  const runs =
    requests !== null && facts.every((fact) => isAtRest(fact, within)) ? ask('runsIfQuietFor', within) : null;
  if (runs === null || document.getAnimations().some(({ playState }) => playState === 'running')) return '';
  forgetLayout();
  return elementsMatching(PLAYING).length ? '' : [requests, runs, countChanges()].join();
}

/** @param {string} mark */
export function hasOutlastedFrames(mark) {
  return !!mark && mark === before.mark;
}

/**
 * A busy machine draws few frames in the time for late reactions, and an observer needs one.
 * @param {number} action
 */
export function needsFrames(action) {
  const isReacting = before.reactions !== countReactions() && before.rounds < MOST_ROUNDS;
  return isSureOfFrames() && (before.action !== action || isReacting);
}

/**
 * @param {string} mark
 * @param {number} action
 */
export async function letFramesPass(mark, action) {
  const round = { mark, action, reactions: countReactions(), rounds: before.action === action ? before.rounds + 1 : 1 };
  await nextFrame();
  await nextFrame();
  await nextTask();
  before = round;
}
