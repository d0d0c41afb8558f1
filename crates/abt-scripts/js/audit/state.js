// Freezes the page while it is audited, and restores it afterwards.
import { allElements, documents, focusedAcrossFrames, queryAll, roots } from './tree.js';
import { isVisible } from './visibility.js';

/** @import { Api } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

/** Milliseconds. An animation this short is finished, since its end is how the page is meant to look. */
const SHORT_ANIMATION = 1500;

/** @type {(() => void)[]} */
const cleanups = [];

/** @param {() => void} cleanup Runs when the audit ends, in reverse order of registration. */
export function addCleanup(cleanup) {
  cleanups.push(cleanup);
}

/** @type {Api['restore']} */
export function restore() {
  for (const cleanup of cleanups.splice(0).reverse()) cleanup();
}

/** In a frame whose sandbox forbids scripts, no timer ever fires. */
export function hasTimers() {
  return !matchMedia('(scripting: none)').matches;
}

/** @param {number} milliseconds */
export function delay(milliseconds) {
  return new Promise((resolve) => (hasTimers() ? setTimeout(resolve, milliseconds) : resolve(null)));
}

/** @type {Api['sleep']} */
export async function sleep({ milliseconds }) {
  await delay(milliseconds);
}

/** @type {Map<AnyElement, { left: number, top: number }>} */
const scrollPositions = new Map();

/** @type {Api['saveScrollPositions']} */
export function saveScrollPositions() {
  for (const element of allElements()) {
    if (element.scrollLeft || element.scrollTop)
      scrollPositions.set(element, { left: element.scrollLeft, top: element.scrollTop });
  }
  addCleanup(restoreScrollPositions);
}

/** @param {AnyElement} element */
export function wasScrolled(element) {
  return scrollPositions.has(element);
}

export function restoreScrollPositions() {
  for (const element of allElements()) {
    const to = scrollPositions.get(element) ?? { left: 0, top: 0 };
    if (element.scrollLeft !== to.left || element.scrollTop !== to.top)
      element.scrollTo({ ...to, behavior: 'instant' });
  }
}

/**
 * A style sheet over the whole page that adds no element, and that no content security policy stops.
 * @returns {(rules: string) => void} Replaces its rules.
 */
export function adoptStyleSheet() {
  const sheets = roots().map((root) => {
    const view = (root.ownerDocument ?? /** @type {Document} */ (root)).defaultView ?? window;
    const sheet = new view.CSSStyleSheet();
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    addCleanup(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)));
    return sheet;
  });
  // In a layer, important rules beat the page's own important ones.
  return (rules) => sheets.forEach((sheet) => sheet.replaceSync(`@layer abt { ${rules} }`));
}

/** @type {Set<Element>} */
export const animated = new Set();

export function freezeAnimations() {
  freezeAnimationsIn(roots());
}

/** @param {(Document | ShadowRoot)[]} where */
export function freezeAnimationsIn(where) {
  for (const animation of where.flatMap((root) => root.getAnimations())) {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    if (animation.playState !== 'running' || !effect || !animation.playbackRate) continue;
    if (typeof animation.currentTime !== 'number') continue; // Scrolling drives it.
    if (Number(effect.getComputedTiming().endTime) <= SHORT_ANIMATION) {
      animation.finish();
    } else {
      if (effect.target) animated.add(effect.target);
      const rate = animation.playbackRate;
      animation.playbackRate = 0;
      addCleanup(() => (animation.playbackRate = rate));
    }
  }
}

/** The topmost modal dialog. */
export function openModal() {
  const native = queryAll('dialog:modal').pop();
  return native ?? queryAll('[aria-modal=true]').filter(isVisible).pop() ?? null;
}

export function saveFocus() {
  const element = focusedAcrossFrames();
  const { selectionStart = null, selectionEnd = null } = element ?? {};
  const ranges = documents().map((each) => {
    const selection = each.getSelection();
    const matters = selection?.type === 'Range' || (selection?.rangeCount && element?.isContentEditable);
    return { selection, range: matters ? selection.getRangeAt(0).cloneRange() : null };
  });
  addCleanup(() => {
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
