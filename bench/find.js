// Times steps that find a control on a page of 10,000 elements, beside another build of abt.
// Usage, after `cargo build --release`: node bench/find.js --against PROGRAM [--abt PROGRAM] [--rounds 5]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';

const REPEATS = 5;
const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, abt: { type: 'string' }, against: { type: 'string' } },
});
if (!options.against) throw new Error('Name the build to compare with: --against PROGRAM');
const programs = [options.abt ?? join(import.meta.dirname, '../target/release/abt'), options.against].map((path) =>
  resolve(path),
);

const records = Array.from(
  { length: 1000 },
  (_, n) =>
    `<tr><td><input type=checkbox><td><a href=#${n}>Name ${n}</a><td><span>Town ${n}</span><td><button>Edit</button><td>${n}`,
);
const PAGE = `<!doctype html><title>People</title><link rel=icon href=data:,><p><label>Search <input></label>
<p>Note <input><p><button id=save>Save</button><div>Show all</div><table>${records.join('')}</table>`;
const STEPS = [
  'click,Save',
  'click,id=save',
  'enter,Search,a',
  'enter,Note,a',
  'click,Show all',
  'click,Edit in row Name 900',
  'check absent,Delete',
];

const server = createServer((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(PAGE));
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
const folder = mkdtempSync(join(tmpdir(), 'abt-find-'));
const rows = STEPS.flatMap((step) => Array(REPEATS).fill(step));
writeFileSync(join(folder, 'book.csv'), ['test case,Find', `navigate,http://127.0.0.1:${port}/`, ...rows].join('\n'));

/** @type {Map<string, number[]>[]} For each program, the times of each step. */
const times = programs.map(() => new Map(STEPS.map((step) => [step, []])));
for (let round = 0; round < Number(options.rounds); round++) {
  for (const [at, program] of programs.entries()) {
    const out = join(folder, `${round}-${at}`);
    await promisify(execFile)(program, ['run', 'book.csv', '--out', out], { cwd: folder });
    const events = readFileSync(join(out, 'results.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    for (const step of events.flatMap(({ steps }) => steps ?? []))
      times[at].get(step.cells.join())?.push(step.duration_ms);
  }
}

const median = (/** @type {number[]} */ all = []) => all.toSorted((a, b) => a - b)[all.length >> 1];
console.log('| step | abt | the other | ratio |\n|---|---|---|---|');
for (const step of STEPS) {
  const [ours, theirs] = times.map((each) => median(each.get(step)));
  console.log(`| ${step.replaceAll(',', ' \\| ')} | ${ours} ms | ${theirs} ms | ${(ours / theirs).toFixed(2)} |`);
}
server.close();
rmSync(folder, { recursive: true });
