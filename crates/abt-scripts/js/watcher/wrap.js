// Proxies keep the wrapped functions looking and behaving as the browser's own.

/** @typedef {(call: (args: any[]) => any, args: any[], self: any) => any} Around */

/**
 * @param {Function} original
 * @param {Around} around
 */
function wrapped(original, around) {
  return new Proxy(original, {
    apply: (target, self, args) => around((given) => Reflect.apply(target, self, given), args, self),
  });
}

/**
 * Leaves out what this browser does not have.
 * @param {any} owner
 * @param {string | symbol} name
 * @param {Around} around
 */
export function wrap(owner, name, around) {
  if (typeof owner?.[name] === 'function') owner[name] = wrapped(owner[name], around);
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {'get' | 'set'} side
 * @param {Around} around
 */
export function wrapAccessor(owner, name, side, around) {
  const original = Object.getOwnPropertyDescriptor(owner, name)?.[side];
  if (original) Object.defineProperty(owner, name, { [side]: wrapped(original, around) });
}

/**
 * @param {string} name Of a global class.
 * @param {(make: (args: any[]) => any, args: any[]) => any} around
 */
export function wrapNew(name, around) {
  const original = Reflect.get(globalThis, name);
  if (!original) return;
  const proxy = new Proxy(original, {
    construct: (target, args, newTarget) => around((given) => Reflect.construct(target, given, newTarget), args),
  });
  Reflect.set(globalThis, name, proxy);
  original.prototype.constructor = proxy;
}

/**
 * @param {string} name Of a global class.
 * @param {(made: any, args: any[]) => void} then It runs before the page can add a listener.
 */
export function afterNew(name, then) {
  wrapNew(name, (make, args) => {
    const made = make(args);
    then(made, args);
    return made;
  });
}

const { addEventListener: nativeListen } = EventTarget.prototype;

/**
 * @param {EventTarget} target
 * @param {string} types With spaces between them.
 * @param {(event: any) => void} listener
 */
export function listen(target, types, listener) {
  for (const type of types.split(' ')) nativeListen.call(target, type, listener, { capture: true, passive: true });
}
