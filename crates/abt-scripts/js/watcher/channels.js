// Follows messages to sockets and workers, and what comes back on those and on event streams.
//
// A message does not say what it answers. It is taken for the answer to the last thing sent, unless it is like
// one that came unasked, as a heartbeat does.
import { isForeign, urlOf } from '../dom/address.js';
import { now } from '../dom/clock.js';
import { currentCause, derive, enter, enterAnswer, isOwn, needRealTime, ownCause } from './causes.js';
import { LOAD } from './protocol.js';
import { causeOfSending, holdFor } from './sending.js';
import { begin, digest, noteAnswered, textOf } from './work.js';
import { afterNew, listen, wrap } from './wrap.js';

/** @import { Cause } from './causes.js' */
/** @import { Description } from './work.js' */

/**
 * Something that an action sent, and what has come of it.
 * @typedef {object} Question
 * @property {Cause} cause
 * @property {import('./causes.js').Source} source
 * @property {() => void} end
 * @property {boolean} isPush It was sent as a request.
 * @property {number} askedAt
 * @property {number} [answeredAt]
 * @property {string} [shape] Of the last answer.
 */

/**
 * @typedef {object} Channel
 * @property {string} name
 * @property {boolean} isRemote
 * @property {boolean} foreign
 * @property {Map<string, number>} unasked How often messages of each shape have come unasked.
 * @property {Set<string>} pongs The shapes of those that have followed the page's own messages.
 * @property {Set<string>} events
 * @property {Question} [question]
 * @property {Cause} [ping] The page's own message that is the last one sent, and has no answer yet.
 * @property {boolean} [ignoresPings]
 * @property {boolean} [responsive]
 * @property {boolean} [toWorker]
 * @property {boolean} [heard]
 */

const MOST_SHAPES = 200;
/** What has come unasked so often is a ticker's. Once, it may be the first state of what later answers change. */
const ROUTINE = 2;

/** @type {WeakMap<object, Channel>} */
const channels = new WeakMap();
/** @type {Set<Channel>} On which a server can speak at any time. */
const open = new Set();

/** @param {unknown} data */
function shapeOf(data) {
  return textOf(data)
    .replace(/[\d.]+/g, '')
    .slice(0, 120);
}

/**
 * What sort of message it is, whatever it holds: its keys and its type, or its first word.
 * @param {unknown} data
 */
function topicOf(data) {
  const text = textOf(data);
  const keys = text.match(/\b(type|event|action|op|cmd|command|method)"?:\s*"?[\w./-]+|"\w+":/g);
  return keys?.join() ?? /[a-z]+/i.exec(text)?.[0] ?? '';
}

/**
 * @param {Channel} channel
 * @param {Cause} cause
 * @param {Partial<Description>} description
 * @param {Question['source']} source
 * @param {() => boolean} isIdle
 */
function ask(channel, cause, description, source = {}, isIdle = () => false) {
  const { name, foreign, question: earlier } = channel;
  const isPush = description.kind === 'push';
  /** @type {() => Description} */
  const describe = () => ({
    kind: 'message',
    what: question.answeredAt === undefined ? `an answer from ${name}` : `the end of the answers from ${name}`,
    key: `${name} at ${location.host}`,
    foreign,
    adopted: cause.isAdopted,
    responsive,
    toWorker: channel.toWorker,
    idle: isIdle(),
    // The status 202 says that the outcome is still to come.
    shown: source.shown && source.status !== 202,
    ...(isPush && { age: now() - (source.repliedAt ?? now()) }),
    quiet: question.answeredAt === undefined ? undefined : now() - question.answeredAt,
    ...description,
  });
  const responsive = channel.responsive;
  /** @type {Question} */
  const question = { cause, source: isPush ? {} : source, isPush, askedAt: now(), end: begin(cause, describe).end };
  channel.question = question;
  earlier?.end();
}

/**
 * The outcome of a request may come on any channel that the server has to the page.
 * @param {Cause} cause
 * @param {Description} request
 * @param {Question['source']} source
 */
export function expectPush(cause, request, source) {
  for (const channel of open) {
    if (channel.question?.cause.action === cause.action && channel.question.answeredAt === undefined) continue;
    // The reply has shown the outcome, and the channel has another use.
    const isIdle = () =>
      Number(source.status) >= 400 ||
      source.status === 0 ||
      (!!source.shown &&
        source.status !== 202 &&
        (channel.pongs.size > 0 || !!channel.ping || [...channel.unasked.values()].some((count) => count >= ROUTINE)));
    const what = `news on ${channel.name} after ${request.what}`;
    const key = `${request.key} on ${channel.name}`;
    ask(channel, cause, { kind: 'push', what, key, detail: request.detail }, source, isIdle);
  }
}

/**
 * @param {Channel} channel
 * @param {unknown} data
 */
export function onMessage(channel, data) {
  const { question, unasked, pongs } = channel;
  const [shape, ping] = [shapeOf(data), channel.ignoresPings ? undefined : channel.ping];
  [channel.heard, channel.ping] = [true, undefined];
  const isJoined = question?.cause.action.id === LOAD && question.answeredAt !== undefined;
  // News that comes again and again is a ticker's.
  const isRepeated = !!shape && !!question?.isPush && question.shape === shape;
  if (isRepeated) question.answeredAt = undefined;
  const isPong = !!ping && pongs.has(shape);
  if (ping && pongs.size < MOST_SHAPES) pongs.add(shape);
  const count = unasked.get(shape) ?? 0;
  if (!question || isJoined || isRepeated || isPong || (shape && count >= ROUTINE)) {
    if (!ping && unasked.size < MOST_SHAPES) unasked.set(shape, count + (isRepeated ? ROUTINE : 1));
    return enterAnswer(ping ?? ownCause, true);
  }
  // It may answer either, so the action is held to it, and its answer is still awaited.
  if (ping) return enterAnswer(question.cause, true);
  question.shape = shape;
  if (question.answeredAt === undefined) noteAnswered(`${channel.name} at ${location.host}`, now() - question.askedAt);
  [question.answeredAt, channel.responsive] = [now(), true];
  enterAnswer(question.cause, true, question.source);
}

/**
 * @param {Channel} channel
 * @param {unknown} data
 */
function onSend(channel, data) {
  if (channel.isRemote) needRealTime();
  const detail = digest(data);
  const cause = causeOfSending(`${channel.name} ${topicOf(data)}`, detail, channel.isRemote && !channel.foreign);
  // A timer that the load set sends the first round of a heartbeat.
  if (isOwn(cause) || cause.isAdopted || (cause.action.id === LOAD && cause.chain > 500)) {
    channel.ignoresPings = !channel.pongs.size && (channel.ignoresPings || !!channel.ping);
    channel.ping = cause;
    return 0;
  }
  ask(channel, cause, { detail, topic: digest(topicOf(data)), joins: channel.isRemote && !channel.responsive });
  return channel.isRemote ? holdFor(cause) : 0;
}

/**
 * @param {string} name
 * @param {boolean} isRemote
 * @returns {Channel}
 */
export function newChannel(name, isRemote, foreign = false) {
  return { name, isRemote, foreign, unasked: new Map(), pongs: new Set(), events: new Set() };
}

/** @param {Channel} channel */
export function openChannel(channel) {
  open.add(channel);
}

/**
 * @param {EventTarget} target
 * @param {string} kind
 * @param {unknown} address
 * @param {boolean} isRemote
 */
export function addChannel(target, kind, address, isRemote = false) {
  const url = urlOf(String(address));
  const [foreign, isNamed] = [isRemote && isForeign(url), !!address && !/^(blob|data):/.test(url.href)];
  const name = isNamed ? `the ${kind} ${foreign ? url.host : ''}${url.pathname}` : `a ${kind}`;
  const channel = newChannel(name, isRemote, foreign);
  channels.set(target, channel);
  listen(target, 'message', (event) => onMessage(channel, event.data));
  return channel;
}

/**
 * @param {EventTarget} target
 * @param {Channel} channel
 */
function close(target, channel) {
  channels.delete(target);
  open.delete(channel);
  channel.question?.end();
}

/**
 * @param {WebSocket | EventSource} target
 * @param {string} kind
 * @param {unknown} address
 */
function connect(target, kind, address) {
  const channel = addChannel(target, kind, address, true);
  const { name, foreign } = channel;
  const cause = derive(name, name);
  const [what, key] = [`${name} to open`, `opening ${name} at ${location.host}`];
  const opening = kind === 'socket' ? begin(cause, () => ({ kind: 'message', what, key, foreign, joins: true })) : null;
  // What an action opens, it opens to hear from.
  if (cause.action.id > LOAD) ask(channel, cause, {});
  open.add(channel);
  listen(target, 'open error close', (event) => {
    const asker = event.type === 'open' ? cause : (channel.question?.cause ?? (channel.heard ? ownCause : cause));
    enterAnswer(asker, true);
    opening?.end(true);
    if (target.readyState === target.CLOSED) close(target, channel);
  });
}

/** How many sockets have said nothing yet. A page may ignore clicks until they do. */
export function countUnheard() {
  return [...open].filter(({ heard, name }) => !heard && name.startsWith('the socket')).length;
}

/**
 * An event stream's messages have names of the page's choosing.
 * @param {EventTarget} target
 * @param {string} type
 */
export function noteListener(target, type) {
  const channel = channels.get(target);
  if (!channel || /^(open|error|close|message)$/.test(type) || channel.events.has(type)) return;
  channel.events.add(type);
  listen(target, type, (event) => onMessage(channel, `${type} ${event.data}`));
}

/** @type {import('./wrap.js').Around} */
export function send(call, args, target) {
  const channel = channels.get(target);
  const hold = channel && target.readyState !== WebSocket.CONNECTING ? onSend(channel, args[0]) : 0;
  if (!hold) return call(args);
  setTimeout(() => call(args), hold);
}

export function watchChannels() {
  afterNew('WebSocket', (socket, [address]) => connect(socket, 'socket', address));
  afterNew('EventSource', (stream, [address]) => connect(stream, 'event stream', address));
  afterNew('SharedWorker', (worker, [address]) => (addChannel(worker.port, 'worker', address).toWorker = true));
  afterNew('Worker', (worker, [address]) => {
    const [channel, cause] = [addChannel(worker, 'worker', address), currentCause()];
    channel.toWorker = true;
    if (cause.action.id > LOAD) ask(channel, cause, {});
    listen(worker, 'error', () => {
      enter(channel.question?.cause ?? cause);
      channel.question?.end();
    });
  });
  /** @type {Channel | undefined} */
  let service;
  wrap(window.ServiceWorker?.prototype, 'postMessage', (call, args) => {
    onSend((service ??= addChannel(navigator.serviceWorker, 'service worker', '')), args[0]);
    return call(args);
  });
  // Most of these only tell other tabs, so no step waits for an answer.
  afterNew('BroadcastChannel', (broadcast) => addChannel(broadcast, 'broadcast channel', ''));
  wrap(BroadcastChannel.prototype, 'postMessage', (call, args, broadcast) => {
    const [channel, cause] = [channels.get(broadcast), derive('broadcast', '')];
    if (channel && cause.action.id > LOAD) ask(channel, cause, { kind: 'push' }, { shown: true, repliedAt: now() });
    return call(args);
  });
  wrap(WebSocket.prototype, 'send', send);
  wrap(Worker.prototype, 'postMessage', send);
  /** @type {[object, string][]} */
  const closers = [
    [WebSocket.prototype, 'close'],
    [EventSource.prototype, 'close'],
    [Worker.prototype, 'terminate'],
  ];
  for (const [owner, name] of closers) {
    wrap(owner, name, (call, args, target) => {
      const channel = channels.get(target);
      if (channel) close(target, channel);
      return call(args);
    });
  }
}
