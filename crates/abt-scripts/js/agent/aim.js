// Readies a control for a real click.
import { closest, elementsIn, isWithin } from '../dom/tree.js';
import { guardPointer } from './guard.js';
import { holdsDocument, isDisabled, isOperable, isReadOnly } from './kinds.js';
import { describe } from './names.js';
import { blocked } from './outcome.js';
import { elementAt, reach, reachAt } from './reach.js';
import { textOf } from './text.js';
import { isShown } from './visible.js';

/** @import { Point } from './messages.js' */

/**
 * @param {Element} element
 * @param {boolean} changes
 */
export function operable(element, changes) {
  if (isDisabled(element)) return blocked('is disabled');
  return changes && isReadOnly(element) ? blocked('is read-only') : reach(element);
}

/**
 * The disabled control that a click on its label or its wrapper would go to.
 * @param {Element} target
 * @param {Point} point
 */
function disabledBehind(target, point) {
  if (isOperable(target)) return null;
  const saysTheSame = (/** @type {Element} */ other) => textOf(other)[0] === textOf(target)[0];
  const label = closest(target, (up) => up instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement && label.control && isDisabled(label.control) && saysTheSame(label))
    return label.control;
  const parts = elementsIn(target).filter((part) => isOperable(part) && isShown(part));
  const isMeant = (/** @type {Element} */ part) =>
    isWithin(elementAt(point), part) || (parts.length === 1 && saysTheSame(part));
  return parts.find((part) => isDisabled(part) && isMeant(part)) ?? null;
}

/**
 * @param {Element} target
 * @param {() => Element | null} findAgain
 * @param {{ offset?: Point | null, choose?: ((field: HTMLInputElement) => void) | null }} [how]
 */
export function aim(target, findAgain, { offset, choose = null } = {}) {
  const usual = operable(target, false);
  const way = offset && usual.is !== 'blocked' ? reachAt(target, offset) : usual;
  if (way.is === 'blocked') return way;
  const disabled = disabledBehind(target, way.point);
  if (disabled) return blocked(`leads to the ${describe(disabled)}, which is disabled`);
  // The events of a click on a frame go to another document.
  if (!holdsDocument(target) && !target.matches('embed, object'))
    guardPointer({ target, findAgain, choose, point: way.point });
  return way;
}
