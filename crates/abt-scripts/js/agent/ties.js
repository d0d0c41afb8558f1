// Which of several matches a person means, where there is no doubt.
import { isWithin } from '../dom/tree.js';
import { isField, isOperable } from './kinds.js';
import { clickableAround } from './looks.js';
import { CHOOSERS } from './roles.js';
import { faceOf } from './surfaces.js';
import { holderOfOptions } from './widgets/options.js';

/** @import { Purpose } from './messages.js' */

/**
 * A list, the box of its options and the field that searches it often share a label, and are one control.
 * @param {Element[]} matches
 */
export function withoutParts(matches) {
  if (matches.length < 2 || matches.length > 6) return matches;
  const lists = matches.filter((match) => match.matches(`:is(${CHOOSERS}):not([role=listbox]), input`));
  const holders = lists.filter((list) => list.matches(CHOOSERS)).map(holderOfOptions);
  const isPart = (/** @type {Element} */ match) =>
    holders.some((holder) => holder && isWithin(match, holder) && !lists.includes(match)) ||
    lists.some(
      (list) =>
        list !== match &&
        faceOf(list) !== list &&
        isWithin(match, faceOf(list)) &&
        !match.matches('select') &&
        (!match.matches('input') || list.matches('select')),
    );
  const whole = matches.filter((match) => !isPart(match));
  return whole.length ? whole : matches;
}

/**
 * Where a link leads, if it does nothing else.
 * @param {Element} element
 */
function addressOf(element) {
  const link = element.closest('a');
  const isPlain =
    link instanceof HTMLAnchorElement && /^[^#]/.test(link.getAttribute('href') ?? '') && /^http/.test(link.protocol);
  return isPlain && !link.getAttributeNames().some((name) => /^(on|data-(?!tooltip)|hx-|role)/.test(name))
    ? link
    : null;
}

/**
 * @param {Element[]} matches
 * @param {Purpose} purpose
 */
export function withoutDoubt(matches, purpose) {
  if (matches.length < 2 || (purpose !== 'click' && purpose !== 'any')) return matches;
  // A panel has the name of its tab, and a region that of its heading.
  const own = matches.filter(
    (match) => isOperable(match) || !match.matches('[aria-labelledby], [role=tabpanel], [role=region], nav, section'),
  );
  if (own.length === 1 && isOperable(own[0])) return own;
  const leadsHere = (/** @type {Element} */ match) => {
    const link = match.closest('a');
    return (
      !!link &&
      /^[^#]/.test(link.getAttribute('href') ?? '') &&
      link.origin + link.pathname === location.origin + location.pathname
    );
  };
  const others = matches.filter((match) => !leadsHere(match));
  if (others.length === 1 && others[0].matches('form :is(button, input), [form]') && !isField(others[0])) return others;
  const links = matches.map(addressOf);
  if (
    links.every(
      (link) => link && link.href === links[0]?.href && link.target === links[0]?.target && link.href !== location.href,
    )
  )
    return [matches[0]];
  // Of like texts, only one invites a click.
  const clickable = matches.filter((match) => isOperable(match) || clickableAround(match));
  return purpose === 'click' && clickable.length === 1 ? clickable : matches;
}
