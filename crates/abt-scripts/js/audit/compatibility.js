// The HTML and CSS that the page uses.
import { idOf } from './ids.js';
import { allElements, queryAll } from './tree.js';

/** @import { Api } from './messages.js' */

/** @type {Api['usedFeatures']} */
export function usedFeatures() {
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
  const linked = queryAll('link[rel=stylesheet][href]:not([href=""], [disabled])').flatMap((link) => link.href ?? []);
  const features = allElements().flatMap((element) => {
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
    styles: [...new Set(queryAll('style').map((style) => style.textContent ?? ''))],
    html: [...new Map(features.reverse().map((feature) => [feature.key, feature])).values()].reverse(),
  };
}

/** @type {Api['areSupported']} */
export function areSupported({ declarations }) {
  return declarations.map(([property, value]) => CSS.supports(property, value));
}
