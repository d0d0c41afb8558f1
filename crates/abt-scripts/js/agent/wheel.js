// Scrolls through a code editor that has no scroll bar of the browser's, and that only the mouse wheel moves.
import { elementsIn, parentOf } from '../dom/tree.js';
import { rectOf } from './looks.js';
import { nextFrame, nextTask } from './pause.js';
import { codeEditors } from './surfaces.js';
import { textNodesIn } from './text.js';
import { boxOf, forgetLayout } from './visible.js';

/** An editor may draw a frame or two late. */
const MOST_FRAMES = 3;
/** While more of the lines than this stay drawn, a turn that is twice as long skips none. */
const STAYING = 0.55;

/**
 * The element of its widest line. The numbers at the left may not follow the wheel themselves.
 * @param {Element} editor
 */
function lineIn(editor) {
  const texts = textNodesIn(editor).map((node) => ({ node, right: rectOf(node).right }));
  const [widest] = texts.sort((a, b) => b.right - a.right);
  return (widest && parentOf(widest.node)) ?? editor;
}

/** A drawing board has a hidden field too, and the wheel would move it without end. */
export function editorsMovedByWheel() {
  const hasBar = (/** @type {Element} */ part) => boxOf(part).scrolls && part.scrollHeight > part.clientHeight + 1;
  const showsCode = (/** @type {Element} */ editor) =>
    /mono|courier|consolas/i.test(getComputedStyle(lineIn(editor)).fontFamily);
  return codeEditors().filter((editor) => showsCode(editor) && ![editor, ...elementsIn(editor)].some(hasBar));
}

/** @param {Element} editor */
function linesIn(editor) {
  return String(Reflect.get(editor, 'innerText')).split('\n');
}

/**
 * @param {Element} editor
 * @param {number} deltaY
 * @returns {Promise<number | null>} The share of its distinct lines that are still drawn, or null if it has not moved.
 */
async function turnWheel(editor, deltaY) {
  forgetLayout();
  const before = linesIn(editor);
  lineIn(editor).dispatchEvent(new WheelEvent('wheel', { deltaY, bubbles: true, cancelable: true, composed: true }));
  for (let frames = 0; frames < MOST_FRAMES; frames++) {
    await nextFrame();
    await nextTask();
    const after = linesIn(editor);
    if (after.join() === before.join()) continue;
    const distinct = before.filter((line) => before.indexOf(line) === before.lastIndexOf(line));
    return distinct.filter((line) => after.includes(line)).length / Math.max(distinct.length, 1);
  }
  return null;
}

/**
 * Stops at each screenful up to the start and then down to the end, and goes back to about where it was.
 * @param {Element} editor
 */
export async function* screenfulsByWheel(editor) {
  const ways = [0, 0];
  for (const [at, direction] of [-1, 1].entries()) {
    // Editors differ in how far a turn takes them.
    for (let turn = editor.clientHeight / 2; ;) {
      const staying = await turnWheel(editor, direction * turn);
      if (staying === null) break;
      ways[at] += turn;
      if (staying > STAYING && turn < 2 * editor.clientHeight) turn *= 2;
      yield;
    }
  }
  const [above, whole] = ways;
  if (whole) await turnWheel(editor, -2 * whole);
  if (above) await turnWheel(editor, above);
}
