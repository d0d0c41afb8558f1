// The page as one tree: open shadow roots, slots and the frames of its own origin are followed.
// Frames have classes of their own, so nothing here or in the other files uses `instanceof` on nodes.

/** @typedef {HTMLElement & Partial<HTMLInputElement & HTMLAnchorElement & HTMLIFrameElement>} Any */

/** @param {string | null | undefined} text */
export function fold(text) {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

/** @param {Element} element */
export function isFrame(element) {
  return element.localName === 'iframe' || element.localName === 'frame';
}

/**
 * The parent in the same document.
 * @param {Node} node
 * @returns {Any | null}
 */
export function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentElement;
  const root = node.parentNode?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? node.parentNode : null;
  return /** @type {Any | null} */ (parent ?? /** @type {ShadowRoot | null} */ (root)?.host ?? null);
}

/** @param {Node} node */
export function frameOf(node) {
  const isTop = node.ownerDocument === document;
  return /** @type {Any | null} */ (isTop ? null : (node.ownerDocument?.defaultView?.frameElement ?? null));
}

/**
 * The element and all that is around it, the nearest first.
 * @param {Any | null} element
 */
export function lineage(element) {
  const found = [];
  for (; element; element = parentOf(element) ?? frameOf(element)) found.push(element);
  return found;
}

/**
 * @param {Any | null} element
 * @param {string} selector
 */
export function closest(element, selector) {
  return lineage(element).find((each) => each.matches(selector)) ?? null;
}

/**
 * @param {Any | null} element
 * @param {Any} holder
 */
export function isWithin(element, holder) {
  return lineage(element).includes(holder);
}

/**
 * @param {Any} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  if (isFrame(element))
    return element.contentDocument?.documentElement ? [element.contentDocument.documentElement] : [];
  const slot = /** @type {HTMLSlotElement} */ (/** @type {Element} */ (element));
  const assigned = element.localName === 'slot' ? slot.assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/**
 * The element and all that is in it, in the order of the page.
 * @param {Any} element
 * @param {Any[]} found
 */
export function everything(element = document.documentElement, found = []) {
  found.push(element);
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.ELEMENT_NODE) everything(/** @type {Any} */ (child), found);
  }
  return found;
}

/** @param {string} selector */
export function all(selector) {
  return everything().filter((element) => element.matches(selector));
}

export function documents() {
  return [...new Set(all(':root').map((root) => root.ownerDocument))];
}

/** Every document and shadow root. */
export function roots() {
  return [...documents(), ...everything().flatMap((element) => element.shadowRoot ?? [])];
}

/** @param {Element} element */
export function styleOf(element) {
  return (element.ownerDocument.defaultView ?? window).getComputedStyle(element);
}

/** The element that has the keyboard focus. A frame has it while nothing inside does. */
export function focused() {
  let element = /** @type {Any | null} */ (document.activeElement);
  for (;;) {
    const inner = element?.shadowRoot?.activeElement ?? element?.contentDocument?.activeElement;
    if (!inner || inner === inner.ownerDocument.body) return element === document.body ? null : element;
    element = /** @type {Any} */ (inner);
  }
}

/** @type {(Any | Range)[]} */
const held = [];
/** @type {Map<Any | Range, number>} */
const ids = new Map();
let firstId = 0;

/** @param {number} first Each frame that is audited apart has numbers of its own. */
export function numberFrom(first) {
  firstId = first;
}

/**
 * The number by which the host refers to an element or a piece of text.
 * @param {Any | Range} thing
 */
export function idOf(thing) {
  const id = ids.get(thing) ?? firstId + held.push(thing) - 1;
  ids.set(thing, id);
  return id;
}

/** @param {number} id */
export function thingOf(id) {
  return held[id - firstId];
}

/**
 * For a piece of text, the element that holds it.
 * @param {number} id
 */
export function elementOf(id) {
  const thing = thingOf(id);
  return /** @type {Any} */ ('startContainer' in thing ? parentOf(thing.startContainer) : thing);
}
