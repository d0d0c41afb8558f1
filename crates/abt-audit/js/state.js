// Holds the page still while it is audited, moves through it, and puts everything back.
import { boxOf, hasArea, isShown, onScreen, seenPart, windowBox } from './boxes.js';
import { all, documents, elementOf, everything, focused, parentOf, roots, styleOf, thingOf } from './tree.js';

/** @import { Any } from './tree.js' */

/** An animation that is over within this many milliseconds is on its way to how the page is meant to look. */
const BRIEF = 1500;
/** Views overlap, so that each line of text is whole in one of them. */
const VIEW_OVERLAP = 100;

/** @type {(() => void)[]} */
const undoing = [];

/** @param {() => void} undo Runs when the audit ends, before whatever was given earlier. */
export function afterwards(undo) {
  undoing.push(undo);
}

export function restore() {
  for (const undo of undoing.splice(0).reverse()) undo();
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @type {Map<Any, { left: number, top: number }>} */
const scrolledTo = new Map();

export function rememberScrolling() {
  for (const element of everything()) {
    if (element.scrollLeft || element.scrollTop) scrolledTo.set(element, { left: element.scrollLeft, top: element.scrollTop });
  }
  afterwards(scrollBack);
}

export function scrollBack() {
  for (const element of everything()) {
    const to = scrolledTo.get(element) ?? { left: 0, top: 0 };
    if (element.scrollLeft !== to.left || element.scrollTop !== to.top) element.scrollTo({ ...to, behavior: 'instant' });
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

/** What a person scrolls to read the page: the window, or else a pane that fills much of it. */
function mainScroller() {
  const page = /** @type {Any} */ (document.scrollingElement ?? document.documentElement);
  /** @param {Any} element */
  const scrolls = (element) => element.scrollHeight > element.clientHeight + 1;
  /** @param {Any} element */
  const isPane = (element) =>
    element.clientWidth * element.clientHeight > (innerWidth * innerHeight) / 3 &&
    scrolls(element) &&
    /auto|scroll/.test(styleOf(element).overflowY);
  return scrolls(page) ? page : (everything().find(isPane) ?? page);
}

/**
 * Scrolls to a screenful, counting from 0.
 * @param {number} index
 */
export async function showView(index) {
  const scroller = mainScroller();
  const height = Math.min(scroller.clientHeight, innerHeight);
  const [before, top] = [scroller.scrollTop, index * Math.max(height - VIEW_OVERLAP, height / 2)];
  scroller.scrollTo({ left: 0, top, behavior: 'instant' });
  // Lazy images and effects that wait for their turn start with the next frames.
  if (scroller.scrollTop !== before) await sleep(40);
  holdStill();
  return {
    last: top + height >= scroller.scrollHeight - 1,
    scrolled: scroller === document.scrollingElement ? scroller.scrollTop : index * innerHeight,
    width: innerWidth,
    height: innerHeight,
  };
}

/**
 * The part of each that is in the window now.
 * @param {number[]} ids
 */
export function seenBoxes(ids) {
  return ids.map((id) => {
    const [thing, element] = [thingOf(id), elementOf(id)];
    if (!element?.isConnected) return null;
    const isText = thing !== element;
    const box = isText ? onScreen(thing.getBoundingClientRect(), element) : boxOf(element);
    const part = seenPart(box, isText ? element : parentOf(element));
    const cutByWindow = box.bottom > windowBox().bottom && box.top > innerHeight - VIEW_OVERLAP;
    return hasArea(part) ? { ...part, cut: cutByWindow } : null;
  });
}

export function rememberFocus() {
  const element = focused();
  const { selectionStart = null, selectionEnd = null } = element ?? {};
  const ranges = documents().map((each) => {
    const selection = each.getSelection();
    return { selection, range: selection?.type === 'Range' ? selection.getRangeAt(0).cloneRange() : null };
  });
  afterwards(() => {
    for (const { selection, range } of ranges) {
      selection?.removeAllRanges();
      if (range) selection?.addRange(range);
    }
    if (!element?.isConnected) {
      // Focusing something at the very top makes the next Tab start there again.
      const top = document.createElement('span');
      top.tabIndex = -1;
      document.documentElement.prepend(top);
      top.focus({ preventScroll: true });
      top.remove();
      return;
    }
    element.focus({ preventScroll: true });
    if (selectionStart !== null) element.setSelectionRange?.(selectionStart, selectionEnd);
  });
}
