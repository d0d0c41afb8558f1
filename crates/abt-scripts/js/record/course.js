// What is under way between one input and the next: an edit, a choice, a click that may switch something.
import { agent } from './agent.js';
import { Choosing } from './choosing.js';
import { endEditing, readEdits } from './entering.js';
import { dropDoubt } from './reactions.js';
import { retract } from './rows.js';
import { forgetToggle, readToggle } from './switching.js';
import { fieldBeside } from './targets.js';

/** @import { Entry } from './rows.js' */

export const course = {
  /** @type {Choosing | null} */
  choosing: null,
  /** @type {Entry | null} A Tab that has done nothing but move the focus, which the next row does anyway. */
  idleTab: null,
  /** @type {KeyboardEvent | null} The last input, if it was a key. */
  key: null,
};

/** Brings the rows up to date with what the page shows. */
export function readPage() {
  readEdits();
  readToggle();
  course.choosing?.read();
}

/** Before the page gets an input that is no edit. */
export function endLastInput() {
  dropDoubt();
  readPage();
  forgetToggle();
}

export function dropIdleTab() {
  retract(course.idleTab);
  course.idleTab = null;
}

/**
 * Goes on with the choice that the element belongs to, or begins one.
 * @param {Element} element
 * @param {Element | undefined} field
 * @param {Element | null} pressable
 */
export function choosingAt(element, field, pressable) {
  if (course.choosing?.holds(element)) return course.choosing;
  const beside =
    pressable && !agent.isField(pressable) && agent.rectOf(pressable).width < 60
      ? (field ?? fieldBeside(pressable))
      : null;
  const mayOpen = pressable && (beside || agent.standInTarget(pressable, 'select', () => false));
  const isPlainText = field && agent.isTypable(field) && agent.isEditor(field);
  if (field && !isPlainText && !(beside && agent.segmentsOf(field).length)) course.choosing = new Choosing(field);
  else course.choosing = mayOpen ? new Choosing(pressable, beside) : null;
  return course.choosing;
}

export function endAll() {
  endLastInput();
  endEditing();
  [course.choosing, course.idleTab] = [null, null];
}
