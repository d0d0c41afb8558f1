// Puts a mask in the place of each secret for the time of a look, so that the layout is the same for any secret.
// The host says where they are: no secret is sent to the page.
import { edgesOf } from './edges.js';
import { walk } from './pieces.js';

/** @import { Api, Piece } from '../messages.js' */

const MASK = '•••••';

/** @type {Text[]} */
let listed = [];
/** @type {Map<Text, { own: string, masked: string }>} */
const changed = new Map();

export function isAnyTextMasked() {
  return changed.size > 0;
}

/** @type {Api['listTexts']} */
export function listTexts() {
  /** @type {Piece[]} */
  const pieces = [];
  listed = [];
  walk({
    text(node, parent, joint) {
      // An editor would take the change for input.
      if (parent instanceof HTMLElement && (parent.isContentEditable || parent.localName === 'textarea')) return;
      listed.push(node);
      pieces.push({ text: node.data.toWellFormed(), joint, area: null, compared: null });
    },
  });
  return pieces;
}

/** @type {Api['maskTexts']} */
export function maskTexts({ stretches }) {
  for (const { piece, start, end, isRest } of stretches.toReversed()) {
    const node = listed[piece];
    if (!node || end > node.length) continue;
    const earlier = changed.get(node);
    const own = earlier?.masked === node.data ? earlier.own : node.data;
    node.replaceData(start, end - start, isRest ? '' : MASK);
    changed.set(node, { own, masked: node.data });
  }
}

export function maskedAreas() {
  const range = document.createRange();
  return [...changed.keys()].flatMap((node) =>
    [...node.data.matchAll(new RegExp(MASK, 'g'))].map(({ index }) => {
      range.setStart(node, index);
      range.setEnd(node, index + MASK.length);
      return edgesOf(range.getBoundingClientRect());
    }),
  );
}

/** A text that the page has changed since stays as the page has it. */
export function unmaskTexts() {
  for (const [node, { own, masked }] of changed) if (node.data === masked) node.data = own;
  changed.clear();
  listed = [];
}
