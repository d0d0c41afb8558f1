// What an action does to its control, or how it prepares the control for real input.
import { plain } from '../dom/text.js';
import { closest, focusedElement, isWithin } from '../dom/tree.js';
import { aim, operable } from './aim.js';
import { announceChange, attach, sendDrag, sendEvent } from './events.js';
import { find } from './find.js';
import { isDisabled, isFileField, isOn, isReadOnly, radiosIn } from './kinds.js';
import { DONE, blocked, refused } from './outcome.js';
import { elementAt, obstacleToChoosing, reach, scrollIntoReach } from './reach.js';
import { CELLS, roleOf } from './roles.js';
import { noteOverwriting } from './seeing.js';
import { standInFor } from './surfaces.js';
import { typedIn } from './text.js';
import { guardKeys, hasTypingTimer, insertAllButLast, placeCaret, takeFocus } from './typing.js';
import { forgetLayout } from './visible.js';
import { announceInput, ask } from './watcher.js';
import { pickDate, watchForCalendar } from './widgets/dates.js';
import { dropFiles } from './widgets/drops.js';
import { typeAtCaret } from './widgets/editors.js';
import { afterTyping, editCell, enterInWidget } from './widgets/entry.js';
import { deselect, select } from './widgets/lists.js';
import { nativeOption } from './widgets/options.js';
import { start } from './widgets/procedure.js';
import { selectRadio } from './widgets/radios.js';
import { reveal } from './widgets/reveal.js';

/** @import { Outcome, Search, Task } from './messages.js' */
/** @typedef {() => Element | null} FindAgain */

/** @type {Task['do'][]} For any other task a person scrolls to the control first. */
const OUT_OF_SIGHT = ['read', 'scroll', 'send', 'signal', 'type'];

/** @type {(() => boolean) | null} */
let prepared = null;
/** @type {(() => boolean) | null} Prepares the last change anew, for a control that has been redrawn since. */
let prepareAgain = null;

/**
 * Keeps a change for a call of its own. The change may open a dialog or another page, which cuts
 * that call short, and the host must then know that it was made.
 * @param {Element} element
 * @param {() => void} change
 * @returns {Outcome}
 */
function prepare(element, change) {
  prepared = () => {
    if (!element.isConnected) return false;
    change();
    return true;
  };
  return { is: 'prepared' };
}

function makeChange() {
  const change = prepared;
  prepared = null;
  return change?.() ?? false;
}

/** Whether the prepared change was made. */
export function commit() {
  return makeChange() || (!!prepareAgain?.() && makeChange());
}

/**
 * Fields with a picker, whose keystrokes differ with the browser and its language.
 * @param {HTMLInputElement} field
 * @param {string} text
 * @param {Record<string, string | undefined>} dates The text as each type of date field takes it.
 * @returns {Outcome}
 */
function pick(field, text, dates) {
  const value = dates[field.type] ?? text;
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = value;
  const isTaken = field.type === 'range' ? Number(trial.value) === Number(value) : trial.value === value.toLowerCase();
  if (!isTaken && (/range|color/.test(field.type) || (value && !trial.value))) {
    const forms = { date: '2030-12-31', time: '23:59', month: '2030-12', week: '2030-W52', color: '#ff8800' };
    const range = `a number from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
    const form = field.type === 'range' ? range : (Reflect.get(forms, field.type) ?? '2030-12-31 23:59');
    return refused(`cannot take "${text}", which it could read in no way or in two. It takes a value like ${form}`);
  }
  takeFocus(field);
  return prepare(field, () => {
    // Frameworks replace the field's own setter, and would then see no change.
    Reflect.set(HTMLInputElement.prototype, 'value', value, field);
    announceChange(field);
  });
}

/** @type {{ source: Element, transfer: DataTransfer } | null} */
let dragged = null;

/** @type {{ [Do in Task['do']]: (element: Element, task: Extract<Task, { do: Do }>, findAgain: FindAgain, search: Search | null) => Outcome }} */
const TASKS = {
  signal(element, { event }) {
    element.dispatchEvent(new Event(event, { composed: true }));
    return DONE;
  },

  reach,

  scroll(element) {
    announceInput();
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    return DONE;
  },

  hover: reach,

  focus(element) {
    const way = operable(element, false);
    if (way.is === 'blocked') return way;
    return takeFocus(element) ? DONE : blocked('does not take the keyboard focus');
  },

  send(element, { event, key }) {
    return prepare(element, () => sendEvent(element, event, key));
  },

  click: (target, { offset }, findAgain) => aim(target, findAgain, { offset }),

  set(element, { on, mayBeMixed }, findAgain) {
    const way = operable(element, true);
    if (way.is === 'blocked') return way;
    const state = isOn(element);
    if (state === on) return DONE;
    if (state === null && !mayBeMixed) return blocked('stays partly checked when it is clicked');
    if (!on && /radio/.test(roleOf(element))) {
      return refused('is a radio button, which goes off only when another one of its group is set on');
    }
    const aimed = aim(element, findAgain);
    return aimed.is === 'aimed' && state === null ? { is: 'mixed', point: aimed.point } : aimed;
  },

  enter(field, { text, dates, resume, erase, left, hasWaited }) {
    const way = operable(field, false);
    if (way.is === 'blocked') return way;
    const whole = enterInWidget(field, text, dates);
    if (whole) return 'is' in whole ? whole : start(whole);
    noteOverwriting(field);
    if (dates.date) watchForCalendar(field);
    const hadFocus = isWithin(focusedElement(), field);
    // To keep the browser from filling them in, some fields are read-only until they get the focus.
    if (isReadOnly(field)) takeFocus(field);
    if (isReadOnly(field)) return dates.date ? start(pickDate(field, dates.date)) : blocked('is read-only');
    if (field instanceof HTMLInputElement) {
      if (/^(date|time|datetime-local|month|week|color|range)$/.test(field.type)) return pick(field, text, dates);
      if (field.type === 'number' && dates.number) return { is: 'numeric' };
      if (text.includes('\n')) return refused('holds one line, and the value has several');
    }
    if (!takeFocus(field)) return blocked('does not keep the keyboard focus');
    if (!hadFocus && !hasWaited && hasTypingTimer()) return { is: 'focused' };
    const value = typedIn(field);
    const resumed = value === resume;
    const replaces = !resumed && !erase;
    const placed = placeCaret(field, replaces);
    // A number field that holds no number reports no value.
    const unreadable = field instanceof HTMLInputElement && field.validity.badInput;
    const isHeard = ask('hearsKeys') ?? true;
    const inserted = replaces && !isHeard ? insertAllButLast(field, text) : 0;
    guardKeys({ field, keys: resumed ? left : [...text].length - inserted, replaces: replaces && !inserted });
    const followUp = isHeard ? afterTyping(field, text, dates) : null;
    if (followUp) start(followUp, true);
    return {
      is: 'field',
      field: {
        value: unreadable ? '?' : value,
        resumed,
        inserted,
        needsCaret: !placed,
        isHeard,
        hasFollowUp: !!followUp,
      },
    };
  },

  type: (field, { text }) =>
    isReadOnly(field) ? blocked('is in a field that is read-only') : start(typeAtCaret(field, text)),

  read: (element, { read }, _, search) =>
    start(reveal(element, read, () => (search ? find({ ...search, single: false }).matches : []))),

  select(list, { option: wanted, on }) {
    if (!(list instanceof HTMLSelectElement) || standInFor(list)) {
      // The field of a list says so where it merely cannot be searched.
      if (list.matches('[aria-readonly=true]:not(input, [role$=cell])')) return blocked('is read-only');
      if (isDisabled(list)) return blocked('is disabled');
      if (radiosIn(list).length)
        return on
          ? start(selectRadio(list, plain(wanted)))
          : refused('always has one option selected. Select another one');
      return start(list.matches(CELLS) ? editCell(list, wanted) : (on ? select : deselect)(list, plain(wanted)));
    }
    const way = operable(list, true);
    if (way.is === 'blocked') return way;
    if (!on && !list.multiple) return refused('always has one option selected. Select another one');
    const option = nativeOption(list, wanted);
    if (!(option instanceof Element)) return option;
    takeFocus(list);
    if (option.selected === on) return DONE;
    return prepare(option, () => {
      option.selected = on;
      announceChange(list);
    });
  },

  dropFiles: (zone, { uploads }) => start(dropFiles(zone, uploads)),

  upload(element, task, findAgain) {
    if (!isFileField(element)) return aim(element, findAgain, { choose: (field) => attach(field, task.uploads) });
    if (isDisabled(element)) return blocked('is disabled');
    if (task.uploads.length > 1 && !element.multiple) return refused('takes only one file');
    return obstacleToChoosing(element) ?? prepare(element, () => attach(element, task.uploads));
  },

  // No protocol drives the browser's own drag and drop everywhere, so its events are made here.
  lift(element) {
    const way = operable(element, false);
    if (way.is === 'blocked') return way;
    const source = closest(elementAt(way.point) ?? element, (up) => up.matches('[draggable=true]'));
    if (!source) return way;
    dragged = { source, transfer: new DataTransfer() };
    return sendDrag(source, 'dragstart', dragged.transfer) ? refused('cannot be dragged') : DONE;
  },

  drop(named) {
    if (!dragged) return refused('is in another frame than what is dragged');
    const way = reach(named);
    if (way.is === 'blocked') return way;
    const target = elementAt(way.point) ?? named;
    const { source, transfer } = dragged;
    sendDrag(target, 'dragenter', transfer);
    if (!sendDrag(target, 'dragover', transfer)) return blocked('does not accept the drop');
    return prepare(target, () => {
      dragged = null;
      sendDrag(target, 'drop', transfer);
      sendDrag(source, 'dragend', transfer);
    });
  },
};

/**
 * @param {Element} element
 * @param {Task} task
 * @param {Search | null} search
 * @returns {Promise<Outcome>}
 */
export async function perform(element, task, search) {
  const findAgain = () => {
    forgetLayout();
    const matches = search ? find(search).matches : [];
    return matches.length === 1 ? matches[0] : null;
  };
  const run = (/** @type {Element} */ target) => TASKS[task.do](target, /** @type {never} */ (task), findAgain, search);
  if (task.do !== 'enter' && task.do !== 'reach') noteOverwriting(null);
  prepareAgain = () => {
    const twin = findAgain();
    return !!twin && run(twin).is === 'prepared';
  };
  const hasScrolled = !OUT_OF_SIGHT.includes(task.do) && (await scrollIntoReach(element));
  const target = hasScrolled && search ? findAgain() : element;
  return target?.isConnected ? run(target) : blocked('keeps being replaced');
}
