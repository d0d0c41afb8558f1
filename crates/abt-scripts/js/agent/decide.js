// What a step waits for. It knows no page and no clock: the same facts always give the same decision.
import { LOAD as LOADING } from '../watcher/protocol.js';
import * as bounds from './bounds.js';

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Wait } from './messages.js' */

/**
 * A check that stands.
 * @typedef {object} Guard
 * @property {number} action The one before it.
 * @property {boolean} negative
 * @property {number} left Of its timeout.
 */

/**
 * @typedef {object} Situation
 * @property {Wait} wait
 * @property {number} timeout
 * @property {number} lastAction
 * @property {Guard[]} guards
 * @property {Set<string>} givenUp
 * @property {string} page Its path and query.
 */

/**
 * How much longer one fact holds a step.
 * @typedef {object} Hold
 * @property {Fact} fact
 * @property {number} left
 * @property {string} what
 * @property {string} key Under which it is remembered if it runs out. Empty where that is its natural end.
 * @property {boolean} [isQuiet] It has turned out that nothing was to be waited for.
 * @property {boolean} [isEarly] It can be run early.
 */

/**
 * @typedef {object} Decision
 * @property {'go' | 'wait' | 'runEarly' | 'fail'} next
 * @property {Hold | null} reason
 * @property {Hold[]} holds All that the step waits for, or would if it had not run out.
 */

/** A timer this late has been cleared in a way that cannot be seen, or a frame is not being drawn. */
const OVERDUE = 250;

/**
 * @param {Fact} fact
 * @param {number} left
 * @returns {Hold}
 */
function natural(fact, left) {
  return { fact, left, what: fact.what, key: '' };
}

/**
 * A hold that is remembered if it runs out, and is brief from then on.
 * @param {Fact} fact
 * @param {Situation} situation
 * @param {number} left
 * @param {string} variant To give up a short wait does not shorten a longer one.
 * @returns {Hold}
 */
function bounded(fact, { givenUp }, left, variant) {
  const { what, key: base } = fact.poll ?? fact;
  const key = `${base}\n${variant}`;
  if (!givenUp.has(key)) return { fact, left, what, key };
  return { fact, left: Math.min(left, bounds.AGAIN - (fact.loopAge ?? fact.age)), what, key: '' };
}

/**
 * @param {Fact} fact
 * @param {Situation} situation
 */
function briefly(fact, situation) {
  return bounded(fact, situation, bounds.OPEN_ENDED - (fact.loopAge ?? fact.age), 'brief');
}

/**
 * @param {Fact} fact
 * @param {Situation} situation
 */
function forRequest(fact, situation) {
  const { wait, timeout } = situation;
  const isJudged = wait !== 'action' && wait !== 'leave';
  const isOfLoad = fact.action === LOADING;
  // Changes that are sent back to back, as the parts of an upload are, make no poll.
  const isPoll = fact.poll && !(fact.saves && fact.chain === 0);
  if (isPoll || fact.adopted || (!isJudged && (fact.foreign || isOfLoad))) return briefly(fact, situation);
  const left = (isOfLoad && fact.foreign ? bounds.LOAD : Math.max(timeout, bounds.REPLY)) - (fact.loopAge ?? fact.age);
  return isSave(fact) ? natural(fact, left) : bounded(fact, situation, left, 'reply');
}

/** @param {Fact} fact */
function isSave({ kind, saves, action, adopted, poll }) {
  return kind === 'request' && !!saves && action !== LOADING && !adopted && !poll;
}

/**
 * @param {Fact} fact
 * @param {Wait} wait
 */
function forTimer(fact, wait) {
  const { delay = 0, chain = 0, dueIn = 0, loopAge, debounces } = fact;
  const isFirstRound = loopAge === undefined || chain <= delay;
  const isBrief = Math.max(chain, loopAge ?? 0) <= (wait === 'action' ? bounds.ACTION_TIMER : bounds.CHECK_TIMER);
  const isDebounce = isFirstRound && delay <= bounds.DEBOUNCE && chain <= 3 * bounds.DEBOUNCE;
  const isAwaited = isBrief || (isDebounce && (wait === 'rest' || (debounces && wait !== 'negative')));
  return isAwaited ? natural(fact, dueIn + OVERDUE) : null;
}

/**
 * What holds a step before it acts or judges.
 * @param {Fact} fact
 * @param {Situation} situation
 * @returns {Hold | null}
 */
function beforeStep(fact, situation) {
  const { wait, lastAction } = situation;
  if (fact.kind === 'navigation' || fact.kind === 'clock') return natural(fact, Infinity);
  if (fact.kind === 'load') return wait === 'leave' ? null : bounded(fact, situation, bounds.LOAD - fact.age, 'load');
  if (fact.action === LOADING && (wait === 'leave' || (lastAction !== LOADING && !fact.joins))) return null;
  switch (fact.kind) {
    case 'request':
      return forRequest(fact, situation);
    case 'resource':
      if (wait === 'leave') return null;
      return fact.foreign ? briefly(fact, situation) : bounded(fact, situation, bounds.REPLY - fact.age, 'reply');
    case 'message': {
      if (fact.quiet !== undefined || (fact.action === LOADING && !fact.joins)) return null;
      if (fact.joins && fact.detail === undefined) return bounded(fact, situation, bounds.LOAD - fact.age, 'brief');
      return bounded(fact, situation, bounds.OPEN_ENDED - fact.age, fact.responsive ? `brief ${fact.topic}` : 'brief');
    }
    case 'stream':
      return wait === 'action' || wait === 'leave' ? null : briefly(fact, situation);
    case 'task':
      return fact.loopAge === undefined ? briefly(fact, situation) : null;
    case 'timer':
      return forTimer(fact, wait);
    case 'animation':
      return briefly(fact, situation);
    case 'grace':
      return wait === 'rest' ? natural(fact, bounds.GRACE - fact.age) : null;
    default:
      return null;
  }
}

/**
 * A negative check also stands against the work of earlier actions, short of their loops.
 * @param {Pick<Guard, 'action' | 'negative'>} guard
 * @param {number} action
 * @param {boolean} loops
 */
export function standsAgainst(guard, action, loops) {
  return action === guard.action || (guard.negative && action > LOADING && action < guard.action && !loops);
}

/**
 * @param {Fact} fact
 * @param {Situation} situation
 * @param {number} horizon
 */
function forChannel(fact, situation, horizon) {
  const { kind, age, quiet, shown, responsive, detail, idle } = fact;
  // The reply has shown the outcome, so news is only a possibility.
  if (kind === 'push' && shown) {
    const hold = bounded(fact, situation, idle ? 0 : bounds.FOLLOW_UP - age, situation.page);
    return quiet !== undefined && !idle ? natural(fact, hold.left) : { ...hold, isQuiet: idle };
  }
  if (idle) return null;
  if (quiet !== undefined) {
    // The load has had its answer. What comes later is the page's own news, against which no check stands.
    if (fact.action === LOADING) return null;
    // The first answer may only say that the message has arrived.
    const left = Math.max(bounds.FOLLOW_UP - quiet, Math.min(bounds.SILENT - age, horizon));
    const endless = bounded(fact, situation, horizon, `endless ${situation.page}`);
    // Where the answers are known to have no end, the first few are heard.
    if (!endless.key) return natural(fact, Math.min(left, bounds.SILENT - age));
    return left <= horizon ? natural(fact, left) : endless;
  }
  const patience = kind === 'message' && responsive ? Math.max(situation.timeout, bounds.REPLY) : bounds.SILENT;
  const left = Math.min(patience - age, horizon);
  return bounded(fact, situation, left, `${situation.page} ${detail}`);
}

/**
 * What holds the end of a case, while checks stand against the work.
 * @param {Fact} fact
 * @param {Situation} situation
 * @param {number} horizon
 * @returns {Hold | null}
 */
function beforeEnd(fact, situation, horizon) {
  const { kind, dueIn = 0, loopAge, age } = fact;
  if (kind === 'grace') return natural(fact, bounds.GRACE - age);
  if (kind === 'message' || kind === 'push') return forChannel(fact, situation, horizon);
  if (fact.poll) return bounded(fact, situation, horizon - Math.max(dueIn, 0), `poll ${situation.page}`);
  if (kind === 'timer' || kind === 'animation') {
    if (dueIn > horizon) return null;
    if (!fact.fixed) return { ...natural(fact, Infinity), isEarly: true };
    if (loopAge === undefined || dueIn < -OVERDUE) return natural(fact, dueIn + 4 * OVERDUE);
  }
  if (loopAge !== undefined) return bounded(fact, situation, Math.min(bounds.SILENT - loopAge, horizon), 'loop');
  if ((kind === 'stream' || kind === 'task') && fact.action !== LOADING)
    return bounded(fact, situation, horizon, 'end');
  return beforeStep(fact, { ...situation, wait: 'check' });
}

/**
 * @param {Fact} fact
 * @param {Situation} situation
 */
function holdOf(fact, situation) {
  if (situation.wait !== 'end') return beforeStep(fact, situation);
  const guards = situation.guards.filter((guard) => standsAgainst(guard, fact.action, fact.loopAge !== undefined));
  if (guards.length) return beforeEnd(fact, situation, Math.max(...guards.map(({ left }) => left)));
  const isLast = fact.kind === 'timer' && fact.action !== LOADING && fact.loopAge === undefined && !fact.fixed;
  if (isLast && Number(fact.chain) <= bounds.LAST_TIMER) return { ...natural(fact, Infinity), isEarly: true };
  return fact.kind === 'animation' ? null : beforeStep(fact, { ...situation, wait: 'leave' });
}

/**
 * @param {Fact[]} facts
 * @param {Situation} situation
 * @returns {Decision}
 */
export function decide(facts, situation) {
  const holds = facts.flatMap((fact) => holdOf(fact, situation) ?? []);
  const isJudged = situation.wait === 'check' || situation.wait === 'negative' || situation.wait === 'rest';
  const unanswered = holds.find(({ fact, left }) => isJudged && left <= 0 && isSave(fact));
  if (unanswered) return { next: 'fail', reason: unanswered, holds };
  const open = holds.filter(({ left }) => left > 0);
  // No timer is run early while an answer is awaited, or a deadline would beat the reply that cancels it.
  const [first] = open.filter(({ isEarly }) => isEarly).sort((a, b) => Number(a.fact.dueIn) - Number(b.fact.dueIn));
  const awaited = open.find(({ isEarly, fact }) => !isEarly && !(first && fact.kind === 'grace'));
  if (awaited) return { next: 'wait', reason: awaited, holds };
  return first ? { next: 'runEarly', reason: first, holds } : { next: 'go', reason: null, holds };
}
