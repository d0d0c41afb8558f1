// The functions that Rust calls. src/audit/ defines and describes their messages.
export { runAxe } from './axe.js';
export { areSupported, usedFeatures } from './compatibility.js';
export { afterEscape, beforeEscape, describeCycle, indexOfFirst, isAloneInDialog } from './cycles.js';
export {
  frameGeometry,
  initFrame,
  listenForSignal,
  loadLazyFrames,
  scrollFrameIntoView,
  signalledControl,
  signalledFrame,
  topGeometry,
  uncheckedFrames,
  waitForPaint,
} from './frames.js';
export { indicatorRect } from './indicator.js';
export {
  areIntended,
  brokenImages,
  clippedText,
  horizontalOverflow,
  overflowingText,
  paintText,
  textInViewport,
  waitForResources,
} from './layout.js';
export { fileSizes, loadTimings, readNavigator } from './network.js';
export { recordListeners, unreachableControls } from './reach.js';
export { scrollToScreenful, setGeometry, visibleRects } from './screenfuls.js';
export { formsToScan, readSecurity } from './security.js';
export { freezeAnimations, restore, restoreScrollPositions, saveScrollPositions, sleep } from './state.js';
export {
  annotatedMarkup,
  beginTraversal,
  clearFocus,
  focusElement,
  focusSentinel,
  hasFocus,
  readFocus,
  waitForFocus,
} from './traversal.js';
export { formFindings, headFindings, markupFindings, readLinks, readabilityFindings } from './usability.js';

/** @import { Api } from './messages.js' */

/**
 * Makes `tsc` fail if an export is missing, is extra, or has the wrong type.
 * @template {Api} Exports
 * @template {keyof Api} Names
 * @typedef {[Exports, Names]} ExactlyTheApi
 */
/** @typedef {ExactlyTheApi<typeof import('./main.js'), keyof typeof import('./main.js')>} CheckedByTsc */
