// No browser lets a script stop an animated picture. A canvas draws its first frame, so one takes its place.
import { changeUntilRelease, restyle } from './undo.js';

const ANIMATED = /^data:image\/(gif|apng)|\.(gif|apng)($|[?#])/i;
const SHARED_STYLES = ['object-fit', 'border-radius', 'opacity', 'visibility', 'filter', 'z-index'];

/** @type {WeakMap<HTMLImageElement, HTMLCanvasElement>} */
const stills = new WeakMap();

/** @param {HTMLImageElement} picture */
function stillOf(picture) {
  const canvas = stills.get(picture) ?? document.createElement('canvas');
  stills.set(picture, canvas);
  changeUntilRelease(canvas, () => {
    Object.assign(canvas, { width: picture.naturalWidth, height: picture.naturalHeight });
    canvas.getContext('2d')?.drawImage(picture, 0, 0);
    picture.after(canvas);
    return () => canvas.remove();
  });
  return canvas;
}

/**
 * To be repeated after scrolling.
 * @param {HTMLImageElement} picture
 */
export function holdIfAnimated(picture) {
  if (!picture.complete || !picture.naturalWidth || !ANIMATED.test(picture.currentSrc)) return;
  const [canvas, style] = [stillOf(picture), getComputedStyle(picture)];
  // Its box, border and background stay.
  restyle(picture, { objectPosition: '-100000px 0' });
  const rect = picture.getBoundingClientRect();
  const shared = SHARED_STYLES.map((name) => `${name}: ${style.getPropertyValue(name)};`).join('');
  canvas.style.cssText = `all: initial; position: absolute; box-sizing: border-box; pointer-events: none; ${shared}
    width: ${rect.width}px; height: ${rect.height}px; padding: ${style.padding};
    border: solid transparent; border-width: ${style.borderWidth}`;
  const placed = canvas.getBoundingClientRect();
  canvas.style.margin = `${rect.top - placed.top}px 0 0 ${rect.left - placed.left}px`;
}
