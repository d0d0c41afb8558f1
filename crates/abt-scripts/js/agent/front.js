// What lies in front: a dialog or an open menu. A person means what is in it before what is behind.
import { closest, isWithin, parentOf } from '../dom/tree.js';
import { arrivalsOfLastAction } from './history.js';
import { areAlike, floats, rectOf } from './looks.js';
import { elementAt } from './reach.js';
import { DIALOGS } from './roles.js';
import { boxOf, elementsMatching, isShown } from './visible.js';

const MENUS = '[role=menu], [role=listbox], :popover-open';
const NOTICES = '[role=tooltip], [role=status], [role=alert], [aria-live], [class*=tooltip i], [class*=toast i]';

/** @param {Element} element */
function isShutOff(element) {
  return !!closest(element, (up) => up.matches('[inert], [aria-hidden=true]'));
}

/** @param {Element} element */
function middleOf(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
}

/** @param {Element} element */
export function isOnTop(element) {
  return isWithin(elementAt(middleOf(element)), element);
}

/** The layer that a dialog with no markup draws over the whole window. */
function veil() {
  const covers = (/** @type {Element} */ part) =>
    floats(part) &&
    rectOf(part).width >= innerWidth - 20 &&
    rectOf(part).height >= innerHeight - 2 &&
    !part.matches('body');
  const corners = [3, innerHeight - 4].flatMap((y) => [3, innerWidth - 24].map((x) => ({ x, y })));
  const layers = corners.map((corner) => closest(elementAt(corner), covers));
  return layers.find((layer) => layer && layers.filter((other) => other === layer).length >= 2) ?? null;
}

/**
 * A test of what is in the dialog that is open, or null if none is.
 * @returns {((element: Element) => boolean) | null}
 */
export function frontOfPage(mayBeUnmarked = true) {
  const dialogs = elementsMatching(DIALOGS).filter((element) => isShown(element) && !isShutOff(element));
  const modals = dialogs.filter((dialog) => dialog.matches(':modal, [aria-modal=true]'));
  const modal = modals.findLast(isOnTop) ?? modals.at(-1);
  const liesOver = (/** @type {Element} */ element, /** @type {Element} */ layer) =>
    isWithin(element, layer) ||
    !!closest(
      element,
      (up) =>
        floats(up) &&
        !isWithin(layer, up) &&
        isOnTop(up) &&
        (boxOf(up).position === 'fixed' || parentOf(up) === document.body || !!up.closest(MENUS)),
    );
  if (modal) return (element) => isWithin(element, modal);
  const layer = mayBeUnmarked ? veil() : null;
  if (layer) return (element) => liesOver(element, layer) && !isShutOff(element);
  // Some libraries mark all else as hidden, and not the dialog as modal.
  return dialogs.length ? (element) => !isShutOff(element) : null;
}

/**
 * The menus and pop-ups that are open: those with the markup for it, and what the last action has laid over the page.
 */
export function openPopUps() {
  const isRaised = (/** @type {Element} */ part) => {
    const { boxShadow, zIndex, pointerEvents } = getComputedStyle(part);
    const isRow = [part.previousElementSibling, part.nextElementSibling].some(
      (other) => other && areAlike(other, part) && floats(other) && isShown(other),
    );
    return (boxShadow !== 'none' || Number(zIndex) > 0) && pointerEvents !== 'none' && !isRow;
  };
  const isMenu = (/** @type {Element} */ part) =>
    isShown(part) && [part, parentOf(part), parentOf(parentOf(part) ?? part)].some((up) => up && floats(up));
  const isLaidOver = (/** @type {Element} */ part) => floats(part) && isRaised(part) && isShown(part);
  return [...new Set([...elementsMatching(MENUS).filter(isMenu), ...arrivalsOfLastAction().filter(isLaidOver)])].filter(
    (part) => !part.matches(NOTICES) && !part.querySelector(`:scope > :is(${NOTICES}):not(:empty)`) && isOnTop(part),
  );
}
