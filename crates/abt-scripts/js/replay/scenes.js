// Puts together a document as it was at a moment, from its copies up to then.

/** @import { Scene } from '../player/view.js' */
/** @import { Moment, Row } from './files.js' */

const DEEPEST_FRAME = 10;

/**
 * Null if no copy of it has been kept.
 * @param {Moment[]} moments
 * @param {number} moment
 * @param {string} document
 * @param {Row['control']} control
 * @returns {Scene | null}
 */
export function sceneAt(moments, moment, document, control, depth = 0) {
  const copies = moments.slice(0, moment + 1).flatMap(({ copies }) => copies);
  const own = copies.filter((copy) => copy.document === document);
  const start = own.findLastIndex((copy) => copy.is_whole);
  const nodes = new Map(own.slice(Math.max(start, 0)).flatMap((copy) => copy.nodes.map((node) => [node[0], node])));
  if (!nodes.has(0)) return null;
  /** @type {Scene['frames']} */
  const frames = new Map();
  for (const [, , , , { frame }] of depth < DEEPEST_FRAME ? nodes.values() : []) {
    const inner = frame && copies.findLast((copy) => copy.holder === frame);
    const scene = inner && sceneAt(moments, moment, inner.document, control, depth + 1);
    if (scene) frames.set(frame, scene);
  }
  return { nodes, frames, control: control?.[0] === document ? control[1] : [] };
}

/**
 * The last moment up to this one at which a tab was in front, or -1.
 * @param {Moment[]} moments
 * @param {number} moment
 * @param {string} tab
 */
export function lastMomentOf(moments, moment, tab) {
  return moments.findLastIndex((each, index) => index <= moment && each.tab === tab);
}
