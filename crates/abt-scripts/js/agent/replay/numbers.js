// The numbers by which copies of a document refer to its nodes.

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap();
let count = 0;

/** @param {object} part */
export function numberOf(part) {
  // In Firefox, a frame keeps its scripts when its first, empty document is replaced.
  if (part === document) return 0;
  const number = numbers.get(part) ?? ++count;
  numbers.set(part, number);
  return number;
}
