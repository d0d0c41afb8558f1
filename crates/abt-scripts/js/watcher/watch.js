// Runs among the page's own scripts, and tells the agent what is under way there.
import { CAUSE_WINDOW, cause, mayYetReact, noteCause, now, pending, startTimer } from './causes.js';
import { watchForms } from './elements.js';
import { startAfresh, watchRequests } from './requests.js';
import { watchTimers } from './timers.js';
import { wrap } from './wrap.js';

const { stringify } = JSON;

/** @param {Event} event */
function onInput(event) {
  if (!event.isTrusted && event.type !== 'abt:input') return;
  noteCause();
  cause.inputAt = now();
  cause.isTyping = event.type === 'keydown' && /^(.|Backspace|Delete)$/u.test(Reflect.get(event, 'key'));
  startAfresh();
}

function answer() {
  // A timer that is due fires before a new one, unless it was cleared in a way that we cannot see.
  for (const [key, { delay, since }] of pending) {
    if (now() - since > Number(delay) + CAUSE_WINDOW) startTimer(() => pending.delete(key));
  }
  // Some libraries give arrays a `toJSON` that would spoil a whole list.
  const entries = [...pending.values()].map((entry) => stringify({ ...entry, age: now() - entry.since }));
  if (mayYetReact()) entries.push(stringify({ delay: CAUSE_WINDOW }));
  dispatchEvent(new CustomEvent('abt:answer', { detail: `[${entries}]` }));
}

/** A file field that is not in the document is put there for its click, so that an upload can see it. */
function showLooseFileFields() {
  wrap(HTMLElement.prototype, 'click', (call, args, element) => {
    const isLoose = element instanceof HTMLInputElement && element.type === 'file' && !element.parentNode;
    if (!isLoose || dispatchEvent(new Event('abt:choosing', { cancelable: true }))) return call(args);
    document.documentElement.append(element);
    call(args);
    element.remove();
  });
}

export function watch() {
  Object.defineProperty(window, Symbol.for('abt.watcher'), { value: true });
  for (const type of ['pointerdown', 'click', 'keydown', 'abt:input']) addEventListener(type, onInput, true);
  addEventListener('load', noteCause);
  addEventListener('abt:ask', answer);
  watchRequests();
  watchForms();
  watchTimers();
  showLooseFileFields();
}
