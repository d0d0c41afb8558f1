// What a drawn list shows as chosen: one text, or a tag for each choice.
import { fold } from '../../dom/text.js';
import { closest, elementsIn, isWithin, parentOf } from '../../dom/tree.js';
import { isDisabled, isTypable } from '../kinds.js';
import { floats, hasMiddleIn, isBoxed, isGreyedOut, isPale, rectOf } from '../looks.js';
import { CHOOSERS, OPENERS, PLACEHOLDERS } from '../roles.js';
import { faceOf } from '../surfaces.js';
import { spellingsOf, textNodesIn, textOf } from '../text.js';
import { isShown } from '../visible.js';

const MARKS = /^[\s▾▼▽⌄˅▴▲×✕✖⨯]+|[\s▾▼▽⌄˅▴▲×✕✖⨯]+$/g;
const PROMPT = /^(select|choose|please|search|pick|--)|(\.\.\.|…)$/i;
const NO_VALUE = 'label, legend, [class*=material-icons], [class*=material-symbols]';

/**
 * The texts that lie on the face, and not in the menu that hangs from it.
 * @param {Element} face
 */
function textsOn(face) {
  const box = rectOf(face);
  const isOff = (/** @type {Element} */ up) => up.matches(NO_VALUE) || (floats(up) && !hasMiddleIn(rectOf(up), box));
  return textNodesIn(face).filter(
    (node) => node.data.replace(MARKS, '') && closest(parentOf(node), (up) => up === face || isOff(up)) === face,
  );
}

/**
 * The cross that takes a tag out.
 * @param {Element} tag
 */
export function crossOf(tag) {
  const isCross = (/** @type {Element} */ part) => {
    const { width, height } = rectOf(part);
    const isMark =
      part.matches('button, [role=button], a, svg, i, [class*=remove i], [class*=close i], [class*=delete i]') ||
      /^[×✕✖⨯x]$/.test(fold(part.textContent));
    return isMark && width > 4 && width < 45 && height > 0 && textOf(part)[0].length <= 1 && part.checkVisibility();
  };
  const parent = parentOf(tag);
  const hasCrossBeside =
    parent &&
    !elementsIn(parent).some(isTypable) &&
    textOf(parent)[0].replace(MARKS, '') === textOf(tag)[0] &&
    rectOf(parent).width < rectOf(tag).width + 40;
  const crosses = elementsIn(hasCrossBeside ? parent : tag).filter(isCross);
  return crosses.findLast((cross) => !crosses.some((other) => other !== cross && other.contains(cross))) ?? null;
}

/**
 * @param {Element} face
 * @returns {{ tag: Element, text: string }[]}
 */
export function tagsOn(face) {
  const tags = new Map();
  for (const node of textsOn(face)) {
    /** @type {Element | null} */
    let tag = null;
    for (let up = parentOf(node); up && up !== face; up = parentOf(up)) {
      const isWhole =
        rectOf(up).width > rectOf(face).width * 0.9 || elementsIn(up).some((part) => isTypable(part) && isShown(part));
      if (isWhole || isTypable(up)) break;
      if (
        isBoxed(up) ||
        (!tag &&
          crossOf(up) &&
          rectOf(up).height < rectOf(face).height - 4 &&
          getComputedStyle(up).display !== 'grid' &&
          rectOf(up).width < rectOf(node).width + 70)
      )
        tag = up;
    }
    if (tag && !tag.matches(`button:not(:has(svg, [role=button])), form button:not([type]), [type=submit], ${OPENERS}`))
      tags.set(tag, (spellingsOf(tag, crossOf(tag), true)[0] ?? '').replace(MARKS, ''));
  }
  return [...tags].map(([tag, text]) => ({ tag, text }));
}

/**
 * A field that searches a list, and does not itself hold what has been chosen.
 * @param {Element} field
 */
export function searchesList(field) {
  const face = faceOf(field);
  if (field.matches('textarea, [aria-multiline=true]')) return false;
  if (field.matches(`${CHOOSERS}, ${OPENERS}, [aria-autocomplete=list]`)) return true;
  if (face === field) return false;
  const hidesRows = (/** @type {Element} */ part) =>
    part.childElementCount > 1 && floats(part) && !!part.textContent?.trim();
  return (
    face.matches(`${CHOOSERS}, ${OPENERS}`) ||
    elementsIn(face).some((part) => part.matches('select, input[type=hidden]') || hidesRows(part))
  );
}

/**
 * The choices that a list shows. Null where it does not show them all, or only as a picture.
 * @param {Element} list
 * @returns {string[] | null}
 */
export function choicesOf(list) {
  const face = faceOf(list);
  const tags = tagsOn(face).map(({ text }) => text);
  const texts = textsOn(face);
  if (texts.some(({ data }) => /^\+ ?\d+( ?(\.\.\.|…|more))?$/.test(fold(data))) && tags.length) return null;
  if (tags.length) return tags;
  const isFaded =
    isDisabled(list) || isGreyedOut(face) || [list, face].some((part) => part.matches('[aria-expanded=true]'));
  const hints = [list, ...elementsIn(face)].flatMap((part) =>
    ['placeholder', 'aria-placeholder'].map((name) => fold(part.getAttribute(name))),
  );
  /** @type {(node: Text) => boolean | null} Null where a faded list leaves it open. */
  const isPlaceholder = (node) => {
    const holder = /** @type {Element} */ (parentOf(node));
    if (hints.includes(fold(node.data)) || holder.closest('[data-placeholder=""]')) return true;
    // Some give the chosen text the placeholder's class, and only another colour.
    const isMarked = closest(holder, (up) => up === face || up.matches(PLACEHOLDERS)) !== face;
    if (isMarked && PROMPT.test(fold(node.data))) return true;
    return isFaded ? (isMarked ? null : false) : isPale(holder);
  };
  if (texts.some((node) => isPlaceholder(node) === null)) return null;
  const shown = texts.filter((node) => !isPlaceholder(node));
  const skip = (/** @type {Element} */ part) => !shown.some((node) => isWithin(parentOf(node), part));
  const text = shown.length ? textOf(face, { exact: true, skip })[0].replace(MARKS, '') : '';
  const hasPicture =
    !texts.length &&
    elementsIn(face).some(
      (part) => part.matches(rectOf(face).width < 70 ? 'img, canvas, svg' : 'img, canvas') && isShown(part),
    );
  return text ? [text] : hasPicture ? null : [];
}
