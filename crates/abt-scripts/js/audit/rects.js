// The geometry of rectangles.

/** @import { Rect } from './messages.js' */

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function intersection(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function union(a, b) {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
}

/**
 * @param {Rect} rect
 * @param {number} by
 * @returns {Rect}
 */
export function inflate(rect, by) {
  return { left: rect.left - by, top: rect.top - by, right: rect.right + by, bottom: rect.bottom + by };
}

/**
 * @param {Rect} rect
 * @param {number} x
 * @param {number} y
 * @returns {Rect}
 */
export function translate(rect, x, y) {
  return { left: rect.left + x, top: rect.top + y, right: rect.right + x, bottom: rect.bottom + y };
}

/**
 * More than a pixel each way.
 * @param {Rect} rect
 */
export function hasArea(rect) {
  return rect.right - rect.left > 1.5 && rect.bottom - rect.top > 1.5;
}

/**
 * @param {Rect} rect
 * @param {Rect} outer
 */
export function isInside(rect, outer) {
  return rect.left >= outer.left && rect.right <= outer.right && rect.top >= outer.top && rect.bottom <= outer.bottom;
}
