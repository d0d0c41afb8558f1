// Follows the requests that the page's scripts make.
import { isForeign, urlOf } from '../dom/address.js';
import { now } from '../dom/clock.js';
import { currentCause, enter, enterAnswer, isOwn, needRealTime } from './causes.js';
import { expectPush } from './channels.js';
import { answerOn, lineFor, openLongPolls } from './longpolls.js';
import { LOAD } from './protocol.js';
import { causeOfSending, holdFor } from './sending.js';
import { begin, digest } from './work.js';
import { afterNew, listen, wrap, wrapAccessor } from './wrap.js';

/** @import { Cause } from './causes.js' */
/** @import { Description } from './work.js' */

/**
 * @typedef {object} Exchange
 * @property {Cause} cause
 * @property {Description} description
 * @property {string} href
 * @property {number} hold
 * @property {import('./causes.js').Source} source
 * @property {() => void} [onAnswer] Comes before the first part of the reply.
 * @property {Promise<unknown>} [loaded] The whole reply has come.
 */

/** @type {WeakMap<object, Exchange>} */
const exchanges = new WeakMap();
/** A body that is read as a stream is asked for this soon after its reply. */
const READ_DELAY = 5000;

/**
 * @param {string} method
 * @param {string} address
 * @param {unknown} [body]
 * @returns {Exchange}
 */
function exchangeOf(method, address, body) {
  const url = urlOf(address);
  const foreign = isForeign(url);
  const writes = !/^(GET|HEAD)$/i.test(method);
  const saves = writes && !foreign;
  if (writes) needRealTime();
  const request = `${method.toUpperCase()} ${foreign ? url.host : ''}${url.pathname.slice(0, 200)}`;
  const detail = digest(url.search) + digest(body);
  const sent = causeOfSending(request, detail, saves);
  const { line, cause } = saves || foreign ? { line: undefined, cause: sent } : lineFor(request, sent);
  const key = `${request} at ${url.host}`;
  if (cause.loop) cause.loop.poll ??= { what: `the page to stop polling ${request}`, key };
  /** @type {Description} */
  const description = {
    kind: 'request',
    what: `the reply to ${request}`,
    key,
    href: url.href.split('#')[0],
    detail,
    foreign,
    saves,
    adopted: cause.isAdopted,
    chain: cause.chain,
  };
  /** @type {Exchange} */
  const exchange = { cause, description, href: url.href, hold: foreign ? 0 : holdFor(cause), source: {} };
  exchange.onAnswer = () => {
    exchange.onAnswer = undefined;
    if (line) exchange.cause = answerOn(request, line, cause);
  };
  if (saves && cause.action.id > LOAD && !cause.isAdopted) {
    openLongPolls();
    expectPush(cause, description, exchange.source);
  }
  return exchange;
}

/**
 * @param {Exchange} exchange
 * @returns {(status?: number) => void} To call when this part of it has ended.
 */
function awaitReply({ cause, description, hold, source }) {
  const work = begin(cause, () => description, now() + hold);
  return (status) => {
    work.end(true);
    [source.status, source.repliedAt] = [source.status ?? status ?? 0, now()];
  };
}

/**
 * Tells the end of a body without reading it.
 * @param {Exchange} exchange
 * @param {Promise<unknown>} reply
 */
function whenLoaded(exchange, reply) {
  return new Promise((resolve) => {
    const observer = new PerformanceObserver((entries) => {
      if (!entries.getEntriesByName(exchange.href).length) return;
      observer.disconnect();
      resolve(null);
    });
    observer.observe({ type: 'resource' });
    const giveUp = () => setTimeout(() => exchange.loaded && observer.disconnect(), READ_DELAY);
    reply.then(giveUp, giveUp);
  });
}

/**
 * @param {Exchange} exchange
 * @param {Promise<any>} reply
 */
function followed(exchange, reply) {
  const end = awaitReply(exchange);
  const arrive = (/** @type {number | undefined} */ status) => {
    exchange.onAnswer?.();
    enterAnswer(exchange.cause, true, exchange.source);
    end(status);
  };
  return reply.then(
    (value) => {
      const isResponse = value instanceof Response;
      arrive(isResponse ? value.status : undefined);
      if (isResponse) exchanges.set(value, { ...exchange, hold: 0 });
      return value;
    },
    (error) => {
      arrive(undefined);
      throw error;
    },
  );
}

function watchFetch() {
  wrap(window, 'fetch', (call, args) => {
    const [resource, options] = args;
    const method = String(options?.method ?? resource?.method ?? 'GET');
    const exchange = exchangeOf(method, String(resource?.url ?? resource), options?.body);
    // Nothing can be read of such a reply.
    if (exchange.description.foreign && (options?.mode ?? resource?.mode) === 'no-cors') return call(args);
    const held = exchange.hold && new Promise((resolve) => setTimeout(resolve, exchange.hold));
    const reply = held ? held.then(() => call(args)) : call(args);
    if (!isOwn(exchange.cause)) exchange.loaded = whenLoaded(exchange, reply);
    return followed(exchange, reply);
  });
  wrap(Response.prototype, 'clone', (call, args, response) => {
    const [copy, exchange] = [call(args), exchanges.get(response)];
    if (exchange) exchanges.set(copy, exchange);
    return copy;
  });
  // A body that is read whole is part of the reply. One that is read as a stream may have no end.
  for (const name of ['text', 'json', 'blob', 'bytes', 'arrayBuffer', 'formData']) {
    wrap(Response.prototype, name, (call, args, response) => {
      const [exchange, cause] = [exchanges.get(response), currentCause()];
      return exchange ? followed(exchange, call(args)) : call(args).finally(() => enterAnswer(cause, true));
    });
  }
  wrapAccessor(Response.prototype, 'body', 'get', (call, args, response) => {
    const [body, exchange] = [call(args), exchanges.get(response)];
    if (body && exchange?.loaded) {
      const { what, key } = exchange.description;
      const work = begin(exchange.cause, () => ({ kind: 'stream', what: `the end of ${what}`, key: `stream ${key}` }));
      exchange.loaded.then(() => work.end(true));
      exchange.loaded = undefined;
    }
    return body;
  });
  wrap(ReadableStreamDefaultReader.prototype, 'read', (call, args) => {
    const cause = currentCause();
    return call(args).finally(() => enterAnswer(cause, true));
  });
}

function watchXhr() {
  /** @type {WeakMap<object, { opened: any[], exchange?: Exchange, end?: (status?: number) => void }>} */
  const states = new WeakMap();
  afterNew('XMLHttpRequest', (request) => {
    listen(request, 'readystatechange progress load error abort timeout loadend', (event) => {
      const state = states.get(request);
      if (!state?.exchange || request.readyState <= XMLHttpRequest.OPENED) return;
      state.exchange.onAnswer?.();
      enterAnswer(state.exchange.cause, true, state.exchange.source);
      if (request.readyState === XMLHttpRequest.DONE && event.type === 'readystatechange') state.end?.(request.status);
    });
  });
  wrap(XMLHttpRequest.prototype, 'open', (call, args, request) => {
    states.get(request)?.end?.();
    states.set(request, { opened: args });
    return call(args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    const state = states.get(request);
    const isSync = !!state && state.opened.length > 2 && !state.opened[2];
    if (!state || isSync || state.exchange || request.readyState !== XMLHttpRequest.OPENED) return call(args);
    const exchange = exchangeOf(String(state.opened[0]), String(state.opened[1]), args[0]);
    if (exchange.hold) setTimeout(() => states.get(request) === state && call(args), exchange.hold);
    else call(args);
    const end = awaitReply(exchange);
    Object.assign(state, { exchange, end });
    // One that was made before our scripts ran has no other listener of ours.
    listen(request, 'loadend', () => states.get(request) === state && end());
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
 * @param {'stream' | 'resource' | null} kind As which it is waited for.
 */
export function watchLoadOf(element, address, kind, method = 'GET') {
  const { cause, description, onAnswer, source } = exchangeOf(method, address);
  // To give up a poll of the same address says nothing of this load.
  const key = `${element.localName} ${description.key}`;
  const work = kind && !description.foreign ? begin(cause, () => ({ ...description, kind, key })) : null;
  let hasEnded = false;
  listen(element, 'load error', () => {
    if (hasEnded) return;
    hasEnded = true;
    onAnswer?.();
    if (work) enterAnswer(cause, true, source);
    else enter(cause);
    work?.end(true);
  });
}
