// The flat tree of dom/tree.js, continued into same-origin frames.
// Each frame has classes of its own, so no audit uses `instanceof` on nodes.
import { childrenOf, focusedElement, isElement, isFrame, parentOf, shadowRootOf } from '../dom/tree.js';

/** @typedef {HTMLElement & Partial<HTMLInputElement & HTMLAnchorElement & HTMLIFrameElement>} AnyElement */

/**
 * The frame element that shows the node's document. Null in the document that runs this script.
 * @param {Node} node
 */
export function frameOf(node) {
  const isTop = node.ownerDocument === document;
  return /** @type {AnyElement | null} */ (isTop ? null : (node.ownerDocument?.defaultView?.frameElement ?? null));
}

/**
 * The element and its ancestors, the nearest first.
 * @param {Element | null} element
 */
export function inclusiveAncestors(element) {
  const found = [];
  for (; element; element = parentOf(element) ?? frameOf(element)) found.push(/** @type {AnyElement} */ (element));
  return found;
}

/**
 * @param {Element | null} element
 * @param {string} selector
 */
export function closestAcrossFrames(element, selector) {
  return inclusiveAncestors(element).find((each) => each.matches(selector)) ?? null;
}

/**
 * @param {Element | null} element
 * @param {AnyElement} ancestor
 */
export function isWithinAcrossFrames(element, ancestor) {
  return inclusiveAncestors(element).includes(ancestor);
}

/**
 * @param {AnyElement} element
 * @returns {Node[]}
 */
export function childrenAcrossFrames(element) {
  if (!isFrame(element)) return childrenOf(element);
  const root = element.contentDocument?.documentElement;
  return root ? [root] : [];
}

/**
 * The element and its descendants, in tree order.
 * @param {AnyElement} element
 * @param {AnyElement[]} found
 */
export function allElements(element = document.documentElement, found = []) {
  found.push(element);
  for (const child of childrenAcrossFrames(element)) {
    if (isElement(child)) allElements(/** @type {AnyElement} */ (child), found);
  }
  return found;
}

/** @param {string} selector */
export function queryAll(selector) {
  return allElements().filter((element) => element.matches(selector));
}

export function documents() {
  return [...new Set(queryAll(':root').map((root) => root.ownerDocument))];
}

/** Every document and shadow root. */
export function roots() {
  return [...documents(), ...allElements().flatMap((element) => shadowRootOf(element) ?? [])];
}

/** @param {Element} element */
export function styleOf(element) {
  return (element.ownerDocument.defaultView ?? window).getComputedStyle(element);
}

/** The element that has the keyboard focus. A frame has it while nothing inside does. */
export function focusedAcrossFrames() {
  let element = /** @type {AnyElement | null} */ (focusedElement());
  for (;;) {
    const inner = element?.contentDocument && focusedElement(element.contentDocument);
    if (!inner || inner === inner.ownerDocument.body) return element === document.body ? null : element;
    element = /** @type {AnyElement} */ (inner);
  }
}
