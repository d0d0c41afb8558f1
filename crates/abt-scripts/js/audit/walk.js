// Watches the focus while the host presses Tab.
import { boxOf, clipsOf, grown, hasArea, isDrawn, isShown, onScreen, rgba, seenPart, shifted } from './boxes.js';
import { describe, labelOf, ownText } from './names.js';
import { groupOf, isLate, notePresent, tabbables } from './reach.js';
import { afterwards, holdStill, openModal, rememberFocus, sleep, styleSheet } from './state.js';
import {
  all,
  childrenOf,
  closest,
  documents,
  elementOf,
  everything,
  focused,
  frameOf,
  idOf,
  isFrame,
  isWithin,
  lineage,
  parentOf,
  styleOf,
} from './tree.js';

/** @import { Any } from './tree.js' */

const REGIONS =
  'header, footer, nav, aside, main, dialog, search, [role=banner], [role=contentinfo], [role=navigation], [role=complementary], [role=main], [role=dialog], [role=search]';
const TYPED =
  'textarea, input:is(:not([type]), [type=text], [type=search], [type=email], [type=url], [type=tel], [type=password], [type=number])';
const CLOSING =
  /^[×✕✖x]$|\b(close|cancel|dismiss|ok|okay|done|yes|no|back|later|skip|accept|agree|allow|reject|decline|continue|got it|schlie(ß|ss)en|abbrechen|fermer|annuler|cerrar|cancelar|chiudi|sluiten)\b/i;

/** Two stops of our own, before and after the page's. Browsers differ in what Tab does at a page's end. */
const ends = { first: document.createElement('span'), last: document.createElement('span') };
/** @type {Any[]} */
const arrivals = [];
/** @type {Map<Any, ReturnType<typeof lookOf>>} */
const looksAtRest = new Map();

/** An editor takes Tab for typing, and Escape empties a search field. */
function rememberTyping() {
  const fields = all('textarea, input').map((field) => ({ field, value: field.value ?? '' }));
  const editors = all('[contenteditable]')
    .filter((each) => each.isContentEditable)
    .map((editor) => ({ editor, text: editor.textContent, copy: editor.cloneNode(true) }));
  /** @param {Any} element */
  const announce = (element) => element.dispatchEvent(new Event('input', { bubbles: true }));
  afterwards(() => {
    for (const { field, value } of fields.filter(
      ({ field, value }) => field.value !== value && /^$|\t| {2}/.test(field.value ?? ''),
    )) {
      field.value = value;
      announce(field);
    }
    for (const { editor, copy } of editors.filter(({ editor, text }) => editor.textContent !== text)) {
      editor.replaceChildren(...copy.childNodes);
      announce(editor);
    }
  });
}

export function beginWalk() {
  rememberFocus();
  rememberTyping();
  notePresent();
  styleSheet()('* { scroll-behavior: auto !important }');
  /** @param {Event} event */
  const arrived = (event) => arrivals.push(/** @type {Any} */ (event.composedPath()[0]));
  for (const view of documents().flatMap((each) => each.defaultView ?? [])) {
    view.addEventListener('focusin', arrived, true);
    afterwards(() => view.removeEventListener('focusin', arrived, true));
  }
  const holder = all('dialog:modal').findLast((dialog) => !frameOf(dialog)) ?? document.documentElement;
  for (const end of Object.values(ends)) {
    end.tabIndex = end === ends.first ? 1 : 0;
    end.style.cssText = 'position: fixed; top: 0; left: 0; width: 1px; height: 1px; outline: none';
    afterwards(() => end.remove());
  }
  const elements = everything().length;
  const before = focused();
  for (const element of tabbables()) if (element !== before) looksAtRest.set(element, lookOf(element));
  if (window === window.top) {
    holder.prepend(ends.first);
    holder.append(ends.last);
  }
  return elements;
}

/** @param {'first' | 'last' | number} where */
export function putFocus(where) {
  if (window !== window.top) window.focus();
  (typeof where === 'number' ? elementOf(where) : ends[where]).focus();
  arrivals.length = 0;
}

/** @param {number} wait Milliseconds for the page to move the focus itself. */
export async function whereIsFocus(wait) {
  // The focus passes to and from a frame of another origin by messages between processes.
  const first = focused();
  if (wait || !first || (isFrame(first) && !first.contentDocument)) await sleep(wait || 50);
  return focusNow();
}

export function focusNow() {
  const passed = arrivals.splice(0).filter((each) => each.nodeType === Node.ELEMENT_NODE);
  const element = focused() ?? passed.at(-1);
  const end = element === ends.first ? 'first' : element === ends.last ? 'last' : null;
  if (element)
    holdStill(
      [element.ownerDocument, /** @type {Document} */ (element.getRootNode())].filter(
        (root) => 'getAnimations' in root,
      ),
    );
  return { end, stop: element && !end ? stopOf(element) : null, passed: passed.map(idOf) };
}

/** @param {Any} element */
function stopOf(element) {
  const isOpaque = element.matches('iframe, frame, object, embed') || element.localName.includes('-');
  const hasParts = element.matches(
    'audio, video, input:is([type^=date], [type=time], [type=month], [type=week], [type=file])',
  );
  const region = closest(element, REGIONS);
  const floats = lineage(element).some(
    (each) => /fixed|sticky/.test(styleOf(each).position) && each !== region && !each.matches('[aria-modal]'),
  );
  const sign = signOf(element);
  const around = lineage(parentOf(element));
  const hiding = sign === 'invisible' && around.findLast((each) => each.localName !== 'body' && !isShown(each));
  const aside = around.find(
    (each) => styleOf(each).float !== 'none' && each.querySelectorAll('a, button, input').length > 2,
  );
  return {
    id: idOf(element),
    group: idOf(groupOf(element) ?? element),
    name: describe(element),
    inner_stops: isOpaque ? 300 : hasParts ? 15 : 0,
    sign,
    is_late: isLate(element),
    hidden_in: hiding ? [idOf(hiding), describe(hiding)] : null,
    aside: aside ? idOf(aside) : null,
    places: floats || !isShown(element) ? [] : placesOf(element),
    region: region && idOf(region),
    is_field: element.matches('input:not([type=submit], [type=button], [type=reset]), select, textarea'),
    right_to_left: styleOf(parentOf(element) ?? element).direction === 'rtl',
  };
}

/**
 * Where its first and last lines are in the content of each scrolling pane around it, and of the page.
 * The outermost comes first, and gives the place of the next pane.
 * @param {Any} element
 */
function placesOf(element) {
  const parent = parentOf(element);
  const panes = (parent ? clipsOf(parent) : [])
    .filter((clip) => clip.scrollsX || clip.scrollsY)
    .map((clip) => clip.element);
  return [element, ...panes]
    .map((each, index) => {
      const pane = panes[index];
      const scroller = pane?.contentDocument?.scrollingElement ?? pane;
      const origin = pane ? boxOf(pane) : { left: 0, top: 0 };
      const [x, y] = [(scroller?.scrollLeft ?? scrollX) - origin.left, (scroller?.scrollTop ?? scrollY) - origin.top];
      const lines = [...each.getClientRects()].filter(hasArea).map((rect) => onScreen(rect, each));
      const [first, last] = [lines[0], lines.at(-1)].map((box) => box ?? boxOf(each)).map((box) => shifted(box, x, y));
      return { id: idOf(each), first, last };
    })
    .reverse();
}

/**
 * Whether the styles alone prove that the focus shows. Where they do not, screenshots decide.
 * @param {Any} element
 * @returns {'shown' | 'unsure' | 'invisible'}
 */
function signOf(element) {
  const box = boxOf(element);
  const part = seenPart(box, parentOf(element) ?? frameOf(element));
  if (element.localName === 'area') return 'shown';
  if (focused() !== element || !isShown(element) || (hasArea(box) && !hasArea(part))) return 'invisible';
  // Browsers draw nothing around a frame.
  if (isFrame(element)) return 'shown';
  if (!hasArea(part) || !isOnTop(element, part)) return 'unsure';
  const style = styleOf(element);
  const takesText = (element.matches(TYPED) && !element.readOnly) || element.isContentEditable;
  if (takesText && rgba(style.caretColor)[3] > 0) return 'shown';
  const ring = grown(box, parseFloat(style.outlineOffset) + 1);
  const seen = seenPart(ring, parentOf(element));
  const hasRoom =
    (seen.top === ring.top && seen.bottom === ring.bottom) || (seen.left === ring.left && seen.right === ring.right);
  const [now, before] = [lookOf(element), looksAtRest.get(element)];
  const hasText = childrenOf(element).some((child) => child.nodeType === Node.TEXT_NODE && child.textContent?.trim());
  if (before && hasText && parseFloat(style.fontSize) > 4 && parseFloat(style.textIndent) >= 0) {
    if (differ(now.colour, before.colour) || (now.lines !== before.lines && now.colour[3] === 255)) return 'shown';
    if (style.backgroundImage === 'none' && differ(now.background, before.background)) return 'shown';
  }
  const isNew = now.outline !== before?.outline && parseFloat(style.outlineWidth) > 0;
  const stands =
    style.outlineStyle === 'auto' || (style.outlineStyle !== 'none' && standsOut(style.outlineColor, element));
  return hasRoom && isNew && stands ? 'shown' : 'unsure';
}

/** @param {Any} element */
function lookOf(element) {
  const { outline, textDecorationLine: lines, color, backgroundColor } = styleOf(element);
  return { outline, lines, colour: rgba(color), background: rgba(backgroundColor) };
}

/**
 * Two solid colours that are clearly apart.
 * @param {number[]} a
 * @param {number[]} b
 */
function differ(a, b) {
  return a[3] === 255 && b[3] === 255 && [0, 1, 2].some((channel) => Math.abs(a[channel] - b[channel]) > 48);
}

/**
 * @param {Any} element
 * @param {import('./boxes.js').Box} part
 */
function isOnTop(element, part) {
  const origin = onScreen({ left: 0, top: 0, right: 0, bottom: 0 }, element);
  const root = /** @type {Document} */ (element.getRootNode());
  const [x, y] = [(part.left + part.right) / 2 - origin.left, (part.top + part.bottom) / 2 - origin.top];
  return isWithin(/** @type {Any | null} */ (root.elementFromPoint(x, y)), element);
}

/**
 * @param {string} colour
 * @param {Any} element
 */
function standsOut(colour, element) {
  const behind = lineage(parentOf(element))
    .map(styleOf)
    .find((style) => style.backgroundImage !== 'none' || rgba(style.backgroundColor)[3] > 0);
  return (
    (behind?.backgroundImage ?? 'none') === 'none' && differ(rgba(colour), rgba(behind?.backgroundColor ?? 'white'))
  );
}

/**
 * Where a sign of the focus could be, or null if nothing of the stop can be seen. A styled checkbox is
 * invisible itself, and shows the focus on its label.
 * @param {number} id
 */
export function surroundings(id) {
  const element = elementOf(id);
  const standIns = element.matches('input, select') ? [...(element.labels ?? []), parentOf(element)] : [];
  const candidates = /** @type {(Any | null)[]} */ ([element, ...standIns]);
  const shown = candidates.find((each) => each && each.localName !== 'body' && isDrawn(each) && isShown(each));
  shown?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  return shown ? grown(boxOf(shown), 60) : null;
}

export function dropFocus() {
  focused()?.blur();
  holdStill();
}

/**
 * What kind of place a circle of stops is.
 * @param {number[]} ids Those of them that are in this document, if any.
 */
export function circleOf(ids) {
  const stops = ids.map(elementOf);
  const modal = openModal() ?? closest(stops[0] ?? null, 'dialog, [role=dialog], [role=alertdialog]');
  const dialog = modal && stops.every((stop) => isWithin(stop, modal)) ? modal : null;
  /** @param {Any} stop */
  const closes = (stop) =>
    stop.matches('button, a, [role=button], input:is([type=button], [type=submit])') &&
    (!!stop.closest('form[method=dialog], [formmethod=dialog], [data-dismiss], [data-bs-dismiss]') ||
      [labelOf(stop), ownText(stop).trim(), stop.title, stop.value].some((name) => CLOSING.test(name ?? '')));
  const groups = new Set(stops.map((stop) => groupOf(stop) ?? stop));
  const others = tabbables().filter((each) => isShown(each) && !groups.has(groupOf(each) ?? each));
  return {
    dialog: dialog && { id: idOf(dialog), name: describe(dialog) },
    has_way_out: stops.some(closes),
    is_whole_page: !others.length,
  };
}

/** @type {MutationRecord[]} */
const changes = [];
const observer = new MutationObserver((records) => changes.push(...records));
let wasModal = false;

/** @param {number} id */
export function beforeEscape(id) {
  wasModal = elementOf(id).matches(':modal');
  observer.observe(elementOf(id).ownerDocument, { subtree: true, attributes: true, attributeOldValue: true });
  afterwards(() => observer.disconnect());
}

/**
 * Says whether Escape closed the dialog, and opens it again if it was only hidden.
 * @param {number} id
 * @returns {Promise<'open' | 'reopened' | 'gone'>}
 */
export async function afterEscape(id) {
  const dialog = elementOf(id);
  for (let waited = 0; waited < 1000 && dialog.isConnected && isShown(dialog); waited += 50) await sleep(50);
  observer.disconnect();
  if (!dialog.isConnected) return 'gone';
  if (isShown(dialog)) return 'open';
  for (const { target, attributeName, oldValue } of changes.splice(0).reverse()) {
    const element = /** @type {Any} */ (target);
    if (!attributeName || (wasModal && element === dialog && attributeName === 'open')) continue;
    if (oldValue === null) element.removeAttribute(attributeName);
    else if (attributeName === 'style') element.style.cssText = oldValue;
    else element.setAttribute(attributeName, oldValue);
  }
  if (wasModal) /** @type {HTMLDialogElement} */ (/** @type {Element} */ (dialog)).showModal();
  holdStill();
  return isShown(dialog) ? 'reopened' : 'gone';
}

/**
 * The page's markup, with each stop's numbers in a `data-tab-stop` attribute.
 * @param {[number, string][]} labels
 */
export function markedMarkup(labels) {
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  const byElement = new Map(labels.map(([id, label]) => [/** @type {Element} */ (elementOf(id)), label]));
  const copies = [...copy.querySelectorAll('*')];
  document.documentElement.querySelectorAll('*').forEach((element, index) => {
    const label = byElement.get(element);
    if (label) copies[index].setAttribute('data-tab-stop', label);
    if (element === ends.first || element === ends.last) copies[index].remove();
    // These hold tokens, and some frameworks copy a password into the attribute.
    if (element.matches('input:is([type=password], [type=hidden])')) copies[index].removeAttribute('value');
    if (element.matches('meta:is([name*=srf i], [name*=token i])')) copies[index].removeAttribute('content');
    if (element.localName === 'script') copies[index].replaceChildren();
  });
  return copy.outerHTML;
}

/** @param {number} id */
export function isAloneInDialog(id) {
  const [stop, modal] = [elementOf(id), openModal()];
  return (
    !!modal &&
    isWithin(stop, modal) &&
    tabbables().every((each) => each === stop || !isWithin(each, modal) || !isShown(each))
  );
}

/** @param {number[]} ids */
export function indexOfFirst(ids) {
  const stops = ids.map(elementOf);
  return Math.max(0, stops.indexOf(/** @type {Any} */ (everything().find((each) => stops.includes(each)))));
}

/** @param {number} id */
export function hasFocus(id) {
  return focused() === elementOf(id);
}
