// A document's texts in reading order, cut into pieces whose places are known.
import { childrenOf, closest, isElement, parentOf } from '../../dom/tree.js';
import { drawnBy, generatedIn } from './drawn.js';
import { clipWithin, common, edgesOf, grown, hasArea, hull, mayShow, shownPart } from './edges.js';

/** @import { Drawn } from './drawn.js' */
/** @import { Edges, Joint, Piece } from '../messages.js' */

/** A longer word is cut up, so that a key in an address is not covered with all of the address. */
const LONGEST_PIECE = 12;
/** So much of the text out of view is kept on each side, for a secret that the window's edge cuts. */
const CONTEXT = 4096;
/** A text of this length does not overflow its element by a screenful. */
const LONGEST_CELL = 40;
/** Letters can reach out of their boxes. */
const MARGIN = 2;

/**
 * @typedef {object} Visitor
 * @property {(node: Text, parent: Element, joint: Joint) => void} text
 * @property {(element: Element, display: string) => void} [enter]
 * @property {(element: Element) => void} [leave]
 */

/**
 * Visits what is laid out, in the order in which it is drawn.
 * @param {Visitor} visitor
 */
export function walk({ text, enter, leave }) {
  /** @type {Joint} */
  let joint = 'block';
  /** @param {Element} element */
  const visit = (element) => {
    const { display } = getComputedStyle(element);
    if (display === 'none') return;
    const isBlock = !/^(inline|contents)/.test(display) || element.localName === 'br';
    if (isBlock) joint = 'block';
    enter?.(element, display);
    for (const child of childrenOf(element)) {
      if (isElement(child)) visit(child);
      if (!(child instanceof Text) || !child.data) continue;
      text(child, element, joint);
      joint = 'inline';
    }
    leave?.(element);
    if (isBlock) joint = 'block';
  };
  if (document.documentElement) visit(document.documentElement);
}

/**
 * Where to cut a text in two: at a word near its middle. Zero if it is one piece.
 * @param {string} text
 * @param {boolean} isWrapped
 */
function cutOf(text, isWrapped) {
  const middle = text.length >> 1;
  const from = Math.max(middle - 4 * LONGEST_PIECE, 0);
  const gap = /\S\s+(?=\S)/.exec(text.slice(from, middle + 4 * LONGEST_PIECE));
  if (gap) return from + gap.index + gap[0].length;
  if (!isWrapped && text.trim().length <= LONGEST_PIECE) return 0;
  return /[\udc00-\udfff]/.test(text[middle]) ? middle - 1 : middle;
}

/** @param {Element} element */
function marginOf(element) {
  const lengths = getComputedStyle(element).textShadow.match(/[\d.]+(?=px)/g) ?? [];
  return lengths.reduce((sum, length) => sum + Number(length), MARGIN);
}

/**
 * The lines of the block around an element, where they have these edges.
 * @param {Element} element
 * @param {Edges} edges
 * @returns {Edges}
 */
function wholeLines(element, edges) {
  const block = closest(element, (up) => !/^(inline|contents)/.test(getComputedStyle(up).display)) ?? element;
  const { left, right } = block.getBoundingClientRect();
  return hull(edges, [left, edges[1], right, edges[3]]);
}

/**
 * Drops the text that is far from any that shows.
 * @param {Piece[]} pieces
 */
function nearWindow(pieces) {
  /** @param {Piece[]} inOrder */
  const room = (inOrder) => {
    let left = 0;
    return inOrder.map(({ text, area }) => {
      const kept = area ? text.length : Math.min(left, text.length);
      left = area ? CONTEXT : left - kept;
      return kept;
    });
  };
  const [heads, tails] = [room(pieces), room(pieces.toReversed()).reverse()];
  return pieces.flatMap(({ text, ...piece }, at) => {
    const isWhole = heads[at] + tails[at] >= text.length;
    const kept = isWhole ? text : `${text.slice(0, heads[at])}\n${text.slice(text.length - tails[at])}`;
    return heads[at] + tails[at] ? [{ ...piece, text: kept.toWellFormed() }] : [];
  });
}

/**
 * @param {boolean} isForLook
 * @param {Element[]} ignored
 */
export function piecesInWindow(isForLook, ignored) {
  /** @type {Piece[]} */
  const pieces = [];
  const range = document.createRange();
  const near = grown(clipWithin(null), innerWidth, innerHeight);
  /** @type {Set<Element>} */
  const nearby = new Set();
  const leftOut = new Set(ignored);
  const isCompared = (/** @type {Element} */ element) => isForLook && !closest(element, (up) => leftOut.has(up));

  /** @type {(node: Text, parent: Element, start: number, end: number, joint: Joint) => void} */
  const addText = (node, parent, start, end, joint) => {
    const text = node.data.slice(start, end);
    range.setStart(node, start);
    range.setEnd(node, end);
    const lines = text.trim() ? [...range.getClientRects()].map(edgesOf).filter(hasArea) : [];
    const [clip, margin] = [clipWithin(lines.length ? parent : null), lines.length ? marginOf(parent) : 0];
    const shown = lines.map((line) => common(grown(line, margin), clip)).filter(hasArea);
    if (!shown.length || (joint !== 'within' && !mayShow(parent)))
      return void pieces.push({ text, joint, area: null, compared: null });
    const cut = cutOf(text, lines.length > 1);
    if (cut) {
      addText(node, parent, start, start + cut, joint);
      return addText(node, parent, start + cut, end, 'within');
    }
    const area = shown.reduce(hull);
    pieces.push({
      text,
      joint,
      area: isForLook ? common(wholeLines(parent, area), clip) : area,
      compared: isCompared(parent) ? area : null,
    });
  };

  /** @type {(element: Element, drawn: Drawn | null, joint: Joint) => void} */
  const addDrawn = (element, drawn, joint) => {
    if (!drawn) return;
    const isGenerated = joint === 'inline';
    const edges = isGenerated ? grown(drawn.edges, marginOf(element)) : drawn.edges;
    const room = isForLook && isGenerated ? wholeLines(parentOf(element) ?? element, edges) : edges;
    // Generated content can be placed outside of what cuts its element off.
    const area = isGenerated ? room : mayShow(element) ? shownPart(element, room) : null;
    const compared = area && isCompared(element) ? common(drawn.edges, area) : null;
    for (const text of drawn.texts) pieces.push({ text, joint, area, compared });
  };

  walk({
    text(node, parent, joint) {
      // Most of a large page is cells far from the window, and to ask for a text's rectangles is slow.
      const staysFar = !nearby.has(parent) && node.length <= LONGEST_CELL && !node.previousSibling && !node.nextSibling;
      if (staysFar) pieces.push({ text: node.data, joint, area: null, compared: null });
      else addText(node, parent, 0, node.length, joint);
    },
    enter(element, display) {
      if (!hasArea(common(grown(edgesOf(element.getBoundingClientRect()), 1), near))) return;
      nearby.add(element);
      if (display.includes('list-item')) addDrawn(element, generatedIn(element, '::marker'), 'inline');
      addDrawn(element, generatedIn(element, '::before'), 'inline');
      for (const drawn of drawnBy(element, isForLook)) addDrawn(element, drawn, 'block');
    },
    leave: (element) => nearby.has(element) && addDrawn(element, generatedIn(element, '::after'), 'inline'),
  });
  return nearWindow(pieces);
}
