// A frame of another origin gets these scripts for itself. The host carries what each side must know of the other.
import { boxOf, clipsOf, hasArea, innerBox, isShown, overlap, seenPart, shifted, windowBox } from './boxes.js';
import { describe, finding, nameAfter } from './names.js';
import { groupOf, tabbables } from './reach.js';
import { afterwards, openModal, sleep } from './state.js';
import {
  all,
  closest,
  documents,
  elementOf,
  everything,
  idOf,
  isFrame,
  isWithin,
  numberFrom,
  parentOf,
  styleOf,
} from './tree.js';
import { bringIntoView, viewing } from './views.js';

/** @import { Any } from './tree.js' */
/** @import { Box } from './boxes.js' */
/** @import { Placement } from './views.js' */

const LONGEST_LOAD = 10000;
/** The rest of the window is left to the bars that stick to it. */
const SHARE_OF_WINDOW = 0.7;

/** The frames that a person can get at now. */
function framesOnOffer() {
  return everything(openModal() ?? undefined).filter(
    (each) => isFrame(each) && isShown(each) && !closest(each, '[inert]'),
  );
}

/** Loads the frames that wait until one scrolls near them, and says whether there were any. */
export async function wakeFrames() {
  const lazy = framesOnOffer().filter(
    (frame) =>
      frame.matches('[loading=lazy][src^=http], [loading=lazy][src^="/"]') &&
      frame.contentDocument?.URL === 'about:blank',
  );
  const loads = lazy.map((frame) => {
    afterwards(() => frame.setAttribute('loading', 'lazy'));
    frame.setAttribute('loading', 'eager');
    return new Promise((resolve) => frame.addEventListener('load', resolve, { once: true }));
  });
  if (lazy.length) await Promise.race([Promise.all(loads), sleep(LONGEST_LOAD)]);
  return lazy.length > 0;
}

/** @type {Any | null} */
let signalled = null;

/** The host has a control or a frame send this event, to say which element it means. */
export function awaitSignal() {
  signalled = null;
  for (const each of documents()) each.addEventListener('abt-audit', noteSignal, true);
  afterwards(() => documents().forEach((each) => each.removeEventListener('abt-audit', noteSignal, true)));
}

/** @param {Event} event */
function noteSignal(event) {
  signalled = /** @type {Any} */ (event.composedPath()[0]);
}

export function signalledControl() {
  return signalled && [idOf(groupOf(signalled) ?? signalled), describe(signalled)];
}

export function signalledFrame() {
  const frame = signalled;
  if (!frame || !framesOnOffer().includes(frame)) return null;
  const panes = clipsOf(parentOf(frame) ?? frame).filter((clip) => clip.scrollsY);
  return {
    id: idOf(frame),
    name: describe(frame),
    is_foreign: !frame.contentDocument,
    is_skipped_by_tab: frame.hasAttribute('tabindex') && frame.tabIndex < 0,
    is_hidden_from_readers: !!closest(frame, '[aria-hidden=true]'),
    room: Math.min(viewing.room, innerHeight * SHARE_OF_WINDOW, ...panes.map(({ box }) => box.bottom - box.top)),
  };
}

/**
 * Tells a frame's scripts what holds them.
 * @param {{ name: string, room: number }} holder
 * @param {number} firstId
 * @returns {boolean} Whether Tab has anywhere to go in the frame.
 */
export function belongTo(holder, firstId) {
  numberFrom(firstId);
  nameAfter(holder.name);
  viewing.room = holder.room;
  return tabbables().length > 0;
}

/**
 * @param {number[]} entered
 * @param {boolean} isEveryFrameApart
 */
export function framesLeftOut(entered, isEveryFrameApart) {
  const apart = framesOnOffer().filter((frame) =>
    isEveryFrameApart ? frame.ownerDocument === document : !frame.contentDocument,
  );
  const message = 'It did not load, or the browser does not let abt look into it.';
  return apart.filter((frame) => !entered.includes(idOf(frame))).map((frame) => finding('not checked', frame, message));
}

/**
 * @param {Any} frame
 * @returns {[number, number]}
 */
function originOf(frame) {
  const [box, style] = [innerBox(frame), styleOf(frame)];
  return [box.left + parseFloat(style.paddingLeft), box.top + parseFloat(style.paddingTop)];
}

/**
 * Brings a part of a frame into the window, and says where it is then.
 * @param {number} id
 * @param {Box} part In the frame's own pixels.
 */
export function revealInFrame(id, part) {
  const frame = elementOf(id);
  const partNow = () => shifted(part, ...originOf(frame));
  bringIntoView(frame, partNow);
  return partNow();
}

/** @returns {Placement} */
export function topPlacement() {
  return { left: 0, top: 0, width: innerWidth, height: innerHeight, seen: windowBox(), covers: [] };
}

/**
 * @param {number} id
 * @param {Placement} own
 * @returns {Placement}
 */
export function placementOfFrame(id, own) {
  const frame = elementOf(id);
  const [x, y] = originOf(frame);
  const seen = overlap(seenPart(innerBox(frame), parentOf(frame)), own.seen);
  const bars = all('body *').filter(
    (each) => /fixed|sticky/.test(styleOf(each).position) && !isWithin(frame, each) && isShown(each),
  );
  // What spans all of the frame is a backdrop, and has no edge in it.
  const covers = [...own.covers, ...bars.map(boxOf)].filter(
    (box) =>
      hasArea(overlap(box, seen)) &&
      (box.top > seen.top || box.bottom < seen.bottom || box.left > seen.left || box.right < seen.right),
  );
  return {
    ...own,
    left: own.left + x,
    top: own.top + y,
    seen: shifted(seen, -x, -y),
    covers: covers.map((box) => shifted(box, -x, -y)),
  };
}

/** A frame of another site is drawn by another process, for which a screenshot does not wait. */
export async function untilPainted() {
  const frames = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  await Promise.race([frames, sleep(1000)]);
}
