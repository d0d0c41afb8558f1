// Runs abt on real widget libraries, and lists the cases on which its verdict is wrong.
// Usage: node gallery/run.js [--abt PROGRAM] [--browser firefox] [--workers N] [--no-build] [--out DIR] [library...]
//
// The cases of cases/<library>.csv must pass. One whose name starts with `must fail:` is right if its last row fails,
// and no other. Those are in cases/<library>.must-fail.csv, because a short timeout can only be set for a whole cluster.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

import { serve } from './serve.js';

/**
 * The parts of results.jsonl that are read here.
 * @typedef {{ file: string, row: number }} Place
 * @typedef {{ message: string, expected?: string, actual?: string, hint?: string }} Problem
 * @typedef {{ place: Place, cells: string[], status: string, problem?: Problem }} Step
 * @typedef {{ name: string, place: Place, status: string, steps?: Step[] }} Case
 */

const here = import.meta.dirname;
const target = resolve(here, '..', process.env.CARGO_TARGET_DIR ?? 'target');
const { values: options, positionals: chosen } = parseArgs({
  allowPositionals: true,
  options: {
    abt: { type: 'string', default: join(target, 'debug/abt') },
    browser: { type: 'string', default: 'chrome' },
    workers: { type: 'string', default: '1' },
    out: { type: 'string', default: join(target, 'gallery') },
    'no-build': { type: 'boolean', default: false },
  },
});

/**
 * Ends a run that can give no verdict.
 * @param {string} message
 * @returns {never}
 */
function stop(message) {
  console.error(message);
  process.exit(2);
}

function build() {
  const run = (/** @type {string[]} */ ...[program, ...args]) =>
    execFileSync(program, args, { cwd: here, stdio: 'inherit' });
  if (!existsSync(join(here, 'node_modules'))) run('npm', 'ci', '--no-audit', '--no-fund');
  run(process.execPath, 'build.js', ...chosen);
}

/**
 * Runs abt once.
 * @param {string[]} files
 * @returns {Promise<Case[]>}
 */
async function runCases(files) {
  const { abt, browser, workers, out } = options;
  const site = await serve();
  const flags = ['--base-url', site.url, '--browser', browser, '--workers', workers, '--out', out];
  // Firefox cannot act as a phone.
  if (browser === 'firefox') flags.push('--tags', 'not phone');
  const child = spawn(abt, ['run', ...files, ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  const output = text(child.stdout);
  const [status, signal] = await once(child, 'exit').catch((error) => stop(`Cannot start ${abt}: ${error.message}`));
  site.close();
  if (status !== 0 && status !== 1) stop(`${await output}abt ended with ${status ?? signal}.`);

  const lines = readFileSync(join(out, 'results.jsonl'), 'utf8').trim().split('\n');
  const events = lines.map((line) => JSON.parse(line));
  const cases = events.filter(({ event }) => event === 'case_finished');
  const expected = events[0].expected_cases;
  if (cases.length !== expected) stop(`${await output}abt finished ${cases.length} of ${expected} cases.`);
  return cases;
}

/**
 * A row, and what abt said of it.
 * @param {Step} step
 */
function describe({ place, cells, problem }) {
  const lines = [`row ${place.row}: ${cells.join(' | ').replaceAll('\n', '\\n')}`];
  if (!problem) return lines;
  lines.push(problem.message);
  for (const part of /** @type {const} */ (['expected', 'actual'])) {
    if (problem[part] !== undefined) lines.push(`${part}: ${JSON.stringify(problem[part])}`);
  }
  if (problem.hint) lines.push(`hint: ${problem.hint}`);
  return lines;
}

/**
 * Whether a row is the last of its case. The results cannot tell, because they leave out the rows after an error.
 * @param {Place} place
 */
function endsItsCase({ file, row }) {
  // Without its quoted cells, which may hold line breaks, the file has a line for each row.
  const rows = readFileSync(file, 'utf8')
    .replace(/"[^"]*"/g, '_')
    .split(/\r?\n/);
  return (rows.slice(row).find(Boolean) ?? 'test case,').startsWith('test case,');
}

/**
 * What is wrong with the verdict on a case, in lines. There are none if it is right.
 * @param {Case} result
 */
function faults({ name, status, steps = [] }) {
  const failed = steps.find((step) => step.problem);
  if (!name.startsWith('must fail:')) {
    if (status === 'passed') return [];
    return failed ? describe(failed) : [`Its status is "${status}".`];
  }
  const last = steps.at(-1);
  if (status === 'passed' && last) return [...describe(last), 'FALSE GREEN: this row passed.'];
  if (!failed) return [`Its status is "${status}", but no row failed.`];
  // A row that cannot find its control would fail on a sound page too.
  const isAstray = /was not found|matches \d+ controls|, but (the|hidden)/.test(failed.problem?.message ?? '');
  return endsItsCase(failed.place) && !isAstray ? [] : describe(failed);
}

const libraries = readdirSync(join(here, 'pages')).map((file) => parse(file).name);
const unknown = chosen.find((name) => !libraries.includes(name));
if (unknown) stop(`There is no library "${unknown}". There are: ${libraries.join(', ')}.`);
if (!options['no-build']) build();

const files = (chosen.length > 0 ? chosen : libraries).flatMap((name) =>
  [`${name}.csv`, `${name}.must-fail.csv`].map((file) => join(here, 'cases', file)),
);
const cases = await runCases(files);
let wrong = 0;
for (const result of cases) {
  const lines = faults(result);
  if (lines.length === 0) continue;
  wrong += 1;
  console.log(`WRONG ${basename(result.place.file)} › ${result.name}\n${lines.join('\n').replace(/^/gm, '  ')}\n`);
}
console.log(
  `${cases.length - wrong} of ${cases.length} verdicts are right. Report: ${join(options.out, 'report.html')}`,
);
process.exitCode = wrong > 0 ? 1 : 0;
