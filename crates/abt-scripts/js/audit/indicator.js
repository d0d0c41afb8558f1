// Whether the focus shows on an element.
import { isFrame, parentOf } from '../dom/tree.js';
import { areDistinct, rgba } from './colours.js';
import { elementOf } from './ids.js';
import { hasArea, inflate } from './rects.js';
import {
  childrenAcrossFrames,
  focusedAcrossFrames,
  frameOf,
  inclusiveAncestors,
  isWithinAcrossFrames,
  styleOf,
} from './tree.js';
import { isRendered, isVisible, rectOf, toViewport, visiblePart } from './visibility.js';

/** @import { Api, FocusIndicator, Rect } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const TEXT_FIELDS =
  'textarea, input:is(:not([type]), [type=text], [type=search], [type=email], [type=url], [type=tel], [type=password], [type=number])';

/** @type {Map<AnyElement, ReturnType<typeof indicatorStyleOf>>} */
const unfocusedStyles = new Map();

/** @param {AnyElement[]} elements */
export function recordUnfocusedStyles(elements) {
  for (const element of elements) unfocusedStyles.set(element, indicatorStyleOf(element));
}

/**
 * Whether the styles alone prove that the focus shows. Where they do not, screenshots decide.
 * @param {AnyElement} element
 * @returns {FocusIndicator}
 */
export function indicatorOf(element) {
  const rect = rectOf(element);
  const part = visiblePart(rect, parentOf(element) ?? frameOf(element));
  if (element.localName === 'area') return 'shown';
  if (focusedAcrossFrames() !== element || !isVisible(element) || (hasArea(rect) && !hasArea(part))) return 'invisible';
  // Browsers draw nothing around a frame.
  if (isFrame(element)) return 'shown';
  if (!hasArea(part) || !isOnTop(element, part)) return 'unsure';
  const style = styleOf(element);
  const takesText = (element.matches(TEXT_FIELDS) && !element.readOnly) || element.isContentEditable;
  if (takesText && rgba(style.caretColor)[3] > 0) return 'shown';
  const ring = inflate(rect, parseFloat(style.outlineOffset) + 1);
  const visible = visiblePart(ring, parentOf(element));
  const hasRoom =
    (visible.top === ring.top && visible.bottom === ring.bottom) ||
    (visible.left === ring.left && visible.right === ring.right);
  const [now, before] = [indicatorStyleOf(element), unfocusedStyles.get(element)];
  const hasText = childrenAcrossFrames(element).some(
    (child) => child.nodeType === Node.TEXT_NODE && child.textContent?.trim(),
  );
  if (before && hasText && parseFloat(style.fontSize) > 4 && parseFloat(style.textIndent) >= 0) {
    if (areDistinct(now.colour, before.colour) || (now.lines !== before.lines && now.colour[3] === 255)) return 'shown';
    if (style.backgroundImage === 'none' && areDistinct(now.background, before.background)) return 'shown';
  }
  const isNew = now.outline !== before?.outline && parseFloat(style.outlineWidth) > 0;
  const stands =
    style.outlineStyle === 'auto' || (style.outlineStyle !== 'none' && standsOut(style.outlineColor, element));
  return hasRoom && isNew && stands ? 'shown' : 'unsure';
}

/** @param {AnyElement} element */
function indicatorStyleOf(element) {
  const { outline, textDecorationLine: lines, color, backgroundColor } = styleOf(element);
  return { outline, lines, colour: rgba(color), background: rgba(backgroundColor) };
}

/**
 * @param {AnyElement} element
 * @param {Rect} part
 */
function isOnTop(element, part) {
  const origin = toViewport({ left: 0, top: 0, right: 0, bottom: 0 }, element);
  const root = /** @type {Document} */ (element.getRootNode());
  const [x, y] = [(part.left + part.right) / 2 - origin.left, (part.top + part.bottom) / 2 - origin.top];
  return isWithinAcrossFrames(/** @type {AnyElement | null} */ (root.elementFromPoint(x, y)), element);
}

/**
 * @param {string} colour
 * @param {AnyElement} element
 */
function standsOut(colour, element) {
  const behind = inclusiveAncestors(parentOf(element))
    .map(styleOf)
    .find((style) => style.backgroundImage !== 'none' || rgba(style.backgroundColor)[3] > 0);
  return (
    (behind?.backgroundImage ?? 'none') === 'none' &&
    areDistinct(rgba(colour), rgba(behind?.backgroundColor ?? 'white'))
  );
}

/** @type {Api['indicatorRect']} */
export function indicatorRect({ id }) {
  const element = elementOf(id);
  // A styled checkbox is invisible itself, and shows the focus on its label.
  const standIns = element.matches('input, select') ? [...(element.labels ?? []), parentOf(element)] : [];
  const candidates = /** @type {(AnyElement | null)[]} */ ([element, ...standIns]);
  const shown = candidates.find((each) => each && each.localName !== 'body' && isRendered(each) && isVisible(each));
  shown?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  return shown ? inflate(rectOf(shown), 60) : null;
}
