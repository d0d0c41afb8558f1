// Runs in a worker before its script, and tells the host once it has used anything that could make it act later.
// A worker that has not can only answer messages, and leaves nothing behind.
import { afterNew, listen, wrap, wrapAccessor } from '../watcher/wrap.js';

/** What leads to later work, or to storage. A dot stands before a member of a class or a namespace. */
const FUNCTIONS = `setTimeout setInterval requestAnimationFrame fetch createImageBitmap webkitRequestFileSystem
  webkitRequestFileSystemSync AbortSignal.timeout Atomics.waitAsync WebAssembly.compile WebAssembly.compileStreaming
  WebAssembly.instantiate WebAssembly.instantiateStreaming`;
const CLASSES = `AudioDecoder AudioEncoder BroadcastChannel CompressionStream DecompressionStream FileReader FontFace
  ImageDecoder MediaSource MessageChannel Notification OffscreenCanvas PerformanceObserver Request Response VideoDecoder
  VideoEncoder WebSocket WebSocketStream WebTransport Worker XMLHttpRequest`;
const PROPERTIES = 'caches crypto fonts indexedDB navigator scheduler';
/** Of what the page can hand to a worker. */
const METHODS = {
  Blob: ['arrayBuffer', 'bytes', 'stream', 'text'],
  ReadableStream: ['getReader', 'pipeThrough', 'pipeTo', 'values', Symbol.asyncIterator],
  WritableStream: ['getWriter'],
};
/** A timer of this many milliseconds fires after the messages that are waiting, and is late if they were slow. */
const MOMENT = 4;

/** @type {any} */
const scope = globalThis;
/** @type {(finding: string) => void} */
const tellHost = scope.abtWorker;
delete scope.abtWorker;
const setTimer = scope.setTimeout.bind(scope);
const now = performance.now.bind(performance);
const told = new Set();

/** @param {'idle' | 'listening' | 'busy'} finding */
function tell(finding) {
  if (!told.has(finding)) tellHost(finding);
  told.add(finding);
}

/** @type {import('../watcher/wrap.js').Around} */
function busy(call, args) {
  tell('busy');
  return call(args);
}

/**
 * Whoever holds the other end of a port can wake the worker.
 * @param {MessageEvent} event
 */
function onMessage({ ports }) {
  if (ports.length) tell('busy');
}

/** @param {string} list */
function namesIn(list) {
  return list.split(/\s+/);
}

for (const path of namesIn(FUNCTIONS)) {
  const [first, member] = path.split('.');
  wrap(member ? scope[first] : scope, member ?? first, busy);
}
for (const [owner, names] of Object.entries(METHODS)) {
  for (const name of names) wrap(scope[owner].prototype, name, busy);
}
for (const name of namesIn(PROPERTIES)) wrapAccessor(scope.WorkerGlobalScope.prototype, name, 'get', busy);
for (const name of namesIn(CLASSES)) afterNew(name, () => tell('busy'));
afterNew('EventSource', () => tell('listening'));
listen(scope, 'message', onMessage);
listen(scope, 'connect', ({ ports }) => listen(ports[0], 'message', onMessage));

/** Ends when the worker has dealt with the messages that it has been sent. */
async function catchUp() {
  for (let began = -Infinity; now() - began > 5 * MOMENT;) {
    began = now();
    await new Promise((resolve) => setTimer(resolve, MOMENT));
  }
}

Object.defineProperty(scope, Symbol.for('abt.catchUp'), { value: catchUp });
tell('idle');
