// One row for a choice from a list or a calendar that the page draws. The clicks and keys are recorded as they come, and
// become one row once it is clear what they have chosen. Where it never is, they stay.
import { plain } from '../dom/text.js';
import { CHOOSERS, OPTIONS, PRESSABLE } from '../agent/roles.js';
import { agent } from './agent.js';
import { contentOf } from './contents.js';
import { isPlain, nameOf } from './naming.js';
import { collapse, mark, put, retract, rowOf } from './rows.js';
import { isVeil } from './targets.js';

/** @import { Naming, Row } from './messages.js' */
/** @import { Entry } from './rows.js' */

const { faceOf, isTypable, isWithin, namesOfOption, tagsOn } = agent;

/** @param {Element} control */
function isList(control) {
  if (control.matches(CHOOSERS)) return true;
  return isTypable(control) && !agent.isEditor(control) && (agent.searchesList(control) || tagsOf(control).length > 0);
}

/** @param {Element} control */
function tagsOf(control) {
  const face = faceOf(control);
  return face === control && isTypable(control) ? [] : tagsOn(face).map(({ text }) => plain(text));
}

/** @param {Element} control */
function choicesIn(control) {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map(({ label }) => plain(label));
  const shown = (agent.choicesOf(control) ?? []).flatMap((text) => [text, ...text.split(', ')]);
  return [...shown, ...(isTypable(control) ? [agent.typedIn(control)] : [])].map(plain).filter(Boolean);
}

export class Choosing {
  /**
   * @param {Element} control
   * @param {Element | null} field The one that a calendar would fill, if the control is only a button beside it.
   */
  constructor(control, field = null) {
    this.control = control;
    this.field = field ?? control;
    this.isAlwaysOpen = control.matches('[role=listbox]') && agent.isAlwaysOpen(control);
    this.popUp = new agent.PopUp(control);
    this.isList = isList(control);
    /** @type {Naming | null | undefined} */
    this.naming = this.isList ? nameOf(control, 'select') : undefined;
    /** @type {Naming | null} */
    this.fieldNaming = null;
    this.chosen = choicesIn(control);
    this.shown = this.shownInField();
    /** The rows that have not been made one yet. */
    this.parts = mark();
    /** @type {Entry[]} */
    this.results = [];
    /** @type {Row[]} What the results stand for. */
    this.replaced = [];
    /** @type {((choice: string) => boolean) | null} Whether the last input may have chosen this. */ this.isOffered =
      null;
    /** @type {string[]} The tags that the last key may have taken out. */
    this.removable = [];
    /** @type {string | null} */
    this.date = null;
    this.isCalendar = false;
    /** It is more than one word can say, so the clicks stay. */
    this.isGivenUp = false;
  }

  roots() {
    // Some fields show their own parts only when they get the focus.
    return this.isAlwaysOpen ? [this.control] : this.popUp.roots().filter((root) => !this.popUp.isOnFace(root));
  }

  shownInField() {
    return agent.isField(this.field) && !this.field.matches(CHOOSERS + ':not(input)')
      ? contentOf(this.field)
      : agent.textOf(this.field)[0];
  }

  /** @param {Element} element */
  holds(element) {
    const roots = this.roots();
    return [...roots, ...(roots.length || !this.results.length ? [this.popUp.face] : [])].some((part) =>
      isWithin(element, part),
    );
  }

  /** @param {Element} element */
  isInPopUp(element) {
    if (isVeil(element)) return false;
    return this.roots().some((root) => isWithin(element, root)) && (this.isAlwaysOpen || !this.popUp.isOnFace(element));
  }

  /** `select` and `enter` close what they open, so what only closes it needs no row. */
  isLeftOpen() {
    return this.results.length > 0 && !this.isAlwaysOpen && this.popUp.isOpen();
  }

  options() {
    return agent.optionsIn(this.roots(), (part) => this.isAlwaysOpen || !this.popUp.isOnFace(part));
  }

  /**
   * @param {Row} row
   * @param {Entry[]} earlier Results that it takes the place of.
   */
  conclude(row, earlier = []) {
    const parts = this.parts();
    this.replaced.push(...parts.map((part) => part.row));
    const result = collapse([...earlier, ...parts], row);
    this.results = [...this.results.filter((other) => !earlier.includes(other)), result];
    [this.parts, this.isOffered, this.removable] = [mark(), null, []];
  }

  /** Puts the clicks back. */
  giveUp() {
    const parts = this.parts();
    if (this.results.length) {
      [...this.results, ...parts].forEach(retract);
      [...this.replaced, ...parts.map(({ row }) => row)].forEach((row) => put(row));
    }
    [this.results, this.isGivenUp] = [[], true];
  }

  /**
   * To be called when the press has its row, and the page has not acted on it yet.
   * @param {Element} hit
   */
  press(hit) {
    if (this.isGivenUp) return;
    [this.isOffered, this.removable] = [null, []];
    if (!this.isInPopUp(hit)) return this.pressOnFace(hit);
    if (this.pressInCalendar(hit)) return;
    const options = this.options();
    const option = options.find(
      (each) =>
        isWithin(hit, each) ||
        (isWithin(each, hit) && !options.some((other) => other !== each && isWithin(other, hit))),
    );
    const button = agent.closest(hit, (up) => up.matches(PRESSABLE));
    const isCommand =
      button?.matches('button') &&
      !button.matches(OPTIONS) &&
      !options.every((each) => each.closest('button') || each.querySelector('button'));
    if (!option || isCommand) return void (button && this.results.length && this.giveUp());
    const names = namesOfOption(option).map(plain);
    const isOnly = (/** @type {string} */ name) =>
      agent.optionsCalled(options, name).every((other) => other === option);
    const name = [plain(agent.linesOf(option)[0][0]), ...names].find((each) => each && isOnly(each));
    if (!name || agent.isDisabled(option)) return;
    if (this.naming === undefined) this.naming = nameOf(this.control, 'select');
    if (!this.naming || ((!this.isList || this.isAlwaysOpen) && !isPlain(this.naming))) return;
    // A menu of commands opens like a list, and only a list shows what was chosen.
    if (!this.isList)
      return void ([this.chosen, this.isOffered] = [choicesIn(this.control), (choice) => choice === name]);
    const tags = this.isAlwaysOpen ? [] : tagsOf(this.control);
    const isTakenOut =
      this.control instanceof HTMLSelectElement || tags.length
        ? !this.control.matches('select:not([multiple])') &&
          names.some((each) => [...tags, ...(tags.length ? [] : choicesIn(this.control))].includes(each))
        : option.matches('[aria-multiselectable=true] [aria-selected=true], :has([type=checkbox]:checked)');
    this.conclude(rowOf(isTakenOut ? 'deselect' : 'select', this.naming, name));
  }

  /** @param {Element} hit */
  pressOnFace(hit) {
    const crossed =
      this.isList && tagsOn(this.popUp.face).find(({ tag }) => isWithin(hit, agent.crossOf(tag) ?? document.head));
    if (crossed && this.naming && !this.control.matches('select:not([multiple])'))
      this.conclude(rowOf('deselect', this.naming, plain(crossed.text)));
  }

  /** @param {Element} hit */
  pressInCalendar(hit) {
    const months = agent.monthsIn(this.roots());
    this.isCalendar ||= months.length > 0;
    for (const { number, days } of months) {
      const isHit = (/** @type {Element} */ day) =>
        isWithin(hit, day) || (isWithin(day, hit) && agent.textOf(hit)[0] === agent.textOf(day)[0]);
      const at = days.findIndex(isHit);
      const stray =
        at < 0 &&
        months.length === 1 &&
        agent.hasMiddleIn(agent.rectOf(hit), agent.rectOf(months[0].panel)) &&
        hit.compareDocumentPosition(days[0]);
      const day = at < 0 ? Number(agent.textOf(hit)[0]) : at + 1;
      const isAmongDays =
        Math.abs(agent.rectOf(hit).top - agent.rectOf(days[day > 15 ? 0 : days.length - 1]).top) <
        agent.rectOf(hit).height * 2;
      if (at < 0 && !(stray && day >= 1 && day <= 31 && isAmongDays && !agent.isField(hit))) continue;
      // The days before and after those of the month belong to its neighbours.
      const month = number + (at >= 0 ? 0 : day > 15 ? -1 : 1);
      const parts = [Math.floor(month / 12), (month % 12) + 1, day];
      this.date = parts.map((part, place) => String(part).padStart(place ? 2 : 4, '0')).join('-');
    }
    if (this.isCalendar) this.fieldNaming ??= nameOf(this.field, 'enter');
    return this.isCalendar;
  }

  /** @param {string} key */
  key(key) {
    [this.isOffered, this.removable] = [null, []];
    if (!this.isList || this.isGivenUp) return;
    if (/^(Backspace|Delete)$/.test(key)) this.removable = tagsOf(this.control);
    if (!/^(Enter|Tab| )$/.test(key) || (key === ' ' && isTypable(agent.focusedElement() ?? this.control))) return;
    const typed = isTypable(this.control) ? plain(agent.typedIn(this.control)) : null;
    this.chosen = choicesIn(this.control).filter((choice) => choice !== typed || tagsOf(this.control).includes(choice));
    const offered = this.options().flatMap(namesOfOption).map(plain);
    // A quick hand chooses before the list has faded in. A new tag is no option.
    this.isOffered = (choice) => offered.includes(choice) || (typed === '' && !offered.length);
  }

  /** Looks at what the control shows now. */
  read() {
    if (this.isGivenUp || !this.control.isConnected) return;
    if (this.date) return this.readDate(this.date);
    if (!this.naming || !(this.isOffered || this.removable.length)) return;
    const added = choicesIn(this.control).find((choice) => !this.chosen.includes(choice) && this.isOffered?.(choice));
    const removed = this.removable.find((tag) => !tagsOf(this.control).includes(tag));
    if (added) this.conclude(rowOf('select', this.naming, added));
    else if (removed && !this.control.matches('select:not([multiple])'))
      this.conclude(rowOf('deselect', this.naming, removed));
  }

  /** @param {string} date */
  readDate(date) {
    const shown = this.shownInField();
    if (!shown || !this.fieldNaming || (shown === this.shown && this.popUp.isOpen())) return;
    const takesText =
      agent.segmentsOf(this.field).length > 0 || (isTypable(this.field) && !agent.isReadOnly(this.field));
    // With a time or a second day it is more than the day that was clicked.
    const isOneDay = !/\d:\d/.test(shown) && (shown.match(/\d{4}/g) ?? []).length < 2;
    if (!isOneDay && !takesText) return this.giveUp();
    // A field whose calendar opens only by its button takes a typed date in its own form.
    const isTyped = takesText && (!isOneDay || this.field !== this.control);
    this.conclude(rowOf('enter', this.fieldNaming, isTyped ? shown : date), this.results);
  }
}
