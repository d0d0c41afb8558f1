// While a modal dialog is open, a person can only mean what is in it.
import { closest, isWithin } from '../dom/tree.js';
import { elementAt } from './reach.js';
import { allElements, isShown } from './visible.js';

/** @param {Element} element */
function isShutOff(element) {
  return !!closest(element, (up) => up.matches('[inert], [aria-hidden=true]'));
}

/** @param {Element} dialog */
function isOnTop(dialog) {
  const { left, top, width, height } = dialog.getBoundingClientRect();
  return isWithin(elementAt({ x: left + width / 2, y: top + height / 2 }), dialog);
}

/**
 * A test of what lies in front, or null if no dialog is open.
 * @returns {((element: Element) => boolean) | null}
 */
export function frontOfPage() {
  const isDialog = (/** @type {Element} */ element) =>
    element.matches('dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]');
  const dialogs = allElements().filter((element) => isDialog(element) && isShown(element) && !isShutOff(element));
  const modals = dialogs.filter((dialog) => dialog.matches(':modal, [aria-modal=true]'));
  const modal = modals.findLast(isOnTop) ?? modals.at(-1);
  if (modal) return (element) => isWithin(element, modal);
  // Some libraries mark all else as hidden, and not the dialog as modal.
  return dialogs.length ? (element) => !isShutOff(element) : null;
}
