// What a mouse can operate or scroll, and the keyboard cannot get to.
import { isFrame, parentOf } from '../dom/tree.js';
import { elementOf } from './ids.js';
import { finding } from './names.js';
import { openModal } from './state.js';
import {
  allElements,
  childrenAcrossFrames,
  closestAcrossFrames,
  documents,
  inclusiveAncestors,
  styleOf,
} from './tree.js';
import { isRendered, isVisible, rectOf } from './visibility.js';

/** @import { Api, Finding } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const NATIVE =
  'a[href], button, input:not([type=hidden]), select, textarea, details > summary, audio[controls], video[controls], [contenteditable]:not([contenteditable=false])';
const CUSTOM = [
  'button',
  'link',
  'checkbox',
  'switch',
  'radio',
  'tab',
  'option',
  'slider',
  'combobox',
  'textbox',
  'treeitem',
]
  .map((role) => `[role=${role}]`)
  .concat('[role^=menuitem]')
  .join();
const COMPOSITES = ['tablist', 'menu', 'menubar', 'listbox', 'radiogroup', 'tree', 'treegrid', 'grid', 'toolbar']
  .map((role) => `[role=${role}]`)
  .join();
const POINTER_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];

/** @type {Map<EventTarget, string[]> | null} The event types of each target. Null unless Chromium's DevTools has told. */
let listeners = null;

/** @type {Set<AnyElement>} */
let initiallyVisible = new Set();

export function recordInitiallyVisible() {
  initiallyVisible = new Set(allElements().filter((element) => element.checkVisibility({ checkVisibilityCSS: true })));
}

/**
 * It appeared during the traversal, as a field's suggestions do, perhaps after Tab had passed its place.
 * @param {AnyElement} element
 */
export function appearedLater(element) {
  return !initiallyVisible.has(element);
}

/** @type {Api['recordListeners']} */
export function recordListeners({ getEventListeners }) {
  const targets = [window, ...documents(), ...allElements()];
  listeners = new Map(targets.map((target) => [target, Object.keys(getEventListeners(target))]));
}

/**
 * @param {EventTarget} target
 * @param {string[]} events
 */
function listensTo(target, events) {
  return events.some((event) => listeners?.get(target)?.includes(event) || Reflect.get(target, `on${event}`));
}

/**
 * Whether the element or an ancestor listens for one of these events. True where the browser does not tell.
 * @param {AnyElement} element
 * @param {string[]} events
 */
export function mayHaveListener(element, events) {
  return (
    !listeners ||
    [...inclusiveAncestors(element), element.ownerDocument, window].some((target) => listensTo(target, events))
  );
}

/** @param {AnyElement} element */
function isDisabled(element) {
  return element.matches(':disabled') || !!closestAcrossFrames(element, '[inert], [aria-disabled=true]');
}

/**
 * By its markup, whatever frame it is in.
 * @param {AnyElement} element
 */
function isTabbable(element) {
  const takesFocus = element.hasAttribute('tabindex') ? element.tabIndex >= 0 : element.matches(NATIVE);
  return takesFocus && !isDisabled(element) && element.checkVisibility({ checkVisibilityCSS: true });
}

export function tabbables() {
  return allElements(document.body ?? undefined).filter(isTabbable);
}

/**
 * The element that represents its radio group or composite widget, within which the arrow keys move the focus.
 * @param {AnyElement} element
 * @returns {AnyElement | null}
 */
export function groupOf(element) {
  if (!element.matches('input[type=radio][name]')) return closestAcrossFrames(element, COMPOSITES);
  const radios = /** @type {AnyElement[]} */ ([
    .../** @type {Document} */ (element.getRootNode()).querySelectorAll('input[type=radio]'),
  ]);
  return radios.find((radio) => radio.name === element.name && radio.form === element.form) ?? null;
}

/**
 * @param {AnyElement} element
 * @returns {boolean}
 */
function isClickable(element) {
  if (element.matches(`${NATIVE}, ${CUSTOM}`)) return true;
  if (element.matches('html, body, iframe, frame, option, optgroup')) return false;
  const label = /** @type {HTMLLabelElement} */ (/** @type {Element} */ (element));
  if (element.localName === 'label' && label.control) {
    // The label of a hidden checkbox is all that there is to click.
    const control = /** @type {AnyElement} */ (label.control);
    return (
      control.matches('[type=checkbox], [type=radio], [type=file]') &&
      !control.checkVisibility({ checkVisibilityCSS: true }) &&
      !isDisabled(control)
    );
  }
  const parent = parentOf(element);
  const hasPointerCursor = styleOf(element).cursor === 'pointer' && (!parent || styleOf(parent).cursor !== 'pointer');
  if (hasPointerCursor) return mayHaveListener(element, POINTER_EVENTS);
  // A large area that listens is a backdrop, or delegates for its descendants.
  const { left, top, right, bottom } = rectOf(element);
  return listensTo(element, ['click']) && (right - left) * (bottom - top) < (innerWidth * innerHeight) / 8;
}

/**
 * Overflows by more than its padding, and has visible content.
 * @param {AnyElement} element
 */
function scrolls(element) {
  if (element.matches('html, body, select, textarea, input')) return false;
  const style = styleOf(element);
  const beyond = (/** @type {number} */ distance, /** @type {string[]} */ ...paddings) =>
    distance > Math.max(1, ...paddings.map(parseFloat));
  const sideways =
    /auto|scroll/.test(style.overflowX) &&
    beyond(element.scrollWidth - element.clientWidth, style.paddingLeft, style.paddingRight);
  const down =
    /auto|scroll/.test(style.overflowY) &&
    beyond(element.scrollHeight - element.clientHeight, style.paddingTop, style.paddingBottom);
  /** @param {AnyElement} each */
  const shows = (each) =>
    isRendered(each) &&
    (each.matches('img, svg, canvas, video, iframe') ||
      childrenAcrossFrames(each).some((child) => child.nodeType === Node.TEXT_NODE && child.textContent?.trim()));
  return (sideways || down) && allElements(element).some(shows);
}

/** @type {Api['unreachableControls']} */
export function unreachableControls({ ids }) {
  const stops = ids.map(elementOf);
  const reached = new Set(stops.map((stop) => groupOf(stop) ?? stop).concat(stops));
  const holdsStop = new Set(stops.flatMap(inclusiveAncestors));
  const addresses = new Set(stops.map((stop) => stop.href).filter((href) => href && !/#$|^javascript:/.test(href)));
  const controlledIds = new Set(
    stops.flatMap((stop) => `${stop.getAttribute('aria-controls')} ${stop.getAttribute('aria-owns')}`.split(' ')),
  );

  /** @param {AnyElement} element */
  const hasKeyboardEquivalent = (element) => {
    const [group, parent] = [groupOf(element), parentOf(element)];
    if (holdsStop.has(element) || addresses.has(element.href) || (element.accessKey && element.matches(NATIVE)))
      return true;
    if (group && (reached.has(group) || holdsStop.has(group) || controlledIds.has(group.id))) return true;
    const ancestors = inclusiveAncestors(parent);
    const label = /** @type {HTMLLabelElement | undefined} */ (
      /** @type {Element | undefined} */ (ancestors.find((each) => each.localName === 'label'))
    );
    if (label?.control) return element !== label.control && !element.matches(NATIVE);
    // A picture or a word inside a control is a part of it.
    if (!element.matches(NATIVE) && ancestors.some((each) => each.matches(`${NATIVE}, ${CUSTOM}`))) return true;
    // The arrows of a spinner or a drop-down list do what keys do in its field.
    const fields = '[role=combobox], [role=spinbutton], [type=number], [type=search]';
    return ancestors
      .slice(0, 2)
      .some(
        (each) =>
          !each.matches('body, form, main') &&
          stops.some(
            (stop) => stop.matches(fields) && each.contains(stop) && rectOf(each).bottom - rectOf(each).top < 80,
          ),
      );
  };

  /** @type {Finding[]} */
  const findings = [];
  /** @type {Set<AnyElement>} */
  const explained = new Set();
  /** @type {(rule: string, element: AnyElement, message: string) => void} */
  const report = (rule, element, message) => {
    findings.push(finding(rule, element, message));
    allElements(element).forEach((each) => explained.add(each));
  };
  for (const element of allElements(openModal() ?? undefined)) {
    if (explained.has(element) || appearedLater(element)) continue;
    if (isFrame(element) && element.tabIndex < 0 && element.hasAttribute('tabindex')) {
      const hasControls =
        !element.contentDocument || allElements(element).some((each) => isTabbable(each) && isVisible(each));
      if (hasControls && !isDisabled(element) && isVisible(element)) {
        report('out of reach', element, 'Its negative tabindex keeps the keyboard from all that is in it.');
      }
      allElements(element).forEach((each) => explained.add(each));
    } else if (
      scrolls(element) &&
      isVisible(element) &&
      !isDisabled(element) &&
      !allElements(element).some(isTabbable) &&
      !isAriaControlled(element, controlledIds)
    ) {
      findings.push(
        finding(
          'out of reach',
          element,
          'It scrolls, but not every browser lets the keyboard get to it. It needs tabindex="0".',
        ),
      );
    } else if (isClickable(element) && !isDisabled(element) && isVisible(element) && !hasKeyboardEquivalent(element)) {
      const holdsControls =
        !element.matches(`${NATIVE}, ${CUSTOM}`) &&
        allElements(element)
          .slice(1)
          .some((each) => each.matches(`${NATIVE}, ${CUSTOM}`) && isVisible(each));
      if (!holdsControls) report('out of reach', element, 'It can be clicked, but Tab never comes to it.');
    }
  }
  return findings;
}

/**
 * A list that a field's arrow keys move through.
 * @param {AnyElement} element
 * @param {Set<string>} controlledIds
 */
function isAriaControlled(element, controlledIds) {
  return allElements(element).some((each) => each.matches(COMPOSITES) && controlledIds.has(each.id));
}
