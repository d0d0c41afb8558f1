// Confirms at event time that a click reaches its control, and holds back one that would not.
import { now } from '../dom/clock.js';
import { closest, focusedElement, shadowRootOf } from '../dom/tree.js';
import { OPEN_ENDED } from './bounds.js';
import { hasEditedFields } from './history.js';
import { isDisabled, isField, isFileField, isOn } from './kinds.js';
import { pause } from './pause.js';
import { elementAt, isUnder, lands } from './reach.js';
import { isGivenUp, noteWait } from './settle.js';
import { surfacesOf } from './surfaces.js';
import { forgetLayout } from './visible.js';
import { announceInput, ask } from './watcher.js';

/** @import { Api, Point } from './messages.js' */

/**
 * @typedef {object} PointerGuard
 * @property {Element} target
 * @property {() => Element | null} findAgain
 * @property {Point} point
 * @property {'armed' | 'pressed' | 'clicked' | 'missed'} state
 * @property {Element | null} pressed The element under the button as it went down.
 * @property {boolean} outlivedPress The page's own handlers of the press left that element in place.
 * @property {number} presses
 * @property {boolean} released
 * @property {MouseEvent | null} dropped A release on the redrawn control, which browsers follow with no click on it.
 * @property {((field: HTMLInputElement) => void) | null} choose Answers the file chooser that the click opens.
 * @property {boolean} chosen
 */

/** @type {PointerGuard | null} */
let pointerGuard = null;

/** @param {Event} event */
export function holdBack(event) {
  if (event.cancelable) event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
export function originOf(event) {
  const origin = event.composedPath().find((node) => node instanceof Element) ?? null;
  // The path stops at the host of a closed shadow root.
  if (!origin || origin.shadowRoot || !shadowRootOf(origin)) return origin;
  return event instanceof MouseEvent ? elementAt({ x: event.clientX, y: event.clientY }) : focusedElement();
}

/**
 * The control moved or was redrawn while the button was down. A control that acts on the press
 * itself, as many menus do, has not slipped.
 * @param {PointerGuard} guard
 */
function hasSlipped({ target, pressed, outlivedPress, point, findAgain }) {
  forgetLayout();
  if (!outlivedPress) return false;
  if (!pressed?.isConnected) return findAgain() !== null;
  return surfacesOf(target).length > 0 && !isUnder(target, point);
}

/**
 * @param {PointerGuard} guard
 * @param {Element | null} hit
 */
function landsOnTwin(guard, hit) {
  const twin = guard.findAgain();
  if (!twin || !lands(hit, twin) || isDisabled(twin)) return false;
  guard.target = twin;
  return true;
}

/**
 * Both press and release reached the control, so it gets its click. Pressing again would not do:
 * on a busy machine every press can straddle a redraw.
 * @param {PointerGuard} guard
 * @param {MouseEvent} release
 */
function completeClick(guard, release) {
  const hit = elementAt(guard.point);
  guard.dropped = null;
  guard.state = landsOnTwin(guard, hit) ? 'clicked' : 'missed';
  if (guard.state === 'missed') return;
  announceInput();
  hit?.dispatchEvent(new PointerEvent('click', release));
  if (guard.presses === 2) elementAt(guard.point)?.dispatchEvent(new MouseEvent('dblclick', release));
}

/** @param {Event} event */
function onPointer(event) {
  const guard = pointerGuard;
  const hit = originOf(event);
  if (guard?.choose && event.type === 'click' && hit && isFileField(hit)) {
    event.preventDefault();
    // As with a real chooser, the files come after the page's handler has returned.
    pause(0).then(() => {
      guard.chosen = true;
      guard.choose?.(hit);
    });
  }
  if (!guard || !event.isTrusted) return;
  if (guard.state === 'armed') {
    forgetLayout();
    if (!guard.target.isConnected) guard.target = guard.findAgain() ?? guard.target;
    guard.state = lands(hit, guard.target) && !isDisabled(guard.target) ? 'pressed' : 'missed';
    guard.pressed = hit;
  } else if (event.type === 'mousedown') {
    [guard.pressed, guard.outlivedPress] = [hit, false];
    guard.presses++;
  } else if (event.type === 'mouseup' && event instanceof MouseEvent && guard.state !== 'missed') {
    const wasRedrawn = event.button === 0 && guard.outlivedPress && !guard.pressed?.isConnected;
    guard.dropped = wasRedrawn && landsOnTwin(guard, hit) ? event : null;
  } else if (guard.dropped && event.type.endsWith('click')) {
    // Some browsers give it to what holds both the old control and the new.
    holdBack(event);
  } else if (guard.state === 'pressed' && /click|contextmenu/.test(event.type)) {
    guard.state = !lands(hit, guard.target) && hasSlipped(guard) ? 'missed' : 'clicked';
  }
  if (guard.state === 'missed') holdBack(event);
  // The page may stop the press at any level.
  if (event.type === 'mousedown')
    for (const node of event.composedPath()) node.addEventListener('mousedown', afterPress);
  guard.released ||= /mouseup|click|contextmenu/.test(event.type);
}

/** @param {Event} event */
function onChoosing(event) {
  if (pointerGuard?.choose) event.preventDefault();
}

function afterPress() {
  if (pointerGuard) pointerGuard.outlivedPress = pointerGuard.pressed?.isConnected ?? false;
}

/** Safe to repeat, which is needed because `document.open()` removes every listener. */
export function listenToPointer() {
  const presses = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'];
  for (const type of presses) addEventListener(type, onPointer, true);
  addEventListener('mousedown', afterPress);
  addEventListener('abt:choosing', onChoosing);
}

export function disarmPointer() {
  pointerGuard = null;
}

/** @param {Pick<PointerGuard, 'target' | 'findAgain' | 'point' | 'choose'>} aim */
export function guardPointer(aim) {
  listenToPointer();
  const untouched = { pressed: null, outlivedPress: false, presses: 0, released: false, dropped: null, chosen: false };
  pointerGuard = { ...aim, ...untouched, state: 'armed' };
}

/**
 * Some pages ignore their buttons until a socket has greeted them. A click that has done nothing at all by the time
 * of that greeting is made again.
 * @param {Element} target
 */
async function cameTooEarly(target) {
  const actsByItself = (/** @type {Element} */ up) =>
    isField(up) ||
    up.matches('a[href], label, summary, canvas, [popovertarget], form :is(button:not([type=button]), input)');
  const key = `a greeting at ${location.host}\nbrief`;
  const { unheard = 0, hasReacted = true } = ask('reaction') ?? {};
  if (!unheard || hasReacted || isGivenUp(key) || closest(target, actsByItself) || hasEditedFields()) return false;
  for (const began = now(); now() - began < OPEN_ENDED; await pause(20)) {
    const reaction = ask('reaction');
    if (reaction?.hasReacted) return false;
    if (reaction?.isGreeted) return true;
  }
  noteWait("the first message of the page's socket, as a click did nothing", OPEN_ENDED, 'givenUp', key);
  return false;
}

/**
 * Null when the document is a new one, which the click brought.
 * @type {Api['confirmClick']}
 */
export async function confirmClick() {
  const guard = pointerGuard;
  if (!guard) return null;
  if (guard.dropped) completeClick(guard, guard.dropped);
  // A tap's click follows its touch, and a page may open its file chooser a moment late.
  const isOver = () => guard.state === 'missed' || (guard.released && (!guard.choose || guard.chosen));
  for (let waited = 0; !isOver() && waited < 300; waited += 10) await pause(10);
  disarmPointer();
  const landed = guard.state === 'clicked' || (guard.state === 'pressed' && !hasSlipped(guard));
  return {
    landed: landed && (!!guard.choose || !(await cameTooEarly(guard.target))),
    chosen: guard.chosen,
    on: guard.target.isConnected ? isOn(guard.target) : null,
  };
}
