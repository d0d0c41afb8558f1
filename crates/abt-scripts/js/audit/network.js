// How the page was loaded, and how the browser introduces itself.
import { documents } from './tree.js';

/** @import { Api } from './messages.js' */

/** @type {Api['loadTimings']} */
export function loadTimings() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const [paint] = performance.getEntriesByName('first-contentful-paint');
  /** @type {[string, number | undefined][]} */
  const moments = [
    ['first byte', load?.responseStart],
    ['first paint', paint?.startTime],
    ['document ready', load?.domContentLoadedEventEnd],
    ['loaded', load?.loadEventEnd],
  ];
  return moments.flatMap(([name, milliseconds]) => (milliseconds ? [{ name, milliseconds }] : []));
}

/** @type {Api['fileSizes']} */
export function fileSizes() {
  const timings = documents().flatMap((each) =>
    ['navigation', 'resource'].flatMap((kind) => each.defaultView?.performance.getEntriesByType(kind) ?? []),
  );
  const files = /** @type {PerformanceResourceTiming[]} */ (timings).filter(
    (file) => !/^(fetch|xmlhttprequest|beacon)$/.test(file.initiatorType),
  );
  return [...new Map(files.map((file) => [file.name, file.encodedBodySize]))].map(([address, bytes]) => ({
    address,
    bytes,
  }));
}

/** @type {Api['readNavigator']} */
export function readNavigator() {
  return { userAgent: navigator.userAgent, languages: navigator.languages.join() };
}
