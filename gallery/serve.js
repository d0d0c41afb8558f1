// Serves the built pages on loopback, and a slow search for the lists that load from a server.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const SEARCH_DELAY_MS = 400;
const CITIES = ['Aarhus', 'Bergen', 'Berlin', 'Bern', 'Copenhagen', 'Helsinki', 'Oslo', 'Stockholm', 'Trondheim'];
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export async function serve() {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://127.0.0.1');
    if (pathname === '/cities') {
      const text = (searchParams.get('q') ?? '').toLowerCase();
      const found = CITIES.filter((city) => text && city.toLowerCase().includes(text));
      await sleep(SEARCH_DELAY_MS);
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(found));
      return;
    }
    const body = await readFile(join(import.meta.dirname, 'dist', basename(pathname))).catch(() => null);
    if (body) response.writeHead(200, { 'content-type': `${TYPES[extname(pathname)]}; charset=utf-8` }).end(body);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
