// Which of a document's markup goes into a replay. What can run, load or hold a token stays out.
import { isSecret } from '../kinds.js';

const LEFT_OUT = /^(script|noscript|template|base|meta|link|source|track|param|portal|fencedframe)$/;
const DROPPED = /^(src|srcset|sizes|srcdoc|poster|data|action|formaction|ping|nonce|integrity|background|autofocus)$/;
/** Longer values of the page's own attributes are data for its scripts, and no style depends on them. */
const LONGEST_DATA = 200;
const MAY_BE_LONG = /^(class|style|d|points|transform|values|value|title|alt|placeholder|aria-.*)$/;

const { getAttribute, getAttributeNames } = Element.prototype;
/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();

/** @param {Element} element */
export function isLeftOut(element) {
  return LEFT_OUT.test(element.localName) && !element.matches('link[rel~=stylesheet], meta[name=color-scheme]');
}

/** @param {Element} element */
export function nameOf(element) {
  // A form's fields hide its own properties of their names.
  if (element instanceof HTMLFormElement) return 'form';
  const { localName, namespaceURI } = element;
  if (namespaceURI?.endsWith('/svg')) return `svg ${localName}`;
  return namespaceURI?.endsWith('/MathML') ? `math ${localName}` : localName;
}

/**
 * A password stays one when its field is switched to show it.
 * @param {HTMLInputElement} field
 */
export function holdsSecret(field) {
  if (field.type === 'password' || (field.value && isSecret(field))) secretFields.add(field);
  return secretFields.has(field);
}

/**
 * @param {Element} element
 * @returns {[string, string][]}
 */
export function attributesOf(element) {
  /** @type {[string, string][]} */
  const attributes = [];
  for (const name of getAttributeNames.call(element)) {
    if (DROPPED.test(name) || !/^[a-z_][\w:.-]*$/i.test(name)) continue;
    const value = getAttribute.call(element, name) ?? '';
    const isHidden =
      name === 'value' && element instanceof HTMLInputElement && (element.type === 'hidden' || holdsSecret(element));
    const isCode = name.startsWith('on') || (name.endsWith('href') && /^\s*javascript:/i.test(value));
    const isData = value.length > LONGEST_DATA && !MAY_BE_LONG.test(name);
    attributes.push([name, isHidden || isCode || isData ? '' : value]);
  }
  return attributes;
}
