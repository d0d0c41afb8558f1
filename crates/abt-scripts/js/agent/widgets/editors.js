// Rich text and code editors. They add brackets, indents and formats to what is typed, and take a paste as it is.
import { fold } from '../../dom/text.js';
import { sendClipboard } from '../events.js';
import { DONE, blocked } from '../outcome.js';
import { editorOf } from '../surfaces.js';
import { textOf, typedIn } from '../text.js';
import { placeCaret, takeFocus } from '../typing.js';
import { commit, press, selectAll, settle, type } from './procedure.js';

/** @import { Reading } from '../messages.js' */
/** @import { Procedure } from './procedure.js' */

/** @param {Element} field */
export function isCodeEditor(field) {
  if (editorOf(field)) return true;
  return (
    field instanceof HTMLElement &&
    field.isContentEditable &&
    /mono|courier|consolas/i.test(getComputedStyle(field).fontFamily)
  );
}

/**
 * Puts a text in place of the selection.
 * @param {Element} field
 * @param {string} text
 */
function paste(field, text) {
  if (sendClipboard(field, 'paste', text) === null) document.execCommand('insertText', false, text);
}

/**
 * @param {Element} field
 * @param {string} text
 * @returns {Procedure}
 */
export async function* replaceCode(field, text) {
  if (!takeFocus(field)) return blocked('does not keep the keyboard focus');
  yield* settle();
  yield* selectAll();
  yield* settle();
  commit();
  if (text) paste(field, text);
  else yield* press('Backspace');
  return DONE;
}

/**
 * Takes back what an editor has added to the keys, or made of them. A field that refuses or cuts a text is left alone.
 * @param {Element} field
 * @param {string} text
 * @returns {Procedure}
 */
export async function* keepAsWritten(field, text) {
  const isPlain = field instanceof HTMLTextAreaElement;
  const bare = (/** @type {string} */ each) => each.replace(/[^\p{L}]/gu, '');
  const held = isPlain ? field.value : typedIn(field);
  const isAltered = isPlain ? held.length > text.length && /[\n([{"'`]/.test(text) : fold(held) !== fold(text);
  if (!isAltered || !held || !bare(held).includes(bare(text)) || !takeFocus(field)) return DONE;
  if (isPlain) {
    placeCaret(field, true);
    document.execCommand('insertText', false, text);
    return DONE;
  }
  // The first takes out the text, and the second the list or heading that the editor has made of it.
  yield* selectAll();
  yield* press('Backspace Backspace');
  yield* settle();
  paste(field, text);
  return DONE;
}

/**
 * @param {Element} field It has the focus.
 * @param {string} text
 * @returns {Procedure}
 */
export async function* typeAtCaret(field, text) {
  commit();
  if (isCodeEditor(field) && /[\n()[\]{}<"'`]/.test(text)) paste(field, text);
  else yield* type(text);
  return DONE;
}

/**
 * Such an editor draws only the lines in view, among their numbers, so it is asked for a copy.
 * @param {Element} field
 * @returns {Procedure<Reading>}
 */
export async function* readEditor(field) {
  if (!takeFocus(field))
    return { is: 'unreadable', reason: 'does not take the keyboard focus, so its text cannot be read' };
  yield* settle();
  yield* selectAll();
  yield* settle();
  const copied = sendClipboard(field, 'copy');
  const text = copied || (field instanceof HTMLTextAreaElement ? field.value : '');
  yield* press('Right');
  const isEmpty = /^1?$/.test(textOf(editorOf(field) ?? field)[0]) || copied === '';
  return text || isEmpty
    ? { is: 'value', kind: '', spellings: [text] }
    : { is: 'unreadable', reason: 'does not hand out its text' };
}
