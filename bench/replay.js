// What replays cost: the time of a passing run, and the size of a failed case on Django's admin.
// Usage, after `cargo build --release`: node bench/replay.js [--rounds 9] [--abt PROGRAM]
import { execFile, spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';

import { serve } from './app.js';
import { median } from './median.js';

const CASES = 40;
const DJANGO = 'http://127.0.0.1:8471';
const here = import.meta.dirname;
const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '9' }, abt: { type: 'string' } },
});
const abt = resolve(options.abt ?? join(here, '../target/release/abt'));
const folder = mkdtempSync(join(tmpdir(), 'abt-replay-'));

/** @param {string[]} args */
function run(...args) {
  rmSync(join(folder, 'out'), { recursive: true, force: true });
  return promisify(execFile)(abt, ['run', '--out', 'out', ...args], { cwd: folder });
}

async function timePassingRuns() {
  const app = await serve();
  console.log('| workers | without | with | median of the ratios |\n|---|---|---|---|');
  for (const workers of ['1', '2']) {
    /** @type {Record<string, number[]>} */
    const times = { off: [], failed: [] };
    for (let round = 0; round < Number(options.rounds); round++) {
      for (const replay of round % 2 ? ['off', 'failed'] : ['failed', 'off']) {
        const began = performance.now();
        app.quotes = 0;
        await run(join(here, 'quote.csv'), '--base-url', app.url, '--workers', workers, '--replay', replay);
        times[replay].push((performance.now() - began) / 1000);
        if (app.quotes !== CASES) throw new Error(`${app.quotes} of ${CASES} quotes were given`);
      }
    }
    const ratio = median(times.failed.map((time, round) => time / times.off[round]));
    console.log(
      `| ${workers} | ${median(times.off).toFixed(2)} s | ${median(times.failed).toFixed(2)} s | ${ratio.toFixed(3)} |`,
    );
  }
  app.close();
}

async function weighFailedCase() {
  const django = spawn(join(here, '../scripts/django-admin'), [new URL(DJANGO).port], { stdio: 'ignore' });
  try {
    while (!(await fetch(DJANGO).catch(() => null))) {
      if (django.exitCode !== null) throw new Error('Django did not start');
      await sleep(200);
    }
    const { stdout } = await run(join(here, 'django.csv'), '--base-url', DJANGO).catch((failed) => failed);
    const lines = readFileSync(join(folder, 'out/results.jsonl'), 'utf8').trim().split('\n');
    const { steps, replay } = lines.map((line) => JSON.parse(line)).find(({ event }) => event === 'case_finished');
    if (steps.length !== 30 || steps.findIndex((/** @type {any} */ step) => step.problem) !== 29)
      throw new Error(stdout);
    const kilobytes = (/** @type {string[]} */ files) =>
      Math.round(files.reduce((sum, file) => sum + statSync(join(folder, 'out', file)).size, 0) / 1000);
    console.log(
      `\n30 rows on Django's admin: ${kilobytes([replay.file])} kB, and ${kilobytes(replay.assets)} kB of assets.`,
    );
  } finally {
    django.kill();
  }
}

if (Number(options.rounds)) await timePassingRuns();
await weighFailedCase();
rmSync(folder, { recursive: true });
