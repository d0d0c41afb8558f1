// Where a case has stopped: why, the row that the tester tries instead, and what to change in the workbook.

import { h } from './dom.js';
import { button, cellFields, cells, form, problem, prose, verdict } from './parts.js';
import { seek } from './pointer.js';
import { ask, change, copy, own, shown } from './state.js';

/** @import { Change, Run } from './messages.js' */

/** Under the current row. @param {Run} run */
export function stop(run) {
  const [hasFailed, off] = [run.problems.length > 0, run.phase !== 'stopped'];
  const pick = () => ask({ do: 'pick', on: !shown.pointer.is_picking });
  return h(
    'div.below.stack.stop',
    { key: 'stop' },
    hasFailed && h('div.failed.stack', { key: 'why', role: 'alert' }, run.problems.map(problem)),
    candidates(run),
    h(
      'div.bar',
      { key: 'ways' },
      hasFailed &&
        run.control !== null &&
        button('Pick the right control', pick, { icon: 'pick', kind: 'small', off, pressed: shown.pointer.is_picking }),
      tryButton(run, off),
      button('Record here', () => ask({ do: 'record', on: true }), { icon: 'record', kind: 'small', off }),
      button('Skip', () => ask({ do: 'skip' }), { kind: 'small', off }),
    ),
    trial(run),
    changes(run),
  );
}

/** The row with each name that the page has in place of its own. @param {Run} run */
function candidates({ candidates, cells, control, phase }) {
  if (control === null || control >= cells.length || !candidates.length || phase !== 'stopped') return null;
  const attempt = (/** @type {string} */ name) => () =>
    ask({ do: 'try', cells: cells.with(control, name), in_place: true });
  return h(
    'div.bar',
    { key: 'candidates' },
    candidates.map((name) => button(`Try “${name}”`, attempt(name), { icon: 'play', kind: 'small' })),
  );
}

/** @param {Run} run @param {boolean} off */
function tryButton(run, off) {
  const toggle = () => change({ trial: own.trial ? null : run.cells }, `#trial-${run.control ?? 0}`);
  return button('Try another row', toggle, { kind: 'small', off, pressed: own.trial !== null });
}

/** @param {Run} run */
function trial(run) {
  const [texts, off, hasRow] = [own.trial, run.phase === 'trying', run.cells.length > 0];
  const attempt = (/** @type {boolean} */ in_place) => ask({ do: 'try', cells: own.trial ?? [], in_place });
  const typed = (/** @type {string[]} */ trial, /** @type {number} */ index) => {
    change({ trial });
    if (index === run.control && trial[0] === run.cells[0]) seek(trial[index]);
  };
  return [
    texts &&
      form(
        'stack.trial',
        () => attempt(hasRow),
        cellFields('trial', texts, typed),
        h(
          'div.bar',
          {},
          button(hasRow ? 'Try it in this row’s place' : 'Try it', 'submit', { kind: 'primary small', off }),
          hasRow && button('Try it as a new row', () => attempt(false), { kind: 'small', off }),
        ),
      ),
    run.trial &&
      h(
        `div.outcome.washed.${run.trial.problem ? 'failed' : 'passed'}`,
        { key: 'outcome', role: 'status' },
        verdict(run.trial.problem ? 'failed' : 'passed'),
        run.trial.problem
          ? problem(run.trial.problem)
          : h('div.grow', {}, h('p.strong', {}, 'That worked.'), cells(run.trial.cells)),
      ),
  ];
}

/** @param {Run} run */
export function changes({ changes }) {
  return (
    changes.length > 0 &&
    h(
      'div.changes.stack.washed.flaky',
      { key: 'changes' },
      h('h3', {}, 'To change in the workbook'),
      h('ul.stack', {}, changes.map(oneChange)),
      h('p.quiet', {}, 'Save it, and the case goes on from where it is.'),
    )
  );
}

/** @param {Change} change */
function oneChange({ place, from, to, note }) {
  const text = (/** @type {string} */ cell) => (cell ? h('code', {}, cell) : h('em', {}, 'nothing'));
  const where = h('span.place.strong', {}, place);
  return h(
    'li.bar',
    {},
    h(
      'div.grow',
      {},
      from === null
        ? [h('p', {}, 'Insert a row at ', where), cells(to)]
        : h('p', {}, 'Change ', where, ' from ', text(from), ' to ', text(to[0])),
      note && h('p.quiet', {}, prose(note)),
    ),
    button('Copy', () => copy({ do: 'copy_cells', rows: [to] }, `Copied. Paste it at ${place}.`), {
      icon: 'copy',
      kind: 'small',
      name: `Copy for ${place}`,
    }),
  );
}

/** After the last row. @param {Run} run */
export function ending(run) {
  const isOpen = run.phase === 'at_end' || (run.phase === 'trying' && run.place === null);
  if (!isOpen && !run.status) return null;
  const status = run.status ?? (run.problems.length ? 'failed' : 'passed');
  const isUnproven = status === 'passed' && run.is_amended;
  const titles = {
    passed: 'Passed',
    flaky: 'Flaky',
    failed: 'Failed',
    error: 'Error',
    skipped: 'Skipped',
    known_bug: 'Known bug',
  };
  const off = run.phase !== 'at_end';
  const hasTeardown = shown.case?.rows.some((row) => row.is_heading && /^(after each|final)$/i.test(row.cells[0]));
  return h(
    `div.card.padded.stack.ending.washed.${isUnproven ? 'flaky' : status}`,
    { key: 'ending' },
    h(
      'div.bar',
      {},
      !isUnproven && verdict(status),
      h('h3.grow', { id: 'verdict' }, isUnproven ? 'It reached the end with your help' : titles[status]),
    ),
    isUnproven && h('p', {}, 'Run it again from the start to see it pass by itself.'),
    run.problems.map(problem),
    isOpen && [
      h(
        'div.bar',
        { key: 'ways' },
        hasTeardown &&
          button('Run the teardown', () => ask({ do: 'go', pace: 'run' }), { icon: 'play', kind: 'small', off }),
        button('Record more', () => ask({ do: 'record', on: true }), { icon: 'record', kind: 'small', off }),
        tryButton(run, off),
      ),
      trial(run),
    ],
  );
}
