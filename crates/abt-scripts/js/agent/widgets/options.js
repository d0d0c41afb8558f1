// The options of lists: of a `<select>`, and of one that the page draws itself.
import { plain } from '../../dom/text.js';
import { closest, elementsIn, innermost, parentOf } from '../../dom/tree.js';
import { isOn, radiosIn } from '../kinds.js';
import { areAlike, hasMiddleIn, letteringOf, rectOf } from '../looks.js';
import { neighbourNames, spokenNames, visibleNames } from '../names.js';
import { blocked } from '../outcome.js';
import { OPTIONS } from '../roles.js';
import { standInFor } from '../surfaces.js';
import { linesOf, spellingsOf, textNodesIn, textOf } from '../text.js';
import { boxOf, isShown } from '../visible.js';

const MOST_OFFERED = 20;
/** A class that tells a row's state makes it no other kind of row. */
const STATES = /(^|[-_])(active|selected|current|checked|disabled)$/i;

/**
 * The options that a `<select>` shows when it is open.
 * @param {HTMLSelectElement} list
 */
export function shownOptions(list) {
  const isHidden = (/** @type {Element | null} */ part) =>
    !!part && part !== list && (part.matches('[hidden]') || boxOf(part).display === 'none');
  return [...list.options].filter((option) => !isHidden(option) && !isHidden(option.parentElement));
}

/**
 * Why an option cannot be chosen.
 * @param {string} wanted
 * @param {string[]} offered
 */
export function noSuchOption(wanted, offered) {
  const listed = offered.slice(0, MOST_OFFERED).map((text) => `"${text}"`);
  return `has no option "${wanted}". It offers ${listed.join(', ') || 'nothing'}${offered.length > MOST_OFFERED ? ' and more' : ''}`;
}

/**
 * The options that `index=2`, `value=x`, `id=x` or `matches=pattern` names.
 * @param {HTMLOptionElement[]} options
 * @param {string} wanted
 */
function optionsByKey(options, wanted) {
  const [, key, value] = /^(index|value|id|matches)=(.*)$/.exec(wanted) ?? [];
  if (key === 'index') return options.filter((option) => option.index + 1 === Number(value));
  if (key !== 'matches') return options.filter((option) => key && Reflect.get(option, key) === value);
  const pattern = new RegExp(value);
  return options.filter((option) => pattern.test(option.label) || pattern.test(plain(option.label))).slice(0, 1);
}

/**
 * @param {HTMLSelectElement} list
 * @param {string} wanted
 */
export function nativeOption(list, wanted) {
  const options = shownOptions(list);
  const byText = options.filter((option) => plain(option.label) === plain(wanted));
  const byValue = options.filter((option) => option.value === wanted);
  const matches = [byText, byValue].find((found) => found.length) ?? optionsByKey([...list.options], wanted);
  if (!matches.length)
    return blocked(
      noSuchOption(
        wanted,
        options.map(({ label }) => plain(label)),
      ),
    );
  if (new Set(matches.map((option) => option.value)).size > 1)
    return blocked(`has ${matches.length} options "${wanted}"`);
  return matches[0].matches(':disabled') ? blocked(`has its option "${wanted}" disabled`) : matches[0];
}

/**
 * The element that holds a drawn list's options, shown or not, where the list names one.
 * @param {Element} list
 */
export function holderOfOptions(list) {
  if (!list.isConnected) return null;
  const face = standInFor(list) ?? list;
  for (const part of [list, face, ...elementsIn(face)]) {
    const root = /** @type {Document | ShadowRoot} */ (part.getRootNode());
    const ids = `${part.getAttribute('aria-controls') ?? ''} ${part.getAttribute('aria-owns') ?? ''}`
      .trim()
      .split(/\s+/);
    const holder = ids
      .map((id) => root.getElementById(id))
      .find((named) => named && elementsIn(named).some((inner) => inner.matches(OPTIONS)));
    if (holder) return holder;
  }
  return null;
}

/**
 * The rows of a menu that has no roles: the commonest kind of block that has a text and a line of its own.
 * @param {Element[]} texts The elements that show text in it.
 * @param {Element[]} roots
 */
function unmarkedOptions(texts, roots) {
  /** @type {Map<Element | null, Set<Element>>} */
  const children = new Map();
  for (const text of texts) {
    for (let up = text; !roots.includes(up); up = /** @type {Element} */ (parentOf(up))) {
      const parent = parentOf(up);
      if (!parent) break;
      children.set(parent, (children.get(parent) ?? new Set()).add(up));
    }
  }
  const stacks = [...children.values()].map((blocks) => {
    const all = [...blocks];
    const kinds = [all[0], all[all.length >> 1], all[all.length - 1]].map((model) =>
      all.filter((block) => areAlike(block, model)),
    );
    const stack = kinds.sort((a, b) => b.length - a.length)[0];
    return new Set(stack.map((block) => Math.round(rectOf(block).top))).size > 1 ? stack : [];
  });
  const [model] = stacks.sort((a, b) => b.length - a.length)[0] ?? [];
  /** @type {(part: Element | null) => number} */
  const depthOf = (part) => (part ? 1 + depthOf(parentOf(part)) : 0);
  const kindOf = (/** @type {Element} */ row) => [...row.classList].find((name) => !STATES.test(name));
  const isRow = (/** @type {Element} */ up) =>
    (areAlike(up, model) && (up.classList.length > 0 || depthOf(up) === depthOf(model))) ||
    (up.parentNode === model.parentNode && up.localName === model.localName && kindOf(up) === kindOf(model));
  const isBlock = (/** @type {Element} */ up) => roots.includes(up) || !/^(inline|contents)/.test(boxOf(up).display);
  const rows = texts.map((text) => (model && closest(text, (up) => roots.includes(up) || isRow(up))) || null);
  // A row that is drawn in another way, as a chosen one may be, is an option too. The title of a group is not.
  const isOffered = (/** @type {Element} */ text) => !model || getComputedStyle(text).cursor === 'pointer';
  return [
    ...new Set(
      texts.flatMap((text, at) =>
        rows[at] && !roots.includes(rows[at]) ? rows[at] : isOffered(text) ? (closest(text, isBlock) ?? []) : [],
      ),
    ),
  ];
}

/**
 * The options that show in a pop-up or a list, from top to bottom.
 * @param {Element[]} roots
 * @param {(part: Element) => boolean} counts
 */
export function optionsIn(roots, counts = () => true) {
  const parts = roots.flatMap((root) => [root, ...elementsIn(root)]);
  const marked = parts.filter((part) => part.matches(OPTIONS) && isShown(part) && counts(part) && textOf(part)[0]);
  const texts = () =>
    [...new Set(roots.flatMap((root) => textNodesIn(root)).flatMap((node) => parentOf(node) ?? []))].filter(counts);
  const options = marked.length ? innermost(marked) : unmarkedOptions(texts(), roots);
  return options.sort((a, b) => Math.round(rectOf(a).top) - Math.round(rectOf(b).top));
}

/**
 * An option's whole text, then that without its ornaments, and its first line.
 * @param {Element} option
 */
export function namesOfOption(option) {
  return [...spellingsOf(option, null, true), ...linesOf(option).flatMap(([first]) => first ?? [])];
}

/**
 * The first words, where a note in other lettering follows on the same line. A search marks a part of a name alike.
 * @param {Element} option
 */
function leadOf(option) {
  const [first, second] = textNodesIn(option);
  const [lead, note] = [first, second].map((node) => node && parentOf(node));
  const isMarked = (/** @type {Element} */ part) =>
    part.matches('mark, em, u, [class*=highlight i], [class*=match i]') && part !== option;
  if (!lead || !note || isMarked(lead) || isMarked(note)) return '';
  const isApart = /\s$/.test(first.data) || /^\s/.test(second.data) || rectOf(second).left - rectOf(first).right > 2;
  const [own, other] = [lead, note].map((part) => letteringOf(part).replace(/ \d+ /, ' '));
  return isApart && own !== other ? plain(first.data) : '';
}

/**
 * @param {Element[]} options
 * @param {string} wanted
 */
export function optionsCalled(options, wanted) {
  /** @type {((option: Element) => (string | null)[])[]} */
  const ways = [
    (option) => spellingsOf(option),
    (option) => linesOf(option).map(([first]) => first),
    (option) => [leadOf(option)],
    (option) => linesOf(option).flat(),
    (option) => ['aria-label', 'data-value', 'value', 'title', 'id'].map((name) => plain(option.getAttribute(name))),
  ];
  for (const namesOf of ways) {
    const matches = options.filter((option) => namesOf(option).includes(wanted));
    if (matches.length) return matches;
  }
  return [];
}

/**
 * Whether a click would take the option out again. In a list of one choice, `aria-selected` is often just the highlight.
 * @param {Element} option
 */
export function isTicked(option) {
  if (option.matches('[aria-multiselectable=true] [aria-selected=true], [aria-checked=true]:not([role=menuitemradio])'))
    return true;
  return elementsIn(option).some((part) => part.matches('[type=checkbox]:checked, [role=checkbox][aria-checked=true]'));
}

/**
 * A list whose options are always in view.
 * @param {Element} list
 */
export function isAlwaysOpen(list) {
  if (list.matches('select, input, [aria-haspopup], [aria-expanded]')) return false;
  const box = rectOf(list);
  const options = elementsIn(list).filter((part) => part.matches(OPTIONS) && isShown(part));
  return options.length > 0 && hasMiddleIn(rectOf(options[0]), box);
}

/** @param {Element} radio */
export function namesOfRadio(radio) {
  const names = [...visibleNames(radio), ...neighbourNames(radio), ...spokenNames(radio)];
  return names.length ? names : [radio.getAttribute('value') ?? ''];
}

/** @param {Element} group */
export function chosenRadio(group) {
  const chosen = radiosIn(group).find(isOn);
  return chosen ? namesOfRadio(chosen) : [''];
}
