// Runs among the page's own scripts, and notes the requests and timers that an action starts.
// Proxies keep the wrapped functions looking and behaving as the browser's own.

/** @import { Activity } from './settle.js' */

/** What begins within this many milliseconds of input, or of a reply, follows from it. */
const CAUSE_WINDOW = 150;
const CAUSE_TICKS = 3;
const LONGEST_TIMER = 1000;
const DEEPEST_TIMER = 3;

export function watch() {
  const mark = Symbol.for('abt.watcher');
  if (mark in window) return;
  Object.defineProperty(window, mark, { value: true });

  const now = performance.now.bind(performance);
  const startTimer = setTimeout.bind(window);
  const { stringify } = JSON;
  /** @type {Map<number | string, Omit<Activity, 'age'> & { since: number }>} */
  const pending = new Map();
  /** How often each request has ended since the last input: one that keeps coming back is a poll.
   * A fetch ends twice, with its headers and with its body. */
  const ended = new Map();
  let nextId = 0;
  let ticksLeft = 0;
  let inputAt = -Infinity;
  /** The last cause was a key that edits text. */
  let isTyping = false;
  let lastEnded = '';
  /** 0 outside timers, and Infinity inside one that no action started. */
  let timerDepth = 0;

  // The window is counted in timers, not on the clock: however slow the machine, a cause's own tasks run inside it.
  const tick = () => startTimer(() => --ticksLeft && tick(), CAUSE_WINDOW / (CAUSE_TICKS - 1));
  const noteCause = () => {
    if (!ticksLeft) tick();
    ticksLeft = CAUSE_TICKS;
  };
  // The last events of a click or a key may come after the window that its first one opened.
  const isInInput = () => /^(submit|change|input|key|pointerup|mouseup)/.test(window.event?.type ?? '');
  const isCaused = () =>
    timerDepth ? timerDepth <= DEEPEST_TIMER : ticksLeft > 0 || isInInput() || document.readyState !== 'complete';
  const progress = () => dispatchEvent(new Event('abt:progress'));

  const onInput = (/** @type {Event} */ event) => {
    if (!event.isTrusted && event.type !== 'abt:input') return;
    noteCause();
    inputAt = now();
    isTyping = event.type === 'keydown' && /^(.|Backspace|Delete)$/u.test(Reflect.get(event, 'key'));
    lastEnded = '';
    ended.clear();
  };
  for (const type of ['pointerdown', 'click', 'keydown', 'abt:input']) addEventListener(type, onInput, true);
  addEventListener('load', noteCause);
  addEventListener('abt:ask', () => {
    // A timer that is due fires before a new one, unless it was cleared in a way that we cannot see.
    for (const [key, { delay, since }] of pending) {
      if (now() - since > Number(delay) + CAUSE_WINDOW) startTimer(() => pending.delete(key));
    }
    // Some libraries give arrays a `toJSON` that would spoil a whole list.
    const entries = [...pending.values()].map((entry) => stringify({ ...entry, age: now() - entry.since }));
    dispatchEvent(new CustomEvent('abt:answer', { detail: `[${entries}]` }));
  });

  /**
   * @param {string} method
   * @param {string} address
   * @returns {() => void} To call when the request has ended.
   */
  function begin(method, address) {
    const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : location;
    const request = `${method.toUpperCase()} ${url.pathname}`;
    const reads = /^(GET|HEAD) /.test(request);
    if (timerDepth === Infinity || ended.get(request) >= (reads ? 6 : 40)) return () => {};
    const id = nextId++;
    const siteOf = (/** @type {string} */ host) => host.split('.').slice(-2).join('.');
    const own = siteOf(url.hostname) === siteOf(location.hostname);
    const caused = isCaused();
    const direct = inputAt >= 0 && caused;
    pending.set(id, { id, request, own, saves: own && !reads, direct, repeats: lastEnded === request, since: now() });
    return () => {
      pending.delete(id);
      ended.set(request, (ended.get(request) ?? 0) + 1);
      lastEnded = request;
      if (caused) noteCause();
      isTyping &&= !caused;
      progress();
    };
  }

  /**
   * @param {object} owner
   * @param {string} name
   * @param {(call: (args: any[]) => any, args: any[], self: any) => any} around
   */
  function wrap(owner, name, around) {
    /** @type {ProxyHandler<Function>} */
    const handler = { apply: (target, self, args) => around((given) => Reflect.apply(target, self, given), args, self) };
    Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), handler));
  }

  /** @type {WeakMap<object, [method: string, address: string]>} */
  const sources = new WeakMap();

  wrap(window, 'fetch', (call, args) => {
    const [resource, options] = args;
    const reply = call(args);
    if ((options?.mode ?? resource?.mode) === 'no-cors') return reply;
    /** @type {[string, string]} */
    const source = [String(options?.method ?? resource?.method ?? 'GET'), String(resource?.url ?? resource)];
    const note = (/** @type {Response} */ response) => {
      if (response) sources.set(response, source);
      return response;
    };
    return reply.then(note).finally(begin(...source));
  });
  // A body that is read whole is part of the reply. One that is read as a stream is not waited for.
  for (const name of ['text', 'json', 'blob', 'arrayBuffer', 'formData']) {
    wrap(Response.prototype, name, (call, args, response) => {
      const source = sources.get(response);
      return source ? call(args).finally(begin(source[0], source[1])) : call(args);
    });
  }
  wrap(XMLHttpRequest.prototype, 'open', (call, args, request) => {
    sources.set(request, [String(args[0]), String(args[1])]);
    return call(args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    const source = sources.get(request);
    call(args);
    if (source && request.readyState === XMLHttpRequest.OPENED) {
      request.addEventListener('loadend', begin(...source), { once: true });
    }
  });

  // A file field that is not in the document is put there for its click, so that an upload can see it.
  wrap(HTMLElement.prototype, 'click', (call, args, element) => {
    const isLoose = element instanceof HTMLInputElement && element.type === 'file' && !element.parentNode;
    if (!isLoose || dispatchEvent(new Event('abt:choosing', { cancelable: true }))) return call(args);
    document.documentElement.append(element);
    call(args);
    element.remove();
  });

  // An interval's first turn counts only as a debounce, for which some libraries use one.
  for (const name of ['setTimeout', 'setInterval']) {
    wrap(window, name, (call, args) => {
      const [callback, wait, ...rest] = args;
      if (typeof callback !== 'function') return call(args);
      const delay = Number(wait) || 0;
      const debounces = isTyping || (window.event?.type === 'input' && window.event.isTrusted && 'inputType' in window.event);
      const counts = delay <= LONGEST_TIMER && timerDepth < DEEPEST_TIMER && (debounces || name === 'setTimeout') && isCaused();
      let depth = counts ? timerDepth + 1 : Infinity;
      const done = () => {
        pending.delete(`timer ${timer}`);
        // What awaits a debounce goes on after the callback has returned.
        if (depth === 1 && delay > CAUSE_WINDOW && now() - inputAt < 2 * LONGEST_TIMER) noteCause();
        depth = Infinity;
        progress();
      };
      const run = (/** @type {unknown[]} */ ...given) => {
        timerDepth = depth;
        try {
          return callback.apply(window, given);
        } finally {
          timerDepth = 0;
          if (depth !== Infinity) done();
        }
      };
      const timer = call([run, wait, ...rest]);
      if (counts) pending.set(`timer ${timer}`, { id: nextId++, delay, debounces, since: now() });
      return timer;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    wrap(window, name, (call, args) => {
      pending.delete(`timer ${args[0]}`);
      return call(args);
    });
  }
}
