// What the accessibility, compatibility, performance and security checks ask the page.
import { describe } from './names.js';
import { isHeard } from './reach.js';
import { hasTimers } from './state.js';
import { all, everything, idOf } from './tree.js';

/** @import { Any } from './tree.js' */
/**
 * @typedef {object} Axe
 * @property {(context: object, options: object) => Promise<object>} runPartial
 * @property {(parts: object[], options: object) => Promise<{ violations: AxeRule[], incomplete: AxeRule[] }>} finishRun
 * @property {{ shadowSelect: (selector: unknown) => Any | null }} utils
 */
/** @typedef {{ target: unknown[], any: AxeCheck[], all: AxeCheck[], none: AxeCheck[] }} AxeNode */
/** @typedef {{ message: string }} AxeCheck */
/** @typedef {{ id: string, help: string, nodes: AxeNode[] }} AxeRule */

/**
 * Loads axe-core into this document, runs it there alone, and takes it out again. Its own way into frames is by
 * messages, and passes over a frame that is slow to answer.
 * @param {(setTimeout: unknown) => void} load Runs axe-core's source.
 * @param {string[]} tags
 * @param {boolean} isFocusable Whether Tab can come into this document.
 */
export async function runAxe(load, tags, isFocusable) {
  const pagesOwn = Reflect.get(window, 'axe');
  try {
    load(hasTimers() ? setTimeout.bind(window) : (/** @type {() => void} */ next) => void Promise.resolve().then(next));
    const axe = /** @type {Axe} */ (Reflect.get(window, 'axe'));
    const options = { runOnly: tags, iframes: false, resultTypes: ['violations', 'incomplete'], preload: false };
    const size = { width: innerWidth, height: innerHeight };
    const context = window === window.top ? document : { exclude: [], initiator: false, focusable: isFocusable, size };
    const { violations, incomplete } = await axe.finishRun([await axe.runPartial(context, options)], options);
    const findings = violations.flatMap((rule) =>
      rule.nodes.map((node) => {
        const element = axe.utils.shadowSelect(node.target[0]);
        const reasons = [...node.all, ...node.none, ...(node.any.length === 1 ? node.any : [])].map(
          (check) => check.message,
        );
        const message = [rule.help, ...reasons].map((sentence) => sentence.replace(/\.?$/, '.')).join(' ');
        const marks = element && element.localName !== 'html' ? [idOf(element)] : [];
        return { rule: rule.id, element: element ? describe(element) : node.target.join(' '), message, marks };
      }),
    );
    const undecided = incomplete.filter((rule) => rule.id !== 'frame-tested');
    return { findings, undecided: undecided.map((rule) => `${rule.id} (${rule.nodes.length})`) };
  } finally {
    if (pagesOwn) Reflect.set(window, 'axe', pagesOwn);
    else Reflect.deleteProperty(window, 'axe');
  }
}

/** The page's style sheets, and the parts of HTML that it uses, by their keys in MDN's data. */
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
  // One that did not load may have no sheet.
  const linked = all('link[rel=stylesheet][href]:not([href=""], [disabled])').flatMap((link) => link.href ?? []);
  const features = everything().flatMap((element) => {
    const tag = element.localName;
    if (element.namespaceURI !== document.documentElement.namespaceURI) return [];
    const type = tag === 'input' && element.getAttribute('type')?.toLowerCase();
    const used = [
      [`elements.${tag}`, `<${tag}>`],
      ...(type ? [[`elements.input.type_${type}`, `<input type="${type}">`]] : []),
      ...['popover', 'inert']
        .filter((name) => element.hasAttribute(name))
        .map((name) => [`global_attributes.${name}`, name]),
    ];
    return used.map(([key, name]) => ({ key: `html.${key}`, name, id: idOf(element) }));
  });
  return {
    sheets: [...new Set([...[...document.styleSheets].flatMap(addressesOf), ...linked])],
    styles: [...new Set(all('style').map((style) => style.textContent ?? ''))],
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
  const moments = [
    ['first byte', load?.responseStart],
    ['first paint', paint?.startTime],
    ['document ready', load?.domContentLoadedEventEnd],
    ['loaded', load?.loadEventEnd],
  ];
  return moments.filter(([, time]) => time);
}

export function securityFacts() {
  const passwords = all('input[type=password]').map((field) => {
    const form = /** @type {Any | null} */ (/** @type {Element | null} */ (field.form ?? null));
    // A field that is named `action` or `method` takes the place of the form's own property.
    const [action, method] = ['action', 'method'].map((name) => form?.getAttribute(name) ?? null);
    const goesNowhere = /^(#|$)/.test(action ?? '') && method === null;
    const isScripted = !form || /^javascript:/i.test(action ?? '') || (goesNowhere && isHeard(form, ['submit']));
    return {
      id: idOf(field),
      name: describe(field),
      target: URL.parse(action ?? '', field.baseURI)?.href ?? location.href,
      by_get: !isScripted && !!field.name && !/^(post|dialog)$/i.test(method ?? ''),
    };
  });
  const attributes = ['src', 'srcset', 'poster', 'href', 'data'];
  const embedded = all('img, source, script, iframe, frame, audio, video, track, embed, object, link[rel~=stylesheet]')
    .flatMap((element) =>
      attributes
        .flatMap((name) => (element.getAttribute(name) ?? '').split(/,\s+/))
        .map((address) => URL.parse(address.trim().split(' ')[0], element.baseURI)),
    )
    .flatMap((address) => address?.href ?? []);
  const targets = all('form[action]').flatMap(
    (form) => URL.parse(form.getAttribute('action') ?? '', form.baseURI)?.href ?? [],
  );
  const requested = performance.getEntriesByType('resource').map((request) => request.name);
  return {
    passwords,
    plain_addresses: [...new Set([...embedded, ...targets, ...requested])].filter((address) =>
      address.startsWith('http:'),
    ),
    meta_policies: [...document.querySelectorAll('meta[http-equiv=content-security-policy i]')].map(
      (meta) => meta.getAttribute('content') ?? '',
    ),
  };
}

/**
 * Each form as bare markup for a scanner, with none of what a person has typed, and no choice that signs out.
 * @param {string} signingOut A pattern.
 */
export function formsToScan(signingOut) {
  /** @param {Element} element */
  const signsOut = (element) => new RegExp(signingOut, 'i').test(element.outerHTML);
  return all('form').map((form) => {
    const copy = document.implementation.createHTMLDocument().createElement('form');
    const target = URL.parse(form.getAttribute('action') || form.ownerDocument.URL, form.baseURI)?.href ?? '';
    copy.setAttribute('action', target);
    for (const name of ['method', 'enctype'].filter((each) => form.hasAttribute(each)))
      copy.setAttribute(name, form.getAttribute(name) ?? '');
    for (const field of all('input, select, textarea, button').filter(
      (each) => each.form === /** @type {Element} */ (form) && each.name,
    )) {
      if (field.matches('button, [type=submit], [type=image], [type=radio], [type=checkbox]') && signsOut(field))
        continue;
      const bare = copy.appendChild(copy.ownerDocument.importNode(field, field.localName === 'select'));
      bare.removeAttribute('formaction');
      if (field.type === 'password') bare.removeAttribute('value');
    }
    [...copy.querySelectorAll('option')].filter(signsOut).forEach((option) => option.remove());
    const hasFields = !!copy.querySelector('select, textarea, input:not([type=hidden], [type=submit], [type=image])');
    return { name: describe(form), target, markup: copy.outerHTML, signs_out: !hasFields && signsOut(form) };
  });
}
