// Proxies keep the wrapped functions looking and behaving as the browser's own.

/**
 * @param {Function} original
 * @param {(call: (args: any[]) => any, args: any[], self: any) => any} around
 */
export function wrapped(original, around) {
  return new Proxy(original, {
    apply: (target, self, args) => around((given) => Reflect.apply(target, self, given), args, self),
  });
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {Parameters<typeof wrapped>[1]} around
 */
export function wrap(owner, name, around) {
  Reflect.set(owner, name, wrapped(Reflect.get(owner, name), around));
}
