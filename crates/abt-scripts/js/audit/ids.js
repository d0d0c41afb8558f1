// The numbers by which Rust refers to elements and ranges of text.
import { parentOf } from '../dom/tree.js';

/** @import { AnyElement } from './tree.js' */

/** @type {(AnyElement | Range)[]} */
const targets = [];
/** @type {Map<AnyElement | Range, number>} */
const ids = new Map();
let firstId = 0;

/** @param {number} first Each copy of this script has a range of ids of its own. */
export function setFirstId(first) {
  firstId = first;
}

/** @param {AnyElement | Range} target */
export function idOf(target) {
  const id = ids.get(target) ?? firstId + targets.push(target) - 1;
  ids.set(target, id);
  return id;
}

/** @param {number} id */
export function targetOf(id) {
  return targets[id - firstId];
}

/**
 * For a range of text, its parent element.
 * @param {number} id
 */
export function elementOf(id) {
  const target = targetOf(id);
  return /** @type {AnyElement} */ ('startContainer' in target ? parentOf(target.startContainer) : target);
}
