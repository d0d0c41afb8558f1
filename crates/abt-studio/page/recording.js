// Recording: where it starts, the checks that are proposed, and the ways out for its rows.

import { h } from './dom.js';
import { button, cells, count, field, form, prose } from './parts.js';
import { accept, offer } from './pointer.js';
import { recorded, rowTools } from './recorded.js';
import { ask, change, copy, own, shown } from './state.js';

/** @import { Recording } from './messages.js' */

/** @param {Recording} recording */
const isEmpty = ({ rows, definitions }) => !rows.length && !definitions.length;

/** Stays above the rows as they scroll. @param {Recording} recording */
export function recordingTools(recording) {
  const { is_on, rows, can_undo, can_redo } = recording;
  if (!is_on && isEmpty(recording) && !can_undo) return null;
  const main = { key: 'main', keys: 'F8' };
  const state = shown.pointer.is_free ? 'Recording. Work in the application’s window.' : 'Opening the application…';
  return h(
    'div.steering',
    { key: 'recording' },
    h(
      'div.bar',
      { role: 'group', 'aria-label': 'Steer the recording' },
      is_on
        ? button('Stop recording', () => ask({ do: 'record', on: false }), { ...main, icon: 'stop', kind: 'live' })
        : shown.pointer.is_free &&
            button('Go on recording', () => ask({ do: 'record', on: true }), { ...main, icon: 'record' }),
      h('p.quiet.grow', { id: 'recording', role: 'status' }, is_on ? state : count(rows.length, 'row')),
      button('Undo', () => ask({ do: 'undo' }), { icon: 'undo', bare: true, off: !can_undo, keys: 'Control+Z' }),
      button('Redo', () => ask({ do: 'redo' }), { icon: 'redo', bare: true, off: !can_redo, keys: 'Control+Y' }),
    ),
    rowTools(recording),
  );
}

/** @param {Recording} recording */
export function recordingPage(recording) {
  const { is_on, offers, definitions, notes } = recording;
  const needsStart = !is_on && (isEmpty(recording) || !shown.pointer.is_free);
  return h(
    'section.stack',
    { key: 'recording' },
    needsStart ? start(isEmpty(recording)) : h('h2.unseen', {}, 'The recording'),
    (is_on || !isEmpty(recording)) && recorded(recording),
    offers.length > 0 &&
      h(
        'div.stack.proposed',
        { key: 'offers' },
        h('h3', {}, 'Check what changed'),
        h(
          'ul.offers',
          {},
          offers.map((one) => offer(one, accept)),
        ),
      ),
    definitions.length > 0 &&
      h(
        'div.card.rows',
        { key: 'definitions', role: 'group', 'aria-label': 'Definitions' },
        definitions.map(
          (row, index) =>
            row.length > 0 &&
            h(
              'div.row',
              { class: !definitions[index - 1]?.length && 'heading' },
              h('div.line', {}, h('span.number'), cells(row)),
            ),
        ),
      ),
    !isEmpty(recording) && [
      notes.length > 0 &&
        h(
          'ul.notes.washed.flaky',
          { key: 'notes' },
          notes.map((note) => h('li', {}, prose(note))),
        ),
      waysOut(recording),
    ],
  );
}

/** @param {boolean} isFirst */
function start(isFirst) {
  const steps = [
    'Use the application in the window that opens. Each thing that you do becomes a row.',
    'Add the checks that the studio proposes, or pick a control to check.',
    'Save the rows as a workbook, and run it.',
  ];
  const placeholder = shown.project.base_url ?? 'http://localhost:8080';
  return h(
    'div.card.padded.stack.start',
    { key: 'start' },
    h('h2', {}, isFirst ? 'Record a case' : 'Record more'),
    isFirst &&
      h(
        'ol.steps',
        {},
        steps.map((step) => h('li', {}, step)),
      ),
    form(
      'bar.fields',
      async ({ address }) => (await ask({ do: 'record_at', address })) && change({}, 'main'),
      field('Address of the application', { id: 'address', name: 'address', placeholder, inputmode: 'url' }),
      button('Start recording', 'submit', { icon: 'record', kind: 'primary' }),
    ),
  );
}

/** @param {Recording} recording */
function waysOut({ rows, definitions, destination, is_insertion, file_name }) {
  const where = is_insertion
    ? `Insert them at ${destination}`
    : `Paste them below the last row of ${destination ?? 'a sheet'}`;
  const toCopy = is_insertion && !definitions.length ? rows.map((row) => row.id) : [];
  const copyAll = () => copy({ do: 'copy', rows: toCopy }, `Copied. ${where}, and save the workbook.`);
  const save = async () => {
    if (await ask({ do: 'save', name: own.fileName ?? file_name })) {
      change({ tab: 'case', fileName: null, row: '' }, '.steering .primary');
    }
  };
  const clear = async () => (await ask({ do: 'clear' })) && change({}, 'main');
  return h(
    'div.card.padded.stack',
    { key: 'out' },
    h('h3', {}, 'Keep the rows'),
    destination &&
      h('p', {}, is_insertion ? 'They belong at ' : 'They belong in ', h('span.place.strong', {}, destination)),
    form(
      'bar.fields',
      save,
      field('New workbook', { id: 'file-name', value: own.fileName ?? file_name }, (fileName) => change({ fileName })),
      button('Save', 'submit', { kind: destination ? '' : 'primary' }),
    ),
    h(
      'div.bar',
      {},
      button('Copy the rows', copyAll, { icon: 'copy', kind: destination ? 'primary' : '' }),
      h('span.grow'),
      button('Clear', clear, { kind: 'plain' }),
    ),
  );
}
