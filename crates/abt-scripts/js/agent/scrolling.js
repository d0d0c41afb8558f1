// Scrolls through a page for what it draws only then, and back to where it was.
import { now } from '../dom/clock.js';
import { closest, isWithin } from '../dom/tree.js';
import { SCROLLING } from './bounds.js';
import { countChanges } from './changes.js';
import { nextFrame, nextTask } from './pause.js';
import { isGivenUp, noteWait, settleAgain, watchedFacts } from './settle.js';
import { codeEditors } from './surfaces.js';
import { mayHold } from './text.js';
import { drawnPartOf, isViewBlank, sidewaysScrollerOf } from './virtual.js';
import { allElements, boxOf, forgetLayout, isShown } from './visible.js';
import { ask, pointOut } from './watcher.js';
import { editorsMovedByWheel, screenfulsByWheel } from './wheel.js';

const MOST_SCROLLERS = 6;
/** How often a feed may grow before it is taken for endless, and how often once it is known to be. */
const MOST_GROWTHS = { unknown: 12, endless: 3 };
/** A page that does not react is crossed in so many steps. */
const QUIET_STEPS = 12;
/** In pixels, so that a row at the edge is not lost. */
const OVERLAP = 60;
/** A scroll bar that the page draws itself scrolls nothing of its own, unless it is all that moves a code editor. */
const WIDEST_BAR = 30;
const MOST_FRAMES = 6;
/** How long a list has to draw the rows that have come into view. */
const DRAWING = 1000;
const POP_UPS = ':popover-open, dialog:modal, [aria-modal=true], [role=menu], [role=listbox], [role=tooltip]';

/** The count of changes at which scrolling through the page last changed nothing. */
let quietAt = -1;

/** @param {Element} scroller */
function interestIn(scroller) {
  pointOut(scroller);
  const { isHeard = false, next = null } = ask('interestInScroller') ?? {};
  return { isHeard: isHeard || !!scroller.querySelector('iframe[loading=lazy]'), next };
}

/** @param {Element} scroller */
export function mayDrawMore(scroller) {
  const { isHeard, next } = interestIn(scroller);
  return isHeard || next !== null;
}

/**
 * How far to scroll next: a screen while the page is reacting, and otherwise to where it may.
 * @param {Element} scroller
 * @param {boolean} hasChanged
 */
function stride(scroller, hasChanged) {
  const screen = Math.max(scroller.clientHeight * 0.9, 50);
  const { isHeard, next } = interestIn(scroller);
  const usual = !isHeard ? Infinity : hasChanged ? screen : Math.max(screen, scroller.scrollHeight / QUIET_STEPS);
  return Math.min(usual, (next ?? Infinity) + screen, scroller.scrollHeight);
}

/** Scrolling what lies behind a pop-up would close it. */
function scrollers() {
  const floats = (/** @type {Element} */ part) => !!closest(part, (up) => /fixed|absolute/.test(boxOf(up).position));
  const popUps = allElements().filter((part) => part.matches(POP_UPS) && isShown(part) && floats(part));
  const page = document.scrollingElement ?? document.documentElement;
  const scrolls = (/** @type {Element} */ part) => boxOf(part).scrolls || boxOf(part).scrollsByScript;
  const editors = codeEditors();
  const parts = allElements().filter(
    (part) =>
      part !== page &&
      scrolls(part) &&
      !part.matches('textarea, select') &&
      (part.clientWidth > WIDEST_BAR || editors.some((editor) => isWithin(part, editor))) &&
      isShown(part),
  );
  const isInFront = (/** @type {Element} */ part) =>
    popUps.some((popUp) => isWithin(part, popUp) || (part !== page && isWithin(popUp, part) && floats(part)));
  const moving = [page, ...parts].filter(
    (part) =>
      (part.scrollHeight > part.clientHeight + 1 || (part !== page && sidewaysScrollerOf(part) === part)) &&
      (!popUps.length || isInFront(part)),
  );
  return moving
    .filter(mayDrawMore)
    .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)
    .slice(0, MOST_SCROLLERS);
}

/**
 * @param {Element} scroller
 * @param {ScrollToOptions} place
 */
export async function scrollTo(scroller, place) {
  scroller.scrollTo({ ...place, behavior: 'instant' });
  await nextFrame();
  // Observers are told in a task after the frame.
  await nextTask();
  await nextTask();
}

/**
 * A virtual list that has its data draws within a few frames. Its timers, which tell of the end of the scrolling, are
 * not worth the wait.
 * @param {Element} scroller
 */
async function isDrawnAtOnce(scroller) {
  for (let frames = 0; frames < MOST_FRAMES; frames++) {
    const facts = watchedFacts();
    if (facts.some(({ kind }) => kind === 'request')) return false;
    if (!facts.some(({ kind, fixed, loopAge }) => (kind === 'task' || fixed) && loopAge === undefined))
      return !isViewBlank(scroller);
    await nextFrame();
    await nextTask();
  }
  return false;
}

/**
 * Stops at each screenful from the top, and from the left where columns are drawn only in view.
 * @param {Element} scroller
 * @param {number} until No wait for the page lasts beyond it.
 * @param {() => boolean} goesSideways Asked at each height.
 * @returns {AsyncGenerator<{ hasChanged: boolean, growths: number, isVirtual: boolean }>}
 */
export async function* screenfulsOf(scroller, until, goesSideways = () => true) {
  const isAtEnd = () => scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2;
  const sideways = sidewaysScrollerOf(scroller);
  let isVirtual = scroller.clientWidth > WIDEST_BAR && interestIn(scroller).isHeard && !!drawnPartOf(scroller);
  /** @type {(moved: Element, place: ScrollToOptions) => Promise<boolean>} */
  const move = async (moved, place) => {
    const before = countChanges();
    await scrollTo(moved, place);
    if (!(isVirtual || moved === sideways) || (isAtEnd() && !('left' in place)) || !(await isDrawnAtOnce(scroller))) {
      while (!(await settleAgain(isAtEnd() ? 'check' : 'negative')) && now() < until);
      for (const began = now(); isVirtual && isViewBlank(scroller); await nextFrame())
        isVirtual = now() - began < DRAWING;
    }
    return countChanges() > before;
  };
  let [growths, drawnEnd, leaps] = [0, 0, true];
  let top = scroller.scrollTop > 0 || sideways ? 0 : stride(scroller, true);
  for (;;) {
    const height = scroller.scrollHeight;
    sideways?.scrollTo({ left: 0, behavior: 'instant' });
    const hasChanged = await move(scroller, { top });
    const drawn = isVirtual ? drawnPartOf(scroller) : null;
    if (leaps && drawn && drawnEnd && scroller.scrollTop + drawn.from > drawnEnd) {
      [top, leaps] = [drawnEnd - OVERLAP, false];
      continue;
    }
    const hasStopped = scroller.scrollTop < top - 2;
    // A virtual list corrects its height as it measures its rows. A feed grows when its end is near.
    const hasGrown = scroller.scrollHeight > height;
    if (hasGrown && top + 3 * scroller.clientHeight >= height) growths++;
    yield { hasChanged, growths, isVirtual };
    const isWanted = sideways && goesSideways();
    for (let left = 0; isWanted && left + sideways.clientWidth < sideways.scrollWidth - 2;) {
      left += sideways.clientWidth * 0.8;
      yield { hasChanged: await move(sideways, { left }), growths, isVirtual };
    }
    if (!scroller.isConnected || (!hasGrown && (hasStopped || isAtEnd()))) return;
    drawnEnd = drawn ? scroller.scrollTop + drawn.to : 0;
    // Such a list also draws some rows above its view, so it can go on beyond the last one that it has drawn.
    const leap = drawn && drawn.to - (leaps ? Math.max(drawn.from, -2 * scroller.clientHeight) : 0) - OVERLAP;
    top = scroller.scrollTop + (leap ? Math.max(leap, scroller.clientHeight / 2) : stride(scroller, hasChanged));
  }
}

/**
 * A search that is more than half done when its time is up is finished, so that a slow machine gives the same verdict.
 * @param {Element} scroller
 * @param {number} began
 * @param {number} ms
 */
export function isOutOfTime({ scrollTop, clientHeight, scrollHeight }, began, ms) {
  return now() - began > ms * Math.max(1, (2 * (scrollTop + clientHeight)) / scrollHeight);
}

/**
 * Gives a function that scrolls back.
 * @param {Element} scroller
 */
export function notePlace(scroller) {
  const [top, sideways] = [scroller.scrollTop, sidewaysScrollerOf(scroller)];
  const left = sideways?.scrollLeft;
  return async () => {
    sideways?.scrollTo({ left, behavior: 'instant' });
    await scrollTo(scroller, { top });
  };
}

/**
 * Stays where it has found something. It yields at each screenful, so that the host can be answered in between.
 * @param {() => Element | null} find
 * @param {string} needle A text without which nothing is found, if there is one.
 * @param {boolean} isRow The needle is a row's text.
 * @param {boolean} negative
 * @param {number} timeout
 * @returns {AsyncGenerator<null, 'unchanged' | 'changed' | 'unfinished'>}
 */
export async function* scrollThrough(find, needle, isRow, negative, timeout) {
  const before = countChanges();
  const all = negative && before === quietAt ? [] : scrollers();
  // An editor holds text, and no controls or rows.
  const editors = needle && !isRow ? editorsMovedByWheel() : [];
  if (!all.length && !editors.length) return 'unchanged';
  const [began, key] = [now(), `the end of ${location.pathname} at ${location.host}\nscrolling`];
  const isKnownEndless = negative && isGivenUp(key);
  const mostGrowths = negative ? MOST_GROWTHS[isKnownEndless ? 'endless' : 'unknown'] : Infinity;
  const [feedUntil, until] = [began + SCROLLING / (isKnownEndless ? 3 : 1), began + Math.max(timeout, SCROLLING)];
  let isUnfinished = false;
  ask('probe', true);
  try {
    // In a wide grid, a row is first looked for by the columns at the left.
    const passes = all.flatMap((scroller) =>
      (isRow && sidewaysScrollerOf(scroller) ? [false, true] : [true]).map((isWhole) => ({ scroller, isWhole })),
    );
    for (const { scroller, isWhole } of passes) {
      const scrollBack = notePlace(scroller);
      for await (const { hasChanged, growths, isVirtual } of screenfulsOf(
        scroller,
        until,
        () => isWhole || mayHold(scroller, needle),
      )) {
        forgetLayout();
        const element =
          hasChanged && (!isVirtual || sidewaysScrollerOf(scroller) || mayHold(scroller, needle)) ? find() : null;
        // A "Back to top" button is there only while the page is scrolled.
        const layer = closest(element, (up) => boxOf(up).position === 'fixed');
        if (element && (!layer || isWithin(scroller, layer))) return 'changed';
        const isEndless = growths > mostGrowths || (growths > 0 && now() > feedUntil);
        if (isEndless && negative && !isGivenUp(key))
          noteWait('the end of a page that goes on as it is scrolled', now() - began, 'givenUp', key);
        const isLate = isOutOfTime(scroller, began, until - began);
        isUnfinished ||= isLate && !isEndless;
        if (isEndless || isLate) break;
        yield null;
      }
      await scrollBack();
    }
    for (const editor of editors) {
      for (const screenfuls = screenfulsByWheel(editor); !isUnfinished && !(await screenfuls.next()).done; yield null) {
        if (mayHold(editor, needle) && find()) return 'changed';
        isUnfinished = now() > until;
      }
    }
  } finally {
    ask('probe', false);
  }
  if (isUnfinished) return 'unfinished';
  if (countChanges() === before) quietAt = before;
  return quietAt !== before || document.querySelector('iframe[loading=lazy]') ? 'changed' : 'unchanged';
}
