// Holds the page still while it is audited, and puts everything back.
import { isShown } from './boxes.js';
import { all, documents, everything, focused, roots } from './tree.js';

/** @import { Any } from './tree.js' */

/** An animation that is over within this many milliseconds is on its way to how the page is meant to look. */
const BRIEF = 1500;

/** @type {(() => void)[]} */
const undoing = [];

/** @param {() => void} undo Runs when the audit ends, before whatever was given earlier. */
export function afterwards(undo) {
  undoing.push(undo);
}

export function restore() {
  for (const undo of undoing.splice(0).reverse()) undo();
}

/** In a frame whose sandbox forbids scripts, no timer ever fires. */
export function hasTimers() {
  return !matchMedia('(scripting: none)').matches;
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => (hasTimers() ? setTimeout(resolve, milliseconds) : resolve(null)));
}

/** @type {Map<Any, { left: number, top: number }>} */
const scrolledTo = new Map();

export function rememberScrolling() {
  for (const element of everything()) {
    if (element.scrollLeft || element.scrollTop)
      scrolledTo.set(element, { left: element.scrollLeft, top: element.scrollTop });
  }
  afterwards(scrollBack);
}

/** @param {Any} element */
export function wasScrolled(element) {
  return scrolledTo.has(element);
}

export function scrollBack() {
  for (const element of everything()) {
    const to = scrolledTo.get(element) ?? { left: 0, top: 0 };
    if (element.scrollLeft !== to.left || element.scrollTop !== to.top)
      element.scrollTo({ ...to, behavior: 'instant' });
  }
}

/**
 * A style sheet over the whole page that adds no element, and that no content security policy stops.
 * @returns {(rules: string) => void} Replaces its rules.
 */
export function styleSheet() {
  const sheets = roots().map((root) => {
    const view = (root.ownerDocument ?? /** @type {Document} */ (root)).defaultView ?? window;
    const sheet = new view.CSSStyleSheet();
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    afterwards(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)));
    return sheet;
  });
  // In a layer, important rules beat the page's own important ones.
  return (rules) => sheets.forEach((sheet) => sheet.replaceSync(`@layer abt { ${rules} }`));
}

/** @type {Set<Element>} */
export const animated = new Set();

/** @param {(Document | ShadowRoot)[]} where */
export function holdStill(where = roots()) {
  for (const animation of where.flatMap((root) => root.getAnimations())) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    if (animation.playState !== 'running' || !effect || !animation.playbackRate) continue;
    if (typeof animation.currentTime !== 'number') continue; // Scrolling drives it.
    if (Number(effect.getComputedTiming().endTime) <= BRIEF) {
      animation.finish();
    } else {
      if (effect.target) animated.add(effect.target);
      const rate = animation.playbackRate;
      animation.playbackRate = 0;
      afterwards(() => (animation.playbackRate = rate));
    }
  }
}

/** The dialog that shuts the rest of the page off. */
export function openModal() {
  const native = all('dialog:modal').pop();
  return native ?? all('[aria-modal=true]').filter(isShown).pop() ?? null;
}

export function rememberFocus() {
  const element = focused();
  const { selectionStart = null, selectionEnd = null } = element ?? {};
  const ranges = documents().map((each) => {
    const selection = each.getSelection();
    const matters = selection?.type === 'Range' || (selection?.rangeCount && element?.isContentEditable);
    return { selection, range: matters ? selection.getRangeAt(0).cloneRange() : null };
  });
  afterwards(() => {
    for (const { selection, range } of ranges) {
      selection?.removeAllRanges();
      if (range) selection?.addRange(range);
    }
    if (!element?.isConnected) {
      if (window !== window.top) return;
      // Focusing something at the very top makes the next Tab start there again.
      const top = document.createElement('span');
      top.tabIndex = -1;
      document.documentElement.prepend(top);
      top.focus({ preventScroll: true });
      top.remove();
      return;
    }
    if (window !== window.top) window.focus();
    element.focus({ preventScroll: true });
    if (selectionStart !== null) element.setSelectionRange?.(selectionStart, selectionEnd);
  });
}
