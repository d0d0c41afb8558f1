// The questions that the host can ask a document. Every back end asks the same ones.
import { fold } from '../dom/text.js';
import { focusedElement } from '../dom/tree.js';
import { elementOf, everElementOf, idOf } from './ids.js';
import { isAboutNewAlert, noticeAlerts } from './alerts.js';
import { BadRecognition, find, visibleFrames } from './find.js';
import { disarmPointer, listenToPointer, pointerVerdict } from './guard.js';
import { isFrame, isPresent, isSecret, targetFor } from './kinds.js';
import { isOpen, offered, optionsOf } from './lists.js';
import { attributeNames, describe, isControl, spokenNames, visibleNames } from './names.js';
import { reach, reachThrough } from './reach.js';
import { announceInput, change, comeToRest, pause, settle, stayed, watchForChange, watchLeaving } from './settle.js';
import { TASKS, commit } from './tasks.js';
import { sideText, textOf } from './text.js';
import { disarmKeys, keyVerdict, listenToKeys } from './typing.js';
import { allElements, forgetLayout, lureOut, mainScroller } from './visible.js';

/** @import { Search } from './find.js' */
/** @import { Purpose } from './kinds.js' */
/** @import { Point } from './reach.js' */
/** @import { Care } from './settle.js' */
/** @typedef {{ do: string }} TaskRequest */

const MOST_DESCRIBED = 6;
let looks = 0;
/** @type {(() => boolean) | null} Prepares the last change anew, for a control that has been redrawn since. */
let prepareAgain = null;

/**
 * @param {Element} element
 * @param {TaskRequest} task
 * @param {Search} search
 */
function perform(element, task, search) {
  const findAgain = () => {
    forgetLayout();
    const { matches } = find(search);
    return matches.length === 1 ? matches[0] : null;
  };
  prepareAgain = () => {
    const twin = findAgain();
    return !!twin && 'commit' in TASKS[task.do](twin, task, findAgain);
  };
  return TASKS[task.do](element, task, findAgain);
}

/**
 * Whether a negative check is about an alert that has just come up. Any other check of it takes notice of it.
 * @param {Care} care
 * @param {string | null} text
 * @param {Element[]} matches
 */
function isAlarming(care, text, matches) {
  const isNew = (care === 'check' || care === 'negative') && isAboutNewAlert(text, matches);
  if (isNew && care === 'check') noticeAlerts();
  return isNew && care === 'negative';
}

/**
 * An alert does not stay until every stream and tracker has ended.
 * @param {Search | null} search
 * @param {string | null} text
 */
function isAlarmedMeanwhile(search, text) {
  forgetLayout();
  try {
    return isAboutNewAlert(text, search && !search.single ? find(search).matches : []);
  } catch (error) {
    if (error instanceof BadRecognition) return false;
    throw error;
  }
}

/**
 * @param {Care} care
 * @param {Search} search
 * @param {TaskRequest | null} task Done at once if this document holds the whole answer.
 */
function recognise(care, search, task) {
  const { matches, rank, unfit, hidden, counts, frames } = find(search);
  const isSettled = matches.length === 1 && !frames.length && window === window.top;
  if (hidden && !matches.length && (task || care !== 'negative')) lureOut(hidden);
  return {
    rank,
    hidden: !!hidden,
    alarming: isAlarming(care, null, matches),
    counts,
    count: matches.length,
    matches: matches.slice(0, MOST_DESCRIBED).map((element) => ({
      id: idOf(element),
      description: isSettled && task ? '' : describe(element),
      secret: isSecret(element),
    })),
    unfit: unfit.slice(0, 1).map(describe),
    frames: frames.map(({ element, entries }) => ({ id: idOf(element), entries })),
    outcome: isSettled && task ? perform(matches[0], task, search) : null,
  };
}

function isErrorPage() {
  return /^(chrome-error:|about:(neterror|certerror)|safari-resource:)/.test(document.documentURI);
}

export const agent = {
  element: elementOf,
  watchLeaving,
  stayed,
  change,
  commit: () => commit() || (!!prepareAgain?.() && commit()),
  pointerVerdict,
  keyVerdict,

  /**
   * @param {object} ask
   * @param {Care} ask.care
   * @param {number} ask.timeout
   * @param {Search | null} ask.search
   * @param {TaskRequest | null} ask.task
   * @param {string | null} ask.text Asks for the page's text. It is the part that a check looks for, or empty.
   * @param {boolean} [ask.keys] Keys are about to be pressed.
   */
  async look({ care, timeout, search, task, text, keys }) {
    disarmPointer();
    disarmKeys();
    const turn = ++looks;
    if (isErrorPage() && care !== 'leave' && care !== 'end') return { errorPage: true };
    const activity = await settle(care, timeout);
    if (activity && !('aside' in activity && care === 'negative' && isAlarmedMeanwhile(search, text))) return activity;
    // The host gave this look up, because a dialog or a navigation came in between.
    if (turn !== looks) return { busy: 'a later step' };
    forgetLayout();
    watchForChange();
    const page = { url: location.href, title: fold(document.title) };
    if (!document.documentElement) return page;
    if (care === 'action' && (search || keys)) noticeAlerts();
    if (!search) {
      const frames = visibleFrames().map((element) => ({ id: idOf(element), entries: [] }));
      if (typeof text !== 'string') return { ...page, frames };
      const spellings = [...textOf(document.documentElement)];
      if (text && !spellings.some((spelling) => spelling.includes(text))) spellings.push(sideText());
      return { ...page, frames, text: spellings, alarming: isAlarming(care, text, []) };
    }
    try {
      return { ...page, ...recognise(care, search, task) };
    } catch (error) {
      if (error instanceof BadRecognition) return { mistake: error.message };
      throw error;
    }
  },

  /** @param {{ id: string, task: TaskRequest, search: Search }} ask */
  perform({ id, task, search }) {
    forgetLayout();
    let element = elementOf(id);
    if (!element) {
      const { matches } = find(search);
      if (matches.length === 1) element = matches[0];
    }
    return element ? perform(element, task, search) : { blocked: 'keeps being replaced' };
  },

  /** @param {{ id: string, point: Point }} ask */
  reachThrough({ id, point }) {
    forgetLayout();
    const frame = elementOf(id);
    const way = frame ? reachThrough(frame, point) : { blocked: 'is in a frame that keeps being replaced' };
    return 'blocked' in way ? way : { done: way };
  },

  /**
   * Every name that would find a control here, to suggest the nearest ones.
   * @param {Purpose} purpose
   */
  names(purpose) {
    forgetLayout();
    const candidates = allElements().filter(
      (element) => (isControl(element) || element.hasAttribute('id')) && targetFor(element, purpose) === element,
    );
    return candidates
      .filter((element) => isPresent(element, purpose))
      .slice(0, 2000)
      .map((element) => ({
        seen:
          visibleNames(element)[0] ??
          spokenNames(element)[0] ??
          (isControl(element) ? attributeNames(element)[0] : null),
        id: element.getAttribute('id'),
        name: element.getAttribute('name'),
      }));
  },

  /**
   * What a list that the page draws offers now, and whether it is open in a way that covers the page.
   * @param {string} id
   */
  drawnList(id) {
    forgetLayout();
    const list = everElementOf(id);
    return {
      offered: offered(list ? optionsOf(list) : []),
      blocks: !!list && isOpen(list) && 'blocked' in reach(list),
    };
  },

  /** Scripts that follow a drag look at the mouse only now and then, and not while their items move. */
  async linger() {
    await pause(100);
    await comeToRest('negative');
  },

  /** Gives up a load that does not end, so that the next case starts from a quiet page. */
  stop() {
    stayed();
    window.stop();
  },

  /** The frame that holds the keyboard focus, if it is not this document. */
  focusedFrame() {
    const focused = focusedElement();
    return focused && isFrame(focused) ? idOf(focused) : null;
  },

  /** @param {{ to: 'top' | 'bottom' | 'up' | 'down' }} ask */
  scrollPage({ to }) {
    announceInput();
    const scroller = mainScroller();
    const [end, step] = [scroller.scrollHeight, scroller.clientHeight * 0.9];
    scroller.scrollBy({ top: { top: -end, bottom: end, up: -step, down: step }[to], behavior: 'instant' });
    return new Promise((resolve) => requestAnimationFrame(() => resolve(null)));
  },
};

export function install() {
  listenToPointer();
  listenToKeys();
  Object.defineProperty(window, Symbol.for('abt.agent'), { value: agent });
}
