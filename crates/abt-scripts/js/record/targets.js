// Which control a person means by pointing at a place, or by having the focus there.
import { CHOOSERS, OPTIONS, PRESSABLE, TOGGLES } from '../agent/roles.js';
import { agent } from './agent.js';

const { closest, elementsIn, faceOf, isField, isPresent, isToggle, isWithin, parentOf, rectOf } = agent;

const MOST_LEVELS = 9;
export const SLIDERS = '[role=slider], input[type=range]';

/**
 * The fields in each of the blocks around an element, from the inside out.
 * @param {Element} element
 * @param {number} levels
 */
function* fieldsAround(element, levels) {
  for (let up = /** @type {Element | null} */ (element); up && levels-- > 0; up = parentOf(up)) {
    const parts = elementsIn(up, [up]);
    if (parts.length > 2000) return;
    yield parts.filter((part) => isField(part) && isPresent(part, 'any'));
  }
}

/**
 * The fields whose face the element is part of. A hidden list comes before the parts that are drawn for it.
 * @param {Element} element
 */
export function fieldsAt(element) {
  const near = [...fieldsAround(element, MOST_LEVELS)].at(-1) ?? [];
  const own = near.filter((field) => !isToggle(field) && !agent.isFileField(field) && isWithin(element, faceOf(field)));
  const rankOf = (/** @type {Element} */ field) =>
    ['select', '[role=group]', 'input', `:is(${CHOOSERS}):not([role=listbox])`, '*'].findIndex((kind) =>
      field.matches(kind),
    );
  const group = own.find((field) => agent.segmentsOf(field).length);
  return group ? [group] : own.sort((a, b) => rankOf(a) - rankOf(b));
}

/**
 * The field that a small button belongs to, as a calendar's does.
 * @param {Element} button
 */
export function fieldBeside(button) {
  const gapTo = (/** @type {Element} */ field) => agent.distance(rectOf(faceOf(field)), rectOf(button));
  for (const fields of fieldsAround(button, 4)) {
    const [nearest] = fields.filter((field) => !isToggle(field)).sort((a, b) => gapTo(a) - gapTo(b));
    if (nearest) return gapTo(nearest) < 100 ? nearest : null;
  }
  return null;
}

/**
 * What a click there operates. Null where nothing invites one.
 * @param {Element} hit
 */
export function pressableAt(hit) {
  const marked = closest(hit, (up) => up.matches(`label, ${PRESSABLE}`));
  if (marked instanceof HTMLLabelElement && marked.control) return marked.control;
  const clickable = agent.clickableAround(hit);
  // A tree's item holds the items below it, and its middle may be one of those.
  if (marked?.matches(OPTIONS) && marked.querySelector(OPTIONS)) return hit;
  if (marked && !marked.matches('label') && (!clickable || isWithin(marked, clickable) || !isWithin(clickable, marked)))
    return marked;
  return marked?.matches('a, button') ? marked : clickable;
}

/**
 * The only checkbox or switch in a small block around the element, which a script may switch for a click on it.
 * @param {Element} hit
 */
export function toggleNear(hit) {
  for (let up = /** @type {Element | null} */ (hit), level = 0; up && level < 3; up = parentOf(up), level++) {
    if (rectOf(up).height > 120) break;
    const toggles = elementsIn(up).filter((part) => part.matches(TOGGLES));
    if (toggles.length) return toggles.length === 1 && isPresent(toggles[0], 'set') ? toggles[0] : null;
  }
  return null;
}

/**
 * It shows a text or a picture of its own, and is not just the room between other things.
 * @param {Element} element
 */
export function showsSomething(element) {
  const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  return hasText || !!element.closest('img, svg, canvas, video');
}

/**
 * The sheet that a dialog or a menu lays over the page.
 * @param {Element} element
 */
export function isVeil(element) {
  const { width, height } = rectOf(element);
  return agent.floats(element) && width > innerWidth * 0.9 && height > innerHeight * 0.9;
}
