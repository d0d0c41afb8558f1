// Gathers the rows of a list that draws them as it is scrolled.
import { now } from '../../dom/clock.js';
import { elementsIn } from '../../dom/tree.js';
import { TABLE_ROWS } from '../roles.js';
import { isOutOfTime, mayDrawMore, notePlace, screenfulsOf, scrollTo } from '../scrolling.js';
import { settleAgain } from '../settle.js';
import { viewOf } from '../virtual.js';
import { forgetLayout, isShown } from '../visible.js';
import { settle } from './procedure.js';

/** @import { Procedure } from './procedure.js' */

/** The host hears from a long sweep this often. */
const SLICE = 2000;
/** However short the timeout is. */
const LEAST_TIME = 250;
const MOST_STEPS_BACK = 3;

/**
 * Rows by their place, since a virtual list gives one element to many rows, and many rows read the same.
 * @template [Value=string[]]
 */
export class Collection {
  /** @type {{ element: Element, top: number, left: number, value: Value }[]} */
  items = [];
  /** @type {Map<string, (typeof this.items)[number]>} */
  places = new Map();
  /** @type {Map<string, number | null>} The place of each text of the last screenful. Null where it is not the only one. */
  tops = new Map();
  /** A list that guesses the height of the rows above moves the drawn ones as it learns better. */
  shift = 0;

  /** @param {(earlier: Value, later: Value) => Value} merge */
  constructor(merge = (_, later) => later) {
    this.merge = merge;
  }

  /**
   * @param {{ element: Element, value: Value }[]} screenful
   * @param {Element | null} scroller
   * @param {boolean} mustJoin
   * @returns {boolean} False if it must join the last screenful and shares no row with it. It is then left out.
   */
  add(screenful, scroller, mustJoin = false) {
    const view = scroller ? viewOf(scroller) : new DOMRect();
    const rows = screenful.map(({ element, value }) => {
      const [rect, scrolled] = [element.getBoundingClientRect(), scroller?.contains(element) ? scroller : null];
      const left = element.matches(TABLE_ROWS)
        ? 0
        : Math.round((rect.left - view.left + (scrolled?.scrollLeft ?? 0)) / 20);
      return {
        element,
        value,
        left,
        top: rect.top - view.top + (scrolled?.scrollTop ?? 0),
        text: String(element.textContent),
        moves: !!scrolled,
      };
    });
    const isOnly = (/** @type {string} */ text) => rows.filter((row) => row.text === text).length === 1;
    const anchor = rows.findLast(({ text, moves }) => moves && typeof this.tops.get(text) === 'number' && isOnly(text));
    const isNumbered = rows.some(({ element }) => element.ariaRowIndex);
    if (mustJoin && !anchor && !isNumbered && [...this.tops.values()].at(-1)) return false;
    if (anchor) this.shift = Number(this.tops.get(anchor.text)) - anchor.top;
    this.tops = new Map();
    for (const { element, value, left, top: drawnTop, text, moves } of rows) {
      const top = Math.round(drawnTop + (moves ? this.shift : 0));
      if (moves) this.tops.set(text, this.tops.has(text) ? null : top);
      const number = element.ariaRowIndex ?? (element.ariaSetSize && !element.ariaLevel ? element.ariaPosInSet : null);
      const keys = number ? [number] : [0, 1, -1, 2, -2].map((off) => `${top + off} ${left} ${moves}`);
      const known = keys.map((key) => this.places.get(key)).find(Boolean);
      if (known) {
        known.value = this.merge(known.value, value);
      } else {
        this.items.push({ element, top: moves || !scroller ? top : Infinity, left, value });
        this.places.set(keys[0], this.items[this.items.length - 1]);
      }
    }
    return true;
  }

  clear() {
    [this.items, this.places, this.tops, this.shift] = [[], new Map(), new Map(), 0];
  }

  values() {
    return this.items.toSorted((a, b) => a.top - b.top || a.left - b.left).map(({ value }) => value);
  }
}

/**
 * The part of a pop-up or a list that scrolls.
 * @param {Element[]} roots
 */
export function scrollerIn(roots) {
  const scrolls = (/** @type {Element} */ part) =>
    part.scrollHeight > part.clientHeight + 8 &&
    part.clientHeight > 30 &&
    /auto|scroll|hidden/.test(getComputedStyle(part).overflowY) &&
    isShown(part);
  return roots.flatMap((root) => [root, ...elementsIn(root)]).findLast(scrolls) ?? null;
}

/**
 * Collects each screenful, and scrolls back unless it has found what it is after.
 * @template Value
 * @param {Element | null} scroller
 * @param {number} ms
 * @param {Collection<Value>} collection
 * @param {() => { element: Element, value: Value }[]} drawn
 * @param {() => boolean} isFound
 * @param {() => boolean} [goesSideways]
 * @returns {Procedure<'found' | 'ended' | 'unfinished'>}
 */
export async function* sweep(scroller, ms, collection, drawn, isFound, goesSideways) {
  collection.add(drawn(), scroller);
  if (isFound()) return 'found';
  if (!scroller || !mayDrawMore(scroller)) return 'ended';
  if (scroller.scrollTop > 0) collection.clear();
  const [began, time, scrollBack] = [now(), Math.max(ms, LEAST_TIME), notePlace(scroller)];
  const screenfuls = screenfulsOf(scroller, began + time, goesSideways);
  let [heardAt, isInTime] = [now(), true];
  while (isInTime && !(await screenfuls.next()).done) {
    forgetLayout();
    // A list that guesses its rows' heights may have jumped over some.
    for (let steps = 0; !collection.add(drawn(), scroller, steps < MOST_STEPS_BACK); steps++) {
      await scrollTo(scroller, { top: scroller.scrollTop - scroller.clientHeight / 2 });
      await settleAgain('negative');
      forgetLayout();
    }
    if (isFound()) return 'found';
    const isAtEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2;
    isInTime = !isOutOfTime(scroller, began, time + (isAtEnd ? SLICE : 0));
    if (now() - heardAt < SLICE) continue;
    yield* settle();
    heardAt = now();
  }
  await scrollBack();
  forgetLayout();
  return isInTime ? 'ended' : 'unfinished';
}
