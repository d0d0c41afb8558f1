// Follows what the page's elements load and animate, and shows the agent what it cannot see by itself.
import { parentNodeOf } from '../dom/tree.js';
import { currentCause, enter } from './causes.js';
import { noteListener } from './channels.js';
import { LOAD, emit } from './protocol.js';
import { watchLoadOf } from './requests.js';
import { noteScrollListener } from './scrolling.js';
import { listen, wrap, wrapAccessor } from './wrap.js';

/** @import { Cause } from './causes.js' */

const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'textInput', 'selectionchange', 'select'];

/** A watcher that comes after the page's scripts has missed their listeners. */
let areKeysHeard = !!document.documentElement;
let validityChecks = 0;
/** @type {Cause | null} */
let lastChange = null;

/** @param {Cause} cause */
export function noteChangeBy(cause) {
  lastChange = cause;
}

/** Whether any script would learn of a key that is pressed now. */
export function hearsKeys() {
  const hasHandler = (/** @type {object} */ target) => KEY_EVENTS.some((type) => Reflect.get(target, `on${type}`));
  const focused = document.activeElement;
  // The scripts of another window could listen here with that window's functions.
  const hasNeighbours = window !== top || window.length > 0 || !!opener;
  if (areKeysHeard || hasNeighbours || !focused?.matches('input, textarea')) return true;
  for (let up = /** @type {Node | null} */ (focused); up; up = parentNodeOf(up)) if (hasHandler(up)) return true;
  return hasHandler(window);
}

/**
 * @param {Element} form
 * @param {Element | null} button
 */
function noteSubmit(form, button) {
  const setting = (/** @type {string} */ name) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const frame = [...document.querySelectorAll('iframe')].find(({ name }) => name && name === setting('target'));
  if (frame) watchLoadOf(frame, setting('action') ?? '', 'stream', setting('method') || 'GET');
}

/** Older pages save by sending a form into a hidden frame, or by loading a picture. */
function watchLoads() {
  addEventListener('submit', ({ target, defaultPrevented, submitter }) => {
    if (!defaultPrevented && target instanceof Element) noteSubmit(target, submitter);
  });
  wrap(HTMLFormElement.prototype, 'submit', (call, args, form) => {
    call(args);
    noteSubmit(form, null);
  });
  wrapAccessor(HTMLImageElement.prototype, 'src', 'set', (call, args, image) => {
    call(args);
    const isHeard = !image.isConnected && (image.onload || image.onerror);
    if (!image.isConnected && !image.complete)
      watchLoadOf(image, image.src, !!isHeard && currentCause().action.id > LOAD ? 'stream' : null);
  });
}

/** What follows the end of an animation descends from the change that started it. */
function watchAnimations() {
  /** @type {WeakMap<EventTarget, Cause>} */
  const causes = new WeakMap();
  listen(window, 'transitionrun animationstart', ({ target }) => lastChange && causes.set(target, lastChange));
  listen(window, 'transitionend animationend animationiteration', ({ target }) =>
    enter(causes.get(target) ?? currentCause()),
  );
}

function watchListeners() {
  wrap(EventTarget.prototype, 'addEventListener', (call, args, target) => {
    if (target instanceof EventSource) noteListener(target, String(args[0]));
    areKeysHeard ||= KEY_EVENTS.includes(args[0]);
    noteScrollListener(target ?? window, args);
    return call(args);
  });
  wrap(EventTarget.prototype, 'when', (call, args) => {
    areKeysHeard ||= KEY_EVENTS.includes(args[0]);
    return call(args);
  });
}

/** An event can carry an element to the agent, but no closed root. So the element is then put into the root. */
function showShadowRoots() {
  wrap(Element.prototype, 'attachShadow', (call, args) => {
    const root = call(args);
    if (root.mode === 'open') return root;
    const carrier = document.createElement('i');
    dispatchEvent(new FocusEvent('abt:carrier', { relatedTarget: carrier }));
    root.append(carrier);
    emit('closedRoot');
    carrier.remove();
    return root;
  });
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

/** `checkValidity` sends the same event as a form that is sent, but shows no message. */
function watchValidity() {
  for (const { prototype } of [HTMLFormElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
    wrap(prototype, 'checkValidity', (call, args) => {
      validityChecks++;
      try {
        return call(args);
      } finally {
        validityChecks--;
      }
    });
  }
}

export function isCheckingValidity() {
  return validityChecks > 0;
}

export function watchElements() {
  watchValidity();
  watchLoads();
  watchAnimations();
  watchListeners();
  showShadowRoots();
  showLooseFileFields();
}

/** For back ends that do not hear of requests. */
export function watchScripts() {
  const observer = new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (node instanceof HTMLScriptElement && node.src && !node.noModule) watchLoadOf(node, node.src, 'resource');
    }
  });
  const observe = (/** @type {Node | null} */ holder) => holder && observer.observe(holder, { childList: true });
  listen(window, 'pointerdown keydown', () => [document.head, document.body].forEach(observe));
}
