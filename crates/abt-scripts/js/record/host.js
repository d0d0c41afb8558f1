// The line to the host. It exists only in the agent's world, so the page's own scripts cannot reach it.

/** @import { Configure, Report } from './messages.js' */

/** @type {Configure} */
export const setup = { activity: 'idle', shapes: [], mapped: [], entered: [] };

/** @param {Report} message */
export function report(message) {
  Reflect.get(window, 'abtReport')?.(JSON.stringify(message));
}

/** @param {string} text */
export function warn(text) {
  report({ is: 'warning', text });
}
