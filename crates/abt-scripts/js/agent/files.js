// The files that a file field has been given.
import { parentOf } from '../dom/tree.js';
import { textOf } from './text.js';

/** @type {WeakMap<Element, string[]>} */
const attached = new WeakMap();

/**
 * @param {Element} field
 * @param {string[]} names
 */
export function noteFiles(field, names) {
  attached.set(field, names);
}

/**
 * A widget takes the files out of its field, and lists them beside it.
 * @param {HTMLInputElement} field
 */
export function filesOf(field) {
  const own = [...(field.files ?? [])].map(({ name }) => name);
  const listed = (/** @type {string} */ name) => textOf(parentOf(field) ?? field, { exact: true })[1].includes(name);
  return own.length ? own : (attached.get(field) ?? []).filter(listed);
}
