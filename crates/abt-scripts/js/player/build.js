// Makes the nodes of a scene into this frame's document. No markup is parsed, and nothing that can run or load is made.
import { parentOf } from '../dom/tree.js';
import { dataOf, playable } from './styles.js';

/** @import { Asset, CopiedNode, NodeState, Scene } from './view.js' */

/** @type {Record<string, string>} */
const NAMESPACES = { svg: 'http://www.w3.org/2000/svg', math: 'http://www.w3.org/1998/Math/MathML' };
const INERT = /^(script|noscript|base|source|track|portal|fencedframe)$/i;
const UNSAFE =
  /^(src|srcset|srcdoc|data|action|formaction|ping|nonce|http-equiv|sandbox|target|autofocus|loading|is)$/i;

/**
 * @param {string} name
 * @param {NodeState} state
 */
function elementFor(name, { frame, source }) {
  const [local, space] = name.split(' ').reverse();
  if (INERT.test(local)) return document.createElement('template');
  if (space) return document.createElementNS(NAMESPACES[space], local);
  if (frame || /^i?frame$/i.test(local)) return document.createElement(local === 'frame' ? 'frame' : 'iframe');
  if (/^(object|embed)$/i.test(local)) return document.createElement(source ? 'img' : 'span');
  try {
    return document.createElement(/^link$/i.test(local) ? 'style' : local);
  } catch {
    // The parser takes names that scripts may not use.
    return document.createElement('span');
  }
}

/**
 * Keeps the room of a picture that is not in the replay.
 * @param {NodeState} state
 */
function placeholder({ width = 0, height = 0 }) {
  const box = `<svg xmlns="${NAMESPACES.svg}" width="${width}" height="${height}"><rect width="100%" height="100%" fill="#8884"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(box)}`;
}

/**
 * Gives the element for each number.
 * @param {Scene} scene
 * @param {Record<string, Asset>} assets
 */
export function build({ nodes }, assets) {
  /** @type {Map<number, Element>} */
  const elements = new Map();
  /** @type {Map<number, CSSStyleSheet>} */
  const adopted = new Map();
  /** @type {(number: number) => string} */
  const textOf = (number) =>
    (nodes.get(number)?.[3] ?? []).map((child) => (typeof child === 'string' ? child : `${textOf(child)}\n`)).join('');
  const sheetOf = (/** @type {number} */ number) => {
    const sheet = adopted.get(number) ?? new CSSStyleSheet();
    if (!adopted.has(number)) sheet.replaceSync(playable(textOf(number), assets));
    adopted.set(number, sheet);
    return sheet;
  };

  /** @type {(parent: ParentNode, node: CopiedNode) => void} */
  const fill = (parent, [, , , children, { sheets = [] }]) => {
    if (parent instanceof Document || parent instanceof ShadowRoot) parent.adoptedStyleSheets = sheets.map(sheetOf);
    for (const child of children) {
      const node = typeof child === 'number' && !elements.has(child) && nodes.get(child);
      if (typeof child === 'string') parent.append(child);
      else if (node && node[1] !== '#shadow') parent.append(make(node));
      else if (node && parent instanceof Element) fill(parent.attachShadow({ mode: 'open' }), node);
    }
  };

  /** @type {(node: CopiedNode) => Element} */
  const make = (node) => {
    const [number, name, attributes, , state] = node;
    const element = elementFor(name, state);
    elements.set(number, element);
    for (const [key, value] of Object.entries(attributes)) {
      // An empty `onclick` still tells that its element is a control.
      if (UNSAFE.test(key) || /^on(?!click$)/i.test(key) || !/^[a-z_][\w:.-]*$/i.test(key)) continue;
      // Browsers look up the host of a link that is pointed at, whatever the policy says.
      if (/href$/i.test(key))
        element.setAttribute('href', /^[#?\w./-]*$/.test(value) ? value.replace(/^\/+/, '/') : '#');
      else element.setAttribute(key, key === 'style' ? playable(value, assets) : /^on/i.test(key) ? '' : value);
    }
    if (element.localName === 'style') {
      const linked = state.source?.startsWith('abt:') ? `@import url("${state.source}");` : textOf(number);
      element.textContent = state.isOff ? '' : playable(state.sheets?.map(textOf).join('') ?? linked, assets);
    } else if (!element.matches('iframe, frame, img')) {
      fill(element, node);
    }
    restore(element, state, assets);
    return element;
  };

  const root = nodes.get(0);
  document.documentElement?.remove();
  if (root) fill(document, root);
  const { focus = -1, hover = -1, target = -1, hasScrollbar } = root?.[4] ?? {};
  for (let up = elements.get(hover) ?? null; up; up = parentOf(up)) up.setAttribute('abt-hover', '');
  for (let up = elements.get(focus) ?? null; up; up = parentOf(up)) up.setAttribute('abt-focus-within', '');
  elements.get(focus)?.setAttribute('abt-focus', '');
  if (elements.get(focus)?.matches('input, textarea')) elements.get(focus)?.setAttribute('abt-focus-visible', '');
  elements.get(target)?.setAttribute('abt-target', '');
  if (!hasScrollbar) document.documentElement?.style.setProperty('scrollbar-width', 'none');
  for (const [number, element] of elements) raise(element, nodes.get(number)?.[4].layer);
  return elements;
}

/**
 * @param {Element} element
 * @param {NodeState} state
 * @param {Record<string, Asset>} assets
 */
function restore(element, state, assets) {
  const picture = dataOf(state.picture ?? state.source ?? '', assets);
  if (state.isUndefined) element.setAttribute('abt-undefined', '');
  if (element instanceof HTMLInputElement) {
    Object.assign(element, { checked: !!state.checked, indeterminate: !!state.mixed });
    if (state.value !== undefined) element.value = state.value;
    if (picture) element.src = picture;
    if (state.files) {
      const transfer = new DataTransfer();
      for (const name of state.files.split('/')) transfer.items.add(new File([], name));
      element.files = transfer.files;
    }
  } else if (element instanceof HTMLTextAreaElement) {
    element.value = state.value ?? '';
  } else if (element instanceof HTMLSelectElement) {
    const chosen = new Set(state.chosen?.split(','));
    element.selectedIndex = -1;
    for (const option of element.options) if (chosen.has(String(option.index))) option.selected = true;
  } else if (element instanceof HTMLImageElement) {
    if (picture || state.width) element.src = picture || placeholder(state);
  } else if (element instanceof HTMLCanvasElement && picture) {
    element.style.background = `url("${picture}") 0 0 / 100% 100% content-box no-repeat`;
  } else if (element instanceof HTMLVideoElement && picture) {
    element.poster = picture;
  } else if (element instanceof SVGImageElement) {
    element.setAttribute('href', picture);
  } else if (element instanceof SVGUseElement && state.source) {
    // Only a file of the document's own site can be used, so its symbol is brought along as a picture.
    const [, key = '', id = ''] = /^abt:(\w+)#(.*)/.exec(state.source) ?? [];
    const symbol = new DOMParser().parseFromString(assets[key]?.text ?? '', 'image/svg+xml').getElementById(id);
    element.setAttribute('href', `#${id}`);
    if (symbol) element.append(shapesOf(symbol));
  }
}

/**
 * @param {Element} original
 * @returns {Element}
 */
function shapesOf(original) {
  const isShape = /^(symbol|svg|g|path|circle|ellipse|rect|line|polyline|polygon)$/.test(original.localName);
  const copy = document.createElementNS(NAMESPACES.svg, isShape ? original.localName : 'desc');
  for (const { name, value } of original.attributes)
    if (/^(?!on|href)[a-z][\w-]*$/i.test(name)) copy.setAttribute(name, value);
  copy.append(...[...original.children].map(shapesOf));
  return copy;
}

/**
 * @param {Element} element
 * @param {NodeState['layer']} layer
 */
function raise(element, layer) {
  if (layer === 'popover' && element instanceof HTMLElement) element.showPopover();
  if (layer === 'modal' && element instanceof HTMLDialogElement) {
    element.open = false;
    element.showModal();
  }
}
