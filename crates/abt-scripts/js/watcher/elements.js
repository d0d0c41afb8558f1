// Notes what input has the page's elements load.
import { hasHadInput, isCaused } from './causes.js';
import { watchLoadOf } from './requests.js';
import { wrap } from './wrap.js';

/** @param {Element} form */
function noteSubmit(form) {
  const frames = [...document.querySelectorAll('iframe')];
  const frame = frames.find(({ name }) => name && name === form.getAttribute('target'));
  if (frame) watchLoadOf(frame, form.getAttribute('action') ?? '');
}

/** Older pages save by sending a form into a hidden frame. */
export function watchForms() {
  addEventListener('submit', ({ target, defaultPrevented }) => {
    if (!defaultPrevented && target instanceof Element) noteSubmit(target);
  });
  wrap(HTMLFormElement.prototype, 'submit', (call, args, form) => {
    call(args);
    noteSubmit(form);
  });
}

/** For back ends that do not hear of requests. */
export function watchScripts() {
  const observer = new MutationObserver((changes) => {
    for (const node of hasHadInput() && isCaused() ? changes.flatMap((change) => [...change.addedNodes]) : []) {
      if (node instanceof HTMLScriptElement && node.src && !node.noModule) watchLoadOf(node, node.src);
    }
  });
  const observe = () =>
    [document.head, document.body].forEach((holder) => holder && observer.observe(holder, { childList: true }));
  for (const type of ['pointerdown', 'keydown', 'abt:input']) addEventListener(type, observe, true);
}
