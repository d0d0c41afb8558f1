// Whether a person can see an element, if need be after scrolling to it.
import { ancestorsOf, childrenOf, closest, elementsIn, parentOf, shadowRootOf } from '../dom/tree.js';

/**
 * @typedef {object} Box
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {string} position
 * @property {boolean} shut Cuts its content down to a pixel or less.
 * @property {boolean} masked Is itself clipped away, or shows its back.
 * @property {boolean} scrolls
 * @property {boolean} scrollsByScript
 * @property {{ left: number, right: number } | null} sides Where it cuts its content off for good.
 * @property {{ top: number, bottom: number } | null} ends The same, upwards and downwards.
 * @property {boolean} [anchors] Holds fixed descendants, as a transform does.
 * @property {boolean} [shown]
 * @property {Box | null} [parent]
 */

/** @type {Map<Element, Box>} */
let boxes = new Map();
/** @type {Map<Node, Map<Element | null, Element[]>>} */
let labelsByRoot = new Map();
/** @type {{ elements: Element[], roots: ShadowRoot[], aroundRoots: Set<Element> } | null} */
let tree = null;
/** @type {Map<unknown, any> | null} What has been worked out while the page stands still. */
let results = null;

/** Measurements hold only until the page runs again. */
export function forgetLayout() {
  if (results) return;
  boxes = new Map();
  labelsByRoot = new Map();
  tree = null;
}

/**
 * Lets several searches share their measurements. The work must neither wait nor change the page.
 * @template T
 * @param {() => T} work
 */
export function measuringOnce(work) {
  if (results) return work();
  forgetLayout();
  results = new Map();
  try {
    return work();
  } finally {
    results = null;
  }
}

/**
 * Within `measuringOnce`, does the work only once for each key.
 * @template T
 * @param {unknown} key
 * @param {() => T} work
 * @returns {T}
 */
export function remembered(key, work) {
  if (!results) return work();
  if (!results.has(key)) results.set(key, work());
  return results.get(key);
}

/** The browser lists elements far more quickly than a script, which therefore walks only inside shadow hosts. */
function listTree() {
  const light = Array.from(document.querySelectorAll('*'));
  /** @type {[Element[], Element[]]} */
  const [elements, hosts] = [[], []];
  for (let at = 0; at < light.length; at++) {
    const element = light[at];
    elements.push(element);
    if (!shadowRootOf(element)) continue;
    const parts = elementsIn(element, [element]);
    parts.forEach((part, number) => (number && elements.push(part), shadowRootOf(part) && hosts.push(part)));
    at += element.querySelectorAll('*').length;
  }
  const roots = hosts.flatMap((host) => shadowRootOf(host) ?? []);
  return { elements, roots, aroundRoots: new Set([...hosts, ...ancestorsOf(hosts)]) };
}

export function allElements() {
  return (tree ??= listTree()).elements;
}

export function allShadowRoots() {
  return (tree ??= listTree()).roots;
}

/**
 * No shadow root and no slot is inside it, so the browser's own searches find all of it.
 * @param {Element} element
 */
export function isFlat(element) {
  const { roots, aroundRoots } = (tree ??= listTree());
  return !roots.length || (!aroundRoots.has(element) && element.getRootNode() === document);
}

/** @param {string} selector */
function searchPage(selector) {
  const [light, roots] = [Array.from(document.querySelectorAll(selector)), allShadowRoots()];
  if (!roots.length) return light;
  const found = new Set([...light, ...roots.flatMap((root) => Array.from(root.querySelectorAll(selector)))]);
  return found.size ? allElements().filter((element) => found.has(element)) : [];
}

/**
 * @param {string} selector
 * @param {Element[]} pool
 */
export function elementsMatching(selector, pool = allElements()) {
  if (pool !== tree?.elements) return pool.filter((element) => element.matches(selector));
  return remembered(selector, () => searchPage(selector)).slice();
}

/**
 * What each label of a document or a shadow root is for, which the browser would search all of it for each time.
 * @param {Document | ShadowRoot} root
 */
function labelsIn(root) {
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labelsByRoot.set(root, (labels = new Map()));
    for (const label of root.querySelectorAll('label')) {
      // Pages point labels at editors and drawn lists too.
      const labelled = label.control ?? root.getElementById(label.htmlFor);
      labels.set(labelled, [...(labels.get(labelled) ?? []), label]);
    }
  }
  return labels;
}

/** @param {Element} field */
export function labelsFor(field) {
  return labelsIn(/** @type {Document | ShadowRoot} */ (field.getRootNode())).get(field) ?? [];
}

export function labelledElements() {
  return [document, ...allShadowRoots()].flatMap((root) => [...labelsIn(root).keys()]);
}

/**
 * Only its class or its size tells a box whose scroll bar the page draws from one that is cut short.
 * @param {Element} element
 * @param {DOMRect} rect
 */
function isScrolledByScript(element, rect) {
  const hasRoomForRows =
    parseFloat(Reflect.get(element.firstElementChild ?? element, 'style')?.height) > rect.height &&
    !!element.querySelector(':scope > * > [style*=absolute]');
  return (
    hasRoomForRows ||
    rect.height > innerHeight * 0.9 ||
    /scroll|virtual|\bps\b/i.test(element.getAttribute('class') ?? '')
  );
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function isClippedAway(style, position) {
  const { clipPath } = style;
  if (clipPath === 'none')
    return (
      (position === 'absolute' || position === 'fixed') &&
      /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'))
    );
  const insets = /^inset\(([^)]*?)( round .*)?\)$/.exec(clipPath)?.[1].split(' ') ?? [];
  const [top = 0, right = top, bottom = top, left = right] = insets.map((inset) =>
    inset.endsWith('%') ? parseFloat(inset) : 0,
  );
  return top + bottom >= 100 || left + right >= 100 || /^circle\(0(px|%)/.test(clipPath);
}

/**
 * The back of a card that can be turned over.
 * @param {Element} element
 */
function facesAway(element) {
  const turnOf = (/** @type {Element} */ part) => {
    const { rotate, transform } = getComputedStyle(part);
    return new DOMMatrix(/^[xy] /.test(rotate) ? `rotate${rotate[0]}(${rotate.slice(2)})` : '').multiply(
      new DOMMatrix(transform),
    );
  };
  let matrix = turnOf(element);
  for (let up = parentOf(element); up && getComputedStyle(up).transformStyle === 'preserve-3d'; up = parentOf(up)) {
    matrix = turnOf(up).multiply(matrix);
  }
  return matrix.m33 < 0;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} rect
 */
function isShut(style, rect) {
  const width = rect.width - parseFloat(style.borderLeftWidth) - parseFloat(style.borderRightWidth);
  const height = rect.height - parseFloat(style.borderTopWidth) - parseFloat(style.borderBottomWidth);
  return (style.overflowX !== 'visible' && width <= 1) || (style.overflowY !== 'visible' && height <= 1);
}

/**
 * @param {Box} box Of an element whose content does not simply overflow.
 * @param {string} overflow
 */
function measureClipping(box, overflow) {
  const { element, style, display } = box;
  if (display === 'inline' || display === 'contents') return;
  const [overflowX, overflowY = overflowX] = overflow.split(' ');
  const isPage = element === document.body || element === document.documentElement;
  const rect = isPage ? null : element.getBoundingClientRect();
  box.scrolls =
    element !== document.documentElement &&
    /auto|scroll/.test(overflow) &&
    (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth);
  if (/hidden|clip/.test(overflowX)) box.sides = rect ?? { left: 0, right: Math.max(innerWidth, element.clientWidth) };
  if (!rect) return;
  box.shut = isShut(style, rect);
  if (/hidden|clip/.test(overflowY) && !isScrolledByScript(element, rect))
    box.ends = { top: rect.top - element.scrollTop, bottom: rect.bottom };
  else box.scrollsByScript = overflowY === 'hidden';
}

/** @param {Element} element */
export function boxOf(element) {
  let box = boxes.get(element);
  if (box) return box;
  const style = getComputedStyle(element);
  const { display, position } = style;
  box = {
    element,
    style,
    display,
    position,
    shut: false,
    masked: false,
    scrolls: false,
    scrollsByScript: false,
    sides: null,
    ends: null,
    anchors: undefined,
    shown: undefined,
    parent: undefined,
  };
  boxes.set(element, box);
  if (display === 'none') return box;
  box.masked = isClippedAway(style, position) || (style.backfaceVisibility === 'hidden' && facesAway(element));
  const { overflow } = style;
  if (overflow !== 'visible') measureClipping(box, overflow);
  return box;
}

/**
 * A transform is slow to read, and seldom matters.
 * @param {Box} box
 */
function anchors(box) {
  return (box.anchors ??= box.style.transform !== 'none' || box.style.translate !== 'none');
}

/** @param {Box} box */
function parentBoxOf(box) {
  if (box.parent === undefined) {
    const parent = parentOf(box.element);
    box.parent = parent && boxOf(parent);
  }
  return box.parent;
}

/**
 * On a slide as wide as its holder, or pulled out at the start, where no scrolling leads.
 * @param {Element} element It lies beside the holder.
 * @param {Element} holder
 */
function isSlidAside(element, holder) {
  const { left, right, width } = holder.getBoundingClientRect();
  if (element.getBoundingClientRect().right + holder.scrollLeft + scrollX <= left)
    return getComputedStyle(holder).direction !== 'rtl';
  const fills = (/** @type {Element} */ part) => Math.abs(part.getBoundingClientRect().width - width) < 2;
  const isSlide = (/** @type {Element} */ part) => {
    const place = part.getBoundingClientRect();
    const neighbour = part.previousElementSibling ?? part.nextElementSibling;
    return (place.left > right - 2 || place.right < left + 2) && fills(part) && !!neighbour && fills(neighbour);
  };
  return closest(element, (up) => up === holder || isSlide(up)) !== holder;
}

/**
 * A grid moves its headers by script, as a person scrolls its cells.
 * @param {Element} element
 */
function followsColumn(element) {
  const header = closest(element, (up) => up.matches('[role=columnheader]'));
  const grid = closest(header, (up) => up.matches('[role$=grid]'));
  return !!grid && isShown(grid);
}

/**
 * Clipped to nothing, or parked where no scrolling reaches.
 * @param {Element} element
 * @param {DOMRect} rect
 */
export function isTuckedAway(element, rect) {
  let position = 'static';
  /** @type {Box[]} */
  let inner = [];
  // A drawer or a slide. What merely overflows may belong to a scroll bar that the page draws itself.
  const isDisplaced = () => inner.some((box) => box.position === 'absolute' || anchors(box));
  for (let box = /** @type {Box | null} */ (boxOf(element)); box; box = parentBoxOf(box)) {
    const up = box.element;
    if (box.masked) return true;
    const escapes = position === 'fixed' || (position === 'absolute' && box.position === 'static');
    if (escapes && !anchors(box)) continue;
    if (box.shut || (up !== element && box.ends && (rect.top >= box.ends.bottom || rect.bottom <= box.ends.top)))
      return true;
    const isAside = box.sides && (rect.right <= box.sides.left || rect.left >= box.sides.right);
    if (isAside && followsColumn(element)) return false;
    if (isAside && (isDisplaced() || isSlidAside(element, up))) return true;
    // Scrolling brings the element to wherever its holder is.
    if (box.scrolls && up !== element) [rect, inner] = [up.getBoundingClientRect(), []];
    inner.push(box);
    position = box.position;
  }
  if (position === 'fixed') {
    return rect.right <= 0 || rect.bottom <= 0 || rect.left >= innerWidth || rect.top >= innerHeight;
  }
  // To ask how far the page is scrolled is slow.
  if (rect.bottom <= 0 && rect.bottom + scrollY <= 0) return true;
  return rect.right <= 0 && rect.right + scrollX <= 0 && getComputedStyle(document.body ?? element).direction !== 'rtl';
}

/**
 * Laid out and not made invisible, though perhaps empty.
 * @param {Element} element
 */
export function isRendered(element) {
  return element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
export function isShown(element) {
  const box = boxOf(element);
  box.shown ??= judgeShown(element, box);
  return box.shown;
}

/**
 * @param {Element} element
 * @param {Box} box
 */
function judgeShown(element, box) {
  if (box.display === 'contents') {
    const parent = parentOf(element);
    if (getComputedStyle(element).visibility !== 'visible' || !parent) return false;
    return showsContent(element) && (boxOf(parent).display === 'contents' || isRendered(parent));
  }
  if (!isRendered(element)) return false;
  const rect = element.getBoundingClientRect();
  if (rect.width > 0 && rect.height > 0) return !isTuckedAway(element, rect);
  return showsContent(element);
}

/**
 * An element with no area of its own still shows what overflows it.
 * @param {Element} element
 */
function showsContent(element) {
  return childrenOf(element).some((child) => {
    if (child instanceof Element) return isShown(child);
    if (!(child instanceof Text) || !child.data.trim()) return false;
    const range = document.createRange();
    range.selectNode(child);
    const rect = range.getBoundingClientRect();
    return rect.width > 0 && rect.height > 0 && !isTuckedAway(element, rect);
  });
}

/**
 * Scrolls to an element that is transparent and out of view, since many pages fade their parts in only then.
 * @param {Element} element
 */
export function scrollToFadeIn(element) {
  const { top, height } = element.getBoundingClientRect();
  const isTransparent = element.checkVisibility({ checkVisibilityCSS: true }) && !isRendered(element);
  if (isTransparent && height > 0 && top > innerHeight * 0.75)
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
}

/** What a person scrolls: the window or, where that stands still, the largest part of it that moves. */
export function mainScroller() {
  const page = document.scrollingElement ?? document.documentElement;
  if (page.scrollHeight > page.clientHeight + 1) return page;
  const area = (/** @type {Element} */ part) => part.clientWidth * part.clientHeight;
  const parts = allElements().filter(
    (part) => boxOf(part).scrolls && part.scrollHeight > part.clientHeight && isShown(part),
  );
  return parts.sort((a, b) => area(b) - area(a))[0] ?? page;
}

/**
 * @param {string} colour As a computed style gives it.
 * @returns {number} From 0 for none to 1 for opaque.
 */
export function alphaOf(colour) {
  const alpha = /(?:^rgba\(.*,|\/)\s*([\d.e-]+)\)$/.exec(colour)?.[1];
  return alpha === undefined ? 1 : Number(alpha);
}
