// Approves the looks of the demo's pages, checks them again and again on a busy machine, and counts the false alarms.
// Usage, after `cargo build --release`: node bench/looks.js [--runs 200] [--browser chrome] [--busy CORES] [--abt PROGRAM]
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';

const { values: options } = parseArgs({
  options: {
    runs: { type: 'string', default: '200' },
    browser: { type: 'string', default: 'chrome' },
    busy: { type: 'string', default: String(availableParallelism()) },
    abt: { type: 'string' },
  },
});
const abt = resolve(options.abt ?? join(import.meta.dirname, '../target/release/abt'));

// A caret in a field, the mouse on what was clicked, a table, a form, and a picture.
const ROWS = [
  'navigate,/sign-in',
  'enter,User,tester',
  'enter,Password,open-sesame',
  'check look,sign in',
  'click,Sign in',
  'check look,customers',
  'click,Insurance',
  'check look,insurance',
  'click,Bookshop',
  'check look,shop',
  'navigate,/audits/layout',
  'check look,picture',
];
const LOOKS = ROWS.filter((row) => row.startsWith('check look')).length;

const folder = mkdtempSync(join(tmpdir(), 'abt-looks-'));
const demo = spawn(abt, ['demo', '--serve'], { cwd: folder });
const { value: greeting } = await createInterface(demo.stdout)[Symbol.asyncIterator]().next();
const [url = ''] = /http:\S+/.exec(greeting) ?? [];

/**
 * Gives the steps that compared a look.
 * @param {number} runs
 * @param {string} out
 * @returns {{ status: string, duration_ms: number }[]}
 */
function run(runs, out) {
  const cases = Array.from({ length: runs }, (_, number) => [`test case,Run ${number + 1}`, ...ROWS]);
  writeFileSync(join(folder, 'book.csv'), ['setting,cases,independent', ...cases.flat()].join('\n'));
  const flags = ['--base-url', url, '--browser', options.browser, '--out', out];
  spawnSync(abt, ['run', 'book.csv', ...flags], { cwd: folder, stdio: 'ignore' });
  const lines = readFileSync(join(folder, out, 'results.jsonl'), 'utf8')
    .trim()
    .split('\n');
  return lines.flatMap((line) => JSON.parse(line).steps ?? []).filter((step) => step.look);
}

const runs = Number(options.runs);
const spinners = [];
try {
  run(1, 'first');
  spawnSync(abt, ['approve', 'first'], { cwd: folder, stdio: 'inherit' });
  for (let core = 0; core < Number(options.busy); core++) spinners.push(spawn(process.execPath, ['-e', 'for (;;);']));
  const steps = run(runs, 'again');
  const passed = steps.filter(({ status }) => status === 'passed').length;
  const median = steps.map((step) => step.duration_ms).sort((a, b) => a - b)[steps.length >> 1];
  console.log(
    '| browser | runs | looks | false alarms | median look | load of the last 5 minutes |\n|---|---|---|---|---|---|',
  );
  console.log(
    `| ${options.browser} | ${runs} | ${runs * LOOKS} | ${runs * LOOKS - passed} | ${median} ms | ${loadavg()[1].toFixed(1)} |`,
  );
  if (passed === runs * LOOKS) {
    rmSync(folder, { recursive: true });
  } else {
    console.log(`See ${join(folder, 'again/report.html')}`);
    process.exitCode = 1;
  }
} finally {
  [demo, ...spinners].forEach((child) => child.kill());
}
