// Runs among the page's own scripts, and tells the agent which action each piece of work descends from.
import { moveClock, runNextTimer, takeLeftOut } from './advancing.js';
import { textPaintedOn, watchCanvases } from './canvas.js';
import { beginAction, countRuns, enter, lastRunCause, latestCause, noteChange, probe, stampOf } from './causes.js';
import { countUnheard, watchChannels } from './channels.js';
import { watchDates } from './dates.js';
import { hearsKeys, isCheckingValidity, noteChangeBy, watchElements } from './elements.js';
import { hasten } from './hastening.js';
import { everPaintedFor } from './painted.js';
import { emit, on } from './protocol.js';
import { watchRequests } from './requests.js';
import { interestIn, watchScrolling } from './scrolling.js';
import { watchTasks } from './tasks.js';
import { flushQueues, resumeTime, runEarly, watchTimers } from './timers.js';
import { usesUnfollowed, watchUnfollowed } from './unfollowed.js';
import { isOwnWorkDueIn, noteActivity, report } from './work.js';
import { listen, wrap } from './wrap.js';

export { watchScripts } from './elements.js';

const INPUT_EVENTS = 'pointermove pointerdown pointerup touchstart touchend click keydown keyup beforeinput';

/** @type {Element | null} The one that the agent is about to ask of. */
let subject = null;
let unheardAtClick = 0;
/** No button has been pressed since, which would have saved it. */
let hasTyped = false;

/** @type {import('./protocol.js').WatcherApi} */
const api = {
  report,
  beginAction() {
    noteActivity();
    return beginAction();
  },
  noteInput: () => enter(latestCause()),
  noteChange() {
    const cause = noteChange();
    noteChangeBy(cause);
    return stampOf(cause);
  },
  lastRun: () => stampOf(lastRunCause()),
  runEarly,
  hasten,
  runsIfQuietFor: (ms) => (usesUnfollowed() || isOwnWorkDueIn(ms) ? null : countRuns()),
  flushQueues() {
    const mayBeQueued = hasTyped;
    hasTyped = false;
    return mayBeQueued && flushQueues();
  },
  resumeTime,
  moveClock,
  runNextTimer,
  takeLeftOut,
  probe,
  interestInScroller: () => subject && interestIn(subject),
  paintedText: () => (subject ? textPaintedOn(subject) : ''),
  paintedEver: () => (subject ? everPaintedFor(subject) : []),
  hearsKeys,
  isCheckingValidity,
  reaction: () => ({
    hasReacted: latestCause().action.hasReacted,
    unheard: unheardAtClick,
    isGreeted: countUnheard() < unheardAtClick,
  }),
};

/** @param {Event} event */
function onInput(event) {
  if (!event.isTrusted) return;
  // The browser also sends this when the page changes under a mouse that rests.
  if (event.type !== 'pointermove') noteActivity();
  const edits = event.type === 'beforeinput' || /^(.|Backspace|Delete)$/u.test(String(Reflect.get(event, 'key') ?? ''));
  if (event.type === 'click') unheardAtClick = countUnheard();
  if (edits) hasTyped = true;
  else if (
    event.type === 'click' &&
    event.target instanceof Element &&
    event.target.closest('button, a, [type=submit]')
  )
    hasTyped = false;
  enter({ ...latestCause(), isTyping: edits });
}

if (!(Symbol.for('abt.watcher') in window)) {
  Object.defineProperty(window, Symbol.for('abt.watcher'), { value: true });
  listen(window, 'load', noteActivity);
  listen(window, INPUT_EVENTS, onInput);
  listen(window, 'abt:subject', (event) => ([subject] = event.composedPath()));
  on('ask', ([name, argument]) => emit('answer', Reflect.get(api, name)(argument) ?? null));
  wrap(window, 'open', (call, args) => {
    latestCause().action.hasReacted = true;
    return call(args);
  });
  // DevTools may tell of such a request only after its page has gone, when the context has been cleaned.
  wrap(window, 'fetchLater', (call, args) => {
    emit('deferredFetch');
    return call(args);
  });
  watchDates();
  watchTimers();
  watchRequests();
  watchChannels();
  watchTasks();
  watchElements();
  watchScrolling();
  watchCanvases();
  watchUnfollowed();
}
