// What an action does to its control, or how it prepares the control for real input.
import { fold } from '../dom/text.js';
import { closest, elementsIn, focusedElement, isWithin } from '../dom/tree.js';
import { find } from './find.js';
import { guardPointer } from './guard.js';
import { everElementOf, idOf } from './ids.js';
import { isDisabled, isFileField, holdsDocument, isOn, isOperable, isReadOnly, roleOf } from './kinds.js';
import { isAmongChosen, isOpen, offered, shownOptions } from './lists.js';
import { describe } from './names.js';
import { DONE, blocked, refused } from './outcome.js';
import { elementAt, obstacleToChoosing, reach, reachAt } from './reach.js';
import { valueOf } from './read.js';
import { textOf } from './text.js';
import { guardKeys, hasTypingTimer, placeCaret, takeFocus } from './typing.js';
import { forgetLayout, isShown, standInFor } from './visible.js';
import { announceInput, ask } from './watcher.js';

/** @import { EventKey, Outcome, Point, Search, Task, Upload } from './messages.js' */
/** @typedef {() => Element | null} FindAgain */

/**
 * @param {Element} element
 * @param {boolean} changes
 */
function operable(element, changes) {
  if (isDisabled(element)) return blocked('is disabled');
  return changes && isReadOnly(element) ? blocked('is read-only') : reach(element);
}

/**
 * The disabled control that a click on its label or its wrapper would go to.
 * @param {Element} target
 * @param {Point} point
 */
function disabledBehind(target, point) {
  if (isOperable(target)) return null;
  const saysTheSame = (/** @type {Element} */ other) => textOf(other)[0] === textOf(target)[0];
  const label = closest(target, (up) => up instanceof HTMLLabelElement);
  if (label instanceof HTMLLabelElement && label.control && isDisabled(label.control) && saysTheSame(label))
    return label.control;
  const parts = elementsIn(target).filter((part) => isOperable(part) && isShown(part));
  const isMeant = (/** @type {Element} */ part) =>
    isWithin(elementAt(point), part) || (parts.length === 1 && saysTheSame(part));
  return parts.find((part) => isDisabled(part) && isMeant(part)) ?? null;
}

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

/** @param {Element} element */
function announceChange(element) {
  announceInput();
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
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

/** @param {Upload[]} uploads */
function transferOf(uploads) {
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
function attach(field, uploads) {
  field.files = transferOf(uploads).files;
  announceChange(field);
}

/**
 * @param {Element} target
 * @param {string} type
 * @param {DataTransfer} dataTransfer
 * @returns {boolean} Whether the page cancelled the event, which is how it accepts a drop.
 */
function sendDrag(target, type, dataTransfer) {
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
function sendEvent(element, type, key) {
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
 * The options that `index=2`, `value=x`, `id=x` or `matches=pattern` names.
 * @param {HTMLOptionElement[]} options
 * @param {string} wanted
 */
function optionsByKey(options, wanted) {
  const [, key, value] = /^(index|value|id|matches)=(.*)$/.exec(wanted) ?? [];
  if (key === 'index') return options.filter((option) => option.index + 1 === Number(value));
  if (key !== 'matches') return options.filter((option) => key && Reflect.get(option, key) === value);
  const pattern = new RegExp(value);
  return options.filter((option) => pattern.test(option.label) || pattern.test(fold(option.label))).slice(0, 1);
}

/** @type {{ source: Element, transfer: DataTransfer } | null} */
let dragged = null;

/**
 * @param {Element} target
 * @param {FindAgain} findAgain
 * @param {{ offset?: Point | null, uploads?: Upload[] }} [how]
 */
function aim(target, findAgain, { offset, uploads } = {}) {
  const usual = operable(target, false);
  const way = offset && usual.is !== 'blocked' ? reachAt(target, offset) : usual;
  if (way.is === 'blocked') return way;
  const disabled = disabledBehind(target, way.point);
  if (disabled) return blocked(`leads to the ${describe(disabled)}, which is disabled`);
  const choose = uploads ? (/** @type {HTMLInputElement} */ field) => attach(field, uploads) : null;
  // The events of a click on a frame go to another document.
  if (!holdsDocument(target) && !target.matches('embed, object'))
    guardPointer({ target, findAgain, choose, point: way.point });
  return way;
}

/** @type {{ [Do in Task['do']]: (element: Element, task: Extract<Task, { do: Do }>, findAgain: FindAgain) => Outcome }} */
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
    const hadFocus = isWithin(focusedElement(), field);
    // To keep the browser from filling them in, some fields are read-only until they get the focus.
    if (isReadOnly(field)) takeFocus(field);
    if (isReadOnly(field)) return blocked('is read-only. If it opens a picker, `click` it and then the value');
    if (field instanceof HTMLInputElement) {
      if (/^(date|time|datetime-local|month|week|color|range)$/.test(field.type)) return pick(field, text, dates);
      if (text.includes('\n')) return refused('holds one line, and the value has several');
    }
    if (!takeFocus(field)) return blocked('does not keep the keyboard focus');
    if (!hadFocus && !hasWaited && hasTypingTimer()) return { is: 'focused' };
    const [value] = valueOf(field);
    const resumed = value === resume;
    const placed = placeCaret(field, !resumed && !erase);
    guardKeys({ field, keys: resumed ? left : [...text].length, replaces: !resumed && !erase });
    // A number field that holds no number reports no value.
    const unreadable = field instanceof HTMLInputElement && field.validity.badInput;
    return {
      is: 'field',
      field: { value: unreadable ? '?' : value, resumed, needsCaret: !placed, isHeard: ask('hearsKeys') ?? true },
    };
  },

  select(list, { option: wanted, on }) {
    if (!(list instanceof HTMLSelectElement) || standInFor(list)) {
      if (!on) return refused('is drawn by the page. Take its option out with `click`');
      // The field of a list says so where it merely cannot be searched.
      if (list.matches('[aria-readonly=true]:not(input)')) return blocked('is read-only');
      return isDisabled(list) ? blocked('is disabled') : { is: 'list', id: idOf(list), open: isOpen(list) };
    }
    const way = operable(list, true);
    if (way.is === 'blocked') return way;
    if (!on && !list.multiple) return refused('always has one option selected. Select another one');
    const options = shownOptions(list);
    const byText = options.filter((option) => fold(option.label) === wanted);
    const byValue = options.filter((option) => option.value === wanted);
    const matches = [byText, byValue].find((found) => found.length) ?? optionsByKey([...list.options], wanted);
    if (!matches.length) return blocked(`has no option "${wanted}". It offers ${offered(options)}`);
    if (new Set(matches.map((option) => option.value)).size > 1) {
      return blocked(`has ${matches.length} options "${wanted}"`);
    }
    if (matches[0].matches(':disabled')) return blocked(`has its option "${wanted}" disabled`);
    takeFocus(list);
    if (matches[0].selected === on) return DONE;
    return prepare(matches[0], () => {
      matches[0].selected = on;
      announceChange(list);
    });
  },

  pick(option, task, findAgain) {
    const list = everElementOf(task.list);
    const several = option.matches('[aria-multiselectable=true] *');
    if (list && isAmongChosen(option, list)) return { is: 'option', point: null, several };
    const aimed = aim(option, findAgain);
    return aimed.is === 'aimed' ? { is: 'option', point: aimed.point, several } : aimed;
  },

  upload(element, task, findAgain) {
    if (!isFileField(element)) return aim(element, findAgain, task);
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
 * @returns {Outcome}
 */
export function perform(element, task, search) {
  const findAgain = () => {
    forgetLayout();
    const matches = search ? find(search).matches : [];
    return matches.length === 1 ? matches[0] : null;
  };
  const run = (/** @type {Element} */ target) => TASKS[task.do](target, /** @type {never} */ (task), findAgain);
  prepareAgain = () => {
    const twin = findAgain();
    return !!twin && run(twin).is === 'prepared';
  };
  return run(element);
}
