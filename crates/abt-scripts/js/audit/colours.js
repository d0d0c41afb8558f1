// CSS colours as numbers.

/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

/** @type {Map<string, number[]>} */
const colours = new Map();

/**
 * Red, green, blue and alpha from 0 to 255, however the style sheet wrote the colour.
 * @param {string} colour
 */
export function rgba(colour) {
  palette ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (palette && !colours.has(colour)) {
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = colour;
    palette.fillRect(0, 0, 1, 1);
    colours.set(colour, [...palette.getImageData(0, 0, 1, 1).data]);
  }
  return colours.get(colour) ?? [0, 0, 0, 255];
}

/**
 * Two solid colours that are clearly apart.
 * @param {number[]} a
 * @param {number[]} b
 */
export function areDistinct(a, b) {
  return a[3] === 255 && b[3] === 255 && [0, 1, 2].some((channel) => Math.abs(a[channel] - b[channel]) > 48);
}
