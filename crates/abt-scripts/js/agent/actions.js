// The moment at which one action's work ends and the next one's begins.
import { countAction, sample } from './changes.js';
import { startHistory } from './history.js';
import { watchedFacts } from './settle.js';
import { dropSettled } from './standing.js';

/** The host has announced the input that comes next. */
let isAnnounced = false;
let isHovering = false;

/** @param {boolean} [hovers] */
export function beginAction(hovers = false) {
  sample();
  dropSettled(watchedFacts());
  startHistory();
  countAction();
  [isAnnounced, isHovering] = [true, hovers];
}

/** The input that comes next belongs to the action that has begun. */
export function continueAction() {
  isAnnounced = true;
}

export function endInput() {
  isAnnounced = false;
}

/** What the last action has opened may close when the page moves under the mouse. */
export function lastActionHovers() {
  return isHovering;
}

/** Input can also come through the plain WebDriver, or into a frame that has the focus. */
export function listenToInput() {
  const onInput = (/** @type {Event} */ { isTrusted }) => isTrusted && !isAnnounced && beginAction();
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, onInput, true);
}
