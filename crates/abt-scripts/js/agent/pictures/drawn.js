// The texts that an element draws without a text node, each with the area in which it can be.
import { closest, focusedElement } from '../../dom/tree.js';
import { ask, pointOut } from '../watcher.js';
import { clipWithin, edgesOf, grown } from './edges.js';

/** @import { Edges } from '../messages.js' */
/** @typedef {{ texts: string[], edges: Edges }} Drawn */

/** The browser's own message about a field quotes its value, within this many pixels of it. */
const BUBBLE = { x: 400, y: 200 };
const CONTENT_PART = /url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|attr\(\s*([^\s,)]+)/gs;

/** @param {string} text A string of CSS. */
function unescaped(text) {
  return text.replace(
    /\\(?:([\da-f]{1,2}) ?|(.))/gis,
    (_, code, plain) => plain ?? String.fromCharCode(parseInt(code, 16)),
  );
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style Of one of its pseudo-elements, which have no rectangles to ask for.
 * @returns {Edges}
 */
function roomOfPseudo(element, style) {
  const box = closest(element, (up) => getComputedStyle(up).display !== 'contents') ?? element;
  const [left, top, right, bottom] = edgesOf(box.getBoundingClientRect());
  const [spillX, spillY] = [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
  /** @type {Edges} */
  const room = box.clientWidth ? [left, top, right + spillX, bottom + spillY] : [left, top, right, bottom];
  if (style.position === 'static' && style.transform === 'none' && style.translate === 'none') return room;
  const isAnchored =
    style.position !== 'fixed' && (style.position !== 'absolute' || getComputedStyle(box).position !== 'static');
  if (!isAnchored) return clipWithin(null);
  const sum = (/** @type {string} */ lengths) =>
    (lengths.match(/[\d.]+/g) ?? []).reduce((all, each) => all + Number(each), 0);
  const both = sum(`${style.margin} ${style.padding} ${style.transform} ${style.translate}`);
  return grown(room, both + sum(`${style.left} ${style.width}`), both + sum(`${style.top} ${style.height}`));
}

/**
 * @param {Element} element
 * @param {'::before' | '::after' | '::marker'} pseudo
 * @returns {Drawn | null}
 */
export function generatedIn(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const isMarker = pseudo === '::marker';
  const content = isMarker && style.content === 'normal' ? getComputedStyle(element).listStyleType : style.content;
  if (!/"|attr/.test(content) || style.display === 'none') return null;
  const part = (/** @type {RegExpExecArray} */ [, string = '', name]) =>
    name ? (element.getAttribute(name) ?? '') : unescaped(string);
  const text = [...content.matchAll(CONTENT_PART)].map(part).join('');
  if (!text) return null;
  const edges = roomOfPseudo(element, style);
  // A marker hangs outside its item.
  return { texts: [text], edges: isMarker ? grown(edges, innerWidth, 0) : edges };
}

/** @param {Element} element */
function paintedFor(element) {
  pointOut(element);
  return ask('paintedEver') ?? [];
}

/**
 * @param {Element} element
 * @param {boolean} countsDots
 * @returns {string[]}
 */
function ownTexts(element, countsDots) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const { type, value, placeholder } = element;
    if (/^(hidden|checkbox|radio|range|color)$/.test(type)) return [];
    return [type === 'password' && value && !countsDots ? '' : value || placeholder];
  }
  if (element instanceof HTMLSelectElement) {
    const isList = element.multiple || element.size > 1;
    const shown = isList ? element.querySelectorAll('option, optgroup') : element.selectedOptions;
    return [[...shown].map((option) => /** @type {HTMLOptionElement} */ (option).label).join('\n')];
  }
  if (element instanceof HTMLCanvasElement) return paintedFor(element);
  if (element instanceof HTMLImageElement) {
    const { currentSrc, naturalWidth, alt } = element;
    if (!naturalWidth) return [alt];
    return currentSrc.startsWith('data:image/svg')
      ? [currentSrc]
      : /^(data|blob):/.test(currentSrc)
        ? paintedFor(element)
        : [];
  }
  if (!(element instanceof SVGUseElement)) return [];
  const root = /** @type {Document} */ (element.getRootNode());
  return [root.getElementById(element.href.baseVal.slice(1))?.textContent ?? ''];
}

/**
 * @param {Element} element
 * @param {boolean} countsDots The dots of a password field tell its length.
 * @returns {Drawn[]}
 */
export function drawnBy(element, countsDots) {
  const texts = ownTexts(element, countsDots).filter(Boolean);
  if (!texts.length) return [];
  // The edge of a field's border stays, so that it still looks like one.
  const edges = grown(edgesOf(element.getBoundingClientRect()), -Math.min(element.clientLeft, element.clientTop, 1));
  const message = element instanceof HTMLInputElement && element === focusedElement() && element.validationMessage;
  return [{ texts, edges }, ...(message ? [{ texts: [message], edges: grown(edges, BUBBLE.x, BUBBLE.y) }] : [])];
}
