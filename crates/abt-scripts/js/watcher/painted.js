// Remembers the text that a canvas may show, so that a secret on it can be covered. Nothing proves that a text was wiped.

const MOST_TEXTS = 2000;
const MOST_CANVASES = 500;
/** Some pages paint a text letter by letter. */
const LONGEST_LETTER = 2;

/**
 * @typedef {object} Log
 * @property {WeakRef<HTMLCanvasElement | OffscreenCanvas>} canvas
 * @property {boolean} wasOnPage At the time of its last text.
 * @property {Set<string>} texts The latest last.
 * @property {Record<string, string>} letters By the method that painted them.
 */

/** @type {WeakMap<object, Log>} */
const logs = new WeakMap();
/** @type {Set<Log>} The latest last. */
const recent = new Set();

/**
 * @template T
 * @param {Set<T>} set
 * @param {T} item
 * @param {number} most
 */
function addAsLatest(set, item, most) {
  set.delete(item);
  if (set.add(item).size > most) set.delete(/** @type {T} */ (set.values().next().value));
}

/**
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {string} method
 * @param {string} text
 */
export function notePainted(canvas, method, text) {
  /** @type {Log} */
  const log = logs.get(canvas) ?? { canvas: new WeakRef(canvas), wasOnPage: false, texts: new Set(), letters: {} };
  logs.set(canvas, log);
  addAsLatest(recent, log, MOST_CANVASES);
  log.wasOnPage = 'isConnected' in canvas && canvas.isConnected;
  if (text.length > LONGEST_LETTER) addAsLatest(log.texts, text, MOST_TEXTS);
  else log.letters[method] = ((log.letters[method] ?? '') + text).slice(-MOST_TEXTS);
}

/**
 * A canvas that nobody sees is painted to be copied, and it can be copied anywhere.
 * @param {Log} log
 */
function isBackstage(log) {
  const canvas = log.canvas.deref();
  return canvas instanceof HTMLCanvasElement && canvas.isConnected ? !canvas.checkVisibility() : !log.wasOnPage;
}

/** @param {Element} element A canvas, or a picture that a script has made. */
export function everPaintedFor(element) {
  const all = new Set([logs.get(element), ...[...recent].filter(isBackstage)]);
  return [...all].flatMap((log) => (log ? [...log.texts, ...Object.values(log.letters)] : []));
}
