// The list of a replay's rows, and what stands beside the chosen one.
import { duration, make, quoting } from './make.js';

/** @import { Comparison, Request, Row } from './files.js' */

const DEEPEST_INDENT = 8;

/** @param {Request} request */
function hasFailed({ status, error }) {
  return !!error || Number(status) >= 400;
}

/** @param {Row} row */
function cellsOf({ cells, values }) {
  const cell = (/** @type {string} */ text, /** @type {number} */ at) => {
    const value = values[at]?.replace(`${text} = `, '');
    return make('span', {}, text, value !== undefined && value !== text && make('i', {}, ` = ${value}`));
  };
  return make('p', { class: 'row' }, ...cells.map(cell));
}

/**
 * @param {Row} row
 * @param {number} index
 */
export function lineOf(row, index) {
  const flags = [
    row.problem && (row.status === 'error' ? 'error' : 'failed'),
    row.requests.some(hasFailed) && 'request failed',
    row.console.some(([level]) => level === 'error') && 'console error',
  ];
  const line = make(
    'li',
    { role: 'option', id: `replay-row-${index}`, class: row.status === 'passed' ? '' : row.status },
    make('small', { class: 'quiet' }, row.number ? String(row.number) : ''),
    make('div', {}, cellsOf(row), ...flags.map((flag) => flag && make('span', { class: 'pill failed' }, flag))),
  );
  line.style.setProperty('--depth', String(Math.min(row.depth, DEEPEST_INDENT)));
  return line;
}

/** @param {Request} request */
function requestLine(request) {
  const { method, address, status, error, ms, body } = request;
  return make(
    'li',
    { class: hasFailed(request) ? 'failed' : '' },
    make('b', {}, String(status ?? error ?? 'no reply')),
    ` ${method} ${address} `,
    ms !== null && make('span', { class: 'quiet time' }, duration(ms)),
    body &&
      make('details', body.length < 500 ? { open: '' } : {}, make('summary', {}, 'Its reply'), make('pre', {}, body)),
  );
}

/**
 * @param {string} title
 * @param {HTMLElement[]} lines
 * @param {string} ifNone
 */
function section(title, lines, ifNone) {
  const list = lines.length ? make('ul', {}, ...lines) : make('p', { class: 'quiet' }, ifNone);
  return make('section', {}, make('h3', {}, title), list);
}

/** @param {Comparison} comparison */
function tableOf({ columns, rows }) {
  const line = (/** @type {Comparison['rows'][0]} */ { verdict, cells }) =>
    make(
      'tr',
      {},
      make('th', {}, verdict === 'same' ? '' : verdict),
      ...cells.map(({ text, expected }) =>
        expected === undefined ? make('td', {}, text) : make('td', {}, make('mark', {}, text), ` expected ${expected}`),
      ),
    );
  const head = make('tr', {}, make('td'), ...columns.map((name) => make('th', {}, name)));
  return make('table', { class: 'grid' }, head, ...rows.map(line));
}

/** @param {Row} row */
function problemOf({ problem, status, place }) {
  const fact = (/** @type {string} */ name, /** @type {string | null} */ text) =>
    text !== null &&
    make('p', {}, make('b', {}, `${name}: `), ...(name === 'Hint' ? quoting(text) : [text || 'empty text']));
  return (
    problem &&
    make(
      'section',
      { class: `notice ${status}` },
      make('h3', {}, ...quoting(problem.message)),
      fact('Expected', problem.expected),
      fact('Actual', problem.actual),
      problem.comparison && tableOf(problem.comparison),
      fact('Hint', problem.hint),
      make('p', { class: 'place quiet' }, place),
    )
  );
}

/**
 * A row that holds others has their waits, requests and console lines too.
 * @param {Row[]} rows
 * @param {number} index
 */
export function factsOf(rows, index) {
  const row = rows[index];
  const end = rows.findIndex((other, at) => at > index && other.depth <= row.depth);
  const all = rows.slice(index, end < 0 ? undefined : end);
  const waits = all.flatMap(({ waits }) => waits);
  const requests = all.flatMap(({ requests }) => requests);
  const files = requests.filter((request) => request.is_for_file && !hasFailed(request));
  const fileList = make(
    'details',
    {},
    make('summary', {}, `Scripts, styles, pictures and fonts: ${files.length}`),
    make('ul', {}, ...files.map(requestLine)),
  );
  const variablesUpTo = (/** @type {number} */ count) =>
    rows.slice(0, count).findLast((each) => each.variables)?.variables ?? [];
  const earlier = new Map(variablesUpTo(index));
  const variable = (/** @type {[string, string]} */ [name, value]) =>
    make('li', {}, `${name} = `, make(earlier.get(name) === value ? 'span' : 'b', {}, value || 'empty text'));
  return [
    problemOf(row),
    row.notes.length > 0 &&
      section(
        'Notes',
        row.notes.map((note) => make('li', {}, note)),
        '',
      ),
    section(
      `What it waited for (the row took ${duration(row.ms)})`,
      waits.map(({ what, ms, why }) =>
        make('li', {}, `It waited ${duration(ms)} for `, ...quoting(what), `, and stopped waiting because ${why}.`),
      ),
      'Nothing held it up.',
    ),
    section(
      'Requests',
      [
        ...requests.filter((request) => !files.includes(request)).map(requestLine),
        ...(files.length ? [make('li', {}, fileList)] : []),
      ],
      'None.',
    ),
    section(
      'Console',
      all
        .flatMap(({ console }) => console)
        .map(([level, text]) =>
          make('li', { class: level === 'error' ? 'failed' : '' }, make('b', {}, level), ` ${text}`),
        ),
      'Nothing.',
    ),
    section('Variables', variablesUpTo(index + all.length).map(variable), 'None.'),
  ].flatMap((part) => part || []);
}
