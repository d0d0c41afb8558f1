// Names what is pointed at in a replayed page, and finds what a name means there, with the agent's own recognition.
import { find } from '../agent/find.js';
import { isOperable, isToggle, isTypable, targetFor } from '../agent/kinds.js';
import { clickableAround } from '../agent/looks.js';
import { CHOOSERS, TABLES } from '../agent/roles.js';
import { proposeNames } from '../agent/suggest.js';
import { textOf } from '../agent/text.js';
import { forgetLayout } from '../agent/visible.js';
import { closest } from '../dom/tree.js';

/** @import { By, Filter, Purpose, Step } from '../agent/messages.js' */

/** @type {(by: By, value: string, name?: string) => Filter} */
const filter = (by, value, name = '') => ({ by, name, value, mode: 'exact' });

/**
 * The steps of the names that `proposeNames` makes. Null for any other form, and where a text could be read in two ways.
 * @param {string} name
 * @returns {Step[] | null}
 */
function stepsOf(name) {
  const step = (/** @type {Filter[]} */ ...filters) => ({ document: null, filters });
  const [, key, value, index] = /^(id|name|css|data-[\w-]+)=([^;*?]+)(?:;Index=(\d+))?$/.exec(name) ?? [];
  if (key) {
    const first = key === 'css' ? filter('css', value) : filter('attribute', value, key);
    return [step(first, ...(index ? [filter('index', index)] : []))];
  }
  const [, seen, row, heading] = /^(.+?)(?: in row (.+?))?(?: under (.+))?$/.exec(name) ?? [];
  if (!seen || [seen, row, heading].some((part) => /=|•|^#|^>>|^\/\/| in row | under /i.test(part ?? ''))) return null;
  const around = [heading && filter('section', heading), row && filter('row', row)];
  return [...around.flatMap((each) => (each ? [step(each)] : [])), step(filter('seen', seen))];
}

/**
 * @param {string} name
 * @param {Purpose} purpose
 */
export function matchesOf(name, purpose) {
  const steps = stepsOf(name);
  forgetLayout();
  return steps
    ? find({ literal: [], steps, whole: null, purpose, single: true, entries: [0], counts: [] }).matches
    : [];
}

/**
 * @param {Element} element
 * @returns {Purpose}
 */
function purposeOf(element) {
  if (isToggle(element)) return 'set';
  if (element.matches(CHOOSERS)) return 'select';
  if (isTypable(element)) return 'enter';
  if (element.matches(TABLES)) return 'table';
  return isOperable(element) || clickableAround(element) === element ? 'click' : 'text';
}

/**
 * The control that a point of the page belongs to, and the plainest name that finds it alone.
 * @param {Element} pointed
 */
export function controlAt(pointed) {
  forgetLayout();
  const label = closest(pointed, (up) => up instanceof HTMLLabelElement);
  const labelled = label instanceof HTMLLabelElement ? label.control : null;
  const element = closest(pointed, isOperable) ?? labelled ?? clickableAround(pointed) ?? pointed;
  const purpose = purposeOf(element);
  const findsIt = (/** @type {string} */ name) => {
    const matches = name.includes('•') ? [] : matchesOf(name, purpose);
    return matches.length === 1 && matches[0] === targetFor(element, purpose);
  };
  // A row that is to check a text cannot find it by what it reads now.
  const [text] = purpose === 'text' ? textOf(element) : [''];
  const rankOf = (/** @type {string} */ name) =>
    name.startsWith('css=') ? 2 : Number(!!text && name.startsWith(text));
  const names = proposeNames(element, purpose).sort((a, b) => rankOf(a) - rankOf(b));
  return { element, name: names.find(findsIt) ?? null };
}
