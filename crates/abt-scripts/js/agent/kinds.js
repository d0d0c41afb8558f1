// What sort of control an element is, and which actions it fits.
import { closest, elementsIn, isFrame, parentOf } from '../dom/tree.js';
import { isRendered, isShown, labelsFor, surfacesOf } from './visible.js';

/** @import { Purpose } from './messages.js' */

/** The roles that HTML gives without a `role` attribute; the first selector that matches decides. */
const IMPLIED_ROLES = Object.entries({
  button: 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])',
  link: 'a[href], area[href]',
  checkbox: 'input[type=checkbox]',
  radio: 'input[type=radio]',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  searchbox: 'input[type=search]',
  listbox: 'select[multiple], select[size]:not([size="1"], [size="0"])',
  combobox: 'select, input[list]',
  textbox: 'input, textarea, [contenteditable]:not([contenteditable=false])',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img',
  list: 'ul, ol, menu',
  listitem: 'li',
  option: 'option',
  table: 'table',
  row: 'tr',
  rowheader: 'th[scope=row]',
  columnheader: 'th',
  cell: 'td',
  dialog: 'dialog',
  form: 'form',
  group: 'fieldset, details',
  navigation: 'nav',
  main: 'main',
  banner: 'header:not(:is(article, aside, main, nav, section) *)',
  contentinfo: 'footer:not(:is(article, aside, main, nav, section) *)',
  complementary: 'aside',
  article: 'article',
  region: 'section:is([aria-label], [aria-labelledby])',
  paragraph: 'p',
  separator: 'hr',
  status: 'output',
  progressbar: 'progress',
  meter: 'meter',
});

/** @param {Element} element */
export function roleOf(element) {
  const given = element.getAttribute('role')?.trim().split(/\s+/)[0];
  return given?.toLowerCase() || IMPLIED_ROLES.find(([, selector]) => element.matches(selector))?.[0] || '';
}

const TOGGLES =
  'input:is([type=checkbox], [type=radio]), [aria-pressed], ' +
  '[role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio]';
/** Controls that are named by the text inside them. */
export const PRESSABLE =
  'button, summary, a[href], a[onclick], input:is([type=button], [type=submit], [type=reset], [type=image]), ' +
  `[role=button], [role=link], [role=tab], [role=menuitem], [role=option], [role=treeitem], ${TOGGLES}`;
const CHOOSERS = 'select, [role=combobox], [role=listbox], [aria-haspopup=listbox]';

/**
 * A frame, or an `<object>` or `<embed>` that shows a page.
 * @param {Element} element
 */
export function holdsDocument(element) {
  if (isFrame(element)) return true;
  if (element instanceof HTMLObjectElement) return !isPlugIn(element) && !!element.contentWindow;
  return element.localName === 'embed' && element.hasAttribute('src') && !isPlugIn(element);
}

/** @param {Element} element An `<object>` or `<embed>`. */
export function isPlugIn(element) {
  const address = element.getAttribute('data') ?? element.getAttribute('src') ?? '';
  return /pdf|image|video|audio/.test(element.getAttribute('type') ?? '') || /\.(pdf|svg)($|[?#])/i.test(address);
}

/** @param {Element} element */
export function isTypable(element) {
  if (element instanceof HTMLInputElement) {
    return !/^(button|submit|reset|image|checkbox|radio|file|hidden)$/.test(element.type);
  }
  if (element instanceof HTMLTextAreaElement) return true;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return false;
  const parent = parentOf(element);
  return element === document.body || !(parent instanceof HTMLElement && parent.isContentEditable);
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement & { type: 'file' }}
 */
export function isFileField(element) {
  return element instanceof HTMLInputElement && element.type === 'file';
}

/**
 * Search boxes say `new-password` to keep the browser from filling them in, so that alone makes no secret.
 * @param {Element} element
 */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.matches('[type=password], [autocomplete$=current-password]')) return true;
  const isMasked = !/^(none|)$/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  const names = [
    element.id,
    element.name,
    element.placeholder,
    ...labelsFor(element).map((label) => label.textContent),
  ];
  return (
    isMasked ||
    (element.matches('[autocomplete$=new-password]') && /pass|pwd|secret|kennwort|contrase|senha/i.test(names.join()))
  );
}

/** @param {Element} element */
export function isField(element) {
  return isTypable(element) || isFileField(element) || element.matches(`${CHOOSERS}, ${TOGGLES}`);
}

/** @param {Element} element */
export function isOperable(element) {
  return isField(element) || element.matches(PRESSABLE);
}

/**
 * @param {Element} element
 * @param {Purpose} purpose
 */
function fits(element, purpose) {
  if (purpose === 'enter') return isTypable(element);
  if (purpose === 'select') return element.matches(CHOOSERS);
  if (purpose === 'set') return element.matches(TOGGLES);
  if (purpose !== 'value') return true;
  return isField(element) || element.matches('input, button, output, progress, meter, [aria-valuenow]');
}

/**
 * The control that an action on this element goes to: itself, a label's field, or the one field
 * inside a web component or a wrapper.
 * @param {Element} element
 * @param {Purpose} purpose
 * @returns {Element | null}
 */
export function targetFor(element, purpose) {
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  if (purpose === 'upload' && labelled && isFileField(labelled)) return labelled;
  if (fits(element, purpose)) return element;
  if (labelled) return fits(labelled, purpose) ? labelled : null;
  const fitting = elementsIn(element).filter((inner) => fits(inner, purpose) && isPresent(inner, purpose));
  return fitting.length === 1 ? fitting[0] : null;
}

/**
 * @param {Element} element
 * @param {Purpose} purpose
 */
export function isPresent(element, purpose) {
  if (surfacesOf(element).length) return true;
  // Pages hide file fields behind their own buttons, and an empty message has no size.
  if (purpose === 'upload') {
    const panel = closest(element, (up) => up.matches('dialog, [popover], [role=dialog], [role=tabpanel]'));
    return isFileField(element) && (!panel || isShown(panel));
  }
  return (purpose === 'text' || purpose === 'value') && isRendered(element) && !element.textContent?.trim();
}

/** @param {Element} element */
export function isDisabled(element) {
  if (element.matches(':disabled')) return true;
  return (
    closest(element, (up) =>
      up.matches('button:disabled, [aria-disabled=true], :is(a, [role=button])[disabled]:not([disabled=false])'),
    ) !== null
  );
}

/** @param {Element} element */
export function isReadOnly(element) {
  return element.matches('input[readonly], textarea[readonly], [aria-readonly=true]');
}

/**
 * Null for a box that is partly checked.
 * @param {Element} element
 */
export function isOn(element) {
  if (element.matches('[type=checkbox]:indeterminate, [aria-checked=mixed], [aria-pressed=mixed]')) return null;
  if (element instanceof HTMLInputElement) return element.checked;
  return element.matches('[aria-checked=true], [aria-pressed=true]');
}

/** @param {Element} element */
export function isToggle(element) {
  return element.matches(TOGGLES);
}
