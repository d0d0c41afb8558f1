// The text that a person reads.
import { fold, plain } from '../dom/text.js';
import { childrenOf, closest } from '../dom/tree.js';
import { incomingElements } from './animations.js';
import { PLACEHOLDERS } from './roles.js';
import { validationMessage } from './validation.js';
import { allElements, alphaOf, boxOf, isFlat, isShown, remembered } from './visible.js';

/**
 * Text as it is shown, and as it is written, before the style sheet changes its capitals.
 * @typedef {[shown: string, written: string]} Wording
 */

/**
 * @typedef {object} Reading
 * @property {(element: Element) => boolean} [skip]
 * @property {(element: Element, wording: Wording) => void} [visit] Gets each element's unfolded text.
 * @property {(element: Element, read: () => Wording) => Wording} [child] Reads a child element, or knows it already.
 * @property {boolean} [values] Also reads what fields hold.
 * @property {boolean} [exact] Keeps the typography, for a text that the tester gets to see.
 */

/** Icon fonts, help buttons and footnote marks add text that nobody reads as part of a name. */
const ORNAMENTS =
  'button, [aria-hidden=true], [class*=material-icons], [class*=material-symbols], sup > a[href^="#"], a[href^="#"] > sup';
/** The controls that show a text which is in no text node. */
export const WITH_VALUES = 'input:not([type=checkbox], [type=radio]), select, textarea';
/** @type {Reading} */
const AS_SHOWN = {};
const MOST_BLANKS = 50;
const FAINTEST = 0.03;
const NO_TEXT = new Set('script style noscript template iframe canvas video audio title desc defs datalist'.split(' '));
const CONTROLS = new Set(['input', 'select', 'textarea']);
/** @type {Wording} */
const NOTHING = ['', ''];
/** @type {Wording} */
const SPACE = [' ', ' '];

/** @param {Element} element */
export function isOrnament(element) {
  if (element.matches(ORNAMENTS)) return true;
  // An icon font draws a word such as `shopping_cart` as one picture.
  return (
    !element.firstElementChild &&
    /^[a-z\d_]+$/.test(element.textContent ?? '') &&
    /^[^,]*(icon|symbols)/i.test(getComputedStyle(element).fontFamily)
  );
}

/**
 * @param {string} text
 * @param {Element} element
 * @returns {Wording}
 */
function styled(text, element) {
  const { textTransform } = boxOf(element).style;
  if (textTransform === 'uppercase') return [text.toUpperCase(), text];
  if (textTransform === 'lowercase') return [text.toLowerCase(), text];
  if (textTransform === 'capitalize') return [text.replace(/(^|[\s-])\p{L}/gu, (start) => start.toUpperCase()), text];
  return [text, text];
}

/**
 * Letters with no colour of their own may still show by a shadow, an outline or a background that is cut to them.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hasInk(element, style) {
  if (element instanceof SVGElement)
    return (
      style.stroke !== 'none' || (style.fill !== 'none' && alphaOf(style.fill) * Number(style.fillOpacity) > FAINTEST)
    );
  if (alphaOf(style.webkitTextFillColor || style.color) > FAINTEST) return true;
  const isCutOut = (/** @type {Element} */ up) => getComputedStyle(up).backgroundClip.includes('text');
  return style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0 || !!closest(element, isCutOut);
}

/** @param {Element} element */
function drawsText(element) {
  const { style } = boxOf(element);
  const isIndentedAway = parseFloat(style.textIndent) <= -999;
  return (
    style.fontSize !== '0px' &&
    !isIndentedAway &&
    hasInk(element, style) &&
    style.getPropertyValue('content-visibility') !== 'hidden'
  );
}

/**
 * What a form control shows, or null for any other element.
 * @param {Element} element
 * @param {boolean} values
 */
function controlText(element, values) {
  if (!CONTROLS.has(element.localName)) return null;
  if (element instanceof HTMLSelectElement) {
    const open = element.multiple || element.size > 1;
    return [...(open ? element.options : element.selectedOptions)].map((option) => option.label).join(' ');
  }
  if (element instanceof HTMLTextAreaElement) return values ? element.value : '';
  if (!(element instanceof HTMLInputElement)) return null;
  if (/^(submit|reset)$/.test(element.type) && !element.hasAttribute('value')) {
    return element.type === 'submit' ? 'Submit' : 'Reset';
  }
  if (/^(button|submit|reset)$/.test(element.type)) return element.value;
  return values && !/^(checkbox|radio|password|file|image)$/.test(element.type) ? element.value : '';
}

/**
 * @param {Element} element
 * @param {Reading} reading
 * @returns {Wording}
 */
function gather(element, reading) {
  const { localName } = element;
  if (NO_TEXT.has(localName)) return NOTHING;
  const { display } = boxOf(element);
  if (display === 'none') return NOTHING;
  if (localName === 'br') return ['\n', '\n'];
  const own = controlText(element, reading.values ?? false);
  const wording = own === null ? gatherChildren(element, reading) : isShown(element) ? styled(own, element) : NOTHING;
  reading.visit?.(element, wording);
  const inLine = own === null && display !== 'block' && /^(inline|contents|ruby)/.test(display);
  return inLine ? wording : [`\n${wording[0]}\n`, `\n${wording[1]}\n`];
}

/** @type {typeof gather} */
function gatherChildren(element, reading) {
  const isFolded = element.localName === 'details' && !element.hasAttribute('open');
  let shown = '';
  let written = '';
  childrenOf(element).forEach((child) => {
    let part = NOTHING;
    if (child instanceof Element) {
      if (reading.child) part = reading.child(child, () => gather(child, reading));
      else if (!reading.skip?.(child)) part = gatherOnce(child, reading);
    } else if (child instanceof Text && !isFolded) {
      const { data } = child;
      if (data && !data.trim()) part = SPACE;
      else if (isShown(element) && drawsText(element)) part = styled(data.replace(/\s+/g, ' '), element);
    }
    shown += part[0];
    written += part[1];
  });
  return [shown, written];
}

/** @type {typeof gather} */
function gatherOnce(element, reading) {
  return reading === AS_SHOWN ? remembered(element, () => gather(element, reading)) : gather(element, reading);
}

/**
 * @param {Element} element
 * @param {Reading} reading
 * @returns {Wording}
 */
export function textOf(element, reading = AS_SHOWN) {
  const [shown, written] = gatherOnce(element, reading);
  return reading.exact ? [fold(shown), fold(written)] : [plain(shown), plain(written)];
}

/**
 * The text of each line or block, without ornaments, in each spelling.
 * @param {Element} element
 */
export function linesOf(element) {
  const wording = gather(element, { skip: (inner) => isOrnament(inner) });
  return wording.map((text) => text.split('\n').map(plain).filter(Boolean));
}

/**
 * The text nodes that show, in the order of the document.
 * @param {Element} element
 * @param {(part: Element) => boolean} skips
 * @param {Text[]} found
 */
export function textNodesIn(element, skips = () => false, found = []) {
  if (boxOf(element).display === 'none' || NO_TEXT.has(element.localName) || element.matches('select, textarea'))
    return found;
  for (const child of childrenOf(element)) {
    if (child instanceof Element && !skips(child)) textNodesIn(child, skips, found);
    else if (child instanceof Text && fold(child.data) && isShown(element) && drawsText(element)) found.push(child);
  }
  return found;
}

/**
 * It shows a text that is in none of its elements.
 * @param {Element} element
 */
export function showsOwnText(element) {
  return textNodesIn(element, () => true).length > 0;
}

/**
 * The text, and then the same without its ornaments.
 * @param {Element} element
 * @param {Element | null} without
 */
export function spellingsOf(element, without = null, exact = false) {
  // One that holds no element reads the same in both ways.
  if (!exact && !element.firstElementChild && isFlat(element))
    return [...textOf(element), ...textOf(element).filter(Boolean)];
  const bare = textOf(element, { exact, skip: (inner) => inner === without || isOrnament(inner) });
  return [...textOf(element, { exact, skip: (inner) => inner === without }), ...bare.filter(Boolean)];
}

/**
 * Words in the flow of the page. What is moved, shrunk or in an icon font is a tip or a picture.
 * @param {CSSStyleDeclaration} style
 */
function writesWords(style) {
  if (!/^".*\p{L}{2}.*"$/u.test(style.content) || /icon|symbol|awesome/i.test(style.fontFamily)) return false;
  const isInFlow =
    /static|relative/.test(style.position) &&
    [style.transform, style.scale, style.clipPath].every((each) => each === 'none');
  const hasSize = ![style.width, style.height, style.maxHeight, style.fontSize].includes('0px');
  return isInFlow && hasSize && style.display !== 'none' && style.visibility === 'visible' && style.opacity !== '0';
}

/** What a person reads on the page beside its text: what style sheets write, what read-only fields hold, and the browser's own message about a field. */
export function sideText() {
  /** @type {Map<string, number>} Asking is slow, so it stops after a few of a kind that have nothing. */
  const blanks = new Map();
  const texts = allElements().flatMap((element) => {
    if (element.matches(':is(input, textarea)[readonly]'))
      return isShown(element) ? [controlText(element, true) ?? ''] : [];
    const kind = `${element.localName}.${element.getAttribute('class')}`;
    if (Number(blanks.get(kind)) >= MOST_BLANKS || !isShown(element)) return [];
    const styles = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo)).filter(writesWords);
    if (!styles.length) blanks.set(kind, (blanks.get(kind) ?? 0) + 1);
    return styles.map(({ content }) => content.slice(1, -1));
  });
  return [...texts, validationMessage()].map(plain).join('\n');
}

/**
 * All text inside an element, shown or not.
 * @param {Element} element
 */
export function rawText(element) {
  const hasValues = element.matches(WITH_VALUES) || (element.firstElementChild && element.querySelector(WITH_VALUES));
  if (!hasValues && isFlat(element)) return element.textContent ?? '';
  let text = controlText(element, true) ?? '';
  for (const child of childrenOf(element)) {
    text += child instanceof Element ? rawText(child) : (child.nodeValue ?? '');
  }
  return text;
}

/**
 * A quick test that needs no layout, to rule out most of a large page: the letters are there, in their order.
 * @param {Element} element
 * @param {string} wanted
 */
export function mayShow(element, wanted) {
  const text = rawText(element).normalize().toUpperCase();
  let at = 0;
  return [...wanted.toUpperCase()].every(
    (letter) => ' .\'"-'.includes(letter) || (at = text.indexOf(letter, at) + 1) > 0,
  );
}

/**
 * As `mayShow`, for a large element, in which the letters would be there by chance.
 * @param {Element} element
 * @param {string} wanted
 */
export function mayHold(element, wanted) {
  const [text, words] = [plain(rawText(element)), plain(wanted)].map((each) => each.toUpperCase());
  return words.split(' ').every((word) => text.includes(word));
}

/**
 * The elements of the pool whose visible text passes the test, from one walk of the document.
 * @param {Element[]} pool
 * @param {(text: string) => boolean} test
 * @param {number} longest No text longer than this can pass.
 */
export function withText(pool, test, longest) {
  const passed = new Set();
  gather(document.documentElement, {
    visit(element, wording) {
      // Folding only removes spaces, of which deep markup adds many.
      if (wording[0].length < longest * 2 + 2000 && wording.some((text) => test(plain(text)))) passed.add(element);
    },
  });
  return pool.filter((element) => passed.has(element));
}

/** The text of what is fading or sliding in. */
export function incomingText() {
  return incomingElements()
    .map((element) => plain(element instanceof HTMLElement ? element.innerText || element.textContent : ''))
    .join('\n');
}

/**
 * The field's own text, without what the page draws beside it.
 * @param {Element} field
 */
export function typedIn(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
    ? field.value
    : textOf(field, { exact: true, skip: (part) => part.matches(PLACEHOLDERS) && !part.matches('p') })[0];
}
