// What a node shows that its markup does not say.
import { now } from '../../dom/clock.js';
import { focusedElement, isElement, shadowRootOf } from '../../dom/tree.js';
import { idOf } from '../ids.js';
import { holdsDocument } from '../kinds.js';
import { ask, pointOut } from '../watcher.js';
import { holdsSecret } from './markup.js';
import { numberOf } from './numbers.js';

/** @import { NodeState } from '../../player/view.js' */
/**
 * @typedef {object} Options
 * @property {(sheet: CSSStyleSheet) => number} copySheet
 * @property {boolean} readsSheets
 * @property {boolean} isUrgent A row has gone wrong or has waited, so the cost does not matter.
 */

const POLLED = /-|^(input|textarea|select|img|canvas|style|link|dialog|object)$/;
/** Taking a canvas's picture may use one part in this many of the time. */
const PICTURE_SHARE = 30;
const LONGEST_SIDE = 1600;

/** @type {WeakMap<Element, { state: NodeState, source: string, next: number }>} */
const pictures = new WeakMap();
/** @type {WeakMap<CSSStyleSheet, number>} How many rules each sheet had when it was first seen. */
const firstLengths = new WeakMap();
/** @type {MediaQueryList | undefined} */
let darkness;

/** @param {Element | Document | ShadowRoot} node */
export function canChangeUnseen(node) {
  return !isElement(node) || POLLED.test(node.localName) || node.hasAttribute('popover');
}

/**
 * @param {HTMLCanvasElement | HTMLImageElement} element
 * @param {number} width
 * @param {number} height
 */
function pictureOf(element, width, height) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement('canvas'), { width: width * scale, height: height * scale });
  try {
    canvas.getContext('2d')?.drawImage(element, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL('image/webp', 0.8);
  } catch {
    // It is empty, or shows something of another site.
    return undefined;
  }
}

/** @param {Element} picture */
function paintedOn(picture) {
  pointOut(picture);
  return ask('paintedEver')?.join('\n').toWellFormed() || undefined;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {boolean} isUrgent
 */
function canvasState(canvas, isUrgent) {
  const [known, began] = [pictures.get(canvas), now()];
  if (known && !isUrgent && began < known.next) return known.state;
  const state = { picture: pictureOf(canvas, canvas.width, canvas.height), painted: paintedOn(canvas) };
  pictures.set(canvas, { state, source: '', next: began + (now() - began) * PICTURE_SHARE });
  return state;
}

/**
 * @param {HTMLImageElement} image
 * @returns {NodeState}
 */
function imageState(image) {
  const { currentSrc: source, naturalWidth: width, naturalHeight: height } = image;
  if (!width) return {};
  if (!/^(blob|data):/.test(source)) return { source, width, height };
  if (pictures.get(image)?.source !== source) {
    const content = source.startsWith('data:') ? { source } : { picture: pictureOf(image, width, height) };
    pictures.set(image, { state: { ...content, painted: paintedOn(image), width, height }, source, next: 0 });
  }
  return pictures.get(image)?.state ?? {};
}

/**
 * @param {HTMLStyleElement | HTMLLinkElement} owner
 * @param {Options} options
 * @returns {NodeState}
 */
function sheetState(owner, { copySheet, readsSheets }) {
  const { sheet } = owner;
  if (!sheet || sheet.disabled) return { isOff: true };
  const source = owner instanceof HTMLLinkElement ? owner.href : undefined;
  try {
    const { length } = sheet.cssRules;
    if (!firstLengths.has(sheet)) firstLengths.set(sheet, length);
    const hasNoText = source ? readsSheets || source.startsWith('blob:') : !/\S/.test(owner.textContent ?? '');
    return hasNoText || firstLengths.get(sheet) !== length ? { sheets: [copySheet(sheet)] } : { source };
  } catch {
    // The rules of another site's sheet cannot be read.
    return { source };
  }
}

/**
 * @param {HTMLInputElement} input
 * @returns {NodeState}
 */
function inputState(input) {
  const { type, value } = input;
  if (type === 'checkbox' || type === 'radio') return { checked: input.checked, mixed: input.indeterminate };
  if (type === 'image') return { source: input.src };
  if (type === 'file') return { files: [...(input.files ?? [])].map(({ name }) => name).join('/') };
  if (/^(hidden|button|submit|reset)$/.test(type)) return {};
  return { value: holdsSecret(input) ? value && '•••••' : value.toWellFormed() };
}

/**
 * @param {Element} element
 * @param {Options} options
 * @returns {NodeState}
 */
function ownState(element, options) {
  if (element instanceof HTMLFormElement) return {};
  if (element instanceof HTMLInputElement) return inputState(element);
  if (element instanceof HTMLTextAreaElement) return { value: element.value.toWellFormed() };
  if (element instanceof HTMLSelectElement)
    return { chosen: [...element.selectedOptions].map(({ index }) => index).join() };
  if (element instanceof HTMLImageElement) return imageState(element);
  if (element instanceof HTMLCanvasElement) return canvasState(element, options.isUrgent);
  if (element instanceof HTMLStyleElement || element instanceof HTMLLinkElement) return sheetState(element, options);
  if (element instanceof HTMLVideoElement) return { source: element.poster };
  if (element instanceof SVGUseElement || element instanceof SVGImageElement) {
    const address = element.href.baseVal;
    return /^(#|$)/.test(address) ? {} : { source: address };
  }
  if (holdsDocument(element)) return { frame: idOf(element) };
  if (element instanceof HTMLObjectElement) return { source: element.data };
  if (element instanceof HTMLDialogElement && element.matches(':modal')) return { layer: 'modal' };
  if (element.hasAttribute('popover') && element.matches(':popover-open')) return { layer: 'popover' };
  if (!element.localName.includes('-')) return {};
  // A component gets its shadow root with no mutation.
  return { isUndefined: !element.matches(':defined') || undefined, hasRoot: !!shadowRootOf(element) || undefined };
}

function hoveredElement() {
  /** @type {Element | undefined} */
  let hovered;
  for (let root = /** @type {ParentNode | null} */ (document); root;) {
    const inner = [...root.querySelectorAll(':hover')].at(-1);
    hovered = inner ?? hovered;
    root = inner ? shadowRootOf(inner) : null;
  }
  return hovered;
}

/** @returns {NodeState} */
function documentState() {
  const [focus, hover, target] = [
    focusedElement(),
    hoveredElement(),
    location.hash && document.querySelector(':target'),
  ];
  return {
    address: location.href,
    base: document.baseURI,
    title: String(document.title).toWellFormed(),
    width: innerWidth,
    height: innerHeight,
    left: Math.round(scrollX),
    top: Math.round(scrollY),
    hasScrollbar: innerWidth > document.documentElement.clientWidth,
    isQuirky: document.compatMode === 'BackCompat',
    isDark: (darkness ??= matchMedia('(prefers-color-scheme: dark)')).matches,
    focus: focus && focus !== document.body ? numberOf(focus) : undefined,
    hover: hover && numberOf(hover),
    target: target ? numberOf(target) : undefined,
  };
}

/**
 * @param {Element | Document | ShadowRoot} node
 * @param {Options} options
 * @returns {NodeState}
 */
export function stateOf(node, options) {
  if (isElement(node)) {
    const [state, { scrollLeft, scrollTop }] = [ownState(node, options), node];
    return scrollLeft || scrollTop ? { ...state, left: Math.round(scrollLeft), top: Math.round(scrollTop) } : state;
  }
  const sheets = [...node.adoptedStyleSheets].filter(({ disabled }) => !disabled).map(options.copySheet);
  return { ...(node === document ? documentState() : {}), sheets: sheets.length ? sheets : undefined };
}
