// The document as it is drawn: open shadow roots and slots are followed.

/**
 * The same as `fold` in expected.rs.
 * @param {string} text
 */
export function fold(text) {
  return text.replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g, '').replace(/\s+/g, ' ').trim().normalize();
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * @param {Element | Document} parent
 * @returns {Node[]}
 */
export function childrenOf(parent) {
  if (parent instanceof HTMLSlotElement && parent.assignedNodes().length) return parent.assignedNodes();
  const children = [];
  // Several times quicker than iterating over `childNodes`.
  const holder = (parent instanceof Element && parent.shadowRoot) || parent;
  for (let child = holder.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/**
 * @param {Element | Document} scope
 * @param {Element[]} found
 */
export function elementsIn(scope, found = []) {
  for (const child of childrenOf(scope)) {
    if (child instanceof Element) {
      found.push(child);
      elementsIn(child, found);
    }
  }
  return found;
}

/**
 * The element itself or its nearest ancestor that passes the test.
 * @param {Element | null} element
 * @param {(element: Element) => boolean} test
 */
export function closest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/**
 * @param {Element | null} element
 * @param {Element | Document} scope
 */
export function isWithin(element, scope) {
  return scope === document || closest(element, (ancestor) => ancestor === scope) !== null;
}

/**
 * Drops each element that holds another one of the list.
 * @param {Element[]} elements
 */
export function innermost(elements) {
  const holders = new Set();
  for (const element of elements) {
    for (let up = parentOf(element); up && !holders.has(up); up = parentOf(up)) holders.add(up);
  }
  return elements.filter((element) => !holders.has(element));
}

export function focusedElement() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

// The prefix keeps an id of a replaced document from naming an element of the new one.
const idPrefix = Math.random().toString(36).slice(2);
/** @type {WeakMap<Element, string>} */
const ids = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const held = new Map();

/**
 * The name by which the host refers to an element.
 * @param {Element} element
 */
export function idOf(element) {
  const id = ids.get(element) ?? `${idPrefix}.${held.size}`;
  ids.set(element, id);
  held.set(id, new WeakRef(element));
  return id;
}

/** @param {string} id */
export function everElementOf(id) {
  return held.get(id)?.deref() ?? null;
}

/**
 * Null once the page has taken the element out.
 * @param {string} id
 */
export function elementOf(id) {
  const element = everElementOf(id);
  return element?.isConnected ? element : null;
}
