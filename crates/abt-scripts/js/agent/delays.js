// Allows for the replies that a row has delayed.

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Delay } from './messages.js' */

/**
 * The facts as they would be if each delayed request had been sent that much later. One that is still held
 * has a negative age.
 * @param {Fact[]} facts
 * @param {Delay[]} delays The first that matches counts.
 * @returns {Fact[]}
 */
export function withoutDelays(facts, delays) {
  if (!delays.length) return facts;
  const longest = Math.max(...delays.map(({ ms }) => ms));
  return facts.map((fact) => {
    const { kind, href, age, loopAge } = fact;
    const own = href ? delays.find(({ pattern }) => new RegExp(pattern).test(href))?.ms : 0;
    const ms = kind === 'load' ? longest : own;
    return ms ? { ...fact, age: age - ms, loopAge: loopAge === undefined ? undefined : loopAge - ms } : fact;
  });
}

/** @param {Fact} fact */
export function isHeld({ href, age }) {
  return !!href && age < 0;
}
