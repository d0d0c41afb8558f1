// Dates in fields that the page draws itself: in segments, or picked from a calendar.
import { elementsIn, focusedElement, isWithin, parentOf } from '../../dom/tree.js';
import { isDisabled, isReadOnly, isTypable, segmentsOf } from '../kinds.js';
import { distance, isGreyedOut, rectOf } from '../looks.js';
import { DONE, blocked, refused } from '../outcome.js';
import { textOf, typedIn } from '../text.js';
import { takeFocus } from '../typing.js';
import { isShown } from '../visible.js';
import { Calendar } from './calendar.js';
import { partOf } from './datefields.js';
import { PopUp } from './popups.js';
import { Stop, click, commit, press, settle, type, waitFor } from './procedure.js';

/** @import { Procedure } from './procedure.js' */

/** @type {PopUp | null} */
let watched = null;

/**
 * Notes what shows before a field gets the focus, which may open its calendar.
 * @param {Element} field
 */
export function watchForCalendar(field) {
  if (watched?.control !== field || !isWithin(focusedElement(), field)) watched = new PopUp(field);
}

/** @param {Element} field */
function popUpOf(field) {
  return watched?.control === field ? watched : new PopUp(field);
}

/**
 * A text that is no certain date is typed as it stands, in the order of the segments.
 * @param {Element} group
 * @param {string} text
 * @param {Record<string, string | undefined>} dates
 * @returns {Procedure}
 */
export async function* typeSegments(group, text, dates) {
  const segments = () => segmentsOf(group);
  if (segments().some(isReadOnly)) return dates.date ? yield* pickDate(group, dates.date) : blocked('is read-only');
  const [year, month, day] = dates.date?.split('-') ?? [];
  const [hours, minute, second = '00'] = dates.time?.split(':') ?? [];
  const hasHalves = segments().some((segment) => partOf(segment) === 'half');
  const hour = hasHalves && hours ? String(Number(hours) % 12 || 12).padStart(2, '0') : hours;
  /** @type {Record<string, string | undefined>} */
  const known = { year, month, day, hour, minute, second, half: hours && (Number(hours) < 12 ? 'A' : 'P') };
  const written = text.split(/[^\p{L}\d]+/u).filter(Boolean);
  const values = segments().map((segment, at) => (dates.date || dates.time ? known[partOf(segment)] : written[at]));
  if (text && values.includes(undefined))
    return refused(`cannot take "${text}". It takes a date like 2030-12-31, with a value for each of its segments`);
  for (const [at, value] of values.entries()) {
    if (!takeFocus(segments()[at])) return blocked('does not keep the keyboard focus');
    yield* settle();
    if (at === values.length - 1) commit();
    // Frameworks take one key for each frame.
    for (const key of value ?? '') yield* type(key);
    if (!value)
      yield* press(
        'Backspace Backspace Backspace Backspace'.slice(0, segments()[at].matches('[data-type]') ? undefined : 9),
      );
    yield* settle();
  }
  return DONE;
}

/** @param {Element} day */
function isBarred(day) {
  const cell = [day, parentOf(day) ?? day];
  return (
    isDisabled(day) ||
    cell.some((part) => isGreyedOut(part) || /disabled|unselectable/i.test(part.getAttribute('class') ?? ''))
  );
}

/**
 * Opens the calendar of a field that takes no typing, goes to the month, and picks the day.
 * @param {Element} field
 * @param {string} date
 * @returns {Procedure}
 */
export async function* pickDate(field, date) {
  const popUp = popUpOf(field);
  const calendar = new Calendar(popUp, date);
  const shows = () => calendar.months().length > 0;
  yield* settle();
  popUp.wasOpened = true;
  if (!(yield* popUp.open(shows))) {
    const around = parentOf(popUp.face) ?? popUp.face;
    const button = elementsIn(around).find(
      (part) =>
        part.matches('button, [role=button], img') &&
        isShown(part) &&
        !textOf(part)[0] &&
        distance(rectOf(part), rectOf(popUp.face)) < 15,
    );
    if (button) yield* click(() => button);
    if (!button || !(yield* waitFor(shows)))
      throw new Stop(
        blocked(`${isTypable(field) ? 'is read-only' : 'takes no typing'}, and opens no calendar that can be read`),
      );
  }
  const day = yield* calendar.findDay();
  if (day && !isBarred(day)) {
    yield* calendar.pick();
    return DONE;
  }
  yield* popUp.close(false);
  return refused(
    day ? `has ${date} disabled in its calendar` : `has a calendar that does not go to ${date.slice(0, 7)}`,
  );
}

/**
 * A field that opens a calendar may have read the typed date in another way, or wait for its day to be picked. A date
 * that the calendar does not offer stays as it was typed, for the page to complain of.
 * @param {Element} field
 * @param {string} date
 * @param {string} text As it was typed.
 * @returns {Procedure}
 */
export async function* confirmDate(field, date, text) {
  const popUp = popUpOf(field);
  const calendar = new Calendar(popUp, date);
  if (!(yield* waitFor(() => calendar.months().length, 0))) return DONE;
  popUp.wasOpened = true;
  if (calendar.gap() && typedIn(field) === text && field instanceof HTMLElement) {
    // Some read what is typed only when the field is left, and then keep it or throw it away.
    field.blur();
    if (!(yield* waitFor(() => typedIn(field) !== text, 0))) {
      yield* popUp.close(true);
      return DONE;
    }
    if (!(yield* popUp.open(() => calendar.months().length))) return DONE;
  }
  const day = yield* calendar.findDay();
  if (day && !isBarred(day)) yield* calendar.pick();
  return DONE;
}
