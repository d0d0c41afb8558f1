// Alerts go away by themselves, so a negative check must not wait for one that the last action brought up.
import { textOf } from './text.js';
import { closest } from './tree.js';
import { allElements } from './visible.js';

const ALERTS = ':is([role=alert], [aria-live=assertive], [class*=toast i], [class*=snackbar i]):not(html, body)';

/** What the alerts said at the last action, or when a row last checked one of them. */
let noticed = '';

function alertText() {
  return allElements().flatMap((element) => (element.matches(ALERTS) ? textOf(element) : [])).join('\n');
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
  const alerting = matches.filter((match) => closest(match, (up) => up.matches(ALERTS)));
  const texts = text ? [text] : alerting.map((match) => textOf(match)[0]);
  return texts.some((each) => !noticed.includes(each) && alertText().includes(each));
}
