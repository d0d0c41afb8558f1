// The agent's end of the line to the watcher.
import { addClosedRoot } from '../dom/tree.js';
import { LOAD, emit, on } from '../watcher/protocol.js';

/** @import { Stamp, WatcherApi } from '../watcher/protocol.js' */

/** @type {Stamp} For a document in which the watcher cannot run. */
export const NO_STAMP = {
  action: LOAD,
  loops: false,
  isProbe: false,
  answer: 0,
  isReply: false,
  answers: 0,
  lastReply: 0,
  lastReplyAt: 0,
  busy: [],
  at: 0,
};

/** @type {any} */
let answer = null;

/**
 * Null where there is no watcher.
 * @template {keyof WatcherApi} Name
 * @param {Name} name
 * @param {Parameters<WatcherApi[Name]>} argument
 * @returns {ReturnType<WatcherApi[Name]> | null}
 */
export function ask(name, ...argument) {
  answer = null;
  emit('ask', [name, ...argument]);
  return answer;
}

/**
 * Shows the watcher the element that the next question is about.
 * @param {Element} element
 */
export function pointOut(element) {
  element.dispatchEvent(new Event('abt:subject', { composed: true }));
}

/** Tells the watcher of input that is not made of trusted events. */
export function announceInput() {
  ask('noteInput');
}

/** @param {(root: ShadowRoot) => void} onClosedRoot */
export function listenToWatcher(onClosedRoot) {
  on('answer', (value) => (answer = value));
  /** @type {EventTarget | null} */
  let carrier = null;
  addEventListener('abt:carrier', (event) => (carrier = /** @type {FocusEvent} */ (event).relatedTarget));
  on('closedRoot', () => {
    const root = /** @type {Node | null} */ (carrier)?.getRootNode();
    if (!(root instanceof ShadowRoot)) return;
    addClosedRoot(root);
    onClosedRoot(root);
  });
}
