// Addresses as the document reads them.

/** @param {string} address */
export function urlOf(address) {
  return URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : location;
}

/** @param {URL | Location} url */
export function isForeign({ hostname }) {
  const siteOf = (/** @type {string} */ host) => (/[a-z]/i.test(host) ? host.split('.').slice(-2).join('.') : host);
  return !!hostname && siteOf(hostname) !== siteOf(new URL(document.baseURI).hostname);
}
