// The date that a field in segments, or one with a calendar, holds.
import { isReadOnly, isTypable, segmentsOf } from '../kinds.js';
import { OPENERS } from '../roles.js';
import { faceOf } from '../surfaces.js';
import { textOf, typedIn } from '../text.js';

const PARTS = Object.entries({
  year: /year|jahr|ann[ée]e|año|anno|^[yaj]{2,4}$/i,
  month: /month|monat|mois|mes|^M{2,4}$/i,
  day: /\bday|tag|jour|d[ií]a|giorno|^[dtj]{2}$/i,
  hour: /hour|stunde|heure|hora/i,
  minute: /minut/i,
  second: /se[ck][ou]nd/i,
  half: /meridiem|am\/pm|period/i,
});

/** @type {WeakMap<Element, { shown: string, date: string }>} What each field showed for the day that was picked. */
const picked = new WeakMap();

/** @param {Element} field */
export function shownIn(field) {
  return isTypable(field) ? typedIn(field) : textOf(field, { exact: true })[0];
}

/**
 * A field that shows 03/04/2030 does not tell which is the month.
 * @param {Element} field
 * @param {string} date
 */
export function notePicked(field, date) {
  picked.set(field, { shown: shownIn(field), date });
}

/**
 * Other spellings of the date that a calendar has written into a field. Null for a field that has no calendar.
 * @param {Element} field
 * @param {string} shown
 */
export function datesOf(field, shown) {
  if (!/\d/.test(shown)) return null;
  const earlier = picked.get(field);
  if (earlier) return earlier.shown === shownIn(field) ? [earlier.date] : [];
  const original = field.previousElementSibling;
  if (
    original instanceof HTMLInputElement &&
    original.type === 'hidden' &&
    !field.hasAttribute('name') &&
    /^\d{4}-\d\d-\d\d/.test(original.value)
  )
    return [original.value];
  const isPicker = [field, faceOf(field)].some((part) =>
    part.matches(`${OPENERS}, [class*=picker i], [class*=pickr i], [class*=calendar i]`),
  );
  return isPicker || isReadOnly(field) ? [] : null;
}

/** @param {Element} segment */
export function partOf(segment) {
  const names = [segment.getAttribute('data-type'), segment.ariaLabel?.split(',')[0]].map((name) => name?.trim() ?? '');
  const byName = PARTS.findLast(([part, words]) => names.some((name) => name === part || words.test(name)))?.[0];
  const most = Number(segment.ariaValueMax);
  return byName ?? (most >= 1000 ? 'year' : most === 12 ? 'month' : most >= 28 && most <= 31 ? 'day' : '');
}

/**
 * What a field in segments shows, and the same as a date. It is empty while it shows only its pattern.
 * @param {Element} group
 */
export function dateInSegments(group) {
  const segments = segmentsOf(group);
  const shown = segments
    .map((segment) => (segment.parentElement?.childElementCount === 3 ? segment.parentElement : segment).textContent)
    .join('');
  if (!/\d/.test(shown)) return [''];
  const of = (/** @type {string} */ part, digits = 2) =>
    segments.find((segment) => partOf(segment) === part)?.ariaValueNow?.padStart(digits, '0');
  const parts = [of('year', 4), of('month'), of('day')];
  const texts = [
    textOf(group, { exact: true, skip: (part) => part.matches('button, fieldset, label') })[0].replace(
      / ?([./:-]) ?/g,
      '$1',
    ),
  ];
  if (!parts.every(Boolean)) return texts;
  const half = segments.find((segment) => partOf(segment) === 'half')?.textContent ?? '';
  const hour = half ? String((Number(of('hour')) % 12) + (/p/i.test(half) ? 12 : 0)).padStart(2, '0') : of('hour');
  return [
    ...texts,
    ...(hour ? [' ', 'T'].map((joint) => `${parts.join('-')}${joint}${hour}:${of('minute')}`) : [parts.join('-')]),
  ];
}
