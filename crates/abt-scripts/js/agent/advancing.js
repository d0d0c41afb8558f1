// Paces an advance of the clock: each timer gets a task of its own, and the answers that it asks for.
import { now, realDate } from '../dom/clock.js';
import { LOAD, OPEN_ENDED } from './bounds.js';
import { lastAction, sample } from './changes.js';
import { nextTask, pauseUntilWoken, wake } from './pause.js';
import { ask } from './watcher.js';

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Api } from './messages.js' */

/** What later rounds of a timer show is only looked at now and then. */
const SAMPLED_ROUNDS = 100;

let isAdvancing = false;
let leavingUntil = 0;

/**
 * A page that is being left would not have lived to see its later timers.
 * @param {any} event
 */
function onNavigation({ type, destination, downloadRequest }) {
  if (type === 'currententrychange' || type === 'navigateerror') leavingUntil = 0;
  else if (!destination?.sameDocument && typeof downloadRequest !== 'string') leavingUntil = now() + LOAD;
}

function listenToLeaving() {
  const navigation = Reflect.get(window, 'navigation');
  if (!navigation) addEventListener('beforeunload', onNavigation);
  for (const type of ['navigate', 'currententrychange', 'navigateerror'])
    navigation?.addEventListener(type, onNavigation);
}

/**
 * A deadline must not beat the reply that cancels it.
 * @param {Set<string>} slow The keys of what has not come in time, and is not waited for again.
 */
async function awaitAnswers(slow) {
  const isAwaited = (/** @type {Fact} */ { kind, key, action }) =>
    (kind === 'request' || kind === 'task') && action === lastAction() && !slow.has(key);
  for (const began = now(); ;) {
    await nextTask();
    const awaited = ask('report')?.facts.filter(isAwaited) ?? [];
    if (!awaited.length) return;
    if (now() - began > OPEN_ENDED) awaited.forEach(({ key }) => slow.add(key));
    else await pauseUntilWoken(50);
  }
}

async function runTimers() {
  isAdvancing = true;
  listenToLeaving();
  const slow = new Set();
  // A timer may open a dialog, which must not hold up the host's call.
  await nextTask();
  for (let round; (round = ask('runNextTimer'));) {
    await awaitAnswers(slow);
    while (now() < leavingUntil) await pauseUntilWoken(50);
    if (round <= SAMPLED_ROUNDS) sample();
  }
  isAdvancing = false;
  wake();
}

/** @type {Api['moveClock']} */
export function moveClock(request) {
  if (ask('moveClock', request) && !isAdvancing) runTimers();
}

/** @type {Api['timeUntil']} */
export function timeUntil({ moment }) {
  return new Date(moment).getTime() - realDate();
}

/**
 * @param {number} action
 * @returns {Fact[]}
 */
export function clockFacts(action) {
  return isAdvancing ? [{ id: 'clock', kind: 'clock', what: 'the clock to advance', key: '', action, age: 0 }] : [];
}
