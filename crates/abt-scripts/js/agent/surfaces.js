// Where a person operates a control that the page keeps out of sight, or has built from several parts.
import { plain } from '../dom/text.js';
import { blocksIn, closest, elementsIn, parentOf } from '../dom/tree.js';
import { distance, isBoxed, isClickable, rectOf } from './looks.js';
import { CHOOSERS } from './roles.js';
import { elementsMatching, isShown, isTuckedAway, labelsFor } from './visible.js';

const TEXT_FIELDS =
  'input:not([type=hidden], [type=checkbox], [type=radio], [type=file]), textarea, [contenteditable]:not([contenteditable=false])';
const TALLEST_FACE = 200;

/**
 * The widget beside or around a hidden `<select>`. One with no roles gives itself away by holding the options' texts.
 * @param {HTMLSelectElement} list
 */
function drawnFor(list) {
  const labels = [...list.options]
    .slice(0, 50)
    .map(({ label }) => plain(label))
    .filter(Boolean);
  const isWidget = (/** @type {Element | null} */ widget) => {
    if (!widget || widget.matches('select, label, form, body') || !isShown(widget)) return false;
    const parts = [widget, ...elementsIn(widget)].filter((part) => !list.contains(part));
    if (parts.some((part) => part.matches('select') || labelsFor(list).includes(part))) return false;
    if (parts.some((part) => part.matches(CHOOSERS) && isShown(part))) return true;
    const holdsOption = parts.some((part) => !part.firstElementChild && labels.includes(plain(part.textContent)));
    return holdsOption && parts.some((part) => isShown(part) && (isClickable(part) || part.matches(TEXT_FIELDS)));
  };
  const { width, height } = list.getBoundingClientRect();
  // A transparent one that lies over its picture takes the clicks itself.
  if (
    width > 10 &&
    height > 10 &&
    getComputedStyle(list).pointerEvents !== 'none' &&
    list.checkVisibility({ checkVisibilityCSS: true }) &&
    !isTuckedAway(list, list.getBoundingClientRect())
  )
    return null;
  const [parent, next] = [parentOf(list), list.nextElementSibling];
  const wrappers = [parent && parentOf(parent), parent];
  const wrapper =
    wrappers.find((up) => up?.matches(CHOOSERS)) ??
    (parent && (isClickable(parent) || isBoxed(parent)) ? parent : null);
  return [wrapper, next].find(isWidget) ?? null;
}

/**
 * The editor that draws what is typed into a field with no size, as code editors do.
 * @param {Element} field
 */
export function editorOf(field) {
  const isProxy =
    field.localName === 'textarea'
      ? !isShown(field) || field.clientWidth <= 2
      : !!Reflect.get(field, 'editContext') && !field.textContent;
  if (
    !isProxy ||
    field.matches('[tabindex="-1"], [aria-hidden=true]') ||
    !field.checkVisibility({ checkVisibilityCSS: true })
  )
    return null;
  const { left, top } = field.getBoundingClientRect();
  let isPlaced = getComputedStyle(field).position === 'absolute';
  for (let up = parentOf(field), level = 0; up && level < 3; up = parentOf(up), level++) {
    const [rect, { position }] = [rectOf(up), getComputedStyle(up)];
    const holds = rect.width >= 60 && rect.height >= 16 && distance(rect, new DOMRect(left, top)) < 30;
    if (holds && isShown(up))
      return position !== 'static' && (isPlaced || level > 0) && !up.matches('form, body') ? up : null;
    isPlaced ||= position === 'absolute';
  }
  return null;
}

export function codeEditors() {
  return elementsMatching('textarea, [role=textbox]').flatMap((field) => editorOf(field) ?? []);
}

/**
 * What the page draws in place of a list, a slider or an editor's field that it keeps out of sight.
 * @param {Element} element
 */
export function standInFor(element) {
  if (element instanceof HTMLSelectElement)
    return isShown(element) && element.clientWidth > 1 ? null : drawnFor(element);
  if (!element.matches('input[role=combobox], input[type=range]')) return editorOf(element);
  const parent = parentOf(element);
  if (isShown(element) || !parent || !element.checkVisibility({ checkVisibilityCSS: true })) return null;
  return [parent, element.matches('[type=range]') && parentOf(parent)].find((up) => up && isShown(up)) || null;
}

/**
 * What a slider's handle moves along.
 * @param {Element} handle
 */
export function trackOf(handle) {
  const side = handle.ariaOrientation === 'vertical' ? 'height' : 'width';
  // Some move the handle with a box of the track's own length.
  const isTrack = (/** @type {Element} */ up) =>
    rectOf(up)[side] > 3 * rectOf(handle)[side] && getComputedStyle(up).transform === 'none';
  return rectOf(handle)[side] > 100 ? handle : closest(handle, isTrack);
}

/**
 * The box that a person takes for the field: itself, or the frame that the page draws around it and its value.
 * @param {Element} control
 */
export function faceOf(control) {
  const field = standInFor(control) ?? control;
  if (control.matches('[role=slider], [type=range]') && !(field === control && control.matches('input')))
    return trackOf(field) ?? field;
  const own = rectOf(field);
  if (!control.matches(TEXT_FIELDS) || editorOf(control) || (isBoxed(field) && own.width > 40)) return field;
  const isOther = (/** @type {Element} */ part) =>
    part !== control && part.matches(`${TEXT_FIELDS}, select`) && isShown(part);
  let fitting = field;
  for (let up = parentOf(field), level = 0; up && level < 5; up = parentOf(up), level++) {
    const { height } = rectOf(up);
    if (
      height > Math.max(own.height + 40, TALLEST_FACE) ||
      up.matches('form, td, li:has(> label), body') ||
      elementsIn(up).some(isOther)
    )
      break;
    // Some draw the frame as an element of its own.
    const isFrame = (/** @type {Element} */ part) =>
      part.matches('fieldset') && Math.abs(rectOf(part).height - height) < 10;
    if (isBoxed(up) || blocksIn(up).some(isFrame)) return up;
    if (height <= own.height + 16 && !up.querySelector('label')) fitting = up;
  }
  return fitting;
}

/**
 * The places where a person operates an element. A styled checkbox is often transparent, or
 * hidden behind its label.
 * @param {Element} element
 * @returns {Element[]}
 */
export function surfacesOf(element) {
  const standIn = standInFor(element);
  if (standIn) return [standIn];
  if (element.localName === 'area') {
    const map = element.closest('map');
    return [...document.images].filter(
      (image) => [`#${map?.name}`, `#${map?.id}`].includes(image.useMap) && isShown(image),
    );
  }
  const surfaces = isShown(element) ? [element] : [];
  const restyled =
    element instanceof HTMLSelectElement ||
    (element instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(element.type));
  if (!restyled) return surfaces;
  const parent = parentOf(element);
  if (!surfaces.length && parent && isShown(parent) && element.checkVisibility({ checkVisibilityCSS: true })) {
    const rect = element.getBoundingClientRect();
    if (rect.width > 1 && rect.height > 1 && !isTuckedAway(element, rect)) surfaces.push(element);
  }
  if (element instanceof HTMLInputElement) surfaces.push(...labelsFor(element).filter(isShown));
  return surfaces;
}
