// Passwords, unencrypted addresses, and the forms for a scanner.
import { idOf } from './ids.js';
import { describe } from './names.js';
import { mayHaveListener } from './reach.js';
import { queryAll } from './tree.js';

/** @import { Api } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

/** @type {Api['readSecurity']} */
export function readSecurity() {
  const passwords = queryAll('input[type=password]').map((field) => {
    const form = /** @type {AnyElement | null} */ (/** @type {Element | null} */ (field.form ?? null));
    // A field that is named `action` or `method` takes the place of the form's own property.
    const [action, method] = ['action', 'method'].map((name) => form?.getAttribute(name) ?? null);
    const goesNowhere = /^(#|$)/.test(action ?? '') && method === null;
    const isScripted =
      !form || /^javascript:/i.test(action ?? '') || (goesNowhere && mayHaveListener(form, ['submit']));
    return {
      id: idOf(field),
      name: describe(field),
      target: URL.parse(action ?? '', field.baseURI)?.href ?? location.href,
      byGet: !isScripted && !!field.name && !/^(post|dialog)$/i.test(method ?? ''),
    };
  });
  const attributes = ['src', 'srcset', 'poster', 'href', 'data'];
  const embedded = queryAll(
    'img, source, script, iframe, frame, audio, video, track, embed, object, link[rel~=stylesheet]',
  )
    .flatMap((element) =>
      attributes
        .flatMap((name) => (element.getAttribute(name) ?? '').split(/,\s+/))
        .map((address) => URL.parse(address.trim().split(' ')[0], element.baseURI)),
    )
    .flatMap((address) => address?.href ?? []);
  const targets = queryAll('form[action]').flatMap(
    (form) => URL.parse(form.getAttribute('action') ?? '', form.baseURI)?.href ?? [],
  );
  const requested = performance.getEntriesByType('resource').map((request) => request.name);
  return {
    passwords,
    httpAddresses: [...new Set([...embedded, ...targets, ...requested])].filter((address) =>
      address.startsWith('http:'),
    ),
    metaPolicies: [...document.querySelectorAll('meta[http-equiv=content-security-policy i]')].map(
      (meta) => meta.getAttribute('content') ?? '',
    ),
  };
}

/** @type {Api['formsToScan']} */
export function formsToScan({ signOutPattern }) {
  /** @param {Element} element */
  const signsOut = (element) => new RegExp(signOutPattern, 'i').test(element.outerHTML);
  return queryAll('form').map((form) => {
    const copy = document.implementation.createHTMLDocument().createElement('form');
    const target = URL.parse(form.getAttribute('action') || form.ownerDocument.URL, form.baseURI)?.href ?? '';
    copy.setAttribute('action', target);
    for (const name of ['method', 'enctype'].filter((each) => form.hasAttribute(each)))
      copy.setAttribute(name, form.getAttribute(name) ?? '');
    for (const field of queryAll('input, select, textarea, button').filter(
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
    return { name: describe(form), target, markup: copy.outerHTML, signsOut: !hasFields && signsOut(form) };
  });
}
