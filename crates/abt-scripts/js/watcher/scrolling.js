// Tells the agent where scrolling can have the page draw something.
import { enterUnknownTask } from './causes.js';
import { listen, wrap, wrapAccessor, wrapNew } from './wrap.js';

/** @type {WeakSet<object>} */
const heard = new WeakSet();
/** @type {Set<WeakRef<Element>>} What observers wait to see. */
const observed = new Set();
/** @type {WeakMap<Element, WeakRef<Element>>} */
const references = new WeakMap();

/**
 * Frameworks listen to all events on their way down, whether or not any part of the page wants them.
 * @param {EventTarget} target
 * @param {unknown[]} args Of `addEventListener`.
 */
export function noteScrollListener(target, [type, , options]) {
  const isCapturing = options === true || !!Object(options).capture;
  const isPage = target === window || target === document;
  if ((type === 'scroll' || type === 'scrollend') && (isPage || !isCapturing)) heard.add(isPage ? window : target);
}

/**
 * Whether the page listens to the scroller, and how many pixels below its edge the next observed element lies.
 * @param {Element} scroller
 */
export function interestIn(scroller) {
  const isPage = scroller === document.scrollingElement;
  const hasHandler = isPage && (heard.has(window) || window.onscroll || document.onscroll);
  const bottom = isPage ? innerHeight : scroller.getBoundingClientRect().bottom;
  let nearest = Infinity;
  for (const reference of observed) {
    const element = reference.deref();
    if (!element) observed.delete(reference);
    const top =
      element?.isConnected && (isPage || scroller.contains(element)) ? element.getBoundingClientRect().top : 0;
    if (top >= bottom - 1 && top > 0) nearest = Math.min(nearest, top - bottom + 1);
  }
  return {
    isHeard: !!hasHandler || heard.has(scroller) || scroller.hasAttribute('onscroll'),
    next: nearest === Infinity ? null : nearest,
  };
}

export function watchScrolling() {
  // What scrolling has the page load must not pass for the work of a clock that has just ticked.
  listen(window, 'scroll scrollend', ({ isTrusted }) => isTrusted && enterUnknownTask());
  wrapNew('IntersectionObserver', (make, [callback, ...rest]) => {
    const told = (/** @type {unknown[]} */ ...given) => {
      enterUnknownTask();
      Reflect.apply(callback, given[1], given);
    };
    return make([typeof callback === 'function' ? told : callback, ...rest]);
  });
  wrap(IntersectionObserver.prototype, 'observe', (call, args) => {
    call(args);
    if (!references.has(args[0])) references.set(args[0], new WeakRef(args[0]));
    observed.add(/** @type {WeakRef<Element>} */ (references.get(args[0])));
  });
  wrapAccessor(HTMLElement.prototype, 'onscroll', 'set', (call, args, element) => {
    heard.add(element);
    return call(args);
  });
}
