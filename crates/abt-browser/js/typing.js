// Readies a field for keys, and confirms at event time that each one reaches it.
import { holdBack, originOf } from './guard.js';
import { valueOf } from './read.js';
import { announceInput, nextFrame, settle } from './settle.js';
import { focusedElement, isWithin } from './tree.js';

/**
 * @typedef {object} KeyGuard
 * @property {Element} field
 * @property {number} keys How many are still to come, at least.
 * @property {boolean} replaces The first one is to replace the field's text.
 * @property {number} seen
 * @property {number} typed
 * @property {string | null} before What the field held before the last character.
 * @property {boolean} halted Later keys are held back.
 */

/** @type {KeyGuard | null} */
let keyGuard = null;

/** @param {Element} element */
export function takeFocus(element) {
  announceInput();
  if (window !== window.top) window.focus();
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  return isWithin(focusedElement(), element);
}

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement | HTMLTextAreaElement}
 */
function isPlain(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
}

/**
 * @param {Element} field
 * @param {boolean} all Selects the text, or else puts the caret at its end.
 * @returns {boolean} False if the text is selected instead: scripts cannot move the caret of an email or number field.
 */
export function placeCaret(field, all) {
  if (isPlain(field)) {
    field.select();
    if (!all && field.selectionStart === null) return false;
    if (!all) field.setSelectionRange(field.value.length, field.value.length);
  } else {
    getSelection()?.selectAllChildren(field);
    if (!all) getSelection()?.collapseToEnd();
  }
  return true;
}

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement}
 */
function isBox(field) {
  return field instanceof HTMLInputElement && field.maxLength > 0;
}

/** @param {Element} field */
function isFullBox(field) {
  return isBox(field) && field.value.length >= field.maxLength;
}

/**
 * The last character has left no trace. The page has refused it, or will put it in a moment later.
 * @param {KeyGuard} guard
 */
function isBehind({ field, before }) {
  return isPlain(field) && field.value === before;
}

/**
 * Some pages move the caret or select the text a moment after the focus has come, which is before a person types.
 * @param {KeyGuard} guard
 */
function mendSelection({ field, replaces, typed }) {
  if (!isPlain(field) || !field.value || field.selectionStart === null || (typed > 0 && isFullBox(field))) return;
  const isSelected = field.selectionStart === 0 && field.selectionEnd === field.value.length;
  const shouldBe = replaces && typed === 0;
  if (isSelected !== shouldBe) placeCaret(field, shouldBe);
}

/** @param {Event} event */
function onKey(event) {
  const guard = keyGuard;
  if (!guard || !event.isTrusted || (event instanceof KeyboardEvent && event.key === 'Shift')) return;
  const origin = originOf(event);
  // A code is typed into a row of boxes, each of which hands the focus on when it is full.
  if (origin && origin !== guard.field && isBox(origin) && isFullBox(guard.field)) [guard.field, guard.before] = [origin, null];
  const { field } = guard;
  const arrived = isWithin(origin, field) || (document.designMode === 'on' && field === document.body);
  if (event.type === 'keydown') {
    guard.seen++;
    guard.halted ||= !arrived || isBehind(guard);
    if (!guard.halted) {
      mendSelection(guard);
      guard.typed++;
      guard.before = null;
    }
  } else if (!guard.halted) {
    // The focus may leave between the key going down and its character.
    if (!arrived) guard.typed--;
    guard.halted = !arrived;
    const adds = arrived && Reflect.get(event, 'inputType') === 'insertText';
    if (adds && isPlain(field) && !isFullBox(field)) guard.before = field.value;
  }
  if (guard.halted) holdBack(event);
}

/** Keys that go to another document cannot be held back, so the focus is fetched back before the next one. */
async function onBlur() {
  const guard = keyGuard;
  if (!guard || guard.seen >= guard.keys) return;
  await null;
  window.focus();
  takeFocus(guard.field);
}

/** Safe to repeat, which is needed because `document.open()` removes every listener. */
export function listenToKeys() {
  addEventListener('keydown', onKey, true);
  addEventListener('beforeinput', onKey, true);
  addEventListener('blur', onBlur);
}

export function disarmKeys() {
  keyGuard = null;
}

/** @param {Pick<KeyGuard, 'field' | 'keys' | 'replaces'>} aim */
export function guardKeys(aim) {
  listenToKeys();
  keyGuard = { ...aim, seen: 0, typed: 0, before: null, halted: false };
}

/**
 * How far the typing got. Null when the document is a new one.
 * @param {string} insert A character that no key types, to add if every key arrived.
 */
export async function keyVerdict(insert) {
  const guard = keyGuard;
  disarmKeys();
  if (!guard) return null;
  const { field, seen, typed, halted } = guard;
  const wasBehind = isBehind(guard);
  if (wasBehind) await nextFrame().then(() => settle('action', 0));
  const lags = wasBehind && !isBehind(guard);
  const inserted = !!insert && !halted && isWithin(focusedElement(), field) && document.execCommand('insertText', false, insert);
  return { seen, typed, inserted, lags, value: valueOf(field)[0] };
}
