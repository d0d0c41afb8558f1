// A cross-origin frame has its own copy of the script. Rust carries what it and its parent must know of each other.
import { isFrame, parentOf } from '../dom/tree.js';
import { elementOf, idOf, setFirstId } from './ids.js';
import { describe, finding, setFrameName } from './names.js';
import { groupOf, tabbables } from './reach.js';
import { hasArea, intersection, translate } from './rects.js';
import { centreInViewport, screenful } from './screenfuls.js';
import { addCleanup, delay, openModal } from './state.js';
import { allElements, closestAcrossFrames, documents, isWithinAcrossFrames, queryAll, styleOf } from './tree.js';
import { clipsOf, isVisible, paddingRectOf, rectOf, viewportRect, visiblePart } from './visibility.js';

/** @import { Api } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const LONGEST_LOAD = 10000;
/** A frame is shown in this share of the viewport at most, since fixed and sticky bars may cover the rest. */
const SHARE_OF_VIEWPORT = 0.7;

/** The frames that are visible, and neither inert nor behind a modal dialog. */
function reachableFrames() {
  return allElements(openModal() ?? undefined).filter(
    (each) => isFrame(each) && isVisible(each) && !closestAcrossFrames(each, '[inert]'),
  );
}

/** @type {Api['loadLazyFrames']} */
export async function loadLazyFrames() {
  const lazy = reachableFrames().filter(
    (frame) =>
      frame.matches('[loading=lazy][src^=http], [loading=lazy][src^="/"]') &&
      frame.contentDocument?.URL === 'about:blank',
  );
  const loads = lazy.map((frame) => {
    addCleanup(() => frame.setAttribute('loading', 'lazy'));
    frame.setAttribute('loading', 'eager');
    return new Promise((resolve) => frame.addEventListener('load', resolve, { once: true }));
  });
  if (lazy.length) await Promise.race([Promise.all(loads), delay(LONGEST_LOAD)]);
  return lazy.length > 0;
}

/** @type {AnyElement | null} */
let signalled = null;

/** @type {Api['listenForSignal']} */
export function listenForSignal() {
  signalled = null;
  for (const each of documents()) each.addEventListener('abt-audit', recordSignal, true);
  addCleanup(() => documents().forEach((each) => each.removeEventListener('abt-audit', recordSignal, true)));
}

/** @param {Event} event */
function recordSignal(event) {
  signalled = /** @type {AnyElement} */ (event.composedPath()[0]);
}

/** @type {Api['signalledControl']} */
export function signalledControl() {
  return signalled && { id: idOf(groupOf(signalled) ?? signalled), name: describe(signalled) };
}

/** @type {Api['signalledFrame']} */
export function signalledFrame() {
  const frame = signalled;
  if (!frame || !reachableFrames().includes(frame)) return null;
  const scrollContainers = clipsOf(parentOf(frame) ?? frame).filter((clip) => clip.scrollsY);
  return {
    id: idOf(frame),
    name: describe(frame),
    isCrossOrigin: !frame.contentDocument,
    isSkippedByTab: frame.hasAttribute('tabindex') && frame.tabIndex < 0,
    isAriaHidden: !!closestAcrossFrames(frame, '[aria-hidden=true]'),
    maxVisibleHeight: Math.min(
      screenful.maxVisibleHeight,
      innerHeight * SHARE_OF_VIEWPORT,
      ...scrollContainers.map(({ rect }) => rect.bottom - rect.top),
    ),
  };
}

/** @type {Api['initFrame']} */
export function initFrame({ owner, firstId }) {
  setFirstId(firstId);
  setFrameName(owner.name);
  screenful.maxVisibleHeight = owner.maxVisibleHeight;
  return tabbables().length > 0;
}

/** @type {Api['uncheckedFrames']} */
export function uncheckedFrames({ entered, includesSameOrigin }) {
  const needingScript = reachableFrames().filter((frame) =>
    includesSameOrigin ? frame.ownerDocument === document : !frame.contentDocument,
  );
  const message = 'It did not load, or the browser does not let abt look into it.';
  return needingScript
    .filter((frame) => !entered.includes(idOf(frame)))
    .map((frame) => finding('not checked', frame, message));
}

/**
 * @param {AnyElement} frame
 * @returns {[number, number]}
 */
function originOf(frame) {
  const [rect, style] = [paddingRectOf(frame), styleOf(frame)];
  return [rect.left + parseFloat(style.paddingLeft), rect.top + parseFloat(style.paddingTop)];
}

/** @type {Api['scrollFrameIntoView']} */
export function scrollFrameIntoView({ id, rect }) {
  const frame = elementOf(id);
  const partNow = () => translate(rect, ...originOf(frame));
  centreInViewport(frame, partNow);
  return partNow();
}

/** @type {Api['topGeometry']} */
export function topGeometry() {
  return { left: 0, top: 0, width: innerWidth, height: innerHeight, visible: viewportRect(), overlays: [] };
}

/** @type {Api['frameGeometry']} */
export function frameGeometry({ id, parent }) {
  const frame = elementOf(id);
  const [x, y] = originOf(frame);
  const visible = intersection(visiblePart(paddingRectOf(frame), parentOf(frame)), parent.visible);
  const bars = queryAll('body *').filter(
    (each) => /fixed|sticky/.test(styleOf(each).position) && !isWithinAcrossFrames(frame, each) && isVisible(each),
  );
  // What spans the whole frame is a backdrop, and draws no edge inside it.
  const overlays = [...parent.overlays, ...bars.map(rectOf)].filter(
    (rect) =>
      hasArea(intersection(rect, visible)) &&
      (rect.top > visible.top ||
        rect.bottom < visible.bottom ||
        rect.left > visible.left ||
        rect.right < visible.right),
  );
  return {
    ...parent,
    left: parent.left + x,
    top: parent.top + y,
    visible: translate(visible, -x, -y),
    overlays: overlays.map((rect) => translate(rect, -x, -y)),
  };
}

/** @type {Api['waitForPaint']} */
export async function waitForPaint() {
  const frames = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  await Promise.race([frames, delay(1000)]);
}
