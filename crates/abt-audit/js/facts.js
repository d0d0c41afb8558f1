// What the accessibility, compatibility, performance and security checks ask the page.
import { describe } from './names.js';
import { isHeard } from './reach.js';
import { all, everything, idOf, isFrame } from './tree.js';

/** @import { Any } from './tree.js' */
/** @typedef {{ run: (context: Document, options: object) => Promise<AxeResults> }} Axe */
/** @typedef {{ element?: Any, target: unknown[], any: AxeCheck[], all: AxeCheck[], none: AxeCheck[] }} AxeNode */
/** @typedef {{ message: string }} AxeCheck */
/** @typedef {{ id: string, help: string, nodes: AxeNode[] }} AxeRule */
/** @typedef {{ violations: AxeRule[], incomplete: AxeRule[] }} AxeResults */

/**
 * Loads axe-core into the page and its frames, runs it, and takes it out again.
 * @param {() => void} load Runs axe-core's source in this window.
 * @param {string[]} tags
 */
export async function runAxe(load, tags) {
  const frames = everything().filter(isFrame).flatMap((frame) => frame.contentDocument?.defaultView ?? []);
  const before = [window, ...frames].map((view) => ({ view, axe: Reflect.get(view, 'axe') }));
  try {
    load();
    for (const view of frames) {
      try {
        view.eval(`(${load})()`);
      } catch {
        // The frame forbids it, and axe-core reports the frame as not tested.
      }
    }
    const axe = /** @type {Axe} */ (Reflect.get(window, 'axe'));
    const options = { runOnly: tags, rules: { 'frame-tested': { enabled: true } }, resultTypes: ['violations', 'incomplete'], elementRef: true, preload: false };
    const { violations, incomplete } = await axe.run(document, options);
    const findings = violations.flatMap((rule) => rule.nodes.map((node) => {
      const element = node.element ?? elementAt(node.target);
      const reasons = [...node.all, ...node.none, ...(node.any.length === 1 ? node.any : [])].map((check) => check.message);
      const message = [rule.help, ...reasons].map((sentence) => sentence.replace(/\.?$/, '.')).join(' ');
      const marks = element && element.localName !== 'html' ? [idOf(element)] : [];
      return { rule: rule.id, element: element ? describe(element) : node.target.join(' '), message, marks };
    }));
    return { findings, undecided: incomplete.map((rule) => `${rule.id} (${rule.nodes.length})`) };
  } finally {
    for (const { view, axe } of before) {
      if (axe) Reflect.set(view, 'axe', axe);
      else Reflect.deleteProperty(view, 'axe');
    }
  }
}

/**
 * @param {unknown[]} selectors One for each frame on the way, and the element's own.
 * @returns {Any | null}
 */
function elementAt(selectors) {
  let element = null;
  for (const selector of selectors) {
    /** @type {Document | null | undefined} */
    const root = element ? element.contentDocument : document;
    element = /** @type {Any | null} */ (typeof selector === 'string' ? (root?.querySelector(selector) ?? null) : null);
    if (!element) break;
  }
  return element;
}

/** The addresses of the page's style sheets, and the parts of HTML that it uses, by their keys in MDN's data. */
export function compatibilityFacts() {
  /**
   * @param {CSSStyleSheet | null} sheet
   * @returns {string[]}
   */
  const addressesOf = (sheet) => {
    const own = sheet?.href ? [sheet.href] : [];
    try {
      const imports = [...(sheet?.cssRules ?? [])].filter((rule) => rule instanceof CSSImportRule);
      return own.concat(imports.flatMap((rule) => addressesOf(rule.styleSheet)));
    } catch {
      return own; // The rules of another origin cannot be read.
    }
  };
  const features = everything().flatMap((element) => {
    const tag = element.localName;
    if (element.namespaceURI !== document.documentElement.namespaceURI) return [];
    const type = tag === 'input' && element.getAttribute('type')?.toLowerCase();
    const used = [
      [`elements.${tag}`, `<${tag}>`],
      ...(type ? [[`elements.input.type_${type}`, `<input type="${type}">`]] : []),
      ...['popover', 'inert'].filter((name) => element.hasAttribute(name)).map((name) => [`global_attributes.${name}`, name]),
    ];
    return used.map(([key, name]) => ({ key: `html.${key}`, name, id: idOf(element) }));
  });
  return {
    address: location.href,
    sheets: [...new Set([...document.styleSheets].flatMap(addressesOf))],
    features: [...new Map(features.reverse().map((feature) => [feature.key, feature])).values()].reverse(),
  };
}

/** @param {[string, string][]} declarations */
export function areSupported(declarations) {
  return declarations.map(([property, value]) => CSS.supports(property, value));
}

/** Milliseconds from the start of the page's load. */
export function loadTimings() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const [paint] = performance.getEntriesByName('first-contentful-paint');
  const moments = [['first byte', load?.responseStart], ['first paint', paint?.startTime], ['document ready', load?.domContentLoadedEventEnd], ['loaded', load?.loadEventEnd]];
  return moments.filter(([, time]) => time);
}

export function securityFacts() {
  const passwords = all('input[type=password]').map((field) => {
    const form = /** @type {Any | null} */ (/** @type {Element | null} */ (field.form ?? null));
    // A field that is named `action` or `method` takes the place of the form's own property.
    const [action, method] = ['action', 'method'].map((name) => form?.getAttribute(name) ?? null);
    const isScripted = !form || (action === null && method === null && isHeard(form, ['submit']));
    return {
      id: idOf(field),
      name: describe(field),
      target: URL.parse(action ?? '', field.baseURI)?.href ?? location.href,
      by_get: !isScripted && !!field.name && !/^(post|dialog)$/i.test(method ?? ''),
    };
  });
  const embedded = all('[src], link[rel~=stylesheet], object[data], form[action]').map((element) => {
    const address = ['src', 'href', 'data', 'action'].map((name) => element.getAttribute(name)).find(Boolean);
    return URL.parse(address ?? '', element.baseURI)?.href ?? '';
  });
  const requested = performance.getEntriesByType('resource').map((request) => request.name);
  return {
    passwords,
    plain_addresses: [...new Set([...embedded, ...requested])].filter((address) => address.startsWith('http:')),
    has_meta_policy: !!document.querySelector('meta[http-equiv=content-security-policy i]'),
  };
}
