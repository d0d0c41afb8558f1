// Finds what one drawing of a page shows and another does not. It goes by what is seen, so it also works across a page load.

/** Beyond so many comparisons, order is left out of account. */
const MOST_PAIRS = 4_000_000;

/** @typedef {{ element: Element, says: string }} Piece */

/** @param {Element} element */
function saidBy(element) {
  if (element instanceof HTMLSelectElement) return `=${[...element.selectedOptions].map(({ text }) => text)}`;
  if (element instanceof HTMLInputElement) return `=${element.value} ${element.checked} ${element.disabled}`;
  if (element instanceof HTMLTextAreaElement) return `=${element.value}`;
  if (element instanceof HTMLImageElement) return `=${element.src.length} ${element.alt}`;
  const texts = [...element.childNodes].filter((node) => node instanceof Text).map(({ data }) => data);
  const states = ['aria-checked', 'aria-selected', 'aria-pressed', 'disabled'].map((name) =>
    element.getAttribute(name),
  );
  return [...texts, ...states.filter((state) => state !== null).map((state) => `=${state}`)]
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * @param {Iterable<Element>} elements In document order.
 * @returns {Piece[]}
 */
export function piecesOf(elements) {
  return [...elements]
    .filter((element) => !element.matches('option'))
    .map((element) => ({ element, says: saidBy(element) }))
    .filter(({ element, says }) => says && element.checkVisibility({ visibilityProperty: true }));
}

/**
 * The indexes of `own` that are not in the longest sequence that it shares with `other`.
 * @param {string[]} own
 * @param {string[]} other
 */
export function unshared(own, other) {
  let [start, ownEnd, otherEnd] = [0, own.length, other.length];
  while (start < ownEnd && start < otherEnd && own[start] === other[start]) start++;
  while (start < ownEnd && start < otherEnd && own[ownEnd - 1] === other[otherEnd - 1])
    [ownEnd, otherEnd] = [ownEnd - 1, otherEnd - 1];
  const [left, right] = [own.slice(start, ownEnd), other.slice(start, otherEnd)];
  if (left.length * right.length > MOST_PAIRS) {
    const known = new Set(right);
    return left.flatMap((text, at) => (known.has(text) ? [] : [start + at]));
  }
  const lengths = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--)
      lengths[i][j] = left[i] === right[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
  }
  const found = [];
  for (let i = 0, j = 0; i < left.length;) {
    if (j < right.length && left[i] === right[j]) [i, j] = [i + 1, j + 1];
    else if (j < right.length && lengths[i][j + 1] > lengths[i + 1][j]) j++;
    else found.push(start + i++);
  }
  return found;
}
