// What can be said of text on a canvas, which cannot be read.
import { plain } from '../dom/text.js';
import { elementsMatching, isShown } from './visible.js';
import { ask, pointOut } from './watcher.js';

export function canvases() {
  const hasRoom = (/** @type {Element} */ { clientWidth, clientHeight }) => clientWidth >= 60 && clientHeight >= 20;
  return elementsMatching('canvas').filter((element) => hasRoom(element) && isShown(element));
}

/**
 * It may have been painted over since, so this is no proof that it shows.
 * @param {string} phrase
 */
export function wasPainted(phrase) {
  return canvases().some((canvas) => {
    pointOut(canvas);
    return [ask('paintedText'), canvas.textContent].some((text) => plain(text).includes(phrase));
  });
}
