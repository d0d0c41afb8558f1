// Times the same cases on a calm page and on one with a heartbeat, a poll, a carousel and a toast of 4 s.
// Usage, after `cargo build --release`: node bench/busy.js [--rounds 5] [--abt PROGRAM]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';

const CASES = 20;
const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, abt: { type: 'string' } },
});
const abt = resolve(options.abt ?? join(import.meta.dirname, '../target/release/abt'));

const CALM = `<!doctype html><title>Notes</title><link rel=icon href=data:,><label>Note <input></label><button id=save>Save</button>
<p id=out></p><p id=unread>0</p><div style="width:600px;overflow:hidden"><div id=track style="display:flex;transition:translate .4s">
${[1, 2, 3].map((slide) => `<p style="min-width:600px;height:200px">Slide ${slide} <a href=#>More</a>`).join('')}</div></div>
<script>let show = (text) => (out.textContent = text);
save.onclick = async () => show(await (await fetch('/save', { method: 'POST' })).text())</script>`;
const BUSY = `${CALM}<script>setInterval(() => fetch('/beat', { method: 'POST' }), 200);
(async function poll() { unread.textContent = await (await fetch('/unread')).text(); setTimeout(poll, 250) })();
let slide = 0; setInterval(() => (track.style.translate = -600 * (++slide % 3) + 'px'), 300);
show = (text) => { const toast = document.createElement('div'); toast.append(text); toast.style = 'position:fixed;bottom:0';
  document.body.append(toast); toast.animate({ translate: ['0 100%', '0 0'] }, 200); setTimeout(() => toast.remove(), 4000) }</script>`;
const ROWS = [
  'navigate,?',
  'enter,Note,Milk',
  'click,Save',
  'check page contains,Saved',
  'check page lacks,Could not save',
];

const pages = new Map([
  ['/calm', CALM],
  ['/busy', BUSY],
  ['/save', 'Saved'],
]);
const server = createServer(({ url = '' }, response) => {
  response.writeHead(200, { 'Content-Type': 'text/html' }).end(pages.get(url.split('?')[0]) ?? String(Date.now()));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
const folder = mkdtempSync(join(tmpdir(), 'abt-busy-'));
const cases = Array.from({ length: CASES }, (_, number) => [`test case,Case ${number}`, ...ROWS]);
writeFileSync(join(folder, 'book.csv'), ['setting,cases,independent', ...cases.flat()].join('\n'));

/** @param {string} page */
async function time(page) {
  const began = performance.now();
  await promisify(execFile)(
    abt,
    ['run', 'book.csv', '--workers', '1', '--base-url', `http://127.0.0.1:${port}/${page}`],
    { cwd: folder },
  );
  return (performance.now() - began) / 1000;
}

console.log('| calm | busy | ratio |\n|---|---|---|');
for (let round = 0; round < Number(options.rounds); round++) {
  const [calm, busy] = [await time('calm'), await time('busy')];
  console.log(`| ${calm.toFixed(1)} s | ${busy.toFixed(1)} s | ${(busy / calm).toFixed(2)} |`);
}
server.close();
rmSync(folder, { recursive: true });
