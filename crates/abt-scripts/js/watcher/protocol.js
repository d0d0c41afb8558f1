// What the agent and the watcher say to each other. They may live in separate worlds, so it travels in events.

/** The `action` of work that the page does by itself, such as a clock or a poll. */
export const OWN = -1;
/** The `action` of the document's load. Those of the rows count up from there. */
export const LOAD = 0;
/** Shorter than the time between a person's keys. */
export const LONGEST_KEY_TIMER = 30;
/** The longest wait that is cut short. A timer that needs real time must not be due within it. */
export const SOON = 1100;

/**
 * Work that is under way. Times are in milliseconds.
 * @typedef {object} Fact
 * @property {string} id
 * @property {'navigation'|'load'|'resource'|'request'|'stream'|'message'|'push'|'task'|'timer'|'animation'|'clock'|'grace'} kind
 * @property {string} what In a tester's words.
 * @property {string} key The same for the same work in another document or case.
 * @property {number} action The one that it descends from.
 * @property {number} age
 * @property {string} [href] The address that it asks for.
 * @property {number} [loopAge] For work that repeats what it descends from: how long the loop has run.
 * @property {{ what: string, key: string }} [poll] The request that its loop repeats.
 * @property {boolean} [foreign] It goes to another site.
 * @property {boolean} [saves] It changes something on the application's site.
 * @property {boolean} [adopted] The page sent it by itself, but only after the action and for the first time.
 * @property {boolean} [joins] A socket that is opening, or whose first message awaits its answer.
 * @property {string} [detail] Tells a message from others on its channel.
 * @property {string} [topic] The same for messages of one sort.
 * @property {boolean} [responsive] The channel has answered before.
 * @property {boolean} [toWorker] The channel leads to a dedicated or shared worker.
 * @property {number} [quiet] How long ago the last answer came, if one has.
 * @property {boolean} [shown] An answer has changed the page.
 * @property {boolean} [idle] No news is to be expected.
 * @property {number} [delay]
 * @property {number} [dueIn]
 * @property {number} [chain] The delays of the timers since the action or the last reply, its own included.
 * @property {boolean} [fixed] It cannot be run early.
 * @property {boolean} [debounces] Typing, or the focus that it needs, set the timer.
 */

/**
 * Whose work is running, at which moment.
 * @typedef {object} Stamp
 * @property {number} action
 * @property {boolean} loops
 * @property {boolean} isProbe It comes of the agent's own scrolling.
 * @property {number} answer The number of the last answer that it descends from, or 0.
 * @property {boolean} isReply One such answer came from outside the page.
 * @property {number} answers How many answers have come so far.
 * @property {number} lastReply The number of the last one that came to an action from outside the page.
 * @property {number} lastReplyAt
 * @property {number[]} busy The actions whose work has just run. A framework may draw it together with this.
 * @property {number} at Ahead of the clock inside a timer that is run early.
 * @property {number} [skipped] How much time has passed without being waited for.
 */

/**
 * @typedef {object} WatcherApi
 * @property {() => { facts: Fact[], answered: string[] }} report
 * @property {() => number} beginAction
 * @property {() => void} noteInput
 * @property {() => Stamp} noteChange
 * @property {() => Stamp} lastRun
 * @property {(id: string) => void} runEarly
 * @property {(ms: number) => number} hasten
 * @property {(ms: number) => number | null} runsIfQuietFor How many callbacks have run. Null if another may within that time.
 * @property {() => boolean} flushQueues
 * @property {() => void} resumeTime
 * @property {(request: import('../agent/messages.js').MoveClock) => boolean} moveClock
 * @property {() => number} runNextTimer
 * @property {() => boolean} takeLeftOut
 * @property {(isOn: boolean) => void} probe
 * @property {() => { isHeard: boolean, next: number | null } | null} interestInScroller
 * @property {() => boolean} hearsKeys
 * @property {() => boolean} isCheckingValidity
 * @property {() => string} paintedText Of the canvas that has just sent `abt:subject`.
 * @property {() => string[]} paintedEver All that this canvas or picture may show, even if it was wiped.
 * @property {() => { hasReacted: boolean, unheard: number, isGreeted: boolean }} reaction Sockets count as of the last click.
 */

const { parse, stringify } = JSON;

/**
 * Some libraries give arrays a `toJSON` that would spoil them.
 * @this {any}
 * @param {string} key
 */
function unspoiled(key) {
  return this[key];
}

/**
 * @param {string} type
 * @param {unknown} [value]
 */
export function emit(type, value = null) {
  dispatchEvent(new CustomEvent(`abt:${type}`, { detail: stringify(value, 'toJSON' in [] ? unspoiled : undefined) }));
}

/**
 * @param {string} type
 * @param {(value: any) => void} listener
 */
export function on(type, listener) {
  addEventListener(`abt:${type}`, (event) => listener(parse(/** @type {CustomEvent} */ (event).detail)));
}
