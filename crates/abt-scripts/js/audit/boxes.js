// Where things are on the screen, and whether they can be seen.
import { childrenOf, frameOf, lineage, parentOf, styleOf } from './tree.js';

/** @import { Any } from './tree.js' */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box In the top window's pixels. */
/** @typedef {{ element: Any, box: Box, scrollsX: boolean, scrollsY: boolean }} Clip An open side is infinite. */

/**
 * @param {Box} rect As the node's own document measures it.
 * @param {Node} node
 * @returns {Box}
 */
export function onScreen(rect, node) {
  const frame = frameOf(node);
  const origin = frame ? innerBox(frame) : { left: 0, top: 0 };
  return shifted(rect, origin.left, origin.top);
}

/** @param {Any} element */
export function boxOf(element) {
  return onScreen(element.getBoundingClientRect(), element);
}

/**
 * Inside its borders and scroll bars.
 * @param {Any} element
 * @returns {Box}
 */
export function innerBox(element) {
  const outer = boxOf(element);
  const zoom = element.offsetWidth ? (outer.right - outer.left) / element.offsetWidth : 1;
  const [left, top] = [outer.left + element.clientLeft * zoom, outer.top + element.clientTop * zoom];
  return { left, top, right: left + element.clientWidth * zoom, bottom: top + element.clientHeight * zoom };
}

/** @returns {Box} */
export function windowBox() {
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  return { left: 0, top: 0, right: Math.min(clientWidth, innerWidth), bottom: Math.min(clientHeight, innerHeight) };
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
export function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/**
 * @param {Box} box
 * @param {number} by
 * @returns {Box}
 */
export function grown(box, by) {
  return { left: box.left - by, top: box.top - by, right: box.right + by, bottom: box.bottom + by };
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 * @returns {Box}
 */
export function shifted(box, x, y) {
  return { left: box.left + x, top: box.top + y, right: box.right + x, bottom: box.bottom + y };
}

/**
 * More than a pixel each way.
 * @param {Box} box
 */
export function hasArea(box) {
  return box.right - box.left > 1.5 && box.bottom - box.top > 1.5;
}

/**
 * The overflow of the root, or else that of the body, belongs to the window.
 * @param {Any} element
 */
export function isPage(element) {
  const { body, documentElement } = element.ownerDocument;
  return element === documentElement || (element === body && styleOf(documentElement).overflow === 'visible');
}

/**
 * Whatever cuts off the content of an element, the element itself included.
 * @param {Any} start
 */
export function clipsOf(start) {
  /** @type {Clip[]} */
  const clips = [];
  let position = 'static';
  for (const element of lineage(start)) {
    const style = styleOf(element);
    if (element !== start && element.contentDocument) {
      const scrolls = element.getAttribute('scrolling') !== 'no';
      clips.push({ element, box: innerBox(element), scrollsX: scrolls, scrollsY: scrolls });
      position = style.position;
      continue;
    }
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && style.transform === 'none') continue;
    position = element.matches(':modal, :popover-open') ? 'fixed' : style.position;
    if (
      style.overflow === 'visible' ||
      /^(inline|contents|table-row)/.test(style.display.replace('inline-', '')) ||
      isPage(element)
    )
      continue;
    const box = innerBox(element);
    if (style.overflowX === 'visible') Object.assign(box, { left: -Infinity, right: Infinity });
    if (style.overflowY === 'visible') Object.assign(box, { top: -Infinity, bottom: Infinity });
    clips.push({
      element,
      box,
      scrollsX: /auto|scroll/.test(style.overflowX),
      scrollsY: /auto|scroll/.test(style.overflowY),
    });
  }
  return clips;
}

/**
 * The part of a box inside an element that is in the window now.
 * @param {Box} box
 * @param {Any | null} holder
 */
export function seenPart(box, holder) {
  return (holder ? clipsOf(holder) : []).reduce((part, clip) => overlap(part, clip.box), overlap(box, windowBox()));
}

/**
 * Laid out, and neither transparent nor masked away as text for screen readers is.
 * @param {Any} element
 * @returns {boolean}
 */
export function isDrawn(element) {
  const [parent, frame] = [parentOf(element), frameOf(element)];
  if (styleOf(element).display === 'contents') return !!parent && isDrawn(parent);
  if (!element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true })) return false;
  const masked = lineage(element).some((each) => {
    const style = styleOf(each);
    const clipped =
      /absolute|fixed/.test(style.position) && /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue('clip'));
    return clipped || /^inset\((50|100)%\)$/.test(style.clipPath);
  });
  return !masked && (!frame || isDrawn(frame));
}

/**
 * Whether a box inside an element can be seen, if need be after scrolling.
 * @param {Box} box
 * @param {Any} holder
 */
export function canBeSeen(box, holder) {
  for (const clip of clipsOf(holder)) {
    if (clip.scrollsX) box = { ...box, left: clip.box.left, right: clip.box.left + box.right - box.left };
    if (clip.scrollsY) box = { ...box, top: clip.box.top, bottom: clip.box.top + box.bottom - box.top };
    box = overlap(box, clip.box);
    if (!hasArea(box)) return false;
  }
  const page = document.scrollingElement ?? document.documentElement;
  const left = (styleOf(page).direction === 'rtl' ? page.clientWidth - page.scrollWidth : 0) - scrollX;
  const whole = {
    left,
    top: -scrollY,
    right: left + page.scrollWidth,
    bottom: Math.max(page.scrollHeight, innerHeight) - scrollY,
  };
  const isFixed = lineage(holder).some((each) => styleOf(each).position === 'fixed');
  return hasArea(overlap(box, isFixed ? windowBox() : whole));
}

/**
 * An element with no area of its own still shows what overflows it.
 * @param {Any} element
 * @returns {boolean}
 */
export function isShown(element) {
  if (!isDrawn(element)) return false;
  if (hasArea(boxOf(element))) return canBeSeen(boxOf(element), element);
  return childrenOf(element).some(
    (child) => child.nodeType === Node.ELEMENT_NODE && isShown(/** @type {Any} */ (child)),
  );
}

/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;
/** @type {Map<string, number[]>} */
const colours = new Map();

/**
 * Red, green, blue and alpha from 0 to 255, however the style sheet wrote the colour.
 * @param {string} colour
 */
export function rgba(colour) {
  palette ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (palette && !colours.has(colour)) {
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = colour;
    palette.fillRect(0, 0, 1, 1);
    colours.set(colour, [...palette.getImageData(0, 0, 1, 1).data]);
  }
  return colours.get(colour) ?? [0, 0, 0, 255];
}
