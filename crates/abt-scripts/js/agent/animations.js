// What the page's running animations are about to show.
import { isShown } from './visible.js';

const LONGEST_ENTRANCE = 1000;

/** The running animations that will come to an end. */
export function finiteAnimations() {
  return document.getAnimations().flatMap((animation) => {
    const { effect, playState, playbackRate } = animation;
    if (playState !== 'running' || !playbackRate || !(effect instanceof KeyframeEffect) || !effect.target) return [];
    // One that follows the scrolling has no end in time.
    const end = effect.getComputedTiming().endTime;
    return typeof end === 'number' && end < Infinity ? [{ animation, effect, target: effect.target, end }] : [];
  });
}

/** What does not show yet, but is fading or sliding in. */
export function incomingElements() {
  const isComing = (/** @type {ReturnType<typeof finiteAnimations>[number]} */ { animation, effect, target, end }) => {
    const { delay = 0 } = effect.getComputedTiming();
    const last = effect.getKeyframes().at(-1);
    const fadesOut = Number(last?.opacity) === 0 || last?.visibility === 'hidden';
    const isSoon = end <= LONGEST_ENTRANCE || Number(animation.currentTime) >= delay;
    return (
      isSoon && !effect.pseudoElement && !(fadesOut && Number(animation.currentTime) > delay + 50) && !isShown(target)
    );
  };
  return finiteAnimations()
    .filter(isComing)
    .map(({ target }) => target);
}

/** The panels that are growing, and so may cut off what they will show in a moment. */
export function unfoldingElements() {
  const grows = (/** @type {ReturnType<typeof finiteAnimations>[number]} */ { effect, end }) => {
    const frames = effect.getKeyframes();
    const sizeAt = (/** @type {number} */ at, /** @type {string} */ name) => parseFloat(String(frames.at(at)?.[name]));
    const isLarger = (/** @type {string} */ name) => sizeAt(0, name) === 0 || sizeAt(-1, name) > sizeAt(0, name);
    return end <= LONGEST_ENTRANCE && ['height', 'maxHeight', 'gridTemplateRows'].some(isLarger);
  };
  return finiteAnimations()
    .filter(grows)
    .map(({ target }) => target);
}
