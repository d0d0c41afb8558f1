// One `enter` for a field, however it was edited: by keys, by pasting, from a picker or by dragging its handle.
import { CELLS } from '../agent/roles.js';
import { agent } from './agent.js';
import { contentOf, isPassword, isWhollyDrawn } from './contents.js';
import { warn } from './host.js';
import { nameOf } from './naming.js';
import { amend, collapse, lastEntry, put, rowOf, warnOfUnnamed } from './rows.js';

/** @import { Naming } from './messages.js' */
/** @import { Entry } from './rows.js' */

/**
 * @typedef {object} Edit
 * @property {Element} field
 * @property {Naming | null} naming As it was before the edit.
 * @property {string | null} before
 * @property {() => Entry[]} openers The clicks that have led into the field, which `enter` does not need.
 * @property {Entry | null} entry
 * @property {boolean} isTouched The person has edited it. What the page writes into it is no row.
 * @property {boolean} mayBeEmptied
 * @property {boolean} goesOn It adds to an editor's text, after a button of its toolbar.
 * @property {boolean} isInCell
 */

/** @type {Edit[]} A slider may have several handles. */
let edits = [];
/** @type {Element | null} The editor that was last written in, while no click has moved its caret. */
let lastEditor = null;
/** @type {{ cell: Element, naming: Naming | null, clicks: () => Entry[] } | null} */
let clickedCell = null;

/**
 * A click on a grid's cell may open its editor.
 * @param {Element} hit
 * @param {() => Entry[]} clicks
 */
export function noteCell(hit, clicks) {
  const cell = agent.closest(hit, (up) => up.matches(CELLS));
  if (cell && cell === clickedCell?.cell) return;
  const isPlain = cell && !agent.elementsIn(cell).some(agent.isOperable);
  clickedCell = isPlain ? { cell, naming: nameOf(cell, 'enter'), clicks } : null;
}

/**
 * Notes what the fields hold and are called, before input reaches them.
 * @param {Element[]} fields
 * @param {(() => Entry[]) | null} clicks
 * @param {boolean} isLate The browser has filled them already.
 */
export function beginEditing(fields, clicks = null, isLate = false) {
  if (clicks) lastEditor = null;
  if (fields.every((field) => edits.some((edit) => edit.field === field))) return;
  endEditing();
  edits = fields.map((field) => {
    const cell = clickedCell?.naming && agent.isWithin(field, clickedCell.cell) ? clickedCell : null;
    return {
      field,
      naming: cell?.naming ?? nameOf(field, 'enter'),
      before: isLate ? null : contentOf(field),
      openers: cell?.clicks ?? clicks ?? (() => []),
      entry: null,
      isTouched: false,
      mayBeEmptied: false,
      goesOn: field === lastEditor,
      isInCell: !!cell,
    };
  });
}

/** @param {Element} field */
export function isBeingEdited(field) {
  return edits.some((edit) => edit.field === field);
}

/** `enter` confirms a cell's editor by itself. */
export function hasEditedCell() {
  return edits.some(({ isInCell, entry }) => isInCell && entry);
}

export function hasEdited() {
  return edits.some(({ entry }) => entry && entry === lastEntry());
}

/** @param {boolean} deletes */
export function touch(deletes) {
  for (const edit of edits) [edit.isTouched, edit.mayBeEmptied] = [true, deletes];
}

/** @param {Edit} edit */
function read(edit) {
  const { field, naming, before, entry } = edit;
  const text = edit.isTouched && field.isConnected ? contentOf(field) : null;
  // A page that has taken what was typed often empties the field.
  if (text === null || (!entry && text === before) || (!text && !edit.mayBeEmptied)) return;
  if (!naming) {
    edit.isTouched = false;
    return warnOfUnnamed('The typing', field);
  }
  const row =
    edit.goesOn && before && text.startsWith(before) && text !== before
      ? rowOf('type', text.slice(before.length))
      : rowOf('enter', naming, text && isPassword(field) ? { is: 'password', text } : text);
  const openers = entry ? [] : edit.openers();
  edit.entry = entry ? amend(entry, row) : openers.length ? collapse(openers, row) : put(row);
}

export function readEdits() {
  agent.forgetLayout();
  edits.forEach(read);
}

export function endEditing() {
  readEdits();
  for (const { field, entry, isInCell } of edits.filter((edit) => edit.entry)) {
    const isRich = field instanceof HTMLElement && field.isContentEditable && !agent.isCodeEditor(field);
    lastEditor = isRich && agent.isEditor(field) && entry === lastEntry() ? field : null;
    if (isInCell) clickedCell = null;
    if (!isWhollyDrawn(field))
      warn('The editor draws only a part of its text, and its `enter` row holds only that part.');
  }
  edits = [];
}
