// Addresses as the document reads them.

/** @param {string} address */
export function urlOf(address) {
  return URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : location;
}

/**
 * @param {string} host
 * @param {string[]} known The sites whose public suffix has more than one label.
 */
export function siteOf(host, known) {
  if (!/[a-z]/i.test(host)) return host;
  const fitting = known.filter((site) => `.${host}`.endsWith(`.${site}`));
  return fitting.sort((one, other) => other.length - one.length)[0] ?? host.split('.').slice(-2).join('.');
}

/** @param {URL | Location} url */
export function isForeign({ hostname }) {
  // The browser layer has the public suffix list, and puts the site of each document here as it is asked for.
  const known = Reflect.get(window, Symbol.for('abt.sites')) ?? [];
  return !!hostname && siteOf(hostname, known) !== siteOf(new URL(document.baseURI).hostname, known);
}
