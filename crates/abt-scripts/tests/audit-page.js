import { Window } from 'happy-dom';

/**
 * Makes a new page the global one, as the audit and scan scripts expect it.
 * @param {string} html
 * @returns The first element of the body.
 */
export function show(html) {
  const window = new Window();
  const { document, Node, CSS } = window;
  Object.assign(globalThis, { window, document, Node, CSS });
  document.body.innerHTML = html;
  return document.body.firstElementChild;
}
