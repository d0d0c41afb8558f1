// What an element is by its looks, whatever the markup says.
import { closest, parentOf } from '../dom/tree.js';
import { PRESSABLE } from './roles.js';
import { alphaOf, boxOf } from './visible.js';

/** Placeholders are paler than this, as a share of the way from the background to full contrast. */
const PALE = 0.55;

/** @param {Element | Text} node */
export function rectOf(node) {
  if (node instanceof Element && boxOf(node).display !== 'contents') return node.getBoundingClientRect();
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/**
 * The space between two rectangles, which is 0 where they touch or overlap.
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
export function distance(a, b) {
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom, 0);
}

/**
 * @param {DOMRect} inner
 * @param {DOMRect} outer
 */
export function hasMiddleIn(inner, outer) {
  const [x, y] = [inner.left + inner.width / 2, inner.top + inner.height / 2];
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
export function shareLine(a, b) {
  return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
}

/** @param {Element | null} element */
function backgroundOf(element) {
  const painted = closest(element, (up) => alphaOf(getComputedStyle(up).backgroundColor) > 0);
  return painted ? getComputedStyle(painted).backgroundColor : 'rgb(255, 255, 255)';
}

/**
 * It is set off from what is around it by a line, a shadow or a colour.
 * @param {Element} element
 */
export function isBoxed(element) {
  const style = getComputedStyle(element);
  if (parseFloat(style.borderBottomWidth) > 0 && alphaOf(style.borderBottomColor) > 0) return true;
  if (style.boxShadow !== 'none') return true;
  return alphaOf(style.backgroundColor) > 0 && style.backgroundColor !== backgroundOf(parentOf(element));
}

/**
 * The outermost element of something that invites a click.
 * @param {Element} element
 */
export function isClickable(element) {
  if (element.matches(`${PRESSABLE}, [onclick], [tabindex]:not([tabindex^="-"])`)) return true;
  const points = (/** @type {Element | null} */ part) => !!part && getComputedStyle(part).cursor === 'pointer';
  return points(element) && !points(parentOf(element));
}

/**
 * What a click on this text or picture would operate. A panel that can take the focus is no button.
 * @param {Element} element
 */
export function clickableAround(element) {
  const clickable = closest(element, isClickable);
  return clickable && rectOf(clickable).height <= 120 ? clickable : null;
}

/** @param {Element} element */
export function floats(element) {
  return /fixed|absolute/.test(boxOf(element).position);
}

/** @param {string} colour */
function lightnessOf(colour) {
  const [red, green, blue] = /^rgb/.test(colour) ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [NaN, NaN, NaN];
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}

/**
 * Its text is grey, as a placeholder's is.
 * @param {Element} element
 */
export function isPale(element) {
  const { color, opacity } = getComputedStyle(element);
  const [red, green, blue] = (color.match(/[\d.]+/g) ?? []).map(Number);
  const ground = lightnessOf(backgroundOf(element));
  const share =
    (Math.abs(lightnessOf(color) - ground) / Math.max(ground, 1 - ground)) *
    alphaOf(color) *
    Number(opacity) *
    Number(getComputedStyle(parentOf(element) ?? element).opacity);
  return share < PALE && Math.max(red, green, blue) - Math.min(red, green, blue) < 40;
}

/**
 * Faded and deaf to the mouse, or showing the pointer that forbids.
 * @param {Element} element
 */
export function isGreyedOut(element) {
  const { cursor, pointerEvents } = getComputedStyle(element);
  if (/not-allowed|no-drop/.test(cursor)) return !element.matches(':read-only:is(input, textarea)');
  const isFaded = (/** @type {Element} */ up) =>
    Number(getComputedStyle(up).opacity) < 0.8 && up.checkVisibility({ checkOpacity: true });
  const saysSo = (/** @type {Element} */ up) => /(^|[\s_-])disabled(\s|$)/i.test(up.getAttribute('class') ?? '');
  const isDeaf = (/** @type {Element | null} */ up) => !!up && getComputedStyle(up).pointerEvents === 'none';
  // A floating label is deaf too, and may be pale.
  if (element.matches('label')) return false;
  const greyed = closest(element, (up) => !isDeaf(up) || isFaded(up) || saysSo(up));
  if (pointerEvents === 'none' && isDeaf(greyed)) return true;
  return !!closest(element, (up) => saysSo(up) && (isFaded(up) || isPale(up)));
}

/**
 * Made from one template, as the rows of a list are.
 * @param {Element} a
 * @param {Element} b
 */
export function areAlike(a, b) {
  if (a.localName !== b.localName) return false;
  const shared = [...a.classList].filter((name) => b.classList.contains(name)).length;
  return shared
    ? shared * 2 >= Math.min(a.classList.length, b.classList.length)
    : !a.classList.length && !b.classList.length;
}

/**
 * What sets a label apart from a value or a note beside it.
 * @param {Element} element
 */
export function letteringOf(element) {
  const { fontSize, fontWeight, color } = getComputedStyle(element);
  return `${fontSize} ${fontWeight} ${color}`;
}
