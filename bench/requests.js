// Times 1,000 cases that each send a request and check its reply, against a server that answers at once.
// Usage, after `cargo build --release`: node bench/requests.js [--abt PROGRAM]
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';

const CASES = 1000;
const { values: options } = parseArgs({ options: { abt: { type: 'string' } } });
const abt = resolve(options.abt ?? join(import.meta.dirname, '../target/release/abt'));
const folder = mkdtempSync(join(tmpdir(), 'abt-requests-'));

const server = createServer((request, reply) => {
  const [, path, id] = String(request.url).split('/');
  // Each session's key is one more secret to mask.
  if (path === 'session') reply.setHeader('Set-Cookie', `session=${randomUUID()}; Path=/; HttpOnly`);
  reply.setHeader('Content-Type', 'application/json').end(`{"id": ${id}}`);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

console.log(`| ${CASES} cases | time |\n|---|---|`);
for (const [title, cases, path] of [
  ['in order', 'in order', 'orders'],
  ['independent', 'independent', 'orders'],
  ['independent, each with a new session cookie', 'independent', 'session'],
]) {
  const rows = [...Array(CASES).keys()].map(
    (id) => `test case,Order ${id}\nsend request,GET,/${path}/${id},>>reply\ncheck json,#reply,id,${id}`,
  );
  writeFileSync(join(folder, 'book.csv'), [`setting,cases,${cases}`, ...rows].join('\n'));
  const began = performance.now();
  // Any exit status but 0 is an error.
  await promisify(execFile)(abt, ['run', 'book.csv', '--base-url', `http://127.0.0.1:${port}`], { cwd: folder });
  console.log(`| ${title} | ${((performance.now() - began) / 1000).toFixed(2)} s |`);
}
server.close();
rmSync(folder, { recursive: true });
