// Reads all that the page shows. Of a long list, only the rows that have changed are read again.
import { shadowRootOf } from '../dom/tree.js';
import { observe, takeChangedElements } from './changes.js';
import { incomingText, textOf } from './text.js';
import { isRendered, isShown } from './visible.js';

/** @import { Wording } from './text.js' */

const FEWEST_ROWS = 100;

/** @type {WeakMap<Element, { wording: Wording, shown: [Element, string][], look: string }>} */
let rows = new WeakMap();

/** Gives each element that shows with its text, and the page's text in each of its spellings. */
export function readPage() {
  /** @type {[Element, string][]} */
  const shown = [];
  const [changed, known] = [takeChangedElements(), rows];
  /** @type {Map<Node | null, boolean>} */
  const lists = new Map();
  rows = new WeakMap();
  /** @type {(element: Element, wording: Wording) => void} */
  const visit = (element, [text]) => {
    const root = shadowRootOf(element);
    if (root) observe(root);
    if (isShown(element)) shown.push([element, text]);
  };
  /** @type {(element: Element, read: () => Wording) => Wording} */
  const child = (element, read) => {
    const list = element.parentNode;
    if (!lists.has(list)) lists.set(list, Number(list?.childElementCount) >= FEWEST_ROWS);
    if (!lists.get(list)) return read();
    const look = `${isRendered(element)} ${element.getBoundingClientRect().height}`;
    let row = known.get(element);
    if (row?.look === look && !changed.has(element)) {
      for (const each of row.shown) shown.push(each);
    } else {
      const start = shown.length;
      row = { wording: read(), shown: shown.slice(start), look };
    }
    rows.set(element, row);
    return row.wording;
  };
  const spellings = [...textOf(document.documentElement, { visit, child }), incomingText()];
  return { shown: new Map(shown), spellings };
}
