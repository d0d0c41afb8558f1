// The checks that hold now, found and read by the same code that a run judges them with.
import { plain } from '../dom/text.js';
import { TABLES } from '../agent/roles.js';
import { agent } from './agent.js';
import { isPassword } from './contents.js';
import { nameOf } from './naming.js';
import { rowOf } from './rows.js';

/** @import { Naming, Row } from './messages.js' */
/** @typedef {import('../agent/messages.js').Read} AgentRead */

const LONGEST_TEXT = 200;

/**
 * @param {Element} element
 * @param {AgentRead} read
 */
function spellingOf(element, read) {
  const reading = agent.inspect(read, [element], false, null)?.reading;
  return reading && 'spellings' in reading ? (reading.spellings[0] ?? null) : null;
}

/** @param {string} text */
export function isOnPage(text) {
  const reading = agent.inspect({ is: 'phrase', text: plain(text) }, [], false, null)?.reading;
  return reading?.is === 'text' && reading.spellings.length > 0;
}

/** @param {string | undefined} text */
export function containing(text) {
  return text && text.length <= LONGEST_TEXT && isOnPage(text) ? rowOf('check page contains', plain(text)) : null;
}

/**
 * What a control shows, with a name that does not rest on that.
 * @param {Element} element
 * @param {'text' | 'value'} is
 * @returns {{ naming: Naming, value: string } | null}
 */
export function readingOf(element, is) {
  const value = isPassword(element) ? null : spellingOf(element, { is });
  const isSame = (/** @type {Element} */ found) =>
    found === element ||
    (is === 'text' &&
      (agent.isWithin(found, element) || agent.isWithin(element, found)) &&
      spellingOf(found, { is }) === value);
  const naming = value === null || value.length > 10 * LONGEST_TEXT ? null : nameOf(element, is, { accepts: isSame });
  return naming && value !== null ? { naming, value } : null;
}

/**
 * @param {Element} element
 * @param {Naming} naming For any purpose.
 * @returns {Row[]}
 */
export function statesOf(element, naming) {
  const states = [
    ['checked', 'unchecked'],
    ['expanded', 'collapsed'],
    ['enabled', 'disabled'],
  ];
  const found = agent.elementOf(naming.candidates[0].found) ?? element;
  return states.flatMap(([name, opposite]) => {
    const state = agent.isOperable(element) ? spellingOf(found, { is: 'state', name }) : null;
    return state === 'true' || state === 'false'
      ? [rowOf('check state', naming, state === 'true' ? name : opposite)]
      : [];
  });
}

/**
 * A grid may draw only some of its rows, and a run would count them all.
 * @param {Element} element
 */
export function rowCountAround(element) {
  const table = agent.closest(element, (up) => up.matches(TABLES));
  const reading =
    table?.matches('table:not([aria-rowcount])') &&
    agent.readControl(table, { is: 'table', cell: null, onlyRows: true });
  if (!table || !reading || reading.is !== 'table' || reading.rows.some(({ remark }) => remark)) return null;
  const naming = nameOf(table, 'table');
  const count = reading.rows.filter(({ heading, footer }) => !heading && !footer).length;
  return naming && rowOf('check row count', naming, String(count));
}
