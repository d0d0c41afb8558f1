// Holds animations in a state that is the same every time, and in which what they animate shows.
import { changeUntilRelease } from './undo.js';

/** The moments that are tried, as shares of one round. */
const MOMENTS = Array.from({ length: 21 }, (_, step) => Math.min(step / 20, 0.9999));
const SVG_ANIMATIONS = 'animate, animateMotion, animateTransform, set';

/**
 * @param {Element} element
 * @param {string | null} [pseudo]
 */
function showingOf(element, pseudo) {
  const { opacity, visibility } = getComputedStyle(element, pseudo);
  const { width, height } = element.getBoundingClientRect();
  const strength = visibility === 'visible' ? Number(opacity) : 0;
  const area = pseudo ? 1 : Math.round(width * height);
  return { isFull: strength === 1 && area > 0, amount: strength * area };
}

/**
 * The first moment at which most shows.
 * @param {(moment: number) => number} amountAt
 */
function bestMoment(amountAt) {
  const amounts = MOMENTS.map(amountAt);
  return MOMENTS[amounts.indexOf(Math.max(...amounts))];
}

/**
 * Takes an endless animation off its element. Gives what puts it back if the element needs it to show.
 * @param {Animation} animation
 * @param {KeyframeEffect} effect
 * @param {Element} target
 */
function detach(animation, effect, target) {
  const { playbackRate, currentTime } = animation;
  // To pause or cancel it would cut it loose from its style sheet for good.
  changeUntilRelease(animation, () => () => {
    effect.target = target;
    Object.assign(animation, { playbackRate, currentTime });
  });
  animation.playbackRate = 0;
  effect.target = null;
  return () => {
    const bare = showingOf(target, effect.pseudoElement);
    if (bare.isFull) return;
    const { delay = 0, duration } = effect.getComputedTiming();
    const amountAt = (/** @type {number} */ moment) => {
      animation.currentTime = Math.max(delay, 0) + moment * (Number.isFinite(duration) ? Number(duration) : 0);
      return showingOf(target, effect.pseudoElement).amount;
    };
    effect.target = target;
    if (amountAt(bestMoment(amountAt)) <= bare.amount) effect.target = null;
  };
}

/**
 * One that ends is shown at its end. An endless one is left out, unless less would show without it.
 * @param {Animation[]} animations
 */
export function holdAnimations(animations) {
  const reconsiderations = [];
  for (const animation of animations) {
    const { effect, timeline, playState, playbackRate } = animation;
    if (!(effect instanceof KeyframeEffect) || !effect.target || !(timeline instanceof DocumentTimeline)) continue;
    if (playState === 'finished' || !playbackRate) continue;
    const isEndless = !Number.isFinite(effect.getComputedTiming().endTime);
    if (isEndless) reconsiderations.push(detach(animation, effect, effect.target));
    else if (playState === 'running') animation.finish();
  }
  // Only now that nothing moves are the measurements the same every time.
  reconsiderations.forEach((reconsider) => reconsider());
}

/** @param {SVGAnimationElement} animation */
function secondsOf(animation) {
  try {
    return animation.getSimpleDuration();
  } catch {
    // It has no duration.
    return 0;
  }
}

/**
 * The animations of an SVG picture share one clock. It stops at zero, unless something is hidden then.
 * @param {SVGSVGElement} svg
 */
export function holdSvg(svg) {
  const animations = /** @type {SVGAnimationElement[]} */ ([...svg.querySelectorAll(SVG_ANIMATIONS)]);
  if (!animations.length || svg.ownerSVGElement) return;
  changeUntilRelease(svg, () => {
    const [time, wasPaused] = [svg.getCurrentTime(), svg.animationsPaused()];
    const round = animations.reduce((longest, each) => Math.max(longest, secondsOf(each)), 0);
    const showingsAt = (/** @type {number} */ moment) => {
      svg.setCurrentTime(moment * round);
      return animations.flatMap(({ targetElement }) => (targetElement ? [showingOf(targetElement)] : []));
    };
    const amountAt = (/** @type {number} */ moment) => showingsAt(moment).reduce((sum, each) => sum + each.amount, 0);
    svg.pauseAnimations();
    if (!showingsAt(0).every(({ isFull }) => isFull)) svg.setCurrentTime(bestMoment(amountAt) * round);
    return () => {
      svg.setCurrentTime(time);
      if (!wasPaused) svg.unpauseAnimations();
    };
  });
}
