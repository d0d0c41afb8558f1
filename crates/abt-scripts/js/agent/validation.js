// The bubble in which the browser says what is wrong with a field. It is in no document.
import { focusedElement } from '../dom/tree.js';
import { ask } from './watcher.js';

/** @type {Set<Event>} Those since the last key or click, which closes the bubble. */
const complaints = new Set();

export function listenToValidation() {
  addEventListener('invalid', (event) => event.isTrusted && !ask('isCheckingValidity') && complaints.add(event), true);
  for (const type of ['input', 'pointerdown']) addEventListener(type, () => complaints.clear(), true);
}

/** The browser gives the first field that it complains of the focus. */
export function validationMessage() {
  const field = focusedElement();
  const isShown = [...complaints].some(({ target, defaultPrevented }) => target === field && !defaultPrevented);
  return field && isShown ? String(Reflect.get(field, 'validationMessage')) : '';
}
