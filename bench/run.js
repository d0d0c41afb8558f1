// Times abt, Playwright Test and Robot Framework on the same 40 cases. docs/speed.md has the method.
// Usage, on Linux: node bench/run.js [--rounds 5] [--abt PROGRAM]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

import { serve } from './app.js';
import { median } from './median.js';
import { peakMemory } from './memory.js';

const CASES = 40;
const here = import.meta.dirname;
const target = resolve(here, '..', process.env.CARGO_TARGET_DIR ?? 'target');
const [venv, out] = [join(target, 'bench/venv'), join(target, 'bench/out')];
const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, abt: { type: 'string' } },
});
const abt = resolve(options.abt ?? join(target, 'release/abt'));
const browser =
  process.env.BROWSER_PATH ?? execFileSync('which', ['chromium-headless-shell'], { encoding: 'utf8' }).trim();

function install() {
  const run = (/** @type {string[]} */ ...[program, ...args]) =>
    execFileSync(program, args, { cwd: here, stdio: 'inherit' });
  if (!options.abt) run('cargo', 'build', '--release', '--package', 'abt');
  if (!existsSync(join(here, 'node_modules'))) run('npm', 'ci', '--no-audit', '--no-fund');
  if (!existsSync(join(venv, 'bin/robot'))) {
    run('python3', '-m', 'venv', venv);
    run(join(venv, 'bin/pip'), 'install', '--quiet', '--requirement', 'requirements.txt');
  }
}

/**
 * Runs one whole process.
 * @param {string[]} command
 * @param {{ url: string, quotes: number }} app
 */
async function time([program, ...args], app) {
  rmSync(out, { recursive: true, force: true });
  app.quotes = 0;
  const env = { ...process.env, APP_URL: app.url, BROWSER_PATH: browser, SE_OFFLINE: 'true', SE_AVOID_STATS: 'true' };
  const began = performance.now();
  const child = spawn(program, args, { cwd: here, env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const output = text(child.stdout);
  let megabytes = 0;
  const sampler = setInterval(() => (megabytes = Math.max(megabytes, peakMemory(child.pid))), 20);
  const [status] = await once(child, 'exit');
  const seconds = (performance.now() - began) / 1000;
  clearInterval(sampler);
  try {
    // Selenium leaves the headless shell running, which would slow the next engine.
    process.kill(-Number(child.pid), 'SIGKILL');
  } catch {
    // Nothing was left.
  }
  if (status !== 0 || app.quotes !== CASES) {
    throw new Error(`${program} ended with ${status} after ${app.quotes} of ${CASES} quotes:\n${await output}`);
  }
  return { seconds, megabytes };
}

install();
const app = await serve();
const playwright = join(here, 'node_modules/.bin/playwright');
const contenders = [1, 2]
  .flatMap((workers) => [
    {
      name: 'abt',
      workers,
      command: [
        abt,
        'run',
        'quote.csv',
        '--base-url',
        app.url,
        '--browser-path',
        browser,
        '--out',
        out,
        '--workers',
        `${workers}`,
      ],
    },
    { name: 'Playwright Test', workers, command: [playwright, 'test', `--workers=${workers}`, `--output=${out}`] },
  ])
  .concat({
    name: 'Robot Framework',
    workers: 1,
    command: [join(venv, 'bin/robot'), '--outputdir', out, 'quote.robot'],
  })
  .map((contender) => ({ ...contender, seconds: /** @type {number[]} */ ([]), megabytes: 0 }));

// The engines take turns, so that a change in the machine's load falls on all of them.
for (let round = 1; round <= Number(options.rounds); round++) {
  for (const contender of contenders) {
    const { seconds, megabytes } = await time(contender.command, app);
    contender.seconds.push(seconds);
    contender.megabytes = Math.max(contender.megabytes, megabytes);
    console.error(`round ${round}: ${contender.name}, ${contender.workers} worker(s): ${seconds.toFixed(2)} s`);
  }
}
app.close();

const ours = contenders.filter(({ name }) => name === 'abt');
const span = (/** @type {number[]} */ numbers) =>
  `${Math.min(...numbers).toFixed(1)} to ${Math.max(...numbers).toFixed(1)}`;
console.log('| engine | workers | median | range | times abt | in single rounds |\n|---|---|---|---|---|---|');
for (const { name, workers, seconds } of contenders.toSorted((a, b) => a.workers - b.workers)) {
  const own = ours[workers - 1].seconds;
  const ratios = [(median(seconds) / median(own)).toFixed(2), span(seconds.map((each, round) => each / own[round]))];
  const cells = [
    name,
    workers,
    `${median(seconds).toFixed(1)} s`,
    `${span(seconds)} s`,
    ...(name === 'abt' ? ['', ''] : ratios),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
console.log(`\nabt's own process held at most ${Math.max(...ours.map(({ megabytes }) => megabytes)).toFixed(0)} MB.`);
