// The numbers by which copies of a document refer to its nodes.

/** @type {WeakMap<object, number>} */
const numbers = new WeakMap([[document, 0]]);
let count = 0;

/** @param {object} part */
export function numberOf(part) {
  const number = numbers.get(part) ?? ++count;
  numbers.set(part, number);
  return number;
}
