// Ends the time for late reactions early, on a page that has nothing left to react to.
//
// Observers, scrolling and hovering tell a page by the next frame or the one after. Slower news needs a timer,
// the network, another window, or something that plays.
import { LOAD } from '../watcher/protocol.js';
import { countChanges } from './changes.js';
import { nextFrame, nextTask } from './pause.js';
import { elementsMatching, forgetLayout } from './visible.js';
import { ask } from './watcher.js';

/** @import { Fact } from '../watcher/protocol.js' */

const PLAYING = 'audio, video, marquee, animate, animateMotion, animateTransform, set';

/** @type {string | null} The mark that the page had before its last two frames. */
let beforeFrames = null;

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
  return mark === beforeFrames;
}

/** @param {string} mark */
export async function letFramesPass(mark) {
  await nextFrame();
  await nextFrame();
  await nextTask();
  beforeFrames = mark;
}
