// Alerts go away by themselves, so a negative check must not wait for one that the last action brought up.
import { closest } from '../dom/tree.js';
import { textOf } from './text.js';
import { allElements, boxOf } from './visible.js';

const URGENT = '[role=alert], [aria-live=assertive]';
const TOASTS = '[class*=toast i], [class*=snackbar i]';
const CANDIDATES = `:is(${URGENT}, ${TOASTS}, [role=status], [aria-live=polite]):not(html, body)`;

/** What the alerts said at the last action, or when a row last checked one of them. */
let noticed = '';

/** @param {Element} element */
function isAlert(element) {
  if (!element.matches(CANDIDATES)) return false;
  if (element.matches(URGENT)) return true;
  const layer = closest(element, (up) => boxOf(up).position === 'fixed');
  const { height } = element.getBoundingClientRect();
  // Some libraries wrap the whole page in what they call their toasts' provider.
  if (element.matches(TOASTS)) return !!layer || height < document.body.getBoundingClientRect().height * 0.9;
  // A status that floats by itself is a toast, unless it tells of work in progress.
  if (!layer || height > innerHeight / 3 || /\.\.\.|…/.test(textOf(element)[0])) return false;
  const isShell =
    layer.getBoundingClientRect().height > innerHeight / 2 && getComputedStyle(layer).pointerEvents !== 'none';
  return !isShell && !layer.querySelector('nav, form, progress, [role=progressbar]');
}

function alertText() {
  return allElements()
    .flatMap((element) => (isAlert(element) ? textOf(element) : []))
    .join('\n');
}

export function noticeAlerts() {
  noticed = alertText();
}

/**
 * Whether a step is about an alert that no row has noticed yet.
 * @param {string | null} text What it looks for.
 * @param {Element[]} matches Its controls.
 */
export function isAboutNewAlert(text, matches) {
  const texts = text ? [text] : matches.filter((match) => closest(match, isAlert)).map((match) => textOf(match)[0]);
  const unnoticed = texts.filter((each) => !noticed.includes(each));
  const shown = unnoticed.length ? alertText() : '';
  return unnoticed.some((each) => shown.includes(each));
}
