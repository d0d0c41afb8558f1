// Whether a wait may be cut short. As with the decisions, the same facts always give the same answer.
import { LOAD, SOON } from '../watcher/protocol.js';
import { SILENT } from './bounds.js';

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Hold } from './decide.js' */

/** A shorter wait is over by the next frame. */
const SHORTEST = 16;

/**
 * What goes on in real time could be overtaken, as a reply could by its deadline.
 * @param {Fact} fact
 */
function takesRealTime({ kind, action, age, dueIn = 0, fixed, joins, idle }) {
  if (kind === 'animation' || kind === 'grace') return false;
  if (kind === 'timer') return dueIn <= SOON && !!fixed;
  if (kind === 'message' || kind === 'push') return !idle && age < SILENT && (action !== LOAD || !!joins);
  return true;
}

/**
 * How much time may pass at once: until the last of the timers and animations that hold the step is due.
 * @param {Fact[]} facts
 * @param {Hold[]} holds
 */
export function timeToSpare(facts, holds) {
  if (facts.some(takesRealTime)) return 0;
  const ms = Math.max(0, ...holds.filter(({ left }) => left > 0).map(({ fact }) => fact.dueIn ?? 0));
  return ms >= SHORTEST && ms <= SOON ? ms : 0;
}
