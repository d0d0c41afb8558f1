// The recorded rows, and what the tester does with those that are chosen.

import { h } from './dom.js';
import { button, cellFields, cells, count, field, form } from './parts.js';
import { ask, change, copy, own } from './state.js';

/** @import { Command, Recorded, Recording } from './messages.js' */

/** Where a range that is chosen with Shift starts. */
let anchor = 0;

/** @param {Recording} recording */
export function recorded({ name, rows, is_on, is_insertion }) {
  const rename = async () => {
    if (own.caseName !== null) await ask({ do: 'rename', name: own.caseName });
    change({ caseName: null });
  };
  const named = { id: 'case-name', value: own.caseName ?? name, onchange: rename };
  const add = () => change({ editing: { row: null, cells: [] } }, '#edit-0');
  return h(
    'div.card.rows',
    { key: 'rows', role: 'group', 'aria-label': 'The recorded rows' },
    !is_insertion &&
      h(
        'div.row.heading.named',
        {},
        field('test case', named, (caseName) => change({ caseName })),
      ),
    rows.map((row, index) => oneRow(row, index, rows)),
    own.editing?.row === null
      ? h('div.row', { key: 'new' }, editor())
      : h(
          'div.row.bar.last',
          { key: 'last' },
          h('p.quiet.grow', {}, is_on && !rows.length && 'What you do in the application shows here.'),
          button('Write a row', add, { icon: 'plus', kind: 'plain small' }),
        ),
  );
}

/** @param {Recorded} row */
const edit = ({ id, cells }) => change({ editing: { row: id, cells } }, `#edit-${cells.length - 1}`);

/** A label whose text gets selected does not click its checkbox. @param {MouseEvent} event */
function selectNoText(event) {
  if (event.shiftKey) event.preventDefault();
}

/** @param {Recorded} row @param {number} index @param {Recorded[]} rows */
function oneRow(row, index, rows) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    const [from, to] = [event.shiftKey ? anchor : index, index].sort((a, b) => a - b);
    const isChosen = own.chosen.has(row.id);
    for (const { id } of rows.slice(from, to + 1)) own.chosen[isChosen ? 'delete' : 'add'](id);
    anchor = index;
    change();
  };
  const choose = { id: `choose-${row.id}`, type: 'checkbox', checked: own.chosen.has(row.id), onclick };
  return h(
    'div.row',
    { key: row.id, class: row.is_check && 'is-check' },
    own.editing?.row === row.id
      ? editor()
      : h(
          'label.line',
          { ondblclick: () => edit(row), onmousedown: selectNoText },
          h('span.number', {}, h('input', choose)),
          cells(row.cells),
          row.folded > 0 && h('span.pill.known_bug', {}, count(row.folded, 'row')),
        ),
  );
}

function editor() {
  const { row, cells: texts } = own.editing ?? { row: null, cells: [] };
  const leave = () => change({ editing: null }, row === null ? '.last button' : `#choose-${row}`);
  const submit = async () =>
    (await ask(row === null ? { do: 'add', cells: texts } : { do: 'edit', row, cells: texts })) && leave();
  return form(
    'stack.padded',
    submit,
    cellFields('edit', texts, (cells) => change({ editing: { row, cells } })),
    h(
      'div.bar',
      {},
      button('Done', 'submit', { kind: 'primary small' }),
      button('Cancel', leave, { kind: 'small', keys: 'Escape' }),
    ),
  );
}

/** @param {Recording} recording */
export function rowTools({ rows }) {
  const chosen = rows.filter((row) => own.chosen.has(row.id));
  if (!rows.length) return null;
  const [ids, only] = [chosen.map((row) => row.id), chosen.length === 1 ? chosen[0] : null];
  const index = only ? rows.indexOf(only) : -1;
  const use = async (/** @type {Command} */ command) =>
    (await ask(command)) && change({ chosen: new Set(), naming: null }, 'main');
  const move = (/** @type {number} */ to) => ask({ do: 'move', row: ids[0], before: rows[to]?.id ?? null });
  const small = { kind: 'small', off: !chosen.length };
  const kind = own.naming;
  if (kind && chosen.length) {
    return form(
      'bar.fields.naming',
      ({ name }) => use({ do: kind, rows: ids, name }),
      field(kind === 'define_action' ? 'Name of the action' : 'Name of the scenario', { id: 'naming', name: 'name' }),
      button('Make it', 'submit', { kind: 'primary' }),
      button('Cancel', () => change({ naming: null }, 'main'), { keys: 'Escape' }),
    );
  }
  return h(
    'div.bar.tight',
    { key: 'tools', role: 'group', 'aria-label': 'For the chosen rows' },
    button('Make an action', () => change({ naming: 'define_action' }, '#naming'), small),
    button('Make a scenario', () => change({ naming: 'make_scenario' }, '#naming'), small),
    button('Edit', () => only && edit(only), { ...small, off: !only }),
    only && only.folded > 0 && button('Unfold', () => use({ do: 'unfold', row: only.id }), small),
    h('span.grow'),
    button('Move up', () => move(index - 1), { ...small, icon: 'up', bare: true, off: index < 1 }),
    button('Move down', () => move(index + 2), {
      ...small,
      icon: 'down',
      bare: true,
      off: !only || index === rows.length - 1,
    }),
    button('Copy the chosen rows', () => copy({ do: 'copy', rows: ids }, `${count(ids.length, 'row')} copied.`), {
      ...small,
      icon: 'copy',
      bare: true,
    }),
    button('Remove', () => use({ do: 'remove', rows: ids }), { ...small, icon: 'cross', bare: true, keys: 'Delete' }),
  );
}
