// The names by which the host refers to elements.

/** It starts each id, so that one of a replaced document names no element of the new one. */
export const DOCUMENT_ID = Math.random().toString(36).slice(2);
/** @type {WeakMap<Element, string>} */
const ids = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const held = new Map();

/** @param {Element} element */
export function idOf(element) {
  const id = ids.get(element) ?? `${DOCUMENT_ID}.${held.size}`;
  ids.set(element, id);
  held.set(id, new WeakRef(element));
  return id;
}

/**
 * Null once the page has taken the element out.
 * @param {string} id
 */
export function elementOf(id) {
  const element = held.get(id)?.deref();
  return element?.isConnected ? element : null;
}
