// What a mouse can operate or scroll, and the keyboard cannot get to.
import { boxOf, isDrawn, isShown } from './boxes.js';
import { finding } from './names.js';
import { openModal } from './state.js';
import { childrenOf, closest, documents, elementOf, everything, isFrame, lineage, parentOf, styleOf } from './tree.js';

/** @import { Any } from './tree.js' */
/** @import { Finding } from './names.js' */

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

/** @type {Map<EventTarget, string[]> | null} Only Chromium's DevTools can tell. */
let listeners = null;

/** @type {Set<Any>} */
let presentAtFirst = new Set();

export function notePresent() {
  presentAtFirst = new Set(everything().filter((element) => element.checkVisibility({ checkVisibilityCSS: true })));
}

/**
 * It came up while Tab went round, as a field's suggestions do, and may have come after Tab had passed.
 * @param {Any} element
 */
export function isLate(element) {
  return !presentAtFirst.has(element);
}

/** @param {(target: EventTarget) => Record<string, unknown>} getEventListeners */
export function noteListeners(getEventListeners) {
  const targets = [window, ...documents(), ...everything()];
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
 * Whether a script may see such an event of the element, on it or on its way up.
 * @param {Any} element
 * @param {string[]} events
 */
export function isHeard(element, events) {
  return !listeners || [...lineage(element), element.ownerDocument, window].some((target) => listensTo(target, events));
}

/** @param {Any} element */
function isOff(element) {
  return element.matches(':disabled') || !!closest(element, '[inert], [aria-disabled=true]');
}

/**
 * By its markup, whatever frame it is in.
 * @param {Any} element
 */
function isTabbable(element) {
  const takesFocus = element.hasAttribute('tabindex') ? element.tabIndex >= 0 : element.matches(NATIVE);
  return takesFocus && !isOff(element) && element.checkVisibility({ checkVisibilityCSS: true });
}

export function tabbables() {
  return everything(document.body ?? undefined).filter(isTabbable);
}

/**
 * Stands for a radio group or a composite widget, in which the arrow keys move.
 * @param {Any} element
 * @returns {Any | null}
 */
export function groupOf(element) {
  if (!element.matches('input[type=radio][name]')) return closest(element, COMPOSITES);
  const radios = /** @type {Any[]} */ ([
    .../** @type {Document} */ (element.getRootNode()).querySelectorAll('input[type=radio]'),
  ]);
  return radios.find((radio) => radio.name === element.name && radio.form === element.form) ?? null;
}

/**
 * @param {Any} element
 * @returns {boolean}
 */
function isClickable(element) {
  if (element.matches(`${NATIVE}, ${CUSTOM}`)) return true;
  if (element.matches('html, body, iframe, frame, option, optgroup')) return false;
  const label = /** @type {HTMLLabelElement} */ (/** @type {Element} */ (element));
  if (element.localName === 'label' && label.control) {
    // The label of a hidden checkbox is all that there is to click.
    const control = /** @type {Any} */ (label.control);
    return (
      control.matches('[type=checkbox], [type=radio], [type=file]') &&
      !control.checkVisibility({ checkVisibilityCSS: true }) &&
      !isOff(control)
    );
  }
  const parent = parentOf(element);
  const points = styleOf(element).cursor === 'pointer' && (!parent || styleOf(parent).cursor !== 'pointer');
  if (points) return isHeard(element, POINTER_EVENTS);
  // A large area that listens is a backdrop, or hears the clicks of what is inside it.
  const { left, top, right, bottom } = boxOf(element);
  return listensTo(element, ['click']) && (right - left) * (bottom - top) < (innerWidth * innerHeight) / 8;
}

/**
 * Scrolls by more than its padding, and has something to show for it.
 * @param {Any} element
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
  /** @param {Any} each */
  const shows = (each) =>
    isDrawn(each) &&
    (each.matches('img, svg, canvas, video, iframe') ||
      childrenOf(each).some((child) => child.nodeType === Node.TEXT_NODE && child.textContent?.trim()));
  return (sideways || down) && everything(element).some(shows);
}

/** @param {number[]} ids The stops that Tab came to. */
export function unreached(ids) {
  const stops = ids.map(elementOf);
  const reached = new Set(stops.map((stop) => groupOf(stop) ?? stop).concat(stops));
  const holdsStop = new Set(stops.flatMap(lineage));
  const addresses = new Set(stops.map((stop) => stop.href).filter((href) => href && !/#$|^javascript:/.test(href)));
  const steered = new Set(
    stops.flatMap((stop) => `${stop.getAttribute('aria-controls')} ${stop.getAttribute('aria-owns')}`.split(' ')),
  );

  /** @param {Any} element */
  const isServed = (element) => {
    const [group, parent] = [groupOf(element), parentOf(element)];
    if (holdsStop.has(element) || addresses.has(element.href) || (element.accessKey && element.matches(NATIVE)))
      return true;
    if (group && (reached.has(group) || holdsStop.has(group) || steered.has(group.id))) return true;
    const around = lineage(parent);
    const label = /** @type {HTMLLabelElement | undefined} */ (
      /** @type {Element | undefined} */ (around.find((each) => each.localName === 'label'))
    );
    if (label?.control) return element !== label.control && !element.matches(NATIVE);
    // A picture or a word inside a control is a part of it.
    if (!element.matches(NATIVE) && around.some((each) => each.matches(`${NATIVE}, ${CUSTOM}`))) return true;
    // The arrows of a spinner or a drop-down list do what keys do in its field.
    const fields = '[role=combobox], [role=spinbutton], [type=number], [type=search]';
    return around
      .slice(0, 2)
      .some(
        (each) =>
          !each.matches('body, form, main') &&
          stops.some(
            (stop) => stop.matches(fields) && each.contains(stop) && boxOf(each).bottom - boxOf(each).top < 80,
          ),
      );
  };

  /** @type {Finding[]} */
  const findings = [];
  /** @type {Set<Any>} */
  const explained = new Set();
  /** @type {(rule: string, element: Any, message: string) => void} */
  const report = (rule, element, message) => {
    findings.push(finding(rule, element, message));
    everything(element).forEach((each) => explained.add(each));
  };
  for (const element of everything(openModal() ?? undefined)) {
    if (explained.has(element) || isLate(element)) continue;
    if (isFrame(element) && element.tabIndex < 0 && element.hasAttribute('tabindex')) {
      const hasControls =
        !element.contentDocument || everything(element).some((each) => isTabbable(each) && isShown(each));
      if (hasControls && !isOff(element) && isShown(element)) {
        report('out of reach', element, 'Its negative tabindex keeps the keyboard from all that is in it.');
      }
      everything(element).forEach((each) => explained.add(each));
    } else if (
      scrolls(element) &&
      isShown(element) &&
      !isOff(element) &&
      !everything(element).some(isTabbable) &&
      !isSteered(element, steered)
    ) {
      findings.push(
        finding(
          'out of reach',
          element,
          'It scrolls, but not every browser lets the keyboard get to it. It needs tabindex="0".',
        ),
      );
    } else if (isClickable(element) && !isOff(element) && isShown(element) && !isServed(element)) {
      const holdsControls =
        !element.matches(`${NATIVE}, ${CUSTOM}`) &&
        everything(element)
          .slice(1)
          .some((each) => each.matches(`${NATIVE}, ${CUSTOM}`) && isShown(each));
      if (!holdsControls) report('out of reach', element, 'It can be clicked, but Tab never comes to it.');
    }
  }
  return findings;
}

/**
 * A list that a field's arrow keys move through.
 * @param {Any} element
 * @param {Set<string>} steered
 */
function isSteered(element, steered) {
  return everything(element).some((each) => each.matches(COMPOSITES) && steered.has(each.id));
}
