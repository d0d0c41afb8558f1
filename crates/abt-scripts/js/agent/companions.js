// What goes by a name that belongs to its neighbour: a column's header, a label's key, an amount or a term.
import { fold, plain } from '../dom/text.js';
import { elementsIn, parentOf } from '../dom/tree.js';
import { headersOver } from './columns.js';
import { isField, isOperable, isPresent, isToggle } from './kinds.js';
import { holderOf, textsCalled } from './labels.js';
import { distance, rectOf, shareLine } from './looks.js';
import { spokenNames, visibleNames } from './names.js';
import { isCalled } from './phrases.js';
import { CELLS, HEADERS, TABLES } from './roles.js';
import { textOf } from './text.js';
import { boxOf, elementsMatching, isShown } from './visible.js';

/** In pixels, between an amount and the list of its units. */
const WIDEST_GAP = 60;
const MOST_FIELDS = 200;

/**
 * The only field in each column of that name, as a filter is.
 * @param {Element[]} pool
 * @param {string} wanted
 */
export function fieldsInColumn(pool, wanted) {
  return textsCalled(pool, wanted).flatMap((text) => {
    const header = holderOf(text).closest(HEADERS);
    const table = header?.closest(TABLES);
    if (!header || !table) return [];
    const isInColumn = (/** @type {Element} */ field) => {
      const cell = field.closest(CELLS);
      return cell === header || (!!cell && headersOver(cell).includes(header));
    };
    const all = elementsIn(table).filter((part) => isField(part) && !isToggle(part));
    const fields = all.length > MOST_FIELDS ? [] : all.filter((field) => isInColumn(field) && isPresent(field, 'any'));
    return fields.length === 1 ? fields : [];
  });
}

/**
 * The field of each label that shares its cell with the text, as a setting's description does with its key.
 * @param {Element[]} pool
 * @param {string} wanted
 */
export function fieldsKeyed(pool, wanted) {
  return textsCalled(pool, wanted).flatMap((text) => {
    const cell = holderOf(text).closest(`${CELLS}, dt`);
    const [label, other] = cell?.querySelectorAll('label') ?? [];
    return label?.control && !other && !elementsIn(cell ?? label).some(isField) ? [label.control] : [];
  });
}

/**
 * The list beside a field for a number, which has no name but that field's.
 * @param {Element} field
 */
export function unitsOf(field) {
  if (
    !field.matches(
      'input:is([type=number], [type=tel], [inputmode=numeric], [inputmode=decimal]):not([list], [role=combobox])',
    )
  )
    return null;
  const isBeside = (/** @type {Element} */ list) =>
    shareLine(rectOf(list), rectOf(field)) && distance(rectOf(list), rectOf(field)) <= WIDEST_GAP && isShown(list);
  const lists = elementsMatching('select').filter(
    (list) => isBeside(list) && !visibleNames(list).length && !spokenNames(list).length,
  );
  return lists.length === 1 ? lists[0] : null;
}

/**
 * All that follows a term on its line, where the value is in several parts: "User: Ann Lee (ann)".
 * @param {Element} value The first part.
 * @param {string} term
 */
export function wholeValueOf(value, term) {
  const isInLine = (/** @type {Node} */ node) =>
    !(node instanceof Element) ||
    (/^(inline|none)$/.test(boxOf(node).display) && !node.matches('br') && (node.matches('a') || !isOperable(node)));
  const wordsOf = (/** @type {Node} */ node) =>
    node instanceof Element ? textOf(node, { exact: true })[0] : node instanceof Text ? node.data : '';
  const line = [...(parentOf(value)?.childNodes ?? [])];
  const at = line.indexOf(value);
  if (at < 0 || !line.every(isInLine) || !isCalled([plain(line.slice(0, at).map(wordsOf).join(''))], term)) return [];
  const [own, rest] = [
    wordsOf(value),
    line
      .slice(at + 1)
      .map(wordsOf)
      .join(''),
  ];
  // A colon starts another term's value.
  return rest.trim() && !/:(\s|$)/.test(rest) ? [fold(own + rest)] : [];
}
