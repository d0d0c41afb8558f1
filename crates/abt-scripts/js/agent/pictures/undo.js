// What a look has changed in the document, and how it is put back.

/** @type {Map<object, () => void>} */
const undoes = new Map();
/** @type {WeakMap<Element, Record<string, object>>} Stand for the styles of elements among the changes. */
const styleKeys = new WeakMap();

/**
 * Makes a change once.
 * @param {object} subject
 * @param {() => () => void} change It gives what undoes it.
 */
export function changeUntilRelease(subject, change) {
  if (!undoes.has(subject)) undoes.set(subject, change());
}

/**
 * An animation changes a style and no markup, and no policy of the page forbids it.
 * @param {Element} element
 * @param {Record<string, string>} style
 */
export function restyle(element, style) {
  const keys = styleKeys.get(element) ?? {};
  styleKeys.set(element, keys);
  changeUntilRelease((keys[Object.keys(style).join()] ??= {}), () => {
    const animation = element.animate([style, style], { fill: 'both' });
    return () => animation.cancel();
  });
}

/** The last change first. */
export function undoAll() {
  const all = [...undoes.values()].reverse();
  undoes.clear();
  all.forEach((undo) => undo());
}
