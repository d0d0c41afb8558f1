// Input that no device makes, for what browsers draw outside the page.
import { focusedElement } from '../dom/tree.js';
import { noteFiles } from './files.js';
import { takeFocus } from './typing.js';
import { announceInput } from './watcher.js';

/** @import { EventKey, Upload } from './messages.js' */

/** @param {Element} element */
export function announceChange(element) {
  announceInput();
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @param {Upload[]} uploads */
export function transferOf(uploads) {
  const transfer = new DataTransfer();
  for (const { name, mime: type, base64 } of uploads) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    transfer.items.add(new File([bytes], name, { type }));
  }
  return transfer;
}

/**
 * @param {HTMLInputElement} field
 * @param {Upload[]} uploads
 */
export function attach(field, uploads) {
  noteFiles(
    field,
    uploads.map(({ name }) => name),
  );
  field.files = transferOf(uploads).files;
  announceChange(field);
}

/**
 * @param {Element} target
 * @param {string} type
 * @param {DataTransfer} dataTransfer
 * @returns {boolean} Whether the page cancelled the event, which is how it accepts a drop.
 */
export function sendDrag(target, type, dataTransfer) {
  const { left, top, width, height } = target.getBoundingClientRect();
  const place = { clientX: left + width / 2, clientY: top + height / 2 };
  announceInput();
  return !target.dispatchEvent(
    new DragEvent(type, { ...place, dataTransfer, bubbles: true, cancelable: true, composed: true }),
  );
}

/**
 * @param {Element} element
 * @param {string} type
 * @param {EventKey | null} key
 */
export function sendEvent(element, type, key) {
  announceInput();
  const { left, top, width, height } = element.getBoundingClientRect();
  const bubbles = !/^(focus|blur|mouseenter|mouseleave)$/.test(type);
  const init = {
    ...key,
    clientX: left + width / 2,
    clientY: top + height / 2,
    bubbles,
    cancelable: true,
    composed: true,
  };
  const form = type === 'submit' ? element.closest('form') : null;
  if (form) {
    HTMLFormElement.prototype.requestSubmit.call(form);
  } else if (type === 'focus') {
    takeFocus(element);
  } else if (type === 'blur' && element === focusedElement() && element instanceof HTMLElement) {
    element.blur();
  } else {
    const Kind = type.startsWith('key') ? KeyboardEvent : /^mouse|click$|menu$/.test(type) ? MouseEvent : Event;
    element.dispatchEvent(new Kind(type, init));
  }
}

/**
 * @param {Element} field
 * @param {'copy' | 'paste'} type
 * @param {string} text
 * @returns {string | null} What the clipboard would hold, if a script of the page took the event.
 */
export function sendClipboard(field, type, text = '') {
  const given = new DataTransfer();
  const event = new ClipboardEvent(type, { clipboardData: given, bubbles: true, cancelable: true, composed: true });
  // Firefox ignores the data that an event is made with.
  if (event.clipboardData !== given) Object.defineProperty(event, 'clipboardData', { value: given });
  if (type === 'paste') given.setData('text/plain', text);
  announceInput();
  return field.dispatchEvent(event) ? null : given.getData('text/plain');
}
