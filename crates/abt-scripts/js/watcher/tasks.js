// Follows the page's other asynchronous work: frames, message ports, storage, and whatever else gives a promise.
import { now } from '../dom/clock.js';
import { continued, currentCause, derive, enter, enterAnswer, isOwn, lastRunCause } from './causes.js';
import { addChannel, send } from './channels.js';
import { gainedTime } from './skipped.js';
import { begin } from './work.js';
import { afterNew, listen, wrap } from './wrap.js';

/** @import { Cause } from './causes.js' */

const FRAME = 16;
const IDLE_DELAY = 300;

/** The methods of each class that give a promise which is sure to settle. */
const PROMISES = {
  SubtleCrypto:
    'digest encrypt decrypt sign verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey',
  Blob: 'text arrayBuffer bytes',
  CacheStorage: 'open match has delete keys',
  Cache: 'match matchAll add addAll put delete keys',
  CookieStore: 'get getAll set delete',
  Clipboard: 'read readText write writeText',
  StorageManager: 'estimate persist getDirectory',
  FileSystemDirectoryHandle: 'getFileHandle getDirectoryHandle removeEntry',
  FileSystemFileHandle: 'getFile createWritable',
  HTMLImageElement: 'decode',
  OffscreenCanvas: 'convertToBlob',
  Scheduler: 'postTask yield',
};

/**
 * @param {string} what
 * @param {Cause} cause
 */
function beginTask(what, cause) {
  return begin(cause, () => ({ kind: 'task', what, key: `${what} on ${location.pathname}` }));
}

/**
 * To wait for the next frame is to set a timer that cannot be run early.
 * @param {string} what
 * @param {Cause} cause
 */
function beginFrame(what, cause) {
  const [due, chain, key] = [now() + FRAME, (cause.chain += FRAME), `${what} on ${location.pathname}`];
  return begin(cause, () => ({ kind: 'timer', what, key, delay: FRAME, dueIn: due - now(), chain, fixed: true }));
}

/**
 * @param {any} argument If it is a callback, it gets the cause.
 * @param {Cause} cause
 */
function bound(argument, cause) {
  return typeof argument === 'function'
    ? (/** @type {unknown[]} */ ...rest) => (enter(cause), argument(...rest))
    : argument;
}

/**
 * @param {any} owner
 * @param {string} name
 */
function followPromise(owner, name) {
  wrap(owner, name, (call, args) => {
    const cause = derive(name, '');
    const promise = call(args.map((given) => bound(given, cause)));
    const work = beginTask(`the page's call of ${name}()`, cause);
    return promise.finally(() => {
      enterAnswer(cause, false);
      work.end();
    });
  });
}

/**
 * @param {object} owner
 * @param {string} name It calls its first argument once.
 * @param {string} what
 * @param {string} [cancel]
 */
function followCallback(owner, name, what, cancel) {
  /** @type {Map<unknown, () => void>} */
  const ends = new Map();
  wrap(owner, name, (call, [callback, ...rest]) => {
    if (typeof callback !== 'function') return call([callback, ...rest]);
    const isFrame = name === 'requestAnimationFrame';
    const cause = { ...derive(isFrame ? 'frame' : name, ''), queuedAt: now() };
    const work = isFrame ? beginFrame(what, cause) : beginTask(what, cause);
    const run = (/** @type {unknown[]} */ ...given) => {
      enter(cause);
      ends.delete(id);
      work.end();
      return isFrame ? callback(Number(given[0]) + gainedTime()) : callback(...given);
    };
    // A browser that draws nothing may never find itself idle.
    const isIdle = name === 'requestIdleCallback' && !isOwn(cause) && !(rest[0]?.timeout < IDLE_DELAY);
    const id = call(isIdle ? [run, { timeout: IDLE_DELAY }] : [run, ...rest]);
    ends.set(id, work.end);
    return id;
  });
  wrap(owner, cancel ?? '', (call, args) => {
    ends.get(args[0])?.();
    ends.delete(args[0]);
    return call(args);
  });
}

/**
 * @param {EventTarget} target
 * @param {string} what
 * @param {string} events
 * @param {string} lastEvents
 */
function followEvents(target, what, events, lastEvents) {
  const cause = derive(what, '');
  const work = beginTask(what, cause);
  listen(target, events, () => enterAnswer(cause, false));
  listen(target, lastEvents, () => work.end());
  return target;
}

function watchStorage() {
  const what = "the page's database";
  for (const name of ['open', 'deleteDatabase']) {
    wrap(IDBFactory.prototype, name, (call, args) =>
      followEvents(call(args), what, 'upgradeneeded success error', 'success error blocked'),
    );
  }
  // The events of its requests pass through the transaction.
  wrap(IDBDatabase.prototype, 'transaction', (call, args) =>
    followEvents(call(args), what, 'success error complete abort', 'complete abort'),
  );
  /** @type {WeakMap<object, { cause: Cause, end: () => void }>} */
  const reads = new WeakMap();
  afterNew('FileReader', (reader) => {
    listen(reader, 'load error abort', () => {
      const read = reads.get(reader);
      if (read) enterAnswer(read.cause, false);
      read?.end();
    });
  });
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer', 'readAsBinaryString']) {
    wrap(FileReader.prototype, name, (call, args, reader) => {
      call(args);
      const cause = derive(name, '');
      reads.set(reader, { cause, end: beginTask('a file to be read', cause).end });
    });
  }
}

/** Frameworks post to a port of their own to go on in a new task. A port whose twin has gone elsewhere is a channel. */
function watchPorts() {
  /** @type {WeakMap<object, { twin: MessagePort, queue: (() => void)[], isStarted?: boolean, isChannel?: boolean }>} */
  const ports = new WeakMap();
  afterNew('MessageChannel', ({ port1, port2 }) => {
    for (const [port, twin] of [
      [port1, port2],
      [port2, port1],
    ]) {
      const state = { twin, queue: /** @type {(() => void)[]} */ ([]) };
      ports.set(port, state);
      listen(port, 'message', () => state.queue.shift()?.());
    }
  });
  wrap(MessagePort.prototype, 'start', (call, args, port) => {
    const state = ports.get(port);
    if (state) state.isStarted = true;
    return call(args);
  });
  wrap(MessagePort.prototype, 'postMessage', (call, args, port) => {
    const state = ports.get(port);
    const other = state && ports.get(state.twin);
    if (!state || !other) return send(call, args, port);
    if (!state.twin.onmessage && !other.isStarted) {
      const isListening = port.onmessage || state.isStarted;
      if (isListening && !state.isChannel) state.isChannel = !!addChannel(port, 'message port', '');
      return send(call, args, port);
    }
    call(args);
    const cause = continued();
    const work = beginTask('a task of the page', cause);
    other.queue.push(() => {
      enter(cause);
      work.end();
    });
  });
  // A wrapper of the window's own `postMessage` would change who the sender seems to be.
  listen(window, 'message', (event) => event.source === window && enter({ ...lastRunCause(), lead: 0 }));
}

export function watchTasks() {
  for (const [owner, names] of Object.entries(PROMISES)) {
    for (const name of names.split(' ')) followPromise(Reflect.get(window, owner)?.prototype, name);
  }
  followPromise(window, 'createImageBitmap');
  // A lock may be held, or waited for, as long as the page lives.
  wrap(window.LockManager?.prototype, 'request', (call, args) =>
    call(args.map((given) => bound(given, currentCause()))),
  );
  for (const name of ['compile', 'instantiate', 'compileStreaming', 'instantiateStreaming']) {
    followPromise(Reflect.get(window, 'WebAssembly'), name);
  }
  followCallback(window, 'requestAnimationFrame', "the page's animation", 'cancelAnimationFrame');
  followCallback(window, 'requestIdleCallback', 'a task of the page', 'cancelIdleCallback');
  followCallback(HTMLCanvasElement.prototype, 'toBlob', 'a picture to be encoded');
  watchStorage();
  watchPorts();
}
