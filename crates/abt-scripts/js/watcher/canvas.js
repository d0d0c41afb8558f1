// Notes the text that is painted on canvases, so that a check does not call it absent.
import { notePainted } from './painted.js';
import { wrap, wrapAccessor } from './wrap.js';

const MOST_TEXTS = 5000;

/** @type {WeakMap<object, Set<string>>} Since each canvas was last wiped. */
const painted = new WeakMap();
let isWatching = false;

/** @param {Element} canvas */
export function textPaintedOn(canvas) {
  return [...(painted.get(canvas) ?? [])].join('\n');
}

function watchPainting() {
  const { prototype } = CanvasRenderingContext2D;
  for (const name of ['fillText', 'strokeText']) {
    wrap(prototype, name, (call, args, { canvas }) => {
      const texts = painted.get(canvas) ?? new Set();
      if (texts.size < MOST_TEXTS) painted.set(canvas, texts.add(String(args[0])));
      notePainted(canvas, name, String(args[0]));
      return call(args);
    });
    wrap(window.OffscreenCanvasRenderingContext2D?.prototype, name, (call, args, { canvas }) => {
      notePainted(canvas, name, String(args[0]));
      return call(args);
    });
  }
  for (const name of ['clearRect', 'fillRect']) {
    wrap(prototype, name, (call, args, { canvas }) => {
      if (args[2] * args[3] * devicePixelRatio ** 2 >= canvas.width * canvas.height * 0.9) painted.delete(canvas);
      return call(args);
    });
  }
  wrapAccessor(HTMLCanvasElement.prototype, 'width', 'set', (call, args, canvas) => {
    painted.delete(canvas);
    return call(args);
  });
}

export function watchCanvases() {
  for (const kind of [HTMLCanvasElement, window.OffscreenCanvas]) {
    wrap(kind?.prototype, 'getContext', (call, args) => {
      if (!isWatching) watchPainting();
      isWatching = true;
      return call(args);
    });
  }
}
