// Which of several matches a person means, where there is no doubt.
import { isWithin } from '../dom/tree.js';
import { frontOfPage, isOnTop, openPopUps } from './front.js';
import { isField, isOperable } from './kinds.js';
import { clickableAround } from './looks.js';
import { CHOOSERS } from './roles.js';
import { faceOf } from './surfaces.js';
import { holderOfOptions } from './widgets/options.js';

/** @import { Found } from './find.js' */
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
function withoutDoubt(matches, purpose) {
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

/**
 * Of the matches for a step that needs one control, those that a person would mean.
 * @param {Found} found
 * @param {(counts: (element: Element) => boolean) => Found} searchAmong
 * @param {Purpose} purpose
 * @param {boolean} byName
 */
export function matchesMeant(found, searchAmong, purpose, byName) {
  const isClear = found.matches.length === 1 && isOnTop(found.matches[0]);
  let isInFront = frontOfPage(!isClear);
  const inDialog = isInFront && !found.matches.every(isInFront) ? searchAmong(isInFront) : found;
  if (inDialog.matches.length) found = inDialog;
  else isInFront = null;
  const popUps = byName ? openPopUps() : [];
  const isInMenu = (/** @type {Element} */ element) => popUps.some((popUp) => isWithin(element, popUp));
  if (popUps.length && !found.matches.every(isInMenu)) {
    const inMenu = searchAmong(isInMenu);
    const whole = withoutParts([...new Set([...found.matches, ...inMenu.matches])]);
    const acts = (/** @type {Element} */ match) =>
      whole.includes(match) && (isField(match) || !!clickableAround(match));
    if (inMenu.matches.length && inMenu.matches.every(acts) && (purpose === 'click' || inMenu.rank === found.rank))
      found = inMenu;
  }
  return { found: byName ? { ...found, matches: withoutDoubt(found.matches, purpose) } : found, isInFront };
}
