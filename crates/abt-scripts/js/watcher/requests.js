// Notes the requests that the page makes.
import {
  cause,
  hasHadInput,
  isCaused,
  isSoonAfterCause,
  newId,
  noteCause,
  now,
  pending,
  progress,
  startTimer,
} from './causes.js';
import { wrap, wrapped } from './wrap.js';

/**
 * @typedef {object} Exchange
 * @property {string} request Its method and path.
 * @property {string} href
 * @property {boolean} own
 * @property {boolean} saves
 * @property {boolean} caused
 * @property {boolean} [openEnded]
 * @property {Promise<unknown>} [loaded] The whole reply has come.
 */

/** A path is polled once it has been asked `most` times, or `least` times and for `lasting` milliseconds. */
const READ_POLL = { least: 6, most: 20, lasting: 3000 };
const SAVE_POLL = { least: 20, most: 40, lasting: 15000 };
const OPEN_ENDED_BOUND = 5000;
/** So many changes may one input have queued, for a running timer to send. */
const MOST_QUEUED = 3;

/** @type {Map<string, { since: number, hrefs: string[] }>} What has been answered since the last input. */
const answered = new Map();
/** @type {WeakMap<object, Exchange>} */
const exchanges = new WeakMap();
let lastEnded = '';
let mayBeQueued = 0;

export function startAfresh() {
  lastEnded = '';
  mayBeQueued = MOST_QUEUED;
  answered.clear();
}

/**
 * @param {string} request
 * @param {string} href
 * @param {boolean} reads
 */
function isPoll(request, href, reads) {
  const { since = 0, hrefs = [] } = answered.get(request) ?? {};
  const { least, most, lasting } = reads ? READ_POLL : SAVE_POLL;
  if (hrefs.length < least) return false;
  const unstamped = (/** @type {string} */ address) => address.replace(/\d{10,}/g, '');
  const repeats = reads && hrefs.filter((earlier) => unstamped(earlier) === unstamped(href)).length >= least;
  return repeats || hrefs.length >= most || now() - since > lasting;
}

/**
 * Null for a request that is not waited for.
 * @param {string} method
 * @param {string} address
 * @returns {Exchange | null}
 */
function exchangeOf(method, address) {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : location;
  const request = `${method.toUpperCase()} ${url.pathname}`;
  const reads = /^(GET|HEAD) /.test(request);
  const siteOf = (/** @type {string} */ host) => host.split('.').slice(-2).join('.');
  const own = siteOf(url.hostname) === siteOf(location.hostname);
  const saves = own && !reads;
  if (isPoll(request, url.href, reads)) return null;
  if (cause.timerDepth !== Infinity) return { request, href: url.href, own, saves, caused: isCaused() };
  if (!saves || mayBeQueued <= 0 || !isSoonAfterCause()) return null;
  mayBeQueued--;
  // It may as well be a heartbeat or a long poll.
  return { request, href: url.href, own, saves, caused: true, openEnded: true };
}

/**
 * @param {Exchange} exchange
 * @returns {() => void} To call when this part of it has ended.
 */
function begin({ request, own, saves, caused, openEnded }) {
  const id = newId();
  const direct = hasHadInput() && caused;
  pending.set(id, { id, request, own, saves, direct, openEnded, repeats: lastEnded === request, since: now() });
  const end = () => {
    if (!pending.delete(id)) return;
    lastEnded = request;
    if (caused) noteCause();
    cause.isTyping &&= !caused;
    progress();
  };
  if (openEnded) startTimer(() => pending.delete(id), OPEN_ENDED_BOUND);
  return end;
}

/** @param {Exchange} exchange */
function send(exchange) {
  const end = begin(exchange);
  return () => {
    const { since = now(), hrefs = [] } = answered.get(exchange.request) ?? {};
    answered.set(exchange.request, { since, hrefs: [...hrefs, exchange.href] });
    end();
  };
}

/**
 * Tells the end of a body without reading it.
 * @param {string} href
 * @param {Promise<unknown>} reply
 */
function whenLoaded(href, reply) {
  return new Promise((resolve) => {
    const observer = new PerformanceObserver((entries) => entries.getEntriesByName(href).length && resolve(null));
    observer.observe({ type: 'resource' });
    const giveUp = () => startTimer(() => observer.disconnect(), OPEN_ENDED_BOUND);
    reply.then(giveUp, giveUp);
  });
}

function watchFetch() {
  wrap(window, 'fetch', (call, args) => {
    const [resource, options] = args;
    const reply = call(args);
    const exchange = exchangeOf(
      String(options?.method ?? resource?.method ?? 'GET'),
      String(resource?.url ?? resource),
    );
    if (!exchange || (!exchange.own && (options?.mode ?? resource?.mode) === 'no-cors')) return reply;
    if (exchange.caused && hasHadInput()) exchange.loaded = whenLoaded(exchange.href, reply);
    const note = (/** @type {Response} */ response) => {
      if (response) exchanges.set(response, exchange);
      return response;
    };
    return reply.then(note).finally(send(exchange));
  });
  wrap(Response.prototype, 'clone', (call, args, response) => {
    const [copy, exchange] = [call(args), exchanges.get(response)];
    if (exchange) exchanges.set(copy, exchange);
    return copy;
  });
  // A body that is read whole is part of the reply. One that is read as a stream may have no end.
  for (const name of ['text', 'json', 'blob', 'arrayBuffer', 'formData']) {
    wrap(Response.prototype, name, (call, args, response) => {
      const exchange = exchanges.get(response);
      return exchange ? call(args).finally(begin(exchange)) : call(args);
    });
  }
  const readBody = Object.getOwnPropertyDescriptor(Response.prototype, 'body')?.get;
  if (!readBody) return;
  const get = wrapped(readBody, (call, args, response) => {
    const [body, exchange] = [call(args), exchanges.get(response)];
    if (body && exchange) {
      exchange.loaded?.then(begin({ ...exchange, openEnded: true }));
      exchange.loaded = undefined;
    }
    return body;
  });
  Object.defineProperty(Response.prototype, 'body', { get: /** @type {() => unknown} */ (get) });
}

function watchXhr() {
  /** @type {WeakMap<object, [method: string, address: string]>} */
  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (call, args, request) => {
    opened.set(request, [String(args[0]), String(args[1])]);
    return call(args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    const source = opened.get(request);
    call(args);
    const exchange = source && request.readyState === XMLHttpRequest.OPENED && exchangeOf(source[0], source[1]);
    if (exchange) request.addEventListener('loadend', send(exchange), { once: true });
  });
}

export function watchRequests() {
  watchFetch();
  watchXhr();
}

/**
 * What an element loads may end without an event, as a download in a frame does.
 * @param {Element} element
 * @param {string} address
 */
export function watchLoadOf(element, address) {
  const exchange = exchangeOf('GET', address);
  if (!exchange?.own) return;
  const end = begin({ ...exchange, openEnded: true });
  for (const type of ['load', 'error']) element.addEventListener(type, end, { once: true });
}
