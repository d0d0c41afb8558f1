// What the markup says that an element is.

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

export const TOGGLES =
  'input:is([type=checkbox], [type=radio]), [aria-pressed], ' +
  '[role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio]';
/** Controls that are named by the text inside them. */
export const PRESSABLE =
  'button, summary, a[href], a[onclick], input:is([type=button], [type=submit], [type=reset], [type=image]), ' +
  `[role=button], [role=link], [role=tab], [role=menuitem], [role=option], [role=treeitem], ${TOGGLES}`;
export const CHOOSERS = 'select, [role=combobox], [role=listbox], [aria-haspopup=listbox]';
export const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem]';
export const OPENERS = '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [role=menu]';
export const TABLES = 'table:not([role=presentation], [role=none]), [role=table], [role$=grid]';
export const TABLE_ROWS = 'tr, [role=row]';
export const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
export const HEADERS = 'th, [role=columnheader]';
export const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary';
export const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';
export const PLACEHOLDERS = '[class*=placeholder i]';
