// Which way `enter` takes into a control that is no plain field.
import { plain } from '../../dom/text.js';
import { elementsIn, focusedElement, isWithin } from '../../dom/tree.js';
import { announceChange } from '../events.js';
import { isEditor, isField, isPresent, isTypable, segmentsOf } from '../kinds.js';
import { DONE, refused } from '../outcome.js';
import { CELLS, CHOOSERS } from '../roles.js';
import { standInFor } from '../surfaces.js';
import { confirmDate, pickDate, typeSegments } from './dates.js';
import { isCodeEditor, keepAsWritten, replaceCode } from './editors.js';
import { select } from './lists.js';
import { nativeOption } from './options.js';
import { click, commit, press, retype, waitFor } from './procedure.js';
import { slide, slideToName } from './sliders.js';

/** @import { Outcome } from '../messages.js' */
/** @import { Procedure } from './procedure.js' */
/** @typedef {Record<string, string | undefined>} Dates The text as each type of date field takes it. */

/**
 * Opens a cell's editor, gives it the value, and confirms that.
 * @param {Element} cell
 * @param {string} text
 * @param {Dates} dates
 * @returns {Procedure}
 */
export async function* editCell(cell, text, dates = {}) {
  const before = focusedElement();
  const findEditor = () => {
    const focused = focusedElement();
    const own = elementsIn(cell).find((part) => isField(part) && isPresent(part, 'any'));
    return focused && isField(focused) && (focused !== before || isWithin(focused, cell)) ? focused : own;
  };
  yield* click(() => cell);
  let editor = yield* waitFor(findEditor, 0);
  if (!editor) {
    yield* click(() => cell, { double: true });
    editor = yield* waitFor(findEditor);
  }
  if (!editor) return refused('is a cell that opens no editor when it is clicked');
  if (editor instanceof HTMLSelectElement) {
    const option = nativeOption(editor, text);
    if (!(option instanceof Element)) return option;
    option.selected = true;
    announceChange(editor);
  } else if (editor instanceof HTMLInputElement && dates[editor.type]) {
    Reflect.set(HTMLInputElement.prototype, 'value', dates[editor.type], editor);
    announceChange(editor);
  } else if (editor.matches(CHOOSERS) || !isTypable(editor)) {
    const outcome = yield* select(editor, plain(text));
    if (outcome.is !== 'done') return outcome;
  } else {
    yield* retype(editor, text);
  }
  if (!(yield* waitFor(() => isWithin(focusedElement(), editor), 0))) return DONE;
  commit();
  yield* press(editor instanceof HTMLTextAreaElement ? 'Tab' : 'Enter');
  return DONE;
}

/**
 * Null for a field that is simply typed in.
 * @param {Element} control
 * @param {string} text
 * @param {Dates} dates
 * @returns {Procedure | Outcome | null}
 */
export function enterInWidget(control, text, dates) {
  if (segmentsOf(control).length) return typeSegments(control, text, dates);
  if (control.matches('[role=slider], [type=range]') && control.ariaValueText && !/^[\d\s.,-]*$/.test(text))
    return slideToName(control, text);
  // The script that draws it may take a value only from keys or the mouse.
  if (control.matches('[type=range]') && standInFor(control)) return slide(control, text);
  if (isTypable(control)) return isCodeEditor(control) ? replaceCode(control, text) : null;
  if (control.matches('[role=slider]')) return slide(control, text);
  if (control.matches(CELLS)) return editCell(control, text, dates);
  return dates.date
    ? pickDate(control, dates.date)
    : refused('takes no typing. Use `select` for a list, or give a calendar a date such as 2030-12-31');
}

/**
 * What a person does once the text is typed, if anything.
 * @param {Element} field
 * @param {string} text
 * @param {Dates} dates
 */
export function afterTyping(field, text, dates) {
  if (isEditor(field)) return text ? keepAsWritten(field, text) : null;
  return dates.date && !/\d:\d/.test(text) ? confirmDate(field, dates.date, text) : null;
}
