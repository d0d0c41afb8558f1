// Which of the page's brief animations a step has to wait for.
import { PRESSABLE } from './kinds.js';

const LONGEST_ANIMATION = 1000;
const SLIDING = /^(transform|translate|left|right|top|bottom|margin)/;
const REVEALING = /^(opacity|visibility|scale|clip|(max|min)?(height|width))/i;

/** @type {WeakSet<Element>} */
const restless = new WeakSet();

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
 * The elements in motion. An action waits for panels, which ignore input or are on their way out. A negative
 * check waits for what is about to fade in or is sliding in, which must not count as absent, and for what a script
 * animates, since it may go on afterwards.
 * @param {'action' | 'negative'} care
 */
export function inMotion(care) {
  return document.getAnimations().flatMap((animation) => {
    const { effect, playState, currentTime } = animation;
    if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return [];
    const { target } = effect;
    const { endTime, delay = 0 } = effect.getComputedTiming();
    if (!target || restless.has(target) || Number(endTime) > LONGEST_ANIMATION) return [];
    const changes = (/** @type {RegExp} */ kind) =>
      effect
        .getKeyframes()
        .flatMap(Object.keys)
        .some((name) => kind.test(name));
    const matters =
      care === 'negative'
        ? changes(SLIDING) ||
          Number(currentTime) <= delay ||
          !(animation instanceof CSSAnimation || animation instanceof CSSTransition)
        : !effect.pseudoElement && (changes(SLIDING) || changes(REVEALING)) && isPanel(target);
    return matters ? [target] : [];
  });
}

/** @param {Element[]} elements They never come to rest, and no later step waits for them. */
export function giveUpOn(elements) {
  for (const element of elements) restless.add(element);
}
