// Watches the focus while Rust presses Tab.
import { isElement, isFrame, parentOf } from '../dom/tree.js';
import { elementOf, idOf } from './ids.js';
import { indicatorOf, recordUnfocusedStyles } from './indicator.js';
import { describe } from './names.js';
import { appearedLater, groupOf, recordInitiallyVisible, tabbables } from './reach.js';
import { hasArea, translate } from './rects.js';
import { addCleanup, adoptStyleSheet, delay, freezeAnimations, freezeAnimationsIn, saveFocus } from './state.js';
import {
  allElements,
  closestAcrossFrames,
  documents,
  focusedAcrossFrames,
  frameOf,
  inclusiveAncestors,
  queryAll,
  styleOf,
} from './tree.js';
import { clipsOf, isVisible, rectOf, toViewport } from './visibility.js';

/** @import { Api, Focus, TabStop } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const LANDMARKS =
  'header, footer, nav, aside, main, dialog, search, [role=banner], [role=contentinfo], [role=navigation], [role=complementary], [role=main], [role=dialog], [role=search]';

/** Two tab stops of our own, before and after the page's. Browsers differ in what Tab does at a page's end. */
const sentinels = { first: document.createElement('span'), last: document.createElement('span') };
/** @type {AnyElement[]} The targets of `focusin` since the focus was last read. */
const focusTargets = [];

/** Restores what the keys change: an editor takes Tab for typing, and Escape empties a search field. */
function saveFieldValues() {
  const fields = queryAll('textarea, input').map((field) => ({ field, value: field.value ?? '' }));
  const editors = queryAll('[contenteditable]')
    .filter((each) => each.isContentEditable)
    .map((editor) => ({ editor, text: editor.textContent, copy: editor.cloneNode(true) }));
  /** @param {AnyElement} element */
  const dispatchInput = (element) => element.dispatchEvent(new Event('input', { bubbles: true }));
  addCleanup(() => {
    for (const { field, value } of fields.filter(
      ({ field, value }) => field.value !== value && /^$|\t| {2}/.test(field.value ?? ''),
    )) {
      field.value = value;
      dispatchInput(field);
    }
    for (const { editor, copy } of editors.filter(({ editor, text }) => editor.textContent !== text)) {
      editor.replaceChildren(...copy.childNodes);
      dispatchInput(editor);
    }
  });
}

/** @type {Api['beginTraversal']} */
export function beginTraversal() {
  saveFocus();
  saveFieldValues();
  recordInitiallyVisible();
  adoptStyleSheet()('* { scroll-behavior: auto !important }');
  /** @param {Event} event */
  const onFocusIn = (event) => focusTargets.push(/** @type {AnyElement} */ (event.composedPath()[0]));
  for (const view of documents().flatMap((each) => each.defaultView ?? [])) {
    view.addEventListener('focusin', onFocusIn, true);
    addCleanup(() => view.removeEventListener('focusin', onFocusIn, true));
  }
  const container = queryAll('dialog:modal').findLast((dialog) => !frameOf(dialog)) ?? document.documentElement;
  for (const sentinel of Object.values(sentinels)) {
    sentinel.tabIndex = sentinel === sentinels.first ? 1 : 0;
    sentinel.style.cssText = 'position: fixed; top: 0; left: 0; width: 1px; height: 1px; outline: none';
    addCleanup(() => sentinel.remove());
  }
  const elements = allElements().length;
  const before = focusedAcrossFrames();
  recordUnfocusedStyles(tabbables().filter((element) => element !== before));
  if (window === window.top) {
    container.prepend(sentinels.first);
    container.append(sentinels.last);
  }
  return elements;
}

/** @type {Api['focusSentinel']} */
export function focusSentinel({ sentinel }) {
  moveFocusTo(sentinels[sentinel]);
}

/** @type {Api['focusElement']} */
export function focusElement({ id }) {
  moveFocusTo(elementOf(id));
}

/** @param {AnyElement} element */
function moveFocusTo(element) {
  if (window !== window.top) window.focus();
  element.focus();
  focusTargets.length = 0;
}

/** @type {Api['waitForFocus']} */
export async function waitForFocus({ milliseconds }) {
  // The focus passes to and from a cross-origin frame by messages between processes.
  const first = focusedAcrossFrames();
  if (milliseconds || !first || (isFrame(first) && !first.contentDocument)) await delay(milliseconds || 50);
  return readFocus();
}

/** @returns {Focus} */
export function readFocus() {
  const visited = focusTargets.splice(0).filter(isElement);
  const element = focusedAcrossFrames() ?? visited.at(-1);
  const sentinel = element === sentinels.first ? 'first' : element === sentinels.last ? 'last' : null;
  if (element)
    freezeAnimationsIn(
      [element.ownerDocument, /** @type {Document} */ (element.getRootNode())].filter(
        (root) => 'getAnimations' in root,
      ),
    );
  return { sentinel, stop: element && !sentinel ? tabStopOf(element) : null, visited: visited.map(idOf) };
}

/**
 * @param {AnyElement} element
 * @returns {TabStop}
 */
function tabStopOf(element) {
  const isOpaque = element.matches('iframe, frame, object, embed') || element.localName.includes('-');
  const hasParts = element.matches(
    'audio, video, input:is([type^=date], [type=time], [type=month], [type=week], [type=file])',
  );
  const landmark = closestAcrossFrames(element, LANDMARKS);
  const isFloating = inclusiveAncestors(element).some(
    (each) => /fixed|sticky/.test(styleOf(each).position) && each !== landmark && !each.matches('[aria-modal]'),
  );
  const indicator = indicatorOf(element);
  const ancestors = inclusiveAncestors(parentOf(element));
  const hiddenAncestor =
    indicator === 'invisible' && ancestors.findLast((each) => each.localName !== 'body' && !isVisible(each));
  const floatAncestor = ancestors.find(
    (each) => styleOf(each).float !== 'none' && each.querySelectorAll('a, button, input').length > 2,
  );
  return {
    id: idOf(element),
    group: idOf(groupOf(element) ?? element),
    name: describe(element),
    innerStops: isOpaque ? 300 : hasParts ? 15 : 0,
    indicator,
    appearedLater: appearedLater(element),
    hiddenAncestor: hiddenAncestor ? { id: idOf(hiddenAncestor), name: describe(hiddenAncestor) } : null,
    floatAncestor: floatAncestor ? idOf(floatAncestor) : null,
    positions: isFloating || !isVisible(element) ? [] : positionsOf(element),
    landmark: landmark && idOf(landmark),
    isField: element.matches('input:not([type=submit], [type=button], [type=reset]), select, textarea'),
    rightToLeft: styleOf(parentOf(element) ?? element).direction === 'rtl',
  };
}

/**
 * Where its first and last lines are in the content of each scroll container around it, and of the page.
 * The outermost comes first. The last entry is for the element, and the others are for the scroll containers.
 * @param {AnyElement} element
 */
function positionsOf(element) {
  const parent = parentOf(element);
  const scrollContainers = (parent ? clipsOf(parent) : [])
    .filter((clip) => clip.scrollsX || clip.scrollsY)
    .map((clip) => clip.element);
  return [element, ...scrollContainers]
    .map((each, index) => {
      const scrollContainer = scrollContainers[index];
      const scroller = scrollContainer?.contentDocument?.scrollingElement ?? scrollContainer;
      const origin = scrollContainer ? rectOf(scrollContainer) : { left: 0, top: 0 };
      const [x, y] = [(scroller?.scrollLeft ?? scrollX) - origin.left, (scroller?.scrollTop ?? scrollY) - origin.top];
      const lines = [...each.getClientRects()].filter(hasArea).map((rect) => toViewport(rect, each));
      const [first, last] = [lines[0], lines.at(-1)]
        .map((rect) => rect ?? rectOf(each))
        .map((rect) => translate(rect, x, y));
      return { id: idOf(each), first, last };
    })
    .reverse();
}

/** @type {Api['clearFocus']} */
export function clearFocus() {
  focusedAcrossFrames()?.blur();
  freezeAnimations();
}

/** @type {Api['annotatedMarkup']} */
export function annotatedMarkup({ labels }) {
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  const byElement = new Map(labels.map(([id, label]) => [/** @type {Element} */ (elementOf(id)), label]));
  const copies = [...copy.querySelectorAll('*')];
  document.documentElement.querySelectorAll('*').forEach((element, index) => {
    const label = byElement.get(element);
    if (label) copies[index].setAttribute('data-tab-stop', label);
    if (element === sentinels.first || element === sentinels.last) copies[index].remove();
    // These hold tokens, and some frameworks copy a password into the attribute.
    if (element.matches('input:is([type=password], [type=hidden])')) copies[index].removeAttribute('value');
    if (element.matches('meta:is([name*=srf i], [name*=token i])')) copies[index].removeAttribute('content');
    if (element.localName === 'script') copies[index].replaceChildren();
  });
  return copy.outerHTML;
}

/** @type {Api['hasFocus']} */
export function hasFocus({ id }) {
  return focusedAcrossFrames() === elementOf(id);
}
