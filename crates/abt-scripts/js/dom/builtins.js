// Old libraries replace some of these names. The bundler has every use of one mean what the browser had at the start.
const scope = globalThis;

export const { CustomEvent, Element, Event, Map, MessageChannel, Promise, Reflect, Set, Text, URL } = scope;
export const addEventListener = scope.addEventListener.bind(scope);
export const dispatchEvent = scope.dispatchEvent.bind(scope);
export const getComputedStyle = scope.getComputedStyle?.bind(scope);
export const getSelection = scope.getSelection?.bind(scope);

// The watcher wraps these, and our own use of them is no work of the page.
export const setTimeout = scope.setTimeout.bind(scope);
export const clearTimeout = scope.clearTimeout.bind(scope);
export const requestAnimationFrame = scope.requestAnimationFrame.bind(scope);
