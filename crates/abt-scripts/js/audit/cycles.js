// Tab stops that form a cycle, and the dialog that may hold them.
import { elementOf, idOf } from './ids.js';
import { describe, labelOf, ownText } from './names.js';
import { groupOf, tabbables } from './reach.js';
import { addCleanup, delay, freezeAnimations, openModal } from './state.js';
import { allElements, closestAcrossFrames, isWithinAcrossFrames } from './tree.js';
import { isVisible } from './visibility.js';

/** @import { Api } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const CLOSE_LABEL =
  /^[×✕✖x]$|\b(close|cancel|dismiss|ok|okay|done|yes|no|back|later|skip|accept|agree|allow|reject|decline|continue|got it|schlie(ß|ss)en|abbrechen|fermer|annuler|cerrar|cancelar|chiudi|sluiten)\b/i;

/** @type {Api['describeCycle']} */
export function describeCycle({ ids }) {
  const stops = ids.map(elementOf);
  const modal = openModal() ?? closestAcrossFrames(stops[0] ?? null, 'dialog, [role=dialog], [role=alertdialog]');
  const dialog = modal && stops.every((stop) => isWithinAcrossFrames(stop, modal)) ? modal : null;
  /** @param {AnyElement} stop */
  const closes = (stop) =>
    stop.matches('button, a, [role=button], input:is([type=button], [type=submit])') &&
    (!!stop.closest('form[method=dialog], [formmethod=dialog], [data-dismiss], [data-bs-dismiss]') ||
      [labelOf(stop), ownText(stop).trim(), stop.title, stop.value].some((name) => CLOSE_LABEL.test(name ?? '')));
  const groups = new Set(stops.map((stop) => groupOf(stop) ?? stop));
  const others = tabbables().filter((each) => isVisible(each) && !groups.has(groupOf(each) ?? each));
  return {
    dialog: dialog && { id: idOf(dialog), name: describe(dialog) },
    hasCloseButton: stops.some(closes),
    isWholePage: !others.length,
  };
}

/** @type {Api['isAloneInDialog']} */
export function isAloneInDialog({ id }) {
  const [stop, modal] = [elementOf(id), openModal()];
  return (
    !!modal &&
    isWithinAcrossFrames(stop, modal) &&
    tabbables().every((each) => each === stop || !isWithinAcrossFrames(each, modal) || !isVisible(each))
  );
}

/** @type {Api['indexOfFirst']} */
export function indexOfFirst({ ids }) {
  const stops = ids.map(elementOf);
  return Math.max(0, stops.indexOf(/** @type {AnyElement} */ (allElements().find((each) => stops.includes(each)))));
}

/** @type {MutationRecord[]} */
const changes = [];

const observer = new MutationObserver((records) => changes.push(...records));

let wasModal = false;

/** @type {Api['beforeEscape']} */
export function beforeEscape({ id }) {
  wasModal = elementOf(id).matches(':modal');
  observer.observe(elementOf(id).ownerDocument, { subtree: true, attributes: true, attributeOldValue: true });
  addCleanup(() => observer.disconnect());
}

/** @type {Api['afterEscape']} */
export async function afterEscape({ id }) {
  const dialog = elementOf(id);
  for (let waited = 0; waited < 1000 && dialog.isConnected && isVisible(dialog); waited += 50) await delay(50);
  observer.disconnect();
  if (!dialog.isConnected) return 'gone';
  if (isVisible(dialog)) return 'open';
  for (const { target, attributeName, oldValue } of changes.splice(0).reverse()) {
    const element = /** @type {AnyElement} */ (target);
    if (!attributeName || (wasModal && element === dialog && attributeName === 'open')) continue;
    if (oldValue === null) element.removeAttribute(attributeName);
    else if (attributeName === 'style') element.style.cssText = oldValue;
    else element.setAttribute(attributeName, oldValue);
  }
  if (wasModal) /** @type {HTMLDialogElement} */ (/** @type {Element} */ (dialog)).showModal();
  freezeAnimations();
  return isVisible(dialog) ? 'reopened' : 'gone';
}
