// The facts about the page's animations.
import { now } from '../dom/clock.js';
import { OWN } from '../watcher/protocol.js';
import { finiteAnimations } from './animations.js';
import { lastTouch } from './changes.js';
import { PRESSABLE } from './roles.js';

/** @import { Fact } from '../watcher/protocol.js' */
/** @import { Wait } from './messages.js' */

const LONGEST_ANIMATION = 1000;
const SLIDING = /^(transform|translate|left|right|top|bottom|margin)/;
const REVEALING = /^(opacity|visibility|scale|clip|(max|min)?(height|width))/i;

/** @type {Map<string, Animation>} Those of the last report. */
let reported = new Map();
let movingSince = Infinity;

/**
 * A dialog, panel or slide. A ripple or a floating label is not worth the wait.
 * @param {Element} element
 */
function isPanel(element) {
  if (element.querySelector(`${PRESSABLE}, input, select, textarea`)) return true;
  const { width, height } = element.getBoundingClientRect();
  if (width * height > (innerWidth * innerHeight) / 10) return true;
  return width >= 200 && !!element.textContent?.trim() && !element.matches(`label, legend, ${PRESSABLE}`);
}

/**
 * An action waits for panels, which ignore input or are on their way out. A page at rest has nothing that is about
 * to fade in or is sliding, and nothing that a script animates, since it may go on afterwards.
 * @param {ReturnType<typeof finiteAnimations>[number]} running
 * @param {Wait} wait
 */
function matters({ animation, effect, target, end }, wait) {
  if (wait === 'end') return true;
  if (end > LONGEST_ANIMATION) return false;
  const names = effect.getKeyframes().flatMap(Object.keys);
  const changes = (/** @type {RegExp} */ kind) => names.some((name) => kind.test(name));
  if (wait === 'action') return !effect.pseudoElement && (changes(SLIDING) || changes(REVEALING)) && isPanel(target);
  const isScripted = !(animation instanceof CSSAnimation || animation instanceof CSSTransition);
  return changes(SLIDING) || Number(animation.currentTime) <= (effect.getComputedTiming().delay ?? 0) || isScripted;
}

/**
 * @param {Wait} wait
 * @param {number} lastAction
 * @returns {Fact[]}
 */
export function motionFacts(wait, lastAction) {
  if (wait !== 'action' && wait !== 'rest' && wait !== 'end') return [];
  reported = new Map();
  const key = `animations on ${location.pathname}`;
  const facts = finiteAnimations().flatMap((running, at) => {
    const action = lastTouch(running.target)?.action ?? lastAction;
    if (action === OWN || !matters(running, wait)) return [];
    const [id, dueIn] = [`animation ${at}`, running.end - Number(running.animation.currentTime)];
    reported.set(id, running.animation);
    const age = Math.max(now() - movingSince, 0);
    return [
      {
        id,
        kind: /** @type {const} */ ('animation'),
        what: 'an animation to end',
        key,
        action: wait === 'end' ? action : lastAction,
        age,
        dueIn,
      },
    ];
  });
  movingSince = facts.length ? Math.min(movingSince, now()) : Infinity;
  return facts;
}

/** @param {string} id */
export function finishAnimation(id) {
  reported.get(id)?.finish();
}

/**
 * Moves on the animations that will come to an end, but for the page's own.
 * @param {number} ms
 */
export function hastenAnimations(ms) {
  for (const { animation, target, end } of finiteAnimations()) {
    if (lastTouch(target)?.action === OWN) continue;
    const [at, rate] = [Number(animation.currentTime), animation.playbackRate];
    const left = (rate > 0 ? end - at : -at) / rate;
    if (left <= ms + 1) animation.finish();
    else animation.currentTime = at + ms * rate;
  }
}
