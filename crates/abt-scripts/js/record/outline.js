// Outlines controls with an animation, which adds no element, changes no attribute and moves nothing.
import { agent } from './agent.js';

const COLOUR = '#d6249f';
const LOOK = { outline: `3px solid ${COLOUR}`, outlineOffset: '-2px' };
const MOST_OUTLINED = 200;

/** @type {Animation[]} */
let outlines = [];
/** @type {HTMLCanvasElement | null} */
let tag = null;

/** @param {Element[]} elements */
export function outline(elements) {
  outlines.forEach((animation) => animation.cancel());
  tag?.remove();
  const surfaces = elements.slice(0, MOST_OUTLINED).map((element) => {
    const [surface = element] = agent.surfacesOf(element).filter(agent.isShown);
    return agent.isField(surface) ? agent.faceOf(surface) : surface;
  });
  // Paused, it is nothing that a step would wait for.
  outlines = surfaces.map((surface) => surface.animate([LOOK, LOOK], { duration: 1000, iterations: Infinity }));
  outlines.forEach((animation) => animation.pause());
}

/**
 * Writes a name at an outlined control, while a person picks. It is painted, so that it is no text of the page, and it
 * lies in the top layer, outside the body and deaf to the mouse.
 * @param {Element} element
 * @param {string} name
 */
export function showName(element, name) {
  const [font, height, scale] = ['600 13px system-ui, sans-serif', 22, devicePixelRatio];
  tag = document.createElement('canvas');
  const pen = tag.getContext('2d');
  if (!pen) return;
  pen.font = font;
  const width = Math.min(Math.ceil(pen.measureText(name).width) + 16, innerWidth);
  [tag.width, tag.height] = [width * scale, height * scale];
  pen.scale(scale, scale);
  [pen.font, pen.textBaseline, pen.fillStyle] = [font, 'middle', 'white'];
  pen.fillText(name, 8, height / 2 + 1);
  const box = agent.rectOf(agent.isField(element) ? agent.faceOf(element) : element);
  const top = box.top >= height + 4 ? box.top - height - 3 : Math.min(box.bottom + 3, innerHeight - height);
  const left = Math.max(0, Math.min(box.left, innerWidth - width));
  const style = `all: initial; position: fixed; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; background: #a3127a; border-radius: 4px; pointer-events: none;`;
  tag.style.cssText = style.replaceAll(';', ' !important;');
  tag.popover = 'manual';
  document.documentElement.append(tag);
  tag.showPopover();
}
