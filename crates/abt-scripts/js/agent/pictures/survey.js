// Tells the host what the window shows where, so that it can cover secrets in a picture of it.
import { closest } from '../../dom/tree.js';
import { hasPossibleHosts } from '../hosts.js';
import { idOf } from '../ids.js';
import { holdsDocument } from '../kinds.js';
import { elementsMatching, forgetLayout } from '../visible.js';
import { forgetClips, grown, insideOf, mayShow, shownPart, windowNow } from './edges.js';
import { boundsOf } from './framing.js';
import { maskedAreas } from './masking.js';
import { piecesInWindow } from './pieces.js';
import { allRoots, ignoredElements } from './stillness.js';

/** @import { Api } from '../messages.js' */

/** A change of a large element's class says nothing of its texts. */
const LONGEST_PASSING_TEXT = 2000;
const MOST_PASSING_TEXTS = 2000;
/** If the survey after the picture never comes. */
const LONGEST_WATCH = 60_000;
/** Shadows and focus rings lie outside a control. */
const IGNORED_MARGIN = 2;

/** @type {Set<string>} */
let passing = new Set();
let watchTimer = 0;

/** @param {MutationRecord[]} records */
function notePassing(records) {
  for (const { type, target, oldValue, removedNodes } of records) {
    const nodes = type === 'attributes' ? [target] : [...removedNodes];
    for (const text of type === 'characterData' ? [oldValue] : nodes.map((node) => node.textContent)) {
      const counts = text && (type !== 'attributes' || text.length <= LONGEST_PASSING_TEXT);
      if (counts && passing.size < MOST_PASSING_TEXTS) passing.add(text.slice(0, LONGEST_PASSING_TEXT).toWellFormed());
    }
  }
}

const observer = new MutationObserver(notePassing);

/**
 * Gives the texts that may have shown only between two surveys.
 * @param {boolean} goesOn
 */
function takePassing(goesOn) {
  notePassing(observer.takeRecords());
  observer.disconnect();
  clearTimeout(watchTimer);
  const taken = [...passing];
  passing = new Set();
  if (!goesOn) return taken;
  const options = { subtree: true, childList: true, attributes: true, characterDataOldValue: true };
  allRoots().forEach((root) => observer.observe(root, options));
  watchTimer = Number(setTimeout(() => observer.disconnect(), LONGEST_WATCH));
  return [];
}

/** @param {Element} element */
function turns(element) {
  const { transform, rotate, scale } = getComputedStyle(element);
  const { a, b, c, d, is2D } = new DOMMatrix(transform);
  return !is2D || !!b || !!c || a < 0 || d < 0 || rotate !== 'none' || scale.includes('-');
}

/** @param {Element} element */
function showsPdf(element) {
  return element.matches(':is(object, embed):is([type*=pdf], [data*=".pdf" i], [src*=".pdf" i])');
}

/** @type {Api['survey']} */
export function survey({ isForLook, isAfter }) {
  forgetLayout();
  forgetClips();
  const embedded = elementsMatching('iframe, frame, object, embed').flatMap((element) => {
    const shown = mayShow(element) && shownPart(element, insideOf(element));
    return shown ? [{ element, shown }] : [];
  });
  const viewers = embedded.filter(({ element }) => showsPdf(element)).map(({ shown }) => shown);
  const frames = embedded.filter(
    ({ element }) => !showsPdf(element) && (holdsDocument(element) || Reflect.get(element, 'contentWindow')),
  );
  const ignored = ignoredElements();
  return {
    pieces: piecesInWindow(isForLook, ignored),
    passing: takePassing(!isAfter),
    unread: document.contentType === 'application/pdf' ? [windowNow().edges] : viewers,
    ignored: ignored
      .map((element) => shownPart(element, grown(boundsOf(element), IGNORED_MARGIN)))
      .filter((part) => part !== null),
    masked: maskedAreas(),
    frames: frames.map(({ element, shown }) => ({
      id: idOf(element),
      window: insideOf(element, true),
      shown,
      isTurned: !!closest(element, turns),
    })),
    mayHideRoots: !isAfter && hasPossibleHosts(),
    window: windowNow(),
  };
}
