// The functions that the host can call in a document. Every back end calls the same ones.
import { focusedElement } from '../dom/tree.js';
import { listenToInput } from './actions.js';
import { change, listenToChanges, observe } from './changes.js';
import { find } from './find.js';
import { confirmClick, listenToPointer } from './guard.js';
import { listenToLoads, takeSnapshot } from './history.js';
import { addRoot, takePossibleHosts } from './hosts.js';
import { elementOf, everElementOf, idOf } from './ids.js';
import { holdsDocument, isPresent, targetFor } from './kinds.js';
import { isOpen, offered, optionsOf } from './lists.js';
import { stayed, watchLeaving } from './loading.js';
import { motionFacts } from './motion.js';
import { attributeNames, isControl, spokenNames, visibleNames } from './names.js';
import { blocked } from './outcome.js';
import { nextFrame, pause } from './pause.js';
import { listenToHistory, query } from './query.js';
import { reach, reachThrough } from './reach.js';
import { isAnyStanding, readAgain } from './standing.js';
import { commit, perform } from './tasks.js';
import { confirmKeys, listenToKeys } from './typing.js';
import { allElements, forgetLayout, mainScroller } from './visible.js';
import { announceInput, ask, listenToWatcher } from './watcher.js';

/** @import { Api } from './messages.js' */

const MOST_NAMES = 2000;
const LINGER = { ms: 100, mostFrames: 120 };

/** @type {Api} */
const api = {
  query,
  commit,
  confirmClick,
  confirmKeys,
  probe: ({ on }) => void ask('probe', on),
  awaitChange: ({ ms }) => change(ms),

  perform({ id, task, search }) {
    forgetLayout();
    const known = elementOf(id);
    const matches = known ? [known] : search ? find(search).matches : [];
    return matches.length === 1 ? perform(matches[0], task, search) : blocked('keeps being replaced');
  },

  reachThrough({ id, point }) {
    forgetLayout();
    const frame = elementOf(id);
    return frame ? reachThrough(frame, point) : blocked('is in a frame that keeps being replaced');
  },

  listNames({ purpose }) {
    forgetLayout();
    const candidates = allElements().filter(
      (element) => (isControl(element) || element.hasAttribute('id')) && targetFor(element, purpose) === element,
    );
    return candidates
      .filter((element) => isPresent(element, purpose))
      .slice(0, MOST_NAMES)
      .map((element) => ({
        seen:
          visibleNames(element)[0] ??
          spokenNames(element)[0] ??
          (isControl(element) ? attributeNames(element)[0] : null) ??
          null,
        id: element.getAttribute('id'),
        name: element.getAttribute('name'),
      }));
  },

  inspectList({ id }) {
    forgetLayout();
    const list = everElementOf(id);
    return {
      offered: offered(list ? optionsOf(list) : []),
      blocks: !!list && isOpen(list) && reach(list).is === 'blocked',
    };
  },

  // Scripts that follow a drag look at the mouse only now and then, and not while their items move.
  async linger() {
    await pause(LINGER.ms);
    for (let frames = 0; frames < LINGER.mostFrames && motionFacts('rest', 0).length; frames++) await nextFrame();
  },

  stopLoading() {
    stayed();
    window.stop();
  },

  focusedFrame() {
    const focused = focusedElement();
    return focused && holdsDocument(focused) ? idOf(focused) : null;
  },

  async scrollPage({ to }) {
    announceInput();
    forgetLayout();
    const scroller = mainScroller();
    const [end, step] = [scroller.scrollHeight, scroller.clientHeight * 0.9];
    scroller.scrollBy({ top: { top: -end, bottom: end, up: -step, down: step }[to], behavior: 'instant' });
    await nextFrame();
  },
};

const agent = {
  /**
   * @param {keyof Api} name
   * @param {any} request
   */
  call: async (name, request) => (await api[name](/** @type {never} */ (request))) ?? null,
  // The back ends' own, which carry no messages.
  element: elementOf,
  takePossibleHosts,
  addRoot,
  watchLeaving,
  stayed,
  mayAskToLeave: () => ask('mayAskToLeave'),
};

if (!(Symbol.for('abt.agent') in window)) {
  listenToWatcher(observe);
  listenToInput();
  listenToPointer();
  listenToKeys();
  listenToHistory();
  listenToLoads();
  listenToChanges((stamp, hasMutated) => {
    forgetLayout();
    if (hasMutated) takeSnapshot(stamp);
    readAgain(stamp, hasMutated);
  }, isAnyStanding);
  Object.defineProperty(window, Symbol.for('abt.agent'), { value: agent });
}
