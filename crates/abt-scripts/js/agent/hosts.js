// A closed shadow root that the markup declares is made by no script, so only the browser's protocol can tell of it.
import { addClosedRoot, childrenOf, isElement, shadowRootOf } from '../dom/tree.js';
import { noteRoot } from './changes.js';
import { allElements, isShown } from './visible.js';

const HOSTS = /-|^(article|aside|blockquote|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
const MOST_ASKED = 300;

/** @type {WeakSet<Element>} */
const asked = new WeakSet();

/**
 * A component, or what takes up room though nothing in it shows.
 * @param {Element} element
 */
function mayBeHost(element) {
  if (asked.has(element) || !HOSTS.test(element.localName) || shadowRootOf(element)) return false;
  const children = element.localName.includes('-') ? [] : childrenOf(element);
  if (children.some((child) => !isElement(child) && child.nodeValue?.trim())) return false;
  return isShown(element) && !children.some((child) => isElement(child) && isShown(child));
}

export function hasPossibleHosts() {
  return allElements().some(mayBeHost);
}

/** Each is given out once. */
export function takePossibleHosts() {
  const hosts = allElements().filter(mayBeHost).slice(0, MOST_ASKED);
  hosts.forEach((host) => asked.add(host));
  return hosts;
}

/** @param {ShadowRoot} root */
export function addRoot(root) {
  addClosedRoot(root);
  noteRoot(root);
}
